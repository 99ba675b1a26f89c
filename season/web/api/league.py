"""The league itself: its seasons, islands, calendar, clock and rules."""

from typing import Annotated, Any

from pydantic import Field

from season import About, Advance, Health, IslandRow, Outcome, RoundRow, SeasonRow
from season.web.paging import Cursor, Limit, Page, sliced
from season.web.routing import Body, Island, Reader, Season, Writer, router

routes = router("League")


class Months(Body):
    month: Annotated[str, Field(examples=["2027-04"])]
    months: Annotated[int, Field(ge=1, le=120)] = 1
    seasons: Annotated[int | None, Field(ge=1, le=120)] = None
    """The same as `months`, which reads better when `month` is a date or a time."""


class ClockTurn(Body):
    to: Annotated[str | None, Field(examples=["2027-03-06T21:00"])] = None
    """Where to turn a manual clock first."""


@routes.get("/api/league")
def about(league: Reader) -> About:
    """The league's rules, zone, clock and size."""
    return league.about()


@routes.get("/api/league/health")
def league_health(league: Reader) -> Health:
    """The next step, and what is overdue, late or blocked."""
    return league.health()


@routes.get("/api/rulebook")
def rulebook(league: Reader, season: Season = None) -> dict[str, Any]:
    """A season's rulebook, with the keys of its TOML file; by default the newest."""
    return league.rulebook(season).model_dump(by_alias=True)


@routes.get("/api/seasons")
def seasons(league: Reader, limit: Limit = 100, cursor: Cursor = None) -> Page[SeasonRow]:
    return sliced(league.seasons(), cursor, limit)


@routes.post("/api/seasons")
def schedule(league: Writer, body: Months) -> Outcome:
    """Schedule seasons. Saying it twice changes nothing."""
    return league.schedule(body.month, months=body.months, seasons=body.seasons)


@routes.post("/api/seasons/start")
def start(league: Writer) -> Outcome:
    """Open the next season now. Saying it twice changes nothing."""
    return league.start()


@routes.get("/api/islands")
def islands(league: Reader, season: Season = None) -> Page[IslandRow]:
    """Highest first; by default those of the open season, else of the next."""
    return Page(league.islands(season=season))


@routes.get("/api/calendar")
def calendar(
    league: Reader, season: Season = None, island: Island = None, limit: Limit = 100, cursor: Cursor = None
) -> Page[RoundRow]:
    """Every round, with its moments."""
    return sliced(league.calendar(season=season, island=island), cursor, limit)


@routes.post("/api/clock/advance")
def advance(league: Reader, body: ClockTurn | None = None) -> Advance:
    """Do every step that is due. Saying it twice changes nothing."""
    return league.advance(body.to if body else None)


@routes.post("/api/clock/real")
def go_live(league: Writer) -> Outcome:
    """Leave the manual clock for the real one, for good."""
    return league.go_live()
