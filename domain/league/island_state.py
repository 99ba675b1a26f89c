"""An island's rounds in one season: how events change them, and what each waits for. `Island` decides."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from domain.aggregate import Aggregate
from domain.events import Event
from domain.league.plans import RoundPlan
from domain.league.rounds import IslandPlanned, Phase, Round, RoundEvent

Action = Literal["open", "lock", "draw", "start", "settle"]
_NEXT: dict[Phase, tuple[Action, str]] = {
    Phase.PLANNED: ("lock", "locks"),
    Phase.OPEN: ("lock", "locks"),
    Phase.LOCKED: ("draw", "draw"),
    Phase.DRAWN: ("start", "starts"),
    Phase.STARTED: ("settle", "ends"),
}


@dataclass
class IslandState(Aggregate):
    season: int = 0
    island: str = ""
    table: tuple[str, ...] = ()
    rounds: dict[str, Round] = field(default_factory=dict)
    dropped: dict[str, Round] = field(default_factory=dict)
    """One that comes back keeps its multiplier, and must not use its old battlefield ids."""
    begins: datetime | None = None

    def apply(self, event: Event, at: datetime) -> None:
        if isinstance(event, IslandPlanned):
            self._plan(event)
        elif isinstance(event, RoundEvent):
            self.rounds[event.round].apply(event, at)

    def _plan(self, event: IslandPlanned) -> None:
        self.season, self.island, self.table = event.season, event.island, event.table
        self.begins = event.begins
        for name in event.dropped:
            self.dropped[name] = self.rounds.pop(name)
        for plan in event.rounds:
            new = Round(plan, plan.moments.starts if plan.moments else None)
            if old := self.dropped.pop(plan.round, None):
                new.draws, new.factor = old.draws, old.factor
            round_ = self.rounds.setdefault(plan.round, new)
            if plan.moments != round_.moments:
                round_.planned_start = new.planned_start
            round_.plan, round_.late = plan, False
        self.rounds = dict(sorted(self.rounds.items(), key=lambda item: item[1].week))

    @property
    def finished(self) -> bool:
        return all(round_.phase == Phase.SETTLED for round_ in self.rounds.values())

    @property
    def fields(self) -> dict[str, int]:
        """How many clubs each stage or group began with, once that is known."""
        first = (r for r in self.rounds.values() if r.phase >= Phase.LOCKED and not r.plan.follows)
        return {round_.plan.field: round_.entrants for round_ in first if not round_.plan.tie}

    @property
    def late_seats(self) -> dict[str, tuple[int, ...]]:
        return {
            r.plan.stage: r.late_seats
            for r in self.rounds.values()
            if r.late_seats and r.phase >= Phase.LOCKED
        }

    @property
    def listed(self) -> list[RoundPlan]:
        """The rounds of which a published list says something."""
        return [round_.plan for round_ in self.rounds.values() if round_.plan.listed]

    def of_stage(self, stage: str) -> list[Round]:
        return [round_ for round_ in self.rounds.values() if round_.plan.stage == stage]

    def of_field(self, round_: Round) -> list[Round]:
        """The rounds of its stage and group."""
        return [other for other in self.of_stage(round_.plan.stage) if other.plan.group == round_.plan.group]

    def following(self, round_: Round) -> list[Round]:
        """The rounds of its stage that wait for it."""
        return [other for other in self.of_stage(round_.plan.stage) if round_.id in other.plan.after]

    def next_of(self, stage: str, week: int, group: str | None = None) -> Round | None:
        return next(
            (r for r in self.of_stage(stage) if r.week > week and group in (None, r.plan.group)), None
        )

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
        """What comes next for a round, once it is ready, and when. Without dates that is as soon as it has begun."""
        if (
            round_.phase == Phase.SETTLED
            or round_.late
            or round_.plan.awaited
            or (round_.phase < Phase.LOCKED and self.waits_for(round_))
        ):
            return None
        action, moment = _NEXT[round_.phase]
        if round_.phase == Phase.PLANNED and round_.signup_opens:
            action, moment = "open", "signup_opens"
        elif round_.phase == Phase.LOCKED and round_.has_no_match:
            action, moment = "settle", "locks"
        due = getattr(round_.moments, moment) if round_.moments else self.begins
        return (action, due) if due else None
