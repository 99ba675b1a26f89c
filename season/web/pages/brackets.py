"""The bracket of an island whose rounds put clubs out."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby

from fastapi import HTTPException, Response

from season import BracketRow, League
from season.web.pages.guards import MaybeCount, Reader, page_router
from season.web.pages.islands import find_island

router = page_router()


@dataclass(frozen=True)
class Champion:
    season: int
    club: str
    name: str
    final: str | None
    fought: bool
    """Whether the final was fought in the league itself, and so can be replayed."""


def champion_of(league: League, rows: list[BracketRow]) -> Champion | None:
    row = next((row for row in reversed(rows) if row.next == "champion"), None)
    if row is None:
        return None
    fought = bool(row.battlefield and league.battles.feed(row.battlefield, limit=1))
    return Champion(row.season, row.club, row.name, row.battlefield, fought)


@router.get("/islands/{island}/bracket")
def bracket(viewer: Reader, island: str, season: MaybeCount = None) -> Response:
    league, shown = viewer.league, find_island(viewer, island, season)
    if not shown.has_bracket:
        raise HTTPException(404)
    rows = league.bracket(season=shown.number, island=island) if shown.season else []
    planned = league.calendar(season=shown.number, island=island) if shown.season else []
    rounds = [row for row in planned if shown.rules.stage(row.stage).puts_out]
    fields: dict[tuple[str, int], dict[str | None, list[BracketRow]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        fields[row.stage, row.week][row.battlefield].append(row)
    neighbours = league.islands(season=shown.number)
    return viewer.page(
        "bracket",
        shown=shown,
        neighbours=neighbours,
        size=next((row.clubs for row in neighbours if row.island == island), 0),
        weeks=[(week, list(heats)) for week, heats in groupby(rounds, lambda row: row.week)],
        fields=fields,
        champion=champion_of(league, rows),
        rounds={row.round: row for row in planned},
    )
