"""Backups and exports to download, and checking the tables against the events."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from operator import attrgetter
from pathlib import Path
from tempfile import gettempdir
from typing import Any, BinaryIO

from fastapi import HTTPException, Response
from fastapi.responses import StreamingResponse

import season
from season import League
from season.api.doors import saving
from season.text.json_forms import key_of
from season.web.pages.guards import Organiser, Sent, field
from season.web.pages.organiser import offers
from season.web.pages.organiser.actions import Action, router_for
from season.web.pages.viewer import Viewer

_BACKUPS = "/organiser/backups"
_COPIES = {"db": League.backup, "jsonl.gz": League.export_log}
_LISTINGS: dict[str, tuple[type, Callable[[League, int | None], Iterable[Any]]]] = {
    "standings": (season.Standing, lambda league, number: league.standings(season=number)),
    "fixtures": (season.FixtureRow, lambda league, number: league.fixtures(season=number)),
    "results": (season.ResultRow, lambda league, number: league.results(season=number)),
    "calendar": (season.RoundRow, lambda league, number: league.calendar(season=number)),
    "moves": (season.MoveRow, lambda league, number: league.moves(season=number)),
    "rewards": (season.RewardRow, lambda league, number: league.rewards(season=number)),
    "clubs": (season.ClubRow, lambda league, number: league.clubs()),
    "members": (season.MemberRow, lambda league, number: league.members()),
}
REBUILD = Action("manage.rebuild", League.replay, back=_BACKUPS)
CHECK = Action(
    "manage.check-tables",
    League.check_replay,
    back=_BACKUPS,
    done=lambda viewer, found: _page(viewer, differences=found),
)
router = router_for((CHECK, REBUILD))


@router.get(_BACKUPS)
def backups(viewer: Organiser) -> Response:
    return _page(viewer)


def _page(viewer: Viewer, *problems: str, differences: list[str] | None = None) -> Response:
    return viewer.page(
        "organiser/backups",
        422 if problems else 200,
        listings=_LISTINGS,
        seasons=offers.earlier_seasons(viewer),
        differences=differences,
        check=CHECK,
        rebuild=REBUILD,
        problems=problems,
    )


@router.post(_BACKUPS)
def download(viewer: Organiser, sent: Sent) -> Response:
    what, ending, number = field(sent, "what"), field(sent, "ending"), field(sent, "season")
    if ending not in (("csv", "xlsx") if what in _LISTINGS else _COPIES):
        raise HTTPException(422)
    name = f"{what if what in _LISTINGS else 'league'}-{viewer.about.now:%Y-%m-%d-%H%M}.{ending}"
    try:
        with saving.scratch_file(Path(gettempdir()), "season-download-") as draft:
            path = draft.with_name(name)
            if what in _LISTINGS:
                kind, read = _LISTINGS[what]
                columns = [column.name for column in fields(kind)]
                rows = read(viewer.league, int(number) if number.isdecimal() and len(number) < 10 else None)
                saving.export([*map(key_of, columns)], map(attrgetter(*columns), rows), path)
            else:
                _COPIES[ending](viewer.league, path)
            # An open file outlives its folder, so nothing is left however the download ends.
            file, size = path.open("rb"), path.stat().st_size
    except season.Refusal as refusal:
        return _page(viewer, *viewer.problems(refusal))
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return StreamingResponse(
        _pieces(file), headers=headers | {"Content-Length": str(size)}, media_type="application/octet-stream"
    )


def _pieces(file: BinaryIO) -> Iterator[bytes]:
    with file:
        while piece := file.read(2**20):
            yield piece
