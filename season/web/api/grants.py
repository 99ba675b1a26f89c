"""The organiser's own grants, and a round's multiplier."""

from typing import Literal

from pydantic import StrictInt

from season import Correction, Granted, GrantRow
from season.web.api.bodies import Number
from season.web.api.corrections import Reasoned
from season.web.paging import Cursor, Limit, Page, sliced
from season.web.routing import STAFF, Reader, Season, Writer, router

routes = router("Rewards")


class Granting(Reasoned):
    """With exactly one of `club`, `member`, `battlefield`, `round`, `island` and `all`."""

    item: str
    amount: StrictInt
    club: str | None = None
    member: str | None = None
    battlefield: str | None = None
    round: str | None = None
    island: str | None = None
    all: bool = False
    to: Literal["club", "members"] = "club"


class Multiplying(Reasoned):
    factor: Number


@routes.get("/api/grants", openapi_extra=STAFF)
def grants(
    league: Reader, season: Season = None, limit: Limit = 100, cursor: Cursor = None
) -> Page[GrantRow]:
    return sliced(league.grants(season=season), cursor, limit)


@routes.post("/api/grants")
def grant(league: Writer, body: Granting) -> Granted:
    """Grant items through the ledger. Every call counts, so send an `Idempotency-Key`."""
    return league.grant(**body.model_dump())


@routes.post("/api/grants/{grant}/take-back")
def take_back(league: Writer, grant: str, body: Reasoned) -> Correction:
    return league.take_back(grant, **body.model_dump())


@routes.post("/api/rounds/{round}/multiplier")
def multiply_rewards(league: Writer, round: str, body: Multiplying) -> Correction:
    """For a round that has not settled."""
    return league.multiply_rewards(round, **body.model_dump())
