"""The shape of a rulebook. How its parts must fit together is in `rulebook_check`."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, NaiveDatetime, StrictInt

from domain.battle.rules import BattleRules
from domain.events import Value, added
from domain.league import draw_rules, notation
from domain.league.rulebook_stage import Carry as Carry
from domain.league.rulebook_stage import Cut as Cut
from domain.league.rulebook_stage import Reward as Reward
from domain.league.rulebook_stage import Route as Route
from domain.league.rulebook_stage import Scoring as Scoring
from domain.league.rulebook_stage import Source as Source
from domain.league.rulebook_stage import Stage as Stage
from domain.league.rulebook_stage import TieRules as TieRules
from domain.league.rulebook_stage import Times as Times
from domain.league.rulebook_values import (
    Count,
    Day,
    Id,
    Label,
    Length,
    Moment,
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


class Rosters(Value):
    size: Annotated[StrictInt, Field(ge=1, le=1000)] = 30
    least: Annotated[StrictInt, Field(ge=0, le=1000)] = 0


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

    @property
    def moves_everyone(self) -> bool:
        """Every club moves whatever it does, so its table has no zones."""
        return bool(self.moves) and self.moves[0].takes_the_rest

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
