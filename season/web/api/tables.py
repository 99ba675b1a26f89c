"""Tables, brackets, moves, ratings and odds."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from fastapi import Query, Request

from season import BadInput, BracketRow, MoveRow, Odds, Problem, RatingRow, Standing
from season.web import limits, threads
from season.web.encoding import flat_to_json
from season.web.paging import Count, Cursor, Limit, Page, page, place, sliced
from season.web.routing import Club, Island, Moment, Reader, Season, router

routes = router("Tables")


@routes.get("/api/standings")
@threads.READING.runs(flat_to_json, kept=True)
def standings(
    league: Reader,
    island: Island = None,
    season: Season = None,
    as_of: Moment = None,
    around: Annotated[
        str | None, Query(description="Only the `limit` rows around this club: 11 by default.")
    ] = None,
    limit: Annotated[int | None, Query(ge=1, le=limits.PAGE_ROWS, description="100 by default.")] = None,
    cursor: Cursor = None,
    stage: Annotated[str | None, Query(description="This stage's own tables.")] = None,
    group: Annotated[str | None, Query(description="Only this group's table.")] = None,
) -> Page[Standing]:
    """An island's table, or all of them from the highest. By default the latest season that has a result."""
    ask = partial(league.standings, as_of=as_of, stage=stage, group=group)
    if around is not None:
        if cursor is not None:
            raise BadInput(Problem("cursor", "the rows around a club are one page, with no cursor"))
        return Page(ask(island=island, season=season, around=around, limit=limit))
    size = limit or 100
    season, first, offset = place(cursor, tuple[Count, str, Count]) or (season, island, 0)

    def rows() -> Iterator[Standing]:
        yield from ask(island=first, season=season, offset=offset, limit=size + 1)
        if island is None and cursor is not None:
            order = [row.island for row in league.islands(season=season)]
            for lower in order[order.index(first) + 1 :] if first in order else ():
                if stage is None or any(s.id == stage for s in league.rulebook(season).island(lower).stages):
                    yield from ask(island=lower, season=season, limit=size + 1)

    def after(items: list[Standing]) -> tuple[int, str, int]:
        last = items[-1]
        skipped = offset if last.island == first else 0
        return last.season, last.island, skipped + sum(row.island == last.island for row in items)

    return page(rows(), size, after)


@routes.get("/api/bracket")
def bracket(
    league: Reader, season: Season = None, island: Island = None, limit: Limit = 100, cursor: Cursor = None
) -> Page[BracketRow]:
    """The rounds that put clubs out; by default in the season that the standings show."""
    return sliced(league.bracket(season=season, island=island), cursor, limit)


@routes.get("/api/moves")
@threads.READING.runs(kept=True)
def moves(
    league: Reader, season: Season = None, club: Club = None, limit: Limit = 100, cursor: Cursor = None
) -> Page[MoveRow]:
    """Promotions and relegations."""
    start = place(cursor, Count) or 0
    return page(
        league.moves(season=season, club=club, offset=start, limit=limit + 1), limit, lambda _: start + limit
    )


@routes.get("/api/ratings")
@threads.READING.runs(kept=True, costly=True)
def ratings(
    league: Reader, island: Island = None, club: Club = None, limit: Limit = 100, cursor: Cursor = None
) -> Page[RatingRow]:
    """Clubs by rating, the highest first. The first call after a change can take seconds."""
    start = place(cursor, Count) or 0
    rows = league.ratings(island=island, club=club, offset=start, limit=limit + 1)
    return page(rows, limit, lambda _: start + limit)


@routes.get("/api/odds")
@threads.COMPUTING.runs()
def odds(request: Request, island: Island = None, limit: Limit = 100, cursor: Cursor = None) -> Page[Odds]:
    """Each club's chances in the open season. The first call after a change can take seconds."""
    return sliced(request.app.state.forecasts.of(island), cursor, limit)
