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
from domain.runs.state import RunState
from domain.runs.tuning import exactly


class InDungeon(RunState):
    def enter(
        self,
        setup: events.RunStarted,
        pack: Pack,
        stage: Stage,
        at: datetime,
        *,
        completed: Collection[str] = (),
        taken: Collection[int] = (),
    ) -> None:
        """Take a room group. `completed` are the player's stages, and `taken` the dimension's groups in use."""
        self.expect_new()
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
            run=self.name,
            dimension=dimension,
            stage=stage,
            group=group,
            map=shuffle_rooms(dimension, stage, setup.seed),
            warning=warning if at < warning < deadline else None,
            deadline=deadline,
        )
        self.record(setup, at)
        self.record(entered, at)

    def _arrive_in_room(self, room: str, at: datetime) -> None:
        if room not in self.cleared:
            self.record(events.RoomSealed(run=self.name, room=room), at)
            self._next_wave(room, 0, at)

    def _after_wave(self, won: bool, at: datetime) -> None:
        if not won:
            self._settle("fell", at)
        elif self.battle and self.battle.wave:
            self._next_wave(self.battle.node, self.battle.wave.number, at)

    def boss_beaten(self) -> bool:
        return any(self.map.by_id[room].type == "boss" for room in self.cleared)

    def _can_extract(self) -> bool:
        return self.boss_beaten() and self._entered().altar in (None, self.node)

    def _extract(self, at: datetime) -> None:
        self.expect("extract", "choose")
        if not self.boss_beaten():
            raise errors.BossUnbeaten(
                f"run {self.name} cannot extract: that takes a dungeon whose boss is beaten"
            )
        if not self._can_extract():
            raise errors.NotAtAltar(
                f"run {self.name} cannot extract here: go to the altar, in room {self._entered().altar}"
            )
        self._settle("extracted", at)

    def keep_time(self, at: datetime) -> None:
        """Give the warning or settle the run, if that is due and not yet done."""
        if self.dungeon is None or self.ended:
            return
        if at >= self.dungeon.deadline:
            self._settle("timed-out", at)
        elif self.dungeon.warning and at >= self.dungeon.warning and not self.warned:
            self.record(events.TimeWarned(run=self.name, deadline=self.dungeon.deadline), at)

    def _settle(self, outcome: events.Outcome, at: datetime) -> None:
        # Nothing here waits for the game, or one that had stopped would hold its room group for ever.
        dungeon = self._entered()
        self.record(events.GroupFreed(run=self.name, dimension=dungeon.dimension.id, group=dungeon.group), at)
        self._end(outcome, at)

    def _next_wave(self, room: str, beaten: int, at: datetime) -> None:
        stage, node = self._entered().stage, self.map.by_id[room]
        waves, scalars = _waves(stage, node, self.dice("waves")), stage.scalars
        if beaten == len(waves):
            chests = self._chests(stage) if node.type in ("treasure", "boss") else ()
            self.record(events.RoomCleared(run=self.name, room=room, chests=chests), at)
            if room == self._entered().altar:
                self.record(events.AltarActivated(run=self.name, room=room), at)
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
            self.record(events.ReinforcementsCame(run=self.name, monsters=wave.monsters), at)
        self.record(battle_at(self, node, wave), at)

    def _chests(self, stage: Stage) -> tuple[events.Chest, ...]:
        scalars, tables, dice = stage.scalars, stage.pools.reward_loot_tables, self.dice("chests")
        return tuple(
            events.Chest(
                table=_drawn(tables, 1, dice)[0] if tables else None,
                gold=floor(self.setup.tuning.chest_gold * exactly(scalars.loot_multiplier)),
                multiplier=scalars.loot_multiplier,
            )
            for _ in range(scalars.reward_blocks)
        )

    def _entered(self) -> events.DungeonEntered:
        if self.dungeon is None:
            raise errors.OutOfTurn(f"run {self.name} is not in a dungeon")
        return self.dungeon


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


def _waves(stage: Stage, room: Node, dice: Dice) -> list[tuple[str, ...]]:
    """The monsters of each wave. The boss's two phases are two waves, so reinforcements come once."""
    if room.type == "boss":
        return [(), _drawn(stage.pools.combat_monster_pool, stage.scalars.boss_reinforcement_count, dice)]
    waves = []
    for plan in stage.waves(room.type):
        if size := plan.monster_min + dice.below(plan.monster_max - plan.monster_min + 1):
            waves.append(_drawn(plan.monster_pool or (), size, dice))
    return waves


def _drawn(pool: Sequence[str], size: int, dice: Dice) -> tuple[str, ...]:
    return tuple(pool[dice.below(len(pool))] for _ in range(size))
