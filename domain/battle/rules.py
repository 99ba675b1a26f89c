"""Every number of a battle: the rulebook's `[battle]` table."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from domain.battle.hexmap import HexMap, Kind
from domain.events import Value, added

Amount = Annotated[int, Field(ge=0, le=1_000_000)]
Seconds = Annotated[int, Field(ge=1, le=3_600)]
Times = Annotated[int, Field(ge=0, le=1_000)]
Percent = Annotated[int, Field(ge=0, le=99)]

FULL_ENERGY = 100


class BuildingRules(Value):
    hit_points: Annotated[int, Field(ge=1, le=1_000_000)]
    first_capture: Amount
    """Score for the first club that takes it."""
    income: Amount
    """Score for each minute that it is held. A club's own main city earns nothing."""


class BattleRules(Value):
    team_size: Annotated[int, Field(ge=1, le=20)] = 5
    spectators: Annotated[int, Field(ge=0, le=10_000)] = 2_000
    """Seats for those who are on no roster."""

    outage_percent: Annotated[int, Field(ge=1, le=100)] = added(20)
    """A battle is interrupted if nothing ran for this much of it."""

    step_seconds: Seconds = 5
    speed_ups: Times = 2
    """For each march."""
    speed_up_percent: Annotated[int, Field(ge=1, le=99)] = 50
    """How much of the remaining time one takes off."""
    speed_up_least_seconds: Seconds = 10

    cooldown_seconds: Seconds = 15
    luck_percent: Percent = 30
    tower_percent: Percent = 25
    """How much strength a tower takes from its holder's enemies."""
    fight_energy: Annotated[int, Field(ge=0, le=FULL_ENERGY)] = 40
    """What an even fight costs its winner."""
    siege_damage: Annotated[int, Field(ge=1, le=1_000_000)] = 10

    revival_seconds: Seconds = 60
    free_revivals: Times = 5
    revival_items: Times = 20
    """The most that one player may use."""

    kill_score: Amount = 10
    death_score: Amount = 1
    siege_score: Amount = 1

    city: BuildingRules = BuildingRules(hit_points=600, first_capture=300, income=20)
    tower: BuildingRules = BuildingRules(hit_points=200, first_capture=50, income=0)
    resource_1: BuildingRules = BuildingRules(hit_points=150, first_capture=50, income=10)
    resource_2: BuildingRules = BuildingRules(hit_points=250, first_capture=100, income=20)
    resource_3: BuildingRules = BuildingRules(hit_points=400, first_capture=200, income=40)
    core: BuildingRules = BuildingRules(hit_points=2_000, first_capture=500, income=150)

    map_for: dict[int, str] = Field(default_factory=dict)
    """Map type to the name of a map: one of `maps`, or one that ships."""
    maps: dict[str, HexMap] = Field(default_factory=dict)
    """Kept in the rulebook, not in files beside it, so that every process has them."""

    @model_validator(mode="before")
    @classmethod
    def _fill_buildings(cls, data: object) -> object:
        """`[battle.core]` may give one number and leave the others as they are."""
        if not isinstance(data, dict):
            return data
        return data | {
            name: vars(field.default) | data[name]
            for name, field in cls.model_fields.items()
            if isinstance(field.default, BuildingRules) and isinstance(data.get(name), dict)
        }

    def building(self, kind: Kind) -> BuildingRules:
        rules: BuildingRules = getattr(self, kind)
        return rules

    def personal_score(self, kills: int, deaths: int, sieges: int) -> int:
        return kills * self.kill_score + deaths * self.death_score + sieges * self.siege_score

    def without_maps(self) -> Self:
        return self.model_copy(update={"map_for": {}, "maps": {}})
