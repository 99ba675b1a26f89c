"""The bracket of an island whose rounds put clubs out."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby

from fastapi import HTTPException, Response

from season import BracketRow, RoundRow
from season.web.pages.guards import MaybeCount, Reader, page_router
from season.web.pages.islands import find_island
from season.web.pages.viewer import Viewer

router = page_router()


@dataclass(frozen=True)
class Champion:
    season: int
    club: str
    name: str
    final: str | None
    fought: bool
    """Whether the final was fought in the league itself, and so can be replayed."""


def _gives_a_title(viewer: Viewer, row: BracketRow) -> bool:
    """A play-off for a move, or for lower places, has a winner and no champion."""
    islands = viewer.titles.book(row.season).islands
    stage = next(rules for rules in islands if rules.id == row.island).stage(row.stage)
    by = {(move.on or rules.id, move.by) for rules in islands for move in rules.moves}
    return not stage.for_lower_places and (stage.in_table or (row.island, row.stage) not in by)


def _fate(
    row: BracketRow, rounds: Mapping[str, RoundRow], first: BracketRow, champion: Champion | None
) -> str:
    """`first` is the best of its battlefield."""
    if (onward := rounds.get(row.next or "")) is None:
        titled = champion and (champion.club, champion.final) == (row.club, row.battlefield)
        return "winner" if row.next == "champion" and not titled else row.next or "open"
    if onward.tie and (tie := rounds[row.round].tie):
        return "down" if tie[0] == "W" and (onward.tie[0] == "L" or onward.tie == "third") else "on"
    return "down" if row.next != first.next or (row.label and row.place != 1) else "on"


def champion_of(viewer: Viewer, rows: list[BracketRow]) -> Champion | None:
    row = next(
        (row for row in reversed(rows) if row.next == "champion" and _gives_a_title(viewer, row)), None
    )
    if row is None:
        return None
    fought = bool(row.battlefield and viewer.league.battles.feed(row.battlefield, limit=1))
    return Champion(row.season, row.club, row.name, row.battlefield, fought)


@router.get("/islands/{island}/bracket")
def bracket(viewer: Reader, island: str, season: MaybeCount = None) -> Response:
    league, shown = viewer.league, find_island(viewer, island, season)
    if not shown.has_bracket:
        raise HTTPException(404)
    rows = league.bracket(season=shown.number, island=island) if shown.season else []
    planned = league.calendar(season=shown.number, island=island) if shown.season else []
    rounds = [row for row in planned if shown.rules.stage(row.stage).puts_out and not row.seeding]
    fields: dict[str, dict[str | None, list[BracketRow]]] = defaultdict(lambda: defaultdict(list))
    coming: dict[str | None, list[BracketRow]] = defaultdict(list)
    for row in rows:
        fields[row.round][row.battlefield].append(row)
        coming[row.next].append(row)
    champion, by_id = champion_of(viewer, rows), {row.round: row for row in planned}
    neighbours = league.islands(season=shown.number)
    return viewer.page(
        "bracket",
        shown=shown,
        neighbours=neighbours,
        size=next((row.clubs for row in neighbours if row.island == island), 0),
        weeks=[(week, list(heats)) for week, heats in groupby(rounds, lambda row: row.week)],
        fields=fields,
        coming=coming,
        champion=champion,
        fate_of=lambda row, first: _fate(row, by_id, first, champion),
        third_place=any(row.tie == "third" for row in rounds),
    )
