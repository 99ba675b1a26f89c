"""What is recorded of a battlefield: its draw, its result, and what is done to them. `Fixture` decides them."""

from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Literal

from domain.events import Value, added, per_club
from domain.league.rounds import RoundEvent
from domain.people import PersonId

Status = Literal["no-show", "disqualified"]
Source = Literal["reported", "battle", "walkover"]


@per_club
class Line:
    club: str
    place: int | None
    score: Decimal | None
    points: Decimal
    status: Status | None = None
    extra_time: Annotated[bool, added(False)] = False
    penalties: Annotated[int | None, added(None)] = None
    """Its goals in a shoot-out."""
    fair_play: Annotated[Decimal | None, added(None)] = None


class Figure(Value):
    rank: int
    member: PersonId
    club: str
    kills: int
    deaths: int
    sieges: int
    revivals: int
    score: Decimal


class FixtureEvent(RoundEvent):
    battlefield: str
    clubs: tuple[str, ...]
    """By seed; in a match, home then away."""

    def concerns(self) -> Iterable[str]:
        return self.clubs


class BattlefieldDrawn(FixtureEvent, topic="battlefield.drawn.v1"):
    label: str
    match: bool
    in_table: bool
    lifts: bool
    starts: datetime | None
    """None, with `ends`, for a match that has no time."""
    ends: datetime | None


class Scored(FixtureEvent):
    """`lines` count from now on, and `before` no longer do."""

    match: bool
    in_table: bool
    lines: tuple[Line, ...] = ()
    before: tuple[Line, ...] = ()


class ResultRecorded(Scored, topic="battlefield.result_recorded.v1"):
    source: Source
    file: str | None = added(None)
    """Marks the file of matches that gave it, which tells that file sent again from a rematch that ended alike."""


class ResultAmended(Scored, topic="battlefield.result_amended.v1"):
    reason: str


class BattlefieldVoided(Scored, topic="battlefield.voided.v1"):
    reason: str


class BattlefieldReplaced(Scored, topic="battlefield.replaced.v1"):
    lifts: bool
    reason: str


class BattlefieldRefought(Scored, topic="battlefield.refought.v1"):
    """It is to be fought again, and until then has no player, result or figures."""

    starts: datetime
    ends: datetime
    reason: str


class BattlefieldInterrupted(FixtureEvent, topic="battlefield.interrupted.v1"):
    """Its battle has ended, and does not count unless it is accepted."""

    seconds: int
    """For how long nothing ran."""


class BattlefieldAccepted(FixtureEvent, topic="battlefield.accepted.v1"):
    reason: str


class BattlefieldPostponed(FixtureEvent, topic="battlefield.postponed.v1"):
    starts: datetime
    ends: datetime
    reason: str


class BattlefieldListed(FixtureEvent, topic="battlefield.listed.v1"):
    """A published list gives it another time, or none, or the other home side."""

    starts: datetime | None
    ends: datetime | None


class BattlefieldTaken(FixtureEvent, topic="battlefield.taken.v1"):
    """It has a player, so its result will come from the battle."""


class FiguresRecorded(FixtureEvent, topic="battlefield.figures_recorded.v1"):
    figures: tuple[Figure, ...]
    reason: str | None = None
