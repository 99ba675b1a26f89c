"""Fixtures and their results."""

from collections.abc import Callable, Iterator
from typing import Annotated, Literal, TypeVar

from fastapi import Query
from pydantic import Field

from season import (
    BadInput,
    FigureInput,
    FixtureRow,
    League,
    Outcome,
    Problem,
    Ranking,
    Reported,
    ResultInput,
    ResultRow,
)
from season.api.doors import crowds
from season.web.api.bodies import FigureLine, Number, Result, as_inputs, as_results
from season.web.paging import Count, Cursor, Limit, Page, page, place, sliced
from season.web.routing import STAFF, Body, Club, Island, Reader, Season, Together, Week, Writer, router

routes = router("Results")
R = TypeVar("R", FixtureRow, ResultRow)
_Date = tuple[int, int, str]
_Key = tuple[Count, Count, str, Count, str, Count, str]


class Results(Body):
    items: list[Result]
    """A line for every club of each battlefield."""
    figures: list[FigureLine] | None = None


class MatchReport(Body):
    club: str
    score: Number | Literal["no-show", "disqualified"] | None = None
    other: str
    other_score: Number | Literal["no-show", "disqualified"] | None = None
    extra_time: bool = False
    penalties: Annotated[tuple[int, int], Field(strict=False)] | None = None
    """Those of `club`, and of `other`."""
    fair_play: Annotated[tuple[Number, Number], Field(strict=False)] | None = None
    battlefield: str | None = None
    """Which match, if they have several."""
    dry_run: bool = False


class Figures(Body):
    items: list[FigureLine]


@routes.get("/api/fixtures")
def fixtures(
    league: Reader,
    season: Season = None,
    island: Island = None,
    week: Week = None,
    club: Club = None,
    open: Annotated[bool, Query(description="Only those that still need a result.")] = False,
    limit: Limit = 100,
    cursor: Cursor = None,
) -> Page[FixtureRow]:
    """The battlefields whose draw is published."""

    def read(season: int | None, week: int | None, island: str | None) -> list[FixtureRow]:
        return league.fixtures(season=season, island=island, week=week, club=club, open=open)

    dates = None if club else _dates(league, season, week, island, settled=not open)
    return _paged(read, (season, week, island), dates, cursor, limit)


@routes.get("/api/battlefields/{battlefield}")
def fixture(league: Reader, battlefield: str) -> FixtureRow:
    return league.fixture(battlefield)


@routes.get("/api/battlefields/{battlefield}/rankings")
def rankings(league: Reader, battlefield: str, limit: Limit = 100, cursor: Cursor = None) -> Page[Ranking]:
    """The members' personal ranking."""
    return sliced(league.rankings(battlefield), cursor, limit)


@routes.get("/api/results")
def results(
    league: Reader,
    season: Season = None,
    island: Island = None,
    week: Week = None,
    club: Club = None,
    battlefield: str | None = None,
    limit: Limit = 100,
    cursor: Cursor = None,
) -> Page[ResultRow]:
    def read(season: int | None, week: int | None, island: str | None) -> list[ResultRow]:
        return league.results(season=season, island=island, week=week, club=club, battlefield=battlefield)

    dates = None if club or battlefield is not None else _dates(league, season, week, island, settled=True)
    return _paged(read, (season, week, island), dates, cursor, limit)


@routes.post("/api/results", openapi_extra=STAFF)
async def report_results(league: Writer, writes: Together, body: Results) -> Outcome:
    """All are recorded, or none. The same result again changes nothing; another one is refused."""
    # In a sheet a blank battlefield is one for later. From a program it is a result that would be lost.
    rows = as_results(body.items)
    lines = (row for row in rows if isinstance(row, ResultInput))
    filled = {line.battlefield for line in lines if (line.score, line.place, line.status) != (None,) * 3}
    if blank := [r for r in rows if (r.battlefield not in filled if isinstance(r, ResultInput) else r.blank)]:
        raise BadInput(*(Problem(row.where, "give a score, a place or a status") for row in blank))
    figures = None if body.figures is None else as_inputs(FigureInput, body.figures, "figures")
    return await writes.do(crowds.results(league, rows, figures))


@routes.post("/api/report", openapi_extra=STAFF)
def report_match(league: Writer, body: MatchReport) -> Reported:
    """The result of the open match between two clubs, whichever is named first."""
    return league.report(**body.model_dump())


@routes.post("/api/figures", openapi_extra=STAFF)
def report_figures(league: Writer, body: Figures) -> Outcome:
    """Members' figures for battlefields that have their result."""
    return league.import_figures(as_inputs(FigureInput, body.items))


def _dates(
    league: League, season: int | None, week: int | None, island: str | None, settled: bool
) -> list[_Date]:
    unwanted = ("planned", "open", "locked", *(() if settled else ("settled",)))
    rounds = (row for row in league.calendar(season=season, island=island) if row.state not in unwanted)
    return sorted({(row.season, row.week, row.island) for row in rounds if week in (None, row.week)})


def _key(row: FixtureRow | ResultRow) -> _Key:
    line = (row.place or 10**9, row.club) if isinstance(row, ResultRow) else (0, "")
    return row.season, row.week, row.island, len(row.battlefield or ""), row.battlefield or "", *line


def _paged(
    read: Callable[[int | None, int | None, str | None], list[R]],
    asked: tuple[int | None, int | None, str | None],
    dates: list[_Date] | None,
    cursor: str | None,
    limit: int,
) -> Page[R]:
    """Given `dates`, it reads one island's week at a time, so a page costs no more as seasons pile up.

    The cursor is the last row's key: results that come in between two pages make neither skip a row.
    """
    after = place(cursor, _Key) or ()

    def rows() -> Iterator[R]:
        for date in [asked] if dates is None else [date for date in dates if date >= after[:3]]:
            yield from sorted((row for row in read(*date) if _key(row) > after), key=_key)

    return page(rows(), limit, lambda items: _key(items[-1]))
