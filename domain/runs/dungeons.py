"""The decisions of a run through a room dungeon."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from math import floor

from domain.chance import Dice
from domain.runs import errors, events
from domain.runs.combat import Wave
from domain.runs.maps import Node, NodeMap
from domain.runs.node_types import battle_at
from domain.runs.packs import Dimension, Pack, Stage
from domain.runs.run import Run
from domain.runs.tuning import exactly


def enter(
    run: Run,
    setup: events.RunStarted,
    pack: Pack,
    stage: Stage,
    at: datetime,
    *,
    completed: Collection[str] = (),
    taken: Collection[int] = (),
) -> None:
    """Take a room group. `completed` are the player's stages, and `taken` the dimension's groups in use."""
    dimension = pack.dimensions[stage.dimension_id]
    if earlier := pack.locked_by(stage, completed):
        raise errors.StageLocked(f"{stage.id} is locked until {setup.owner.player} completes {earlier}")
    group = next((group for group in range(dimension.room_group_count) if group not in taken), None)
    if group is None:
        raise errors.DimensionFull(
            f"every room group of {dimension.id} is taken ({dimension.room_group_count}); "
            "try again when a run has ended"
        )
    deadline = at + timedelta(minutes=stage.time_limit_minutes)
    warning = deadline - timedelta(minutes=stage.warning_minutes)
    entered = events.DungeonEntered(
        run=run.name,
        dimension=dimension,
        stage=stage,
        group=group,
        map=shuffle_rooms(dimension, stage, setup.seed),
        warning=warning if at < warning < deadline else None,
        deadline=deadline,
    )
    run.record(setup, at)
    run.record(entered, at)


def shuffle_rooms(dimension: Dimension, stage: Stage, seed: int) -> NodeMap:
    """The rooms as a map, named `row-column`. Each door is one edge, pointing away from the start."""
    start, boss = (dimension.start_row, dimension.start_column), (dimension.boss_row, dimension.boss_column)
    cells = [(row, column) for row in range(dimension.room_rows) for column in range(dimension.room_columns)]
    names = {cell: f"{cell[0]}-{cell[1]}" for cell in cells}
    types = Dice(seed, "rooms").shuffled(kind for kind, n in dimension.rooms().items() for _ in range(n))

    def room(cell: tuple[int, int]) -> Node:
        if cell == boss:
            (name,) = _drawn(stage.pools.boss_monster_pool, 1, Dice(seed, "boss"))
            return Node(id=names[cell], type="boss", boss=name)
        kind = "start" if cell == start else types.pop()
        return Node(id=names[cell], type=kind, elite=kind == "elite")

    edges = []
    for row, column in cells:
        for beside, outwards in (
            ((row, column + 1), column >= start[1]),
            ((row + 1, column), row >= start[0]),
        ):
            if beside in names:
                one, other = names[row, column], names[beside]
                edges.append((one, other) if outwards else (other, one))
    return NodeMap(id=stage.id, nodes=tuple(map(room, cells)), edges=tuple(edges))


def arrive(run: Run, room: str, at: datetime) -> None:
    if room not in run.cleared:
        run.record(events.RoomSealed(run=run.name, room=room), at)
        _next_wave(run, room, 0, at)


def after_battle(run: Run, won: bool, at: datetime) -> None:
    if not won:
        settle(run, "fell", at)
    elif run.battle and run.battle.wave:
        _next_wave(run, run.battle.node, run.battle.wave.number, at)


def boss_beaten(run: Run) -> bool:
    return any(run.map.by_id[room].type == "boss" for room in run.cleared)


def extract(run: Run, at: datetime) -> None:
    run.expect("extract", "choose")
    if not boss_beaten(run):
        raise errors.BossUnbeaten(f"run {run.name} cannot extract: that takes a dungeon whose boss is beaten")
    settle(run, "extracted", at)


def keep_time(run: Run, at: datetime) -> None:
    """Give the warning or settle the run, if that is due and not yet done."""
    if run.dungeon is None or run.ended:
        return
    if at >= run.dungeon.deadline:
        settle(run, "timed-out", at)
    elif run.dungeon.warning and at >= run.dungeon.warning and not run.warned:
        run.record(events.TimeWarned(run=run.name, deadline=run.dungeon.deadline), at)


def settle(run: Run, outcome: events.Outcome, at: datetime) -> None:
    # Nothing here waits for the game, or one that had stopped would hold its room group for ever.
    dungeon = _entered(run)
    summary = run.summary(min(at, dungeon.deadline)).model_copy(
        update={"levels": int(outcome == "extracted")}
    )
    run.record(events.GroupFreed(run=run.name, dimension=dungeon.dimension.id, group=dungeon.group), at)
    run.record(events.RunEnded(run=run.name, owner=run.setup.owner, outcome=outcome, summary=summary), at)


def _next_wave(run: Run, room: str, beaten: int, at: datetime) -> None:
    stage, node = _entered(run).stage, run.map.by_id[room]
    waves, scalars = _waves(stage, node, run.dice("waves")), stage.scalars
    if beaten == len(waves):
        chests = _chests(run, stage) if node.type in ("treasure", "boss") else ()
        run.record(events.RoomCleared(run=run.name, room=room, chests=chests), at)
        return
    phases = ((1.0, stage.phase_two_health), (stage.phase_two_health, 0.0))
    wave = Wave(
        number=beaten + 1,
        of=len(waves),
        monsters=waves[beaten],
        health_multiplier=scalars.mob_health_multiplier,
        damage_multiplier=scalars.mob_damage_multiplier,
        damage_reduction=min(scalars.mob_damage_reduction, scalars.mob_damage_reduction_cap),
        boss_health=phases[beaten] if node.type == "boss" else None,
    )
    if node.type == "boss" and beaten:
        run.record(events.ReinforcementsCame(run=run.name, monsters=wave.monsters), at)
    run.record(battle_at(run, node, wave), at)


def _waves(stage: Stage, room: Node, dice: Dice) -> list[tuple[str, ...]]:
    """The monsters of each wave. The boss's two phases are two waves, so reinforcements come once."""
    if room.type == "boss":
        return [(), _drawn(stage.pools.combat_monster_pool, stage.scalars.boss_reinforcement_count, dice)]
    waves = []
    for plan in stage.waves(room.type):
        if size := plan.monster_min + dice.below(plan.monster_max - plan.monster_min + 1):
            waves.append(_drawn(plan.monster_pool or (), size, dice))
    return waves


def _chests(run: Run, stage: Stage) -> tuple[events.Chest, ...]:
    scalars, tables, dice = stage.scalars, stage.pools.reward_loot_tables, run.dice("chests")
    return tuple(
        events.Chest(
            table=_drawn(tables, 1, dice)[0] if tables else None,
            gold=floor(run.setup.tuning.chest_gold * exactly(scalars.loot_multiplier)),
            multiplier=scalars.loot_multiplier,
        )
        for _ in range(scalars.reward_blocks)
    )


def _drawn(pool: Sequence[str], size: int, dice: Dice) -> tuple[str, ...]:
    return tuple(pool[dice.below(len(pool))] for _ in range(size))


def _entered(run: Run) -> events.DungeonEntered:
    if run.dungeon is None:
        raise errors.OutOfTurn(f"run {run.name} is not in a dungeon")
    return run.dungeon
