"""An island's season as a graph of rounds: which stage plays in which week, and what each waits for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import pairwise

from domain.events import Value
from domain.league.notation import count_of
from domain.league.pairing import Format, format_named
from domain.league.rulebook import IslandRules, Stage


class Moments(Value):
    signup_opens: datetime | None
    locks: datetime
    draw: datetime
    entry: datetime
    starts: datetime
    ends: datetime

    def shifted(self, by: timedelta) -> "Moments":
        return Moments(**{name: moment and moment + by for name, moment in self})


class RoundPlan(Value):
    round: str
    stage: str
    week: int
    moments: Moments
    after: tuple[str, ...] = ()
    """The rounds that must settle before this one moves."""
    fed_by: tuple[str, ...] = ()
    """The rounds that send it its entrants."""
    follows: str | None = None
    """The first round of its head-to-head stage, whose lock fixes the field."""


@dataclass
class Slot:
    """A round that has its week but no dates yet."""

    round: str
    stage: Stage
    week: int
    after: list[str] = field(default_factory=list)
    fed_by: list[str] = field(default_factory=list)
    follows: str | None = None

    @property
    def takes_signups(self) -> bool:
        return self.stage.enter == "signup" and not self.fed_by and not self.follows

    def on(self, moments: Moments) -> RoundPlan:
        return RoundPlan(
            round=self.round,
            stage=self.stage.id,
            week=self.week,
            moments=moments,
            after=tuple(self.after),
            fed_by=tuple(self.fed_by),
            follows=self.follows,
        )


def island_id(season: int, island: str) -> str:
    return f"S{season}-{island}"


def round_id(season: int, island: str, stage: str, week: int) -> str:
    return f"{island_id(season, island)}-{stage}-{week}"


def battlefield_id(round_id: str, revision: int, number: int) -> str:
    return f"{round_id}-{number:03}" if revision == 1 else f"{round_id}-r{revision}-{number:03}"


def format_of(stage: Stage) -> Format:
    return format_named(
        stage.format,
        legs=stage.legs,
        rounds=stage.rounds,
        reset=stage.reset,
        balance_sides=stage.balance_sides,
    )


def lay_out(season: int, island: IslandRules, clubs: int, entrants: Mapping[str, int]) -> list[Slot]:
    """A head-to-head stage is as long as its `entrants` need or, until it has them, as the most it could have."""
    slots: list[Slot] = []
    for stage in island.stages:
        first = stage.weeks[0] if stage.weeks else max((slot.week for slot in slots), default=0) + 1
        weeks = list(stage.weeks) or [first]
        if stage.head_to_head:
            most = min(clubs, count_of(stage.cut.top, clubs)) if stage.cut else clubs
            weeks = list(range(first, first + format_of(stage).rounds(entrants.get(stage.id, most))))
        own = [Slot(round_id(season, island.id, stage.id, week), stage, week) for week in weeks]
        if stage.head_to_head:
            for previous, slot in pairwise(own):
                slot.follows = own[0].round
                if not format_of(stage).independent:
                    slot.fed_by.append(previous.round)
        slots += own
    slots.sort(key=lambda slot: slot.week)
    _join(slots)
    return slots


def _join(slots: list[Slot]) -> None:
    routed = [slot for slot in slots if slot.stage.routes_in(slot.week)]
    for source in routed:
        for name in {route.to for route in source.stage.routes_in(source.week)}:
            next(s for s in slots if s.stage.id == name and s.week > source.week).fed_by.append(source.round)
    for slot in slots:
        if slot.fed_by or slot.follows:
            slot.after = list(slot.fed_by)
        elif slot.stage.enter == "table" or slot.stage.drawn_by_results or slot.stage.head_to_head:
            slot.after = [other.round for other in slots if other.week < slot.week]
        else:
            # Who may enter is known only once earlier rounds have sent their best elsewhere.
            slot.after = [o.round for o in routed if o.week < slot.week and not o.fed_by]
    for slot in routed:
        for route in slot.stage.routes_in(slot.week):
            like = [o.round for o in routed if o.stage.id == route.limit_like and o.week < slot.week]
            slot.after += [name for name in like if name not in slot.after]
