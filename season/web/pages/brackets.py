"""The bracket of an island whose rounds put clubs out."""

from collections import defaultdict
from itertools import groupby

from fastapi import HTTPException, Response

from season import BracketRow
from season.web.pages.guards import MaybeCount, Reader, page_router
from season.web.pages.islands import find_shore

router = page_router()


@router.get("/islands/{island}/bracket")
def bracket(visit: Reader, island: str, season: MaybeCount = None) -> Response:
    league, shore = visit.league, find_shore(visit, island, season)
    if not shore.has_bracket:
        raise HTTPException(404)
    rows = league.bracket(season=shore.number, island=island) if shore.season else []
    planned = league.calendar(season=shore.number, island=island) if shore.season else []
    rounds = [row for row in planned if shore.rules.stage(row.stage).puts_out]
    fields: dict[tuple[str, int], dict[str | None, list[BracketRow]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        fields[row.stage, row.week][row.battlefield].append(row)
    neighbours = league.islands(season=shore.number)
    return visit.page(
        "bracket",
        shore=shore,
        neighbours=neighbours,
        size=next((row.clubs for row in neighbours if row.island == island), 0),
        weeks=[(week, list(heats)) for week, heats in groupby(rounds, lambda row: row.week)],
        fields=fields,
        champions=[row for row in rows if row.next == "champion"][-1:],
        rounds={row.round: row for row in planned},
    )
