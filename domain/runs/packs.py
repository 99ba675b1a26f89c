"""Dungeon packs: dimensions and their stages, with the keys that their authors write."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from pydantic import ConfigDict, Field, JsonValue, model_validator
from pydantic.alias_generators import to_camel

from domain.errors import did_you_mean
from domain.events import Value, added
from domain.runs.errors import UnknownStage
from domain.runs.maps import Count, Name, Positive, Share
from domain.runs.tuning import Factor

Few = Annotated[int, Field(ge=0, le=100, strict=True)]
Side = Annotated[int, Field(ge=1, le=100, strict=True)]
Names = tuple[Name, ...]
Fault = tuple[tuple[str | int, ...], str]
"""A path within a file, and what is wrong there."""

WORLD_KEYS = {"room_group_spacing_chunks", "floor_block", "wall_block", "accent_block", "reward_block"}


class Authored(Value):
    model_config = ConfigDict(alias_generator=to_camel, serialize_by_alias=True, validate_by_name=True)


class Titled(Authored):
    prefix: ClassVar[str]

    id: Name
    title_key: str = ""
    description_key: str = ""

    @model_validator(mode="before")
    @classmethod
    def _default_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict) or not isinstance(data.get("id"), str):
            return data
        key = f"{cls.prefix}.{data['id'].replace(':', '.', 1)}"
        defaults = {"title_key": key, "description_key": f"{key}.desc"}
        return {to_camel(name): value for name, value in defaults.items() if name not in data} | data


class Dimension(Titled):
    prefix = "dimension"

    room_group_count: Positive
    room_rows: Side
    room_columns: Side
    boss_row: Few
    boss_column: Few
    start_row: Few = 0
    start_column: Few = 0
    treasure_rooms: Count = 0
    elite_rooms: Count | None = None
    """Two by default, or as many as there is room for."""
    base_room_size: Positive = 32
    room_group_spacing_chunks: JsonValue = None
    floor_block: JsonValue = None
    wall_block: JsonValue = None
    accent_block: JsonValue = None
    reward_block: JsonValue = None

    def rooms(self) -> dict[str, int]:
        """How many rooms of each type lie between the start and the boss."""
        free = self.room_rows * self.room_columns - 2 - self.treasure_rooms
        elite = max(0, min(2, free)) if self.elite_rooms is None else self.elite_rooms
        return {"treasure": self.treasure_rooms, "elite": elite, "combat": free - elite}

    def faults(self) -> Iterator[Fault]:
        for key, value, size in (
            ("bossRow", self.boss_row, self.room_rows),
            ("bossColumn", self.boss_column, self.room_columns),
            ("startRow", self.start_row, self.room_rows),
            ("startColumn", self.start_column, self.room_columns),
        ):
            if value >= size:
                yield (key,), f"{value} is outside the rooms, which count from 0 to {size - 1}"
        if (self.boss_row, self.boss_column) == (self.start_row, self.start_column):
            yield ("bossRow",), "the boss cannot be in the start room"
        elif (short := -self.rooms()["combat"]) > 0:
            yield ("treasureRooms",), f"the treasure and elite rooms are {short} more than there is room for"


class Scalars(Authored):
    mob_health_multiplier: Annotated[float, Field(gt=0, le=1_000, strict=True)] = 1.0
    mob_damage_multiplier: Factor = 1.0
    mob_damage_reduction: Factor = 0.0
    mob_damage_reduction_cap: Share = 1.0
    loot_multiplier: Factor = 1.0
    room_size_bonus: Annotated[int, Field(ge=-100_000, le=100_000, strict=True)] = 0
    reward_blocks: Few = 1
    combat_monster_min: Few = 1
    combat_monster_max: Few | None = None
    elite_monster_count: Few = 1
    treasure_guard_count: Few = 1
    boss_reinforcement_count: Few = 0


class WavePlan(Authored):
    monster_min: Few
    monster_max: Few
    monster_pool: Names | None = None


class Pools(Authored):
    combat_monster_pool: Names = ()
    elite_monster_pool: Names = ()
    boss_monster_pool: Annotated[Names, Field(min_length=1)]
    reward_loot_tables: Names = ()


Waves = Annotated[tuple[WavePlan, ...], Field(max_length=100)]


class Stage(Titled):
    prefix = "stage"

    dimension_id: Name
    order: Annotated[int, Field(strict=True)]
    scalars: Scalars = Scalars()
    combat_waves: Waves = ()
    elite_waves: Waves = ()
    treasure_waves: Waves = ()
    pools: Pools
    phase_two_health: Annotated[float, Field(gt=0, lt=1, strict=True)] = 0.5
    time_limit_minutes: Positive = 30
    warning_minutes: Count = 5
    """Before the end. A warning that would not fall within the time limit is not given."""
    extraction: Literal["anywhere", "altar"] = added("anywhere")
    """The altar stands in the boss's room, and its defeat activates it."""

    def waves(self, room: str) -> list[WavePlan]:
        """The waves of a combat, elite or treasure room, with every fallback applied."""
        scalars, pools = self.scalars, self.pools
        written, least, most = {
            "combat": (self.combat_waves, scalars.combat_monster_min, scalars.combat_monster_max),
            "elite": (self.elite_waves, scalars.elite_monster_count, None),
            "treasure": (self.treasure_waves, scalars.treasure_guard_count, None),
        }[room]
        pool = pools.elite_monster_pool if room == "elite" else pools.combat_monster_pool
        plans = written or (WavePlan(monster_min=least, monster_max=least if most is None else most),)
        return [plan.model_copy(update={"monster_pool": plan.monster_pool or pool}) for plan in plans]

    def faults(self, dimension: Dimension | None) -> Iterator[Fault]:
        for room in ("combat", "elite", "treasure"):
            written, waves = bool(getattr(self, f"{room}_waves")), self.waves(room)
            for index, wave in enumerate(waves):
                if wave.monster_min > wave.monster_max:
                    place = (f"{room}Waves", index) if written else ("scalars", "combatMonsterMin")
                    yield place, f"the minimum, {wave.monster_min}, is above the maximum, {wave.monster_max}"
            used = dimension is None or dimension.rooms()[room] > 0
            if used and any(wave.monster_max and not wave.monster_pool for wave in waves):
                pool = "eliteMonsterPool" if room == "elite" else "combatMonsterPool"
                yield ("pools", pool), f"this is empty, and the {room} rooms draw from it"
        if self.scalars.boss_reinforcement_count and not self.pools.combat_monster_pool:
            yield ("pools", "combatMonsterPool"), "this is empty, and the boss's reinforcements draw from it"
        if dimension and dimension.base_room_size + self.scalars.room_size_bonus < 1:
            yield ("scalars", "roomSizeBonus"), "this leaves the rooms with no size"


@dataclass(frozen=True, slots=True)
class Pack:
    dimensions: dict[str, Dimension]
    stages: dict[str, Stage]
    """In the order in which they unlock."""

    @classmethod
    def of(cls, dimensions: Iterable[Dimension], stages: Iterable[Stage]) -> "Pack":
        in_order = sorted(stages, key=lambda stage: (stage.order, stage.id))
        return cls({it.id: it for it in dimensions}, {it.id: it for it in in_order})

    def stage(self, name: str) -> Stage:
        if name not in self.stages:
            raise UnknownStage(f"the pack has no stage {name!r}{did_you_mean(name, self.stages)}")
        return self.stages[name]

    def next_stage(self, completed: Collection[str]) -> Stage:
        """The first stage that is not complete, else the last."""
        stages = list(self.stages.values())
        return next((stage for stage in stages if stage.id not in completed), stages[-1])

    def locked_by(self, stage: Stage, completed: Collection[str]) -> str | None:
        """The first earlier stage that is not complete. Stages of one order unlock together."""
        earlier = (other.id for other in self.stages.values() if other.order < stage.order)
        return next((other for other in earlier if other not in completed), None)
