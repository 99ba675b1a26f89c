"""The remedies for an outage, and for a clock that has jumped."""

from typing import Annotated

from pydantic import Field

from season import Correction
from season.web.api.corrections import Correcting, Reasoned
from season.web.routing import Writer, router

routes = router("Corrections")
Battlefields = Annotated[
    list[str], Field(min_length=1, description="A round stands for its interrupted battles.")
]


class Refight(Correcting):
    battlefields: Battlefields
    to: Annotated[str, Field(examples=["2027-03-14T20:00"])]


class Acceptance(Reasoned):
    battlefields: Battlefields
    reason: str = "accepted as it stood"


class ClockConfirmation(Reasoned):
    pass


@routes.post("/api/corrections/refight")
def refight(league: Writer, body: Refight) -> Correction:
    """Have battlefields fought again: running, interrupted, finished or void."""
    return league.refight(**body.model_dump())


@routes.post("/api/corrections/accept")
def accept(league: Writer, body: Acceptance) -> Correction:
    """Let interrupted battles count as they ended."""
    return league.accept(*body.battlefields, **body.model_dump(exclude={"battlefields"}))


@routes.post("/api/clock/confirm")
def confirm_clock(league: Writer, body: ClockConfirmation) -> Correction:
    """Say that the server's clock, which is far ahead of the league, is right, and catch up with it."""
    return league.confirm_clock(**body.model_dump())
