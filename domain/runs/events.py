"""What happens in a run. `public` tells what the player saw at that moment, and no more."""

from datetime import UTC, datetime, tzinfo
from typing import Any, Literal

from pydantic import JsonValue

from domain.events import Event, Value, added
from domain.people import PersonId
from domain.runs.combat import Battle, BattleResult
from domain.runs.fog import Kind, view_map
from domain.runs.generator import Level
from domain.runs.maps import NodeMap
from domain.runs.packs import WORLD_KEYS, Dimension, Stage
from domain.runs.tuning import Hero, Tuning

Combat = Literal["built-in", "game"]
LevelResult = Literal["won", "fell", "left", "disconnected"]
Outcome = Literal[LevelResult, "extracted", "timed-out"]


class Owner(Value):
    player: PersonId
    club: str | None = None
    season: int | None = None


class Summary(Value):
    levels: int = 0
    """Levels won, or 1 for a stage that is complete."""
    nodes: int = 0
    """Nodes or rooms entered, each counted once."""
    battles: int = 0
    """Battles won."""
    chests: int = 0
    gold: int = 0
    health: int = 0
    seconds: int = 0


class Chest(Value):
    table: str | None
    gold: int
    multiplier: float
    """For a game that rolls the loot table itself."""


class Site(Value):
    """What a game needs to build a room group."""

    stage: str
    dimension: str
    group: int
    room_size: int
    deadline: datetime
    world: dict[str, JsonValue]
    altar: str | None = added(None)
    """The only room from which the player can extract, if the stage asks for one."""


class RunEvent(Event):
    run: str


class OwnedEvent(RunEvent):
    """A run's start and end show in the history of its club and season; its steps would swamp them."""

    owner: Owner

    def concerns(self) -> tuple[str, ...]:
        return (self.owner.club,) if self.owner.club else ()

    def in_season(self) -> int | None:
        return self.owner.season


class RunStarted(OwnedEvent, topic="run.started.v1"):
    kind: Kind
    combat: Combat
    seed: int
    tuning: Tuning
    levels: tuple[Level, ...] = ()
    first_level: int = 1

    def public(self) -> dict[str, Any]:
        return self.model_dump(include={"run", "owner", "kind", "combat"})


class LevelStarted(RunEvent, topic="run.level_started.v1"):
    level: int
    health: int
    max_health: int
    map: NodeMap

    def public(self) -> dict[str, Any]:
        return self.model_dump(exclude={"map"}) | {"map": view_map(self.map, level=self.level).model_dump()}


class NodeChosen(RunEvent, topic="run.node_chosen.v1"):
    level: int
    node: str


class BattleStarted(RunEvent, topic="run.battle_started.v1"):
    battle: Battle


class BattleReported(RunEvent, topic="run.battle_reported.v1"):
    battle: int
    result: BattleResult


class Healed(RunEvent, topic="run.healed.v1"):
    amount: int
    health: int


class HeroChange(Value):
    health: int
    max_health: int
    attack: int
    armour: int
    actions: int
    gold: int


class HeroChanged(RunEvent, topic="run.hero_changed.v1"):
    """By a studio's own type of node."""

    change: HeroChange
    hero: Hero


class TokensOffered(RunEvent, topic="run.tokens_offered.v1"):
    tokens: tuple[str, ...]


class TokenTaken(RunEvent, topic="run.token_taken.v1"):
    token: str
    hero: Hero


class ShopOpened(RunEvent, topic="run.shop_opened.v1"):
    shelf: tuple[str, ...]
    fixed: bool
    free_refreshes: int


class TokenBought(RunEvent, topic="run.token_bought.v1"):
    token: str
    price: int
    hero: Hero
    shelf: tuple[str, ...]


class ShelfRefreshed(RunEvent, topic="run.shelf_refreshed.v1"):
    paid_with: Literal["visit", "token", "gold"]
    price: int
    hero: Hero
    shelf: tuple[str, ...]


class Confirmed(RunEvent, topic="run.confirmed.v1"):
    pass


class InventoryRecalled(RunEvent, topic="run.inventory_recalled.v1"):
    """The level is decided, and the combat side is asked to clear what it keeps for it."""

    level: int
    result: LevelResult

    def public(self) -> dict[str, Any]:
        # The result is announced once, by `LevelEnded`.
        return {"run": self.run, "level": self.level}


class InventoryCleared(RunEvent, topic="run.inventory_cleared.v1"):
    level: int


class LevelEnded(RunEvent, topic="run.level_ended.v1"):
    level: int
    result: LevelResult


class RunEnded(OwnedEvent, topic="run.ended.v1"):
    outcome: Outcome
    summary: Summary


class DungeonEntered(RunEvent, topic="dungeon.entered.v1"):
    dimension: Dimension
    stage: Stage
    group: int
    map: NodeMap
    warning: datetime | None
    deadline: datetime

    @property
    def altar(self) -> str | None:
        if self.stage.extraction == "anywhere":
            return None
        return next(room.id for room in self.map.nodes if room.type == "boss")

    def site(self, zone: tzinfo = UTC) -> Site:
        return Site(
            stage=self.stage.id,
            dimension=self.dimension.id,
            group=self.group,
            room_size=self.dimension.base_room_size + self.stage.scalars.room_size_bonus,
            deadline=self.deadline.astimezone(zone),
            world=self.dimension.model_dump(include=WORLD_KEYS, exclude_none=True),
            altar=self.altar,
        )

    def public(self) -> dict[str, Any]:
        rooms = view_map(self.map, self.map.entrances, kind="dungeon")
        return {"run": self.run, **self.site().model_dump(), "map": rooms.model_dump()}


class RoomSealed(RunEvent, topic="dungeon.room_sealed.v1"):
    room: str


class ReinforcementsCame(RunEvent, topic="dungeon.reinforcements_came.v1"):
    """The boss's second phase begins."""

    monsters: tuple[str, ...]


class RoomCleared(RunEvent, topic="dungeon.room_cleared.v1"):
    room: str
    chests: tuple[Chest, ...]


class AltarActivated(RunEvent, topic="dungeon.altar_activated.v1"):
    room: str


class TimeWarned(RunEvent, topic="dungeon.time_warned.v1"):
    deadline: datetime


class GroupFreed(RunEvent, topic="dungeon.group_freed.v1"):
    """The game may tear the group down: whoever takes it next gets new rooms."""

    dimension: str
    group: int
