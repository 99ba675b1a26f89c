"""The reward ledger, and collecting from it."""

from typing import Annotated

from fastapi import Query

from season import Outcome, RewardRow
from season.web.paging import Cursor, Limit, Page
from season.web.routing import STAFF, Body, Club, Reader, Season, Writer, router

routes = router("Rewards")


class Acknowledgement(Body):
    cursor: str
    """That of the last grant that has been paid."""


@routes.get("/api/rewards")
def rewards(
    league: Reader,
    season: Season = None,
    club: Club = None,
    member: Annotated[str | None, Query(min_length=1, description="A member's id.")] = None,
    limit: Limit = 100,
    cursor: Cursor = None,
) -> Page[RewardRow]:
    """The ledger, in the order of granting. Any row's own `cursor` will do as the page's."""
    rows = league.rewards(season=season, club=club, member=member, after=cursor, limit=limit + 1)
    return Page(rows[:limit], rows[limit - 1].cursor if len(rows) > limit else None)


@routes.get("/api/consumers/{consumer}/rewards", openapi_extra=STAFF)
def collect(league: Reader, consumer: str, limit: Limit = 100) -> Page[RewardRow]:
    """The first grants that this consumer has not acknowledged. They come again until it does."""
    return Page(league.collect(consumer, limit=limit))


@routes.post("/api/consumers/{consumer}/acknowledge", openapi_extra=STAFF)
def acknowledge(league: Writer, consumer: str, body: Acknowledgement) -> Outcome:
    return league.acknowledge(consumer, body.cursor)
