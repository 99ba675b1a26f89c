"""What another rulebook would do to the league."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import Request
from pydantic import Field

from season import Balance, Upload
from season.web import limits, threads
from season.web.routing import Body, router

routes = router("Tables")


class WhatIf(Body):
    rules: str | None = None
    """The TOML text of a rulebook, to be played beside the league's own."""
    moves: Annotated[dict[str, str], Field(max_length=100)] = Field(default_factory=dict)
    """For each island that it does away with, where the clubs go."""
    seasons: Annotated[int, Field(ge=1, le=60)] = 12
    leagues: Annotated[int, Field(ge=1, le=16)] = 4
    joining: Annotated[float | None, Field(ge=0, le=10**6)] = None
    """Clubs a season, in place of the rate seen."""
    leaving: Annotated[float | None, Field(ge=0, le=1)] = None
    """A share a season, in place of the rate seen."""
    drift: Annotated[float, Field(ge=0, le=1)] = 0.05
    seed: Annotated[int, Field(ge=0, le=10**15)] = 1
    language: Literal["en", "zh"] = "en"


@dataclass(frozen=True, slots=True)
class Balances:
    reports: list[Balance]
    """The league's own rulebook first."""
    picture: str
    """SVG of them side by side."""


@routes.post("/api/balance")
@threads.COMPUTING.runs()
def balance(request: Request, body: WhatIf) -> Balances:
    """Play the real clubs on from the next season. Nothing is written. It is done for one caller at a time."""
    rules = None if body.rules is None else Upload("rules", body.rules.encode(errors="replace"))
    options = body.model_dump(exclude={"rules", "language"})
    with request.app.state.forecasts.balancing() as league:
        reports = league.balance(rules, **options, seconds=limits.BALANCE_SECONDS)
    return Balances(reports, reports[0].picture(*reports[1:], language=body.language))
