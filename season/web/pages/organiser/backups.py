"""Backups and exports to download, and checking the tables against the events."""

from collections.abc import Callable, Iterable
from typing import Any

from fastapi import HTTPException, Response

import season
from season import League
from season.web.pages.guards import Organiser, Sent, field
from season.web.pages.organiser import downloads, offers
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
        if what in _LISTINGS:
            kind, read = _LISTINGS[what]
            rows = read(viewer.league, int(number) if number.isdecimal() and len(number) < 10 else None)
            return downloads.listing(name, kind, rows)
        return downloads.attachment(name, lambda path: _COPIES[ending](viewer.league, path))
    except season.Refusal as refusal:
        return _page(viewer, *viewer.problems(refusal))
