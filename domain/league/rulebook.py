"""The shape of a rulebook. How its parts must fit together is in `rulebook_check`."""

from collections.abc import Iterable
from datetime import timedelta
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, NaiveDatetime, StrictInt

from domain.battle.rules import BattleRules
from domain.events import Value, added
from domain.league import draw_rules, notation
from domain.league.rulebook_values import (
    Code,
    Combine,
    Count,
    Day,
    DrawName,
    FormatName,
    Games,
    Groups,
    Id,
    Label,
    Length,
    Moment,
    Points,
    Ranks,
    Share,
    Size,
    Span,
    TieBreak,
    Week,
    Word,
    midnight,
)
from domain.phrases import phrase
from domain.words import usual_forms


class Times(Value):
    signup_opens: Moment | None = None
    locks: Moment
    draw: Moment
    entry: Moment | None = None
    starts: Moment
    ends: Moment


class Calendar(Value):
    kind: Literal["month", "weekly", "dates", "ready", "period"] = "month"
    day: Day = "saturday"
    weeks: Annotated[StrictInt, Field(ge=1, le=4)] = 4
    every_days: Annotated[StrictInt, Field(ge=1, le=366)] = 7
    dates: tuple[Annotated[NaiveDatetime, BeforeValidator(midnight)], ...] = ()
    every_months: Annotated[StrictInt, Field(ge=1, le=48)] = 1
    times: Times | None = None
    closing: Times | None = None
    match_length: Length = added("2h")
    """For a match that is given a time, where its round has none."""
    length: Span | None = added(None)
    begins: Moment | None = added(None)
    repeat: bool = added(True)
    """Whether the next period begins by itself when nobody has scheduled one."""

    @property
    def live(self) -> bool:
        """Its seasons are periods, in which cohorts take running scores."""
        return self.kind == "period"

    @property
    def dated(self) -> bool:
        return self.kind != "ready"

    @property
    def battle_length(self) -> timedelta:
        return notation.length(self.match_length)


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


class Rosters(Value):
    size: Annotated[StrictInt, Field(ge=1, le=1000)] = 30
    least: Annotated[StrictInt, Field(ge=0, le=1000)] = 0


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


class Move(Value):
    """A zone of the final table. With neither `top` nor `bottom` it takes all that are left."""

    to: Id
    top: Size | None = None
    bottom: Size | None = None
    placed_in: Id | None = None
    by: Id | None = None
    at_most: Share | None = None
    rewards: tuple[Reward, ...] = ()
    on: Id | None = added(None)
    """The island that has the stage `by`, if it is another."""
    idle: Week | None = added(None)
    """It takes those who have been in no cohort for this many seasons."""

    @property
    def takes_the_rest(self) -> bool:
        return not (self.top or self.bottom or self.placed_in or self.by or self.at_most or self.idle)


class IslandRules(Value):
    id: Id
    name: Label | None = None
    name_zh: Label | None = None
    theme: Id | None = None
    first_season: Count = 1
    last_season: Count | None = None
    table: tuple[TieBreak, ...] = ("points", "score", "countback", "seed")
    stages: Annotated[tuple[Stage, ...], Field(min_length=1, max_length=50)]
    moves: tuple[Move, ...] = ()
    rewards: tuple[Reward, ...] = ()
    drop_worst: Annotated[StrictInt, Field(ge=0, le=1000)] = added(0)

    def results_that_count(self, rounds: Iterable[tuple[str, int]]) -> int:
        """With `drop_worst`, given each round's stage and week. A week that a club misses is among its worst."""
        return max(1, len({week for stage, week in rounds if self.stage(stage).in_table}) - self.drop_worst)

    def draws_read(self, source: draw_rules.Source) -> bool:
        return any(source in draw_rules.reads(stage.draw) for stage in self.stages)

    @property
    def tie_breaks(self) -> set[str]:
        """Of its own table and of its stages'."""
        return set(self.table).union(*(stage.table for stage in self.stages))

    def is_called(self, word: str) -> bool:
        """By its id or either of its names, in any case."""
        return word.casefold() in (name.casefold() for name in (self.id, self.name, self.name_zh) if name)

    def stage(self, stage_id: str) -> Stage:
        return next(stage for stage in self.stages if stage.id == stage_id)

    def stages_before(self, stage: Stage | None) -> tuple[Stage, ...]:
        """All of them, for None or a stage of another island."""
        return self.stages[: self.stages.index(stage)] if stage in self.stages else self.stages

    def goes_by_own_tables(self, stage: Stage) -> bool:
        """Whether a stage's draws, and the cuts from it, go by its own tables and not by the island's."""
        return stage.owns_tables or "stages" in self.table

    def source_stage(self, source: Source, before: Stage | None = None) -> Stage | None:
        """The stage that a source on this island reads: by default the last with groups. None is the island's table."""
        if source.of:
            return self.stage(source.of)
        earlier = self.stages_before(before)
        grouped = [stage for stage in earlier if stage.groups and (source.group or source.best)]
        return grouped[-1] if grouped else None

    @property
    def by_stages(self) -> bool:
        """Whether its table or its zones need more than the sum of each club's results."""
        return (
            "stages" in self.table or bool(self.reads) or any(s.owns_tables or s.slots for s in self.stages)
        )

    @property
    def reads(self) -> set[str]:
        """The other islands on which its slots or moves depend."""
        named = {source.island for stage in self.stages for source in stage.sources}
        return {name for name in named | {move.on for move in self.moves} if name and name != self.id}


class Noun(Value):
    one: Word
    many: Word
    zh: Word | None = None
    zh_counter: Word | None = None


def _noun(given: object) -> object:
    """The singular is enough: "player", or { one = "person", many = "people" }."""
    if isinstance(given, str):
        return usual_forms(notation.word(given))
    if isinstance(given, dict):
        return usual_forms(given["one"]) | given if isinstance(given.get("one"), str) else given
    if given is None or isinstance(given, Noun):
        return given
    raise ValueError(phrase('{given!r} is not a word; write one in quotes, such as "player"', given=given))


class Vocabulary(Value):
    club: Annotated[Noun | None, BeforeValidator(_noun)] = None
    island: Annotated[Noun | None, BeforeValidator(_noun)] = None
    battlefield: Annotated[Noun | None, BeforeValidator(_noun)] = None


class Rulebook(Value):
    name: Label
    timezone: Label = "UTC"
    first_season: Count = 1
    grace: Length | None = None
    calendar: Calendar
    scoring: Scoring = Field(default_factory=Scoring)
    rosters: Rosters = Field(default_factory=Rosters)
    battle: BattleRules = Field(default_factory=BattleRules)
    islands: Annotated[tuple[IslandRules, ...], Field(min_length=1, max_length=100)]
    first_seeding: Literal["rating", "power"] | None = added(None)
    keep_ratings: bool = added(False)
    words: Vocabulary | None = added(None)

    @property
    def needs_ratings(self) -> bool:
        """Whether they are kept up to date with every result, and not worked out when someone asks."""
        drawn = any(island.draws_read("ratings") for island in self.islands)
        return self.keep_ratings or drawn or self.first_seeding == "rating"

    def islands_in(self, season: int) -> list[IslandRules]:
        """The islands of a season's era, the lowest first."""
        return [i for i in self.islands if i.first_season <= season <= (i.last_season or season)]

    def island(self, island_id: str) -> IslandRules:
        return next(island for island in self.islands if island.id == island_id)

    def linked(self, season: int, island: IslandRules) -> list[IslandRules]:
        """The other islands that share a play-off with this one, directly or not."""
        found = [island]
        for one in found:
            near = (i for i in self.islands_in(season) if i.id in one.reads or one.id in i.reads)
            found += [other for other in near if other.id not in {i.id for i in found}]
        return found[1:]

    def level(self, island_id: str) -> int:
        return [island.id for island in self.islands].index(island_id)
