"""The one door to a run of either kind: what a player may do, and what a combat side answers."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from domain.runs import dungeons, errors, events, walking
from domain.runs.combat import BattleResult, BuiltInCombat, CombatSide
from domain.runs.generator import Level
from domain.runs.run import Run
from domain.runs.tuning import Tuning

Step = Literal["choose", "confirm", "take", "buy", "refresh", "extract", "leave", "disconnect"]


class Move(NamedTuple):
    step: Step
    target: str = ""
    """The node to choose, or the token to take or buy."""


def open_moves(run: Run) -> list[Move]:
    """Every move that would be accepted now, but for leaving and disconnecting."""
    match run.phase:
        case "choose":
            out = [Move("extract")] if dungeons.boss_beaten(run) else []
            return out + [Move("choose", node) for node in run.exits]
        case "pick":
            return [Move("take", token) for token in run.offer]
        case "shop":
            gold, wares, price = run.hero.gold, run.setup.tuning.tokens, walking.refresh_price(run)
            buys = [Move("buy", token) for token in dict.fromkeys(run.offer) if wares[token].price <= gold]
            return [
                *buys,
                *([Move("refresh")] if price is not None and price <= gold else []),
                Move("confirm"),
            ]
        case "confirm":
            return [Move("confirm")]
        case _:
            return []


def make(run: Run, move: Move, at: datetime) -> None:
    """Make a move. The built-in combat side answers at once; for a game's own, the run waits."""
    match move.step:
        case "choose":
            _choose(run, move.target, at)
        case "confirm":
            walking.confirm(run, at)
        case "take":
            walking.take(run, move.target, at)
        case "buy":
            walking.buy(run, move.target, at)
        case "refresh":
            walking.refresh(run, at)
        case "extract":
            dungeons.extract(run, at)
        case "leave" | "disconnect":
            run.expect("be left", "choose", "battle", "pick", "shop", "confirm")
            end = dungeons.settle if run.dungeon else walking.leave
            end(run, "left" if move.step == "leave" else "disconnected", at)
        case _:
            raise errors.OutOfTurn(f"there is no step {move.step!r}")
    if run.setup.combat == "built-in":
        serve(run, BuiltInCombat(run.setup.tuning.combat, run.setup.seed), at)


def report(run: Run, battle: int, result: BattleResult, at: datetime) -> None:
    """Record the one result of a battle, named by its number."""
    most, latest = run.hero.max_health, run.battle.number if run.battle else 0
    if not 1 <= battle <= latest:
        raise errors.OutOfTurn(f"run {run.name} has not come to a battle {battle}")
    if battle < latest or run.phase != "battle":
        # A battle that the player left, or that ran out of time, never had a first result.
        if battle == latest and run.undecided:
            run.expect("take a result", "battle")
        raise errors.SecondResult(f"battle {battle} of run {run.name} already has its result")
    if not result.won <= result.health <= most:
        raise errors.ImpossibleResult(
            f"health after a battle that is {'won' if result.won else 'lost'} is from "
            f"{int(result.won)} to {most}, not {result.health}"
        )
    run.record(events.BattleReported(run=run.name, battle=battle, result=result), at)
    (dungeons if run.dungeon else walking).after_battle(run, result.won, at)


def serve(run: Run, side: CombatSide, at: datetime) -> None:
    """Put to a combat side all that the run waits for from it."""
    while run.phase == "battle" and run.battle:
        report(run, run.battle.number, side.fight(run.battle), at)
    if run.phase == "clearing":
        side.clear_inventory(run.level)
        walking.inventory_cleared(run, run.level, at)


def rehearse(
    levels: Sequence[Level],
    tuning: Tuning,
    seed: int,
    play: Callable[[Run, list[Move]], Move],
    first_level: int = 1,
) -> Run:
    """Play checked levels to the end in memory, with the built-in combat. `Run.pending` holds the events."""
    run, at = Run("rehearsal"), datetime(2000, 1, 1, tzinfo=UTC)
    setup = events.RunStarted(
        run=run.name,
        owner=events.Owner(player="rehearsal"),
        kind="node-map",
        combat="built-in",
        seed=seed,
        tuning=tuning,
        levels=tuple(levels),
        first_level=first_level,
    )
    walking.start(run, setup, at)
    while moves := open_moves(run):
        make(run, play(run, moves), at)
    return run


def _choose(run: Run, node: str, at: datetime) -> None:
    run.expect("move", "choose")
    if node not in run.exits:
        origin = f"from {run.node!r}" if run.node else "into the level"
        ways = ", ".join(run.exits[:20])
        raise errors.NoSuchEdge(f"no way leads {origin} to {node!r}; choose one of: {ways}")
    run.record(events.NodeChosen(run=run.name, level=run.level, node=node), at)
    (dungeons if run.dungeon else walking).arrive(run, node, at)
