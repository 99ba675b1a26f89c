"""A run of either kind: what a player may do, and what a combat side answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from domain.runs import errors, events
from domain.runs.combat import BattleResult, BuiltInCombat, CombatSide
from domain.runs.dungeons import InDungeon
from domain.runs.fog import Kind
from domain.runs.generator import Level
from domain.runs.packs import Pack, Stage
from domain.runs.tuning import Tuning
from domain.runs.walking import Walking

Step = Literal["choose", "confirm", "take", "buy", "refresh", "extract", "leave", "disconnect"]


class Move(NamedTuple):
    step: Step
    target: str = ""
    """The node to choose, or the token to take or buy."""


@dataclass
class Run(Walking, InDungeon):
    def open_moves(self) -> list[Move]:
        """Every move that would be accepted now, but for giving up, and for confirming an empty reward."""
        match self.phase:
            case "choose":
                out = [Move("extract")] if self._can_extract() else []
                return out + [Move("choose", node) for node in self.exits]
            case "pick":
                return [Move("take", token) for token in self.offer]
            case "shop":
                gold, wares, price = self.hero.gold, self.setup.tuning.tokens, self.refresh_price()
                buys = [
                    Move("buy", token) for token in dict.fromkeys(self.offer) if wares[token].price <= gold
                ]
                return [
                    *buys,
                    *([Move("refresh")] if price is not None and price <= gold else []),
                    Move("confirm"),
                ]
            case "confirm":
                return [Move("confirm")]
            case _:
                return []

    def make(self, move: Move, at: datetime) -> None:
        """Make a move. The built-in combat side answers at once; for a game's own, the run waits."""
        match move.step:
            case "choose":
                self._choose(move.target, at)
            case "confirm":
                self._confirm(at)
            case "take":
                self._take(move.target, at)
            case "buy":
                self._buy(move.target, at)
            case "refresh":
                self._refresh(at)
            case "extract":
                self._extract(at)
            case "leave" | "disconnect":
                self.expect("be left", "choose", "battle", "pick", "shop", "confirm")
                end = self._settle if self.dungeon else self._leave_level
                end("left" if move.step == "leave" else "disconnected", at)
            case _:
                raise errors.OutOfTurn(f"there is no step {move.step!r}")
        if self.setup.combat == "built-in":
            self.serve(BuiltInCombat(self.setup.tuning.combat, self.setup.seed), at)

    def report(self, battle: int, result: BattleResult, at: datetime) -> None:
        """Record the one result of a battle, named by its number."""
        most, latest = self.hero.max_health, self.battle.number if self.battle else 0
        if not 1 <= battle <= latest:
            raise errors.OutOfTurn(f"run {self.name} has not come to a battle {battle}")
        if battle < latest or self.phase != "battle":
            # A battle that the player left, or that ran out of time, never had a first result.
            if battle == latest and self.undecided:
                self.expect("take a result", "battle")
            raise errors.SecondResult(f"battle {battle} of run {self.name} already has its result")
        if not result.won <= result.health <= most:
            raise errors.ImpossibleResult(
                f"health after a battle that is {'won' if result.won else 'lost'} is from "
                f"{int(result.won)} to {most}, not {result.health}"
            )
        self.record(events.BattleReported(run=self.name, battle=battle, result=result), at)
        (self._after_wave if self.dungeon else self._after_node_battle)(result.won, at)

    def serve(self, side: CombatSide, at: datetime) -> None:
        """Put to a combat side all that the run waits for from it."""
        while self.phase == "battle" and self.battle:
            self.report(self.battle.number, side.fight(self.battle), at)
        if self.phase == "clearing":
            side.clear_inventory(self.level)
            self.inventory_cleared(self.level, at)

    def _choose(self, node: str, at: datetime) -> None:
        self.expect("move", "choose")
        if node not in self.exits:
            origin = f"from {self.node!r}" if self.node else "into the level"
            ways = ", ".join(self.exits[:20])
            raise errors.NoSuchEdge(f"no way leads {origin} to {node!r}; choose one of: {ways}")
        self.record(events.NodeChosen(run=self.name, level=self.level, node=node), at)
        (self._arrive_in_room if self.dungeon else self._arrive_at_node)(node, at)


Player = Callable[[Run, list[Move]], Move]
"""Picks one of the open moves."""
# No time passes in a rehearsal.
_AT = datetime(2000, 1, 1, tzinfo=UTC)


def rehearse(levels: Sequence[Level], tuning: Tuning, seed: int, play: Player, first_level: int = 1) -> Run:
    """Play checked levels to the end in memory, with the built-in combat. `Run.pending` holds the events."""
    run = Run("rehearsal")
    run.start(_rehearsal("node-map", tuning, seed, levels=tuple(levels), first_level=first_level), _AT)
    return _played(run, play)


def rehearse_stage(pack: Pack, stage: Stage, tuning: Tuning, seed: int, play: Player) -> Run:
    """The same for a stage of a dungeon, as if it were unlocked."""
    run = Run("rehearsal")
    run.enter(_rehearsal("dungeon", tuning, seed), pack, stage, _AT, completed=pack.stages)
    return _played(run, play)


def _rehearsal(kind: Kind, tuning: Tuning, seed: int, **more: Any) -> events.RunStarted:
    owner = events.Owner(player="rehearsal")
    return events.RunStarted(
        run="rehearsal", owner=owner, kind=kind, combat="built-in", seed=seed, tuning=tuning, **more
    )


def _played(run: Run, play: Player) -> Run:
    while moves := run.open_moves():
        run.make(play(run, moves), _AT)
    return run
