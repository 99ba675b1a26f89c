"""What is planned for a round: what it waits for, where its clubs come from, and its dates if it has any."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from domain.events import Value, added
from domain.league.rulebook import Source, Stage


class Moments(Value):
    signup_opens: datetime | None
    locks: datetime
    draw: datetime
    entry: datetime
    starts: datetime
    ends: datetime

    def shifted(self, by: timedelta) -> "Moments":
        return Moments(**{name: moment and moment + by for name, moment in self})


class ListedMatch(Value):
    clubs: tuple[str, str]
    """Home, then away."""
    times: tuple[datetime, datetime] | None = added(None)


class Listed(Value):
    """What a published list says of a round."""

    name: str | None = added(None)
    matches: tuple[ListedMatch, ...] = added(())
    awaited: bool = added(False)
    """It stands for matches that the list has yet to give, and never locks."""
    line: tuple[str | None, ...] = added(())
    """For a bracket's seeding round: its clubs from top to bottom, with None for a bye."""
    third_place: bool = added(False)


class RoundPlan(Value):
    round: str
    stage: str
    week: int
    moments: Moments | None
    """None if it is played as soon as it is ready."""
    after: tuple[str, ...] = ()
    """The rounds that must settle before this one moves."""
    fed_by: tuple[str, ...] = ()
    """The rounds that send it its entrants."""
    follows: str | None = None
    """The first round of its head-to-head stage or group, whose lock fixes the field."""
    group: str | None = added(None)
    slots: tuple[Source, ...] = added(())
    seeding: bool = added(False)
    """It fixes a field, and has no match."""
    tie: str | None = added(None)
    """The label of the one tie that it holds."""
    leg: int = added(0)
    """1 or 2, in a tie over two legs."""
    best_of: int | None = added(None)
    until_lock: bool = added(False)
    """Clubs may sign up or withdraw until it locks, with no sign-up to open."""
    listed: Listed | None = added(None)

    @property
    def matches(self) -> tuple[ListedMatch, ...]:
        """Those that a list gives it, as they were when it was planned."""
        return self.listed.matches if self.listed else ()

    @property
    def awaited(self) -> bool:
        return bool(self.listed and self.listed.awaited)

    @property
    def field(self) -> str:
        """A name for the clubs that it shares with other rounds."""
        return field_name(self.stage, self.group)

    def draft(self, stage: Stage) -> "Draft":
        own = {name: value for name, value in self if name != "moments"}
        own |= {"stage": stage, "after": list(self.after), "fed_by": list(self.fed_by)}
        return Draft(**own)


@dataclass
class Draft:
    """A round that has its week but no dates yet. `RoundPlan` explains its fields."""

    round: str
    stage: Stage
    week: int
    after: list[str] = field(default_factory=list)
    fed_by: list[str] = field(default_factory=list)
    follows: str | None = None
    group: str | None = None
    slots: tuple[Source, ...] = ()
    seeding: bool = False
    tie: str | None = None
    leg: int = 0
    best_of: int | None = None
    until_lock: bool = False
    listed: Listed | None = None

    @property
    def open_entry(self) -> bool:
        return not (self.fed_by or self.follows or self.slots)

    @property
    def takes_signups(self) -> bool:
        return self.stage.enter == "signup" and self.open_entry

    def on(self, moments: Moments | None) -> RoundPlan:
        return RoundPlan.model_validate(vars(self) | {"stage": self.stage.id, "moments": moments})


def field_name(stage: str, group: str | None) -> str:
    return f"{stage}/{group}" if group else stage


def island_id(season: int, island: str) -> str:
    return f"S{season}-{island}"


def round_id(season: int, island: str, stage: str, *parts: int | str | None) -> str:
    """`parts` are its group and week, or its tie and leg."""
    return "-".join([island_id(season, island), stage, *(str(part) for part in parts if part)])


def battlefield_id(round_id: str, revision: int, number: int) -> str:
    return f"{round_id}-{number:03}" if revision == 1 else f"{round_id}-r{revision}-{number:03}"
