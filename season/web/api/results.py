"""Fixtures and their results."""

from collections.abc import Callable, Iterator
from typing import Annotated, TypeVar

from fastapi import Query

from season import (
    BadInput,
    FigureInput,
    FixtureRow,
    League,
    Outcome,
    Problem,
    Ranking,
    ResultInput,
    ResultRow,
)
from season.web.api.bodies import FigureLine, ResultLine, as_inputs
from season.web.paging import Count, Cursor, Limit, Page, page, place, sliced
from season.web.routing import STAFF, Body, Club, Island, Reader, Season, Week, Writer, router

routes = router("Results")
R = TypeVar("R", FixtureRow, ResultRow)
_Date = tuple[int, int, str]
_Key = tuple[Count, Count, str, Count, str, Count, str]


class Results(Body):
    items: list[ResultLine]
    """A line for every club of each battlefield."""
    figures: list[FigureLine] | None = None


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
def report_results(league: Writer, body: Results) -> Outcome:
    """All are recorded, or none. The same result again changes nothing; another one is refused."""
    # In a sheet a blank battlefield is one for later. From a program it is a result that would be lost.
    filled = {line.battlefield for line in body.items if (line.score, line.place, line.status) != (None,) * 3}
    if blank := [index for index, line in enumerate(body.items) if line.battlefield not in filled]:
        raise BadInput(*(Problem(f"items[{index}]", "give a score, a place or a status") for index in blank))
    figures = None if body.figures is None else as_inputs(FigureInput, body.figures, "figures")
    return league.import_results(as_inputs(ResultInput, body.items), figures=figures)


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
