"""A round of an island: its events, and how far it has come. The island decides them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import IntEnum
from typing import Literal

from domain.errors import NotFound, Refusal
from domain.events import added
from domain.league.league import SeasonEvent
from domain.league.plans import Moments, RoundPlan


class Phase(IntEnum):
    PLANNED = 0
    OPEN = 1
    LOCKED = 2
    DRAWN = 3
    STARTED = 4
    SETTLED = 5


class IslandEvent(SeasonEvent):
    island: str


class IslandPlanned(IslandEvent, topic="island.planned.v1"):
    """The rounds that have not locked, in place of those planned before."""

    table: tuple[str, ...]
    rounds: tuple[RoundPlan, ...]
    dropped: tuple[str, ...] = ()
    begins: datetime | None = added(None)
    """Rounds without dates wait for this, and while it is None for the organiser."""


class RoundEvent(IslandEvent):
    round: str


class SignupOpened(RoundEvent, topic="round.signup_opened.v1"):
    pass


class RoundLocked(RoundEvent, topic="round.locked.v1"):
    entrants: int


class SeatTaken(RoundEvent, topic="round.seat_taken.v1"):
    """A late entrant has the seat of a bye."""

    club: str
    seat: int

    def concerns(self) -> Iterable[str]:
        return (self.club,)


class RoundDrawn(RoundEvent, topic="round.drawn.v1"):
    revision: int
    battlefields: int


class RoundStarted(RoundEvent, topic="round.started.v1"):
    pass


class RoundSettled(RoundEvent, topic="round.settled.v1"):
    pass


class RoundReopened(RoundEvent, topic="round.reopened.v1"):
    """It had settled, and waits for a battlefield that is fought again."""

    routes_kept: bool
    """Who goes on stays as it was published, whatever the result."""
    reason: str


class RoundLate(RoundEvent, topic="round.late.v1"):
    cause: str


class RoundPostponed(RoundEvent, topic="round.postponed.v1"):
    moments: Moments
    reason: str


class RoundRewound(RoundEvent, topic="round.rewound.v1"):
    """Back to before its draw, or before its lock, to be done again."""

    to: Literal["planned", "open", "locked"]
    holds: bool
    """Its lock has passed, so its entrants keep their entries and rosters."""
    reason: str


class RewardsMultiplied(RoundEvent, topic="round.rewards_multiplied.v1"):
    factor: Decimal
    reason: str


MOST_FACTOR = 100
Rewind = Literal["draw", "lock", "dates"]
"""How much of a round is taken back: its draw, its lock too, or all of it because it gets new dates."""


class UnknownRound(NotFound):
    pass


class CannotPostpone(Refusal):
    pass


class AlreadySettled(Refusal):
    pass


class BadFactor(Refusal):
    pass


@dataclass
class Round:
    plan: RoundPlan
    planned_start: datetime | None
    phase: Phase = Phase.PLANNED
    late: bool = False
    holds: bool = False
    entrants: int = 0
    draws: int = 0
    factor: Decimal = Decimal(1)
    """Its rewards are multiplied by this."""
    reopened: bool = False
    """It has paid its rewards, and has yet to settle again."""
    routes_kept: bool = False
    late_seats: tuple[int, ...] = ()

    @property
    def id(self) -> str:
        return self.plan.round

    @property
    def week(self) -> int:
        return self.plan.week

    @property
    def moments(self) -> Moments | None:
        return self.plan.moments

    @property
    def has_paid(self) -> bool:
        """It has settled, even if it has been reopened since."""
        return self.phase == Phase.SETTLED or self.reopened

    @property
    def open_entry(self) -> bool:
        """No earlier round sends it its clubs."""
        return not (self.plan.fed_by or self.plan.follows or self.plan.slots)

    @property
    def signup_opens(self) -> datetime | None:
        return self.moments.signup_opens if self.moments else None

    @property
    def has_no_match(self) -> bool:
        """Once it has locked."""
        return self.plan.seeding or bool(self.plan.tie and self.entrants < 2)

    def takes_answers(self, at: datetime) -> bool:
        """Whether clubs can sign up for it, or withdraw."""
        is_open = self.phase < Phase.LOCKED if self.plan.until_lock else self.phase == Phase.OPEN
        return is_open and not self.late and (self.moments is None or at < self.moments.locks)

    def apply(self, event: RoundEvent, at: datetime) -> None:
        match event:
            case SignupOpened():
                self.phase = Phase.OPEN
            case RoundLocked():
                self.phase, self.entrants, self.holds = Phase.LOCKED, event.entrants, False
                self.late_seats = ()
            case SeatTaken():
                self.late_seats += (event.seat,)
            case RoundDrawn():
                self.phase, self.draws = Phase.DRAWN, event.revision
            case RoundStarted():
                self.phase = Phase.STARTED
            case RoundSettled():
                self.phase, self.reopened, self.routes_kept = Phase.SETTLED, False, False
            case RoundReopened():
                self.phase, self.reopened, self.routes_kept = Phase.STARTED, True, event.routes_kept
            case RoundLate():
                self.late = True
            case RoundPostponed():
                self.plan, self.late = self.plan.model_copy(update={"moments": event.moments}), False
                self.phase = Phase.DRAWN if self.phase == Phase.STARTED else self.phase
                self.holds = self.holds and event.moments.locks <= at
            case RewardsMultiplied():
                self.factor = event.factor
            case RoundRewound():
                self.phase, self.holds, self.late = Phase[event.to.upper()], event.holds, False
                self.reopened = self.routes_kept = False
