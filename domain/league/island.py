"""An island in one season: its rounds, and how far each has come. What concerns single clubs is in `entries`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum
from typing import Literal

from domain.aggregate import Aggregate
from domain.errors import NotFound
from domain.events import Event
from domain.league.league import SeasonEvent
from domain.league.schedule import Moments, RoundPlan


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


class RoundEvent(IslandEvent):
    round: str


class SignupOpened(RoundEvent, topic="round.signup_opened.v1"):
    pass


class RoundLocked(RoundEvent, topic="round.locked.v1"):
    entrants: int


class RoundDrawn(RoundEvent, topic="round.drawn.v1"):
    revision: int
    battlefields: int


class RoundStarted(RoundEvent, topic="round.started.v1"):
    pass


class RoundSettled(RoundEvent, topic="round.settled.v1"):
    pass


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


class UnknownRound(NotFound):
    pass


@dataclass
class Round:
    plan: RoundPlan
    planned_start: datetime
    phase: Phase = Phase.PLANNED
    late: bool = False
    holds: bool = False
    entrants: int = 0
    draws: int = 0

    @property
    def id(self) -> str:
        return self.plan.round

    @property
    def moments(self) -> Moments:
        return self.plan.moments

    @property
    def open_entry(self) -> bool:
        """No earlier round sends it its clubs."""
        return not self.plan.fed_by and not self.plan.follows


Action = Literal["open", "lock", "draw", "start", "settle"]


@dataclass
class Island(Aggregate):
    kind = "island"
    snapshot_every = 200

    season: int = 0
    island: str = ""
    table: tuple[str, ...] = ()
    rounds: dict[str, Round] = field(default_factory=dict)
    dropped: dict[str, int] = field(default_factory=dict)
    """How often each dropped round was drawn: one that comes back must not use its old battlefield ids."""

    def apply(self, event: Event, at: datetime) -> None:
        if isinstance(event, IslandPlanned):
            self._plan(event)
        elif isinstance(event, RoundEvent):
            _advance(self.rounds[event.round], event, at)

    def _plan(self, event: IslandPlanned) -> None:
        self.season, self.island, self.table = event.season, event.island, event.table
        for name in event.dropped:
            self.dropped[name] = self.rounds.pop(name).draws
        for plan in event.rounds:
            new = Round(plan, plan.moments.starts, draws=self.dropped.pop(plan.round, 0))
            round_ = self.rounds.setdefault(plan.round, new)
            if plan.moments != round_.moments:
                round_.planned_start = plan.moments.starts
            round_.plan, round_.late = plan, False
        self.rounds = dict(sorted(self.rounds.items(), key=lambda item: item[1].plan.week))

    @property
    def finished(self) -> bool:
        return all(round_.phase == Phase.SETTLED for round_ in self.rounds.values())

    def of_stage(self, stage: str) -> list[Round]:
        return [round_ for round_ in self.rounds.values() if round_.plan.stage == stage]

    def next_of(self, stage: str, week: int) -> Round | None:
        return next((round_ for round_ in self.of_stage(stage) if round_.plan.week > week), None)

    def waits_for(self, round_: Round) -> list[str]:
        waits = [name for name in round_.plan.after if self.rounds[name].phase < Phase.SETTLED]
        if round_.plan.follows and self.rounds[round_.plan.follows].phase < Phase.LOCKED:
            waits.append(round_.plan.follows)
        return waits

    def depending_on(self, names: Iterable[str]) -> list[Round]:
        """The rounds that wait for these, directly or not, in order."""
        reached, found = set(names), []
        for round_ in self.rounds.values():
            if not reached.isdisjoint((*round_.plan.after, round_.plan.follows)):
                reached.add(round_.id)
                found.append(round_)
        return found

    def next_action(self, round_: Round) -> tuple[Action, datetime] | None:
        """What comes next for a round and when, unless it is over, late or waiting for another."""
        moments = round_.moments
        if round_.phase == Phase.SETTLED or round_.late:
            return None
        if round_.phase < Phase.LOCKED:
            if self.waits_for(round_):
                return None
            if round_.phase == Phase.PLANNED and moments.signup_opens:
                return "open", moments.signup_opens
            return "lock", moments.locks
        if round_.phase == Phase.LOCKED:
            return "draw", moments.draw
        return ("start", moments.starts) if round_.phase == Phase.DRAWN else ("settle", moments.ends)

    def plan(
        self, season: int, island: str, table: tuple[str, ...], plans: list[RoundPlan], at: datetime
    ) -> None:
        known = self.rounds
        changed = tuple(
            plan
            for plan in plans
            if plan.round not in known
            or (known[plan.round].phase < Phase.LOCKED and known[plan.round].plan != plan)
        )
        dropped = tuple(sorted(known.keys() - {plan.round for plan in plans}))
        if changed or dropped or table != self.table:
            self.record(
                IslandPlanned(season=season, island=island, table=table, rounds=changed, dropped=dropped),
                at,
            )

    def mark(self, kind: type[RoundEvent], round_: Round, at: datetime, **details: object) -> None:
        place = {"season": self.season, "island": self.island, "round": round_.id}
        self.record(kind.model_validate(place | details), at)


def _advance(round_: Round, event: RoundEvent, at: datetime) -> None:
    match event:
        case SignupOpened():
            round_.phase = Phase.OPEN
        case RoundLocked():
            round_.phase, round_.entrants, round_.holds = Phase.LOCKED, event.entrants, False
        case RoundDrawn():
            round_.phase, round_.draws = Phase.DRAWN, event.revision
        case RoundStarted():
            round_.phase = Phase.STARTED
        case RoundSettled():
            round_.phase = Phase.SETTLED
        case RoundLate():
            round_.late = True
        case RoundPostponed():
            round_.plan, round_.late = round_.plan.model_copy(update={"moments": event.moments}), False
            round_.phase = Phase.DRAWN if round_.phase == Phase.STARTED else round_.phase
            round_.holds = round_.holds and event.moments.locks <= at
        case RoundRewound():
            round_.phase, round_.holds, round_.late = Phase[event.to.upper()], event.holds, False
