"""A run's state, and how events change it. Its decisions are in `run`, `walking` and `dungeons`."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import ClassVar, Literal, TypeVar

from domain.aggregate import Aggregate
from domain.chance import Dice
from domain.errors import Refusal
from domain.events import Event
from domain.runs import errors, events
from domain.runs.combat import Battle
from domain.runs.maps import NodeMap
from domain.runs.tuning import Hero

T = TypeVar("T")
Phase = Literal["choose", "battle", "pick", "shop", "confirm", "clearing", "ended"]
"""What the run waits for."""

_WAITS_FOR: dict[Phase, tuple[type[Refusal], str]] = {
    "choose": (errors.OutOfTurn, "the player is on the map; choose a node"),
    "battle": (errors.BattleUndecided, "the battle has no result yet; the game must report one"),
    "pick": (errors.PickPending, "a token is on offer; take one first"),
    "shop": (errors.NotConfirmed, "the player is in a shop; confirm to leave it"),
    "confirm": (errors.NotConfirmed, "the last outcome is not yet confirmed; confirm it first"),
    "clearing": (errors.LevelClosing, "the level is over, and the game must clear its inventory"),
    "ended": (errors.RunOver, "the run is over ({outcome}); start a new one"),
}


@dataclass
class ShopVisit:
    """One stay in a shop."""

    fixed: bool = False
    free_refreshes: int = 0
    paid_refreshes: int = 0
    draws: int = 1


@dataclass
class RunState(Aggregate):
    kind: ClassVar[str] = "run"
    snapshot_every: ClassVar[int | None] = 500

    started: events.RunStarted | None = None
    started_at: datetime | None = None
    ended: events.RunEnded | None = None
    phase: Phase = "choose"
    hero_now: Hero | None = None
    pool: dict[str, int] = field(default_factory=dict)
    tokens: list[str] = field(default_factory=list)
    tally: events.Summary = field(default_factory=events.Summary)

    level: int = 0
    level_map: NodeMap | None = None
    level_result: events.LevelResult | None = None
    path: list[str] = field(default_factory=list)
    offer: tuple[str, ...] = ()
    passed_through: bool = False
    """The node had nothing to offer, and has not been confirmed all the same."""
    visit: ShopVisit = field(default_factory=ShopVisit)
    battle: Battle | None = None
    """The latest one."""
    undecided: bool = False
    inventory: tuple[str, ...] = ()

    dungeon: events.DungeonEntered | None = None
    cleared: set[str] = field(default_factory=set)
    warned: bool = False

    @property
    def setup(self) -> events.RunStarted:
        return self._known(self.started)

    @property
    def hero(self) -> Hero:
        return self._known(self.hero_now)

    @property
    def map(self) -> NodeMap:
        return self._known(self.level_map)

    @property
    def node(self) -> str | None:
        return self.path[-1] if self.path else None

    @property
    def exits(self) -> list[str]:
        return self.map.exits(self.node, both_ways=self.dungeon is not None)

    def dice(self, *purpose: str | int) -> Dice:
        """The stream of the node on which the player stands: nothing done elsewhere changes it."""
        return Dice(self.setup.seed, "node", self.level, self.node or "", *purpose)

    def expect(self, step: str, *phases: Phase) -> None:
        self._known(self.started)
        if self.phase in phases:
            return
        refusal, reason = _WAITS_FOR[self.phase]
        if self.dungeon and self.phase == "battle":
            refusal, reason = errors.RoomIsSealed, "the room is sealed until its last wave is cleared"
        reason = reason.format(outcome=self.ended and self.ended.outcome)
        raise refusal(f"run {self.name} cannot {step}: {reason}")

    def expect_new(self) -> None:
        if self.started:
            raise errors.OutOfTurn(f"run {self.name} has already started")

    def _end(self, outcome: events.Outcome, at: datetime) -> None:
        over = min(at, self.dungeon.deadline) if self.dungeon else at
        seconds = int((over - self._known(self.started_at)).total_seconds())
        now = {"gold": self.hero.gold, "health": self.hero.health, "seconds": seconds}
        summary = self.tally.model_copy(update=now | ({"levels": 1} if outcome == "extracted" else {}))
        self.record(
            events.RunEnded(run=self.name, owner=self.setup.owner, outcome=outcome, summary=summary), at
        )

    def apply(self, event: Event, at: datetime) -> None:
        match event:
            case events.NodeChosen():
                self.path.append(event.node)
                self.passed_through = False
                self.phase = "choose" if self.dungeon else "confirm"
                self._count(nodes=event.node not in self.cleared)
            case events.Confirmed():
                self.phase, self.offer, self.passed_through = "choose", (), False
            case events.BattleStarted():
                self.phase, self.battle, self.undecided = "battle", event.battle, True
            case events.BattleReported(result=result):
                self.hero_now = self.hero.but(health=result.health, gold=self.hero.gold + result.gold)
                self.phase, self.inventory, self.undecided = "confirm", result.inventory, False
                self._count(battles=result.won)
            case events.Healed():
                self.hero_now = self.hero.but(health=event.health)
            case events.HeroChanged():
                self.hero_now = event.hero
            case events.RunStarted():
                self.started, self.started_at, self.hero_now = event, at, event.tuning.hero
                self.pool = {kind: token.stock for kind, token in event.tuning.tokens.items()}
            case events.LevelStarted():
                self.level, self.level_map, self.level_result = event.level, event.map, None
                self.phase, self.path = "choose", []
            case events.InventoryRecalled():
                self.phase, self.level_result, self.offer = "clearing", event.result, ()
            case events.InventoryCleared():
                self.inventory = ()
            case events.LevelEnded():
                self.phase = "confirm"
                self._count(levels=event.result == "won")
            case events.RunEnded():
                self.phase, self.ended, self.offer = "ended", event, ()
            case events.TokensOffered(tokens=()) if not self.level_result:
                self.phase, self.passed_through = "choose", True
            case events.TokensOffered():
                self.phase, self.offer = "pick" if event.tokens else "confirm", event.tokens
            case events.TokenTaken():
                self.phase, self.offer, self.hero_now = "confirm", (), event.hero
                self.tokens.append(event.token)
                self.pool[event.token] -= 1
            case events.ShopOpened():
                self.phase, self.offer = "shop", event.shelf
                self.visit = ShopVisit(event.fixed, event.free_refreshes)
            case events.TokenBought():
                self.offer, self.hero_now = event.shelf, event.hero
                self.tokens.append(event.token)
                self.pool[event.token] -= not self.visit.fixed
                self.visit.draws += 1
            case events.ShelfRefreshed():
                self.offer, self.hero_now = event.shelf, event.hero
                self.visit.free_refreshes -= event.paid_with == "visit"
                self.visit.paid_refreshes += event.paid_with == "gold"
                self.visit.draws += 1
            case events.DungeonEntered():
                self.dungeon, self.level, self.level_map = event, 1, event.map
                self.path, self.cleared = list(event.map.entrances), set(event.map.entrances)
            case events.RoomCleared():
                self.phase = "choose"
                self.cleared.add(event.room)
                self.hero_now = self.hero.but(gold=self.hero.gold + sum(chest.gold for chest in event.chests))
                self._count(chests=len(event.chests))
            case events.TimeWarned():
                self.warned = True
            case events.GroupFreed():
                self.inventory = ()

    def _count(self, **more: int) -> None:
        self.tally = self.tally.model_copy(
            update={name: getattr(self.tally, name) + amount for name, amount in more.items()}
        )

    def _known(self, part: T | None) -> T:
        if part is None:
            raise errors.UnknownRun(f"there is no run {self.name!r}")
        return part
