"""Corrections. Each can be tried first, and is refused if it would change what is published, unless told how."""

from typing import Annotated

from pydantic import Field

from season import Correction, FigureInput
from season.api.commands import Choice
from season.web.api.bodies import FigureLine, Number, Result, as_inputs, as_results
from season.web.routing import Body, Writer, router

routes = router("Corrections")
SeasonNumber = Annotated[int, Field(ge=1, le=10**9)]


class Reasoned(Body):
    reason: str
    dry_run: bool = False
    """Answer what it would change, and change nothing."""
    version: Annotated[str, Field(max_length=64)] | None = None
    """That of a dry run. It is refused, as `out-of-date`, unless it does the same."""


class Correcting(Reasoned):
    published: Choice | None = None
    """What to do about draws, cuts and moves that would have come out otherwise."""


class Amendment(Correcting):
    items: list[Result]


class Voiding(Correcting):
    battlefields: Annotated[list[str], Field(min_length=1)]


class Disqualification(Correcting):
    club: str
    battlefields: list[str] = Field(default_factory=list)
    """By default all that it has finished in the season."""
    season: SeasonNumber | None = None


class Adjustment(Correcting):
    club: str
    points: Number
    season: SeasonNumber | None = None


class Lots(Correcting):
    clubs: Annotated[list[str], Field(min_length=2)]
    """The best first."""
    season: SeasonNumber | None = None


class Postponement(Reasoned):
    round_or_battlefield: str
    to: Annotated[str, Field(examples=["2027-03-14T20:00"])]
    with_later: bool = False
    """Move the island's later rounds by as much."""


class SeasonPostponement(Reasoned):
    season: SeasonNumber
    month: Annotated[str, Field(examples=["2027-05"])]


class FigureAmendment(Reasoned):
    items: list[FigureLine]
    reason: Annotated[str, Field(min_length=1)]


@routes.post("/api/corrections/amend")
def amend(league: Writer, body: Amendment) -> Correction:
    """Replace results."""
    return league.amend(as_results(body.items), **body.model_dump(exclude={"items"}))


@routes.post("/api/corrections/void")
def void(league: Writer, body: Voiding) -> Correction:
    return league.void(*body.battlefields, **body.model_dump(exclude={"battlefields"}))


@routes.post("/api/corrections/disqualify")
def disqualify(league: Writer, body: Disqualification) -> Correction:
    return league.disqualify(
        body.club, *body.battlefields, **body.model_dump(exclude={"club", "battlefields"})
    )


@routes.post("/api/corrections/adjust")
def adjust(league: Writer, body: Adjustment) -> Correction:
    """Add or deduct points. Every call counts, so send an `Idempotency-Key`."""
    return league.adjust(**body.model_dump())


@routes.post("/api/corrections/lots")
def draw_lots(league: Writer, body: Lots) -> Correction:
    """Record a drawing of lots, for a table that goes by `lots`."""
    return league.draw_lots(*body.clubs, **body.model_dump(exclude={"clubs"}))


@routes.post("/api/corrections/postpone")
def postpone(league: Writer, body: Postponement) -> Correction:
    return league.postpone(**body.model_dump())


@routes.post("/api/corrections/postpone-season")
def postpone_season(league: Writer, body: SeasonPostponement) -> Correction:
    return league.postpone_season(**body.model_dump())


@routes.post("/api/corrections/figures")
def amend_figures(league: Writer, body: FigureAmendment) -> Correction:
    """Replace members' figures."""
    return league.import_figures(as_inputs(FigureInput, body.items), **body.model_dump(exclude={"items"}))
