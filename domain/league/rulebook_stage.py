"""The shape of one stage of a rulebook. `rulebook` gives these out with the rest."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StrictInt

from domain.events import Value, added
from domain.league import draw_rules, notation
from domain.league.rulebook_values import (
    Code,
    Combine,
    Count,
    DrawName,
    FormatName,
    Games,
    Groups,
    Id,
    Label,
    Moment,
    Points,
    Ranks,
    Share,
    Size,
    TieBreak,
    Week,
)


class Times(Value):
    signup_opens: Moment | None = None
    locks: Moment
    draw: Moment
    entry: Moment | None = None
    starts: Moment
    ends: Moment


class Scoring(Value):
    places: tuple[Points, ...] = ()
    win: Points = Decimal(3)
    draw: Points = Decimal(1)
    loss: Points = Decimal(0)
    extra_time_win: Points | None = added(None)
    extra_time_loss: Points | None = added(None)
    shoot_out_win: Points | None = added(None)
    shoot_out_loss: Points | None = added(None)
    share_places: bool = added(False)
    """In all against all, equal scores share a place, and the mean of its points."""

    @property
    def beyond_normal_time(self) -> tuple[Decimal, ...]:
        """What it pays, if anything of its own, after extra time or a shoot-out."""
        paid = self.extra_time_win, self.extra_time_loss, self.shoot_out_win, self.shoot_out_loss
        return tuple(points for points in paid if points is not None)


class Reward(Value):
    ranks: Ranks = "1-"
    to: Literal["club", "members"] = "club"
    items: dict[Label, Annotated[StrictInt, Field(ge=1, le=10**15)]]


class Route(Value):
    """Where some of a round's clubs play next. With no `top` and no limit it takes all that are left."""

    to: Id
    weeks: tuple[Week, ...] = ()
    top: Size | None = None
    at_most: Share | None = None
    limit: Count | None = None
    limit_like: Id | None = None


class Cut(Value):
    """Entry by the island's table."""

    top: Size
    skip: Code = 0
    of: Id | None = None


class Carry(Value):
    """What a stage's tables start from."""

    of: Id
    share: Share = "100%"
    """Of the points, rounded up."""


class TieRules(Value):
    """What is different in one round of a bracket."""

    best_of: Games | None = None
    legs: Literal[1, 2] | None = None


class Source(Value):
    """What fills a slot: one of `seed`, `rank`, `winner` and `loser`."""

    seed: Count | None = added(None)
    rank: Count | None = added(None)
    group: Id | None = added(None)
    best: Count | None = added(None)
    """Among those that have this rank in their groups."""
    winner: Id | None = added(None)
    loser: Id | None = added(None)
    of: Id | None = added(None)
    island: Id | None = added(None)

    @property
    def match(self) -> str | None:
        return self.winner or self.loser

    @property
    def outside(self) -> bool:
        """It lies outside the stage whose slot it fills."""
        return bool(self.rank or self.of)


Slots = Annotated[tuple[Source | None, ...], BeforeValidator(notation.slots)]


class Stage(Value):
    id: Id
    name: Label | None = None
    name_zh: Label | None = None
    weeks: tuple[Week, ...] = ()
    enter: Literal["signup", "all", "routes", "table"] = "signup"
    cut: Cut | None = None
    format: FormatName = "battlefields"
    size: Annotated[StrictInt, Field(ge=2, le=10_000)] = 20
    draw: DrawName = "random"
    legs: Annotated[StrictInt, Field(ge=1, le=8)] = 1
    rounds: Week | None = None
    reset: bool = True
    draw_at_once: bool = False
    roster: Literal["fresh", "frozen", "last"] = "fresh"
    weight: Annotated[Points, Field(ge=0)] = Decimal(1)
    scoring: Scoring | None = None
    in_table: bool = True
    lifts: bool = False
    eliminates: bool = False
    times: Times | None = None
    client_name: Label | None = None
    type: Code | None = None
    map: Code | None = None
    routes: tuple[Route, ...] = ()
    rewards: tuple[Reward, ...] = ()
    personal_rewards: tuple[Reward, ...] = ()
    balance_sides: bool = added(False)
    groups: Groups = added(())
    table: tuple[TieBreak, ...] = added(())
    """What its own tables go by, if not by what its island's does."""
    best_of: Games | None = added(None)
    late_entry: bool = added(False)
    beside: Id | None = added(None)
    carry: Carry | None = added(None)
    slots: Slots = added(())
    """None is a bye."""
    lower_slots: Slots = added(())
    allocation: dict[Label, Label] = added({})
    """For the groups whose clubs are the `best`, the group that fills each such slot."""
    third_place: bool = added(False)
    away_goals: bool = added(False)
    ties: dict[Id, TieRules] = added({})
    combine: Combine = added("sum")
    cap: Annotated[Decimal, Field(gt=0, lt=10**15, decimal_places=9)] | None = added(None)
    """The most that one submission counts for."""
    rating_band: Annotated[Points, Field(gt=0)] = added(Decimal(5))

    @property
    def sources(self) -> list[Source]:
        return [source for source in (*self.slots, *self.lower_slots) if source]

    @property
    def from_outside(self) -> bool:
        """Its slots, not its `enter`, say who is in it."""
        return any(source.outside for source in self.sources)

    @property
    def owns_tables(self) -> bool:
        """Its tables have rules, groups or a start of their own."""
        return bool(self.groups or self.table or self.carry)

    def by_ties(self, dated: bool) -> bool:
        """Whether each tie is a round of its own. In a plain bracket with dates, those of a date share one."""
        more = self.slots or self.third_place or self.ties or self.late_entry or self.legs > 1
        return self.knockout and bool(more or not dated)

    @property
    def head_to_head(self) -> bool:
        return self.format not in ("battlefields", "cohorts")

    @property
    def drawn_by_results(self) -> bool:
        return not draw_rules.reads(self.draw).isdisjoint(("table", "ratings"))

    @property
    def knockout(self) -> bool:
        return self.format.endswith("-elimination")

    @property
    def may_draw(self) -> bool:
        """Whether one match may end level. Of a tie over two legs, each may."""
        return self.head_to_head and (not self.knockout or self.legs > 1)

    @property
    def puts_out(self) -> bool:
        return self.eliminates or self.knockout

    @property
    def for_lower_places(self) -> bool:
        """It passes over the top of the table, so it decides only the places behind."""
        return bool(self.cut and self.cut.skip) and self.puts_out and self.in_table

    def routes_in(self, week: int) -> list[Route]:
        return [route for route in self.routes if not route.weeks or week in route.weeks]

    def crowns_in(self, week: int) -> bool:
        """Whether the first of the clubs that go no further from this round has won the stage."""
        return self.knockout or not self.routes_in(week)

    def crowns(self, week: int, out: int | None, status: str | None) -> bool:
        """Whether a club that went no further, in place `out`, has won the stage."""
        return out == 1 and not status and self.crowns_in(week)
