"""`league.runs`: every step of a run, and every question about runs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, get_args

from domain.errors import BadInput, Problem
from domain.runs.combat import BattleResult, CombatSide
from domain.runs.events import Combat as Combat
from domain.runs.fog import MapView
from domain.runs.generator import Level
from domain.runs.run import Move
from domain.runs.run import Step as Step
from domain.runs.tuning import Tuning
from domain.runs.view import RunView
from season.engine.answers import Outcome
from season.engine.argument_types import typed_methods
from season.engine.handle import Handle, Time, check_range
from season.files.source import Source
from season.league.inputs import Terms
from season.runs import commands, content, queries
from season.runs.content import LeftOut
from season.runs.levels import LevelName as LevelName
from season.runs.levels import load_levels, load_tuning, shipped_levels
from season.runs.packs import SHIPPED, load_pack, shipped_pack
from season.runs.packs import PackSource as PackSource
from season.runs.queries import LARGEST
from season.runs.rows import ContentRow, RunEventRow, RunRow, RunStanding, StageRow

SHIPPED_PACK = SHIPPED


@typed_methods
class Runs:
    """Each step answers with the run as its player then sees it. Only `whole=True` lifts the fog."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle

    def use(
        self,
        *,
        levels: Sequence[Source | Level] | None = None,
        pack: PackSource | None = None,
        tuning: Source | None = None,
        reason: str = "new content for runs",
        dry_run: bool = False,
    ) -> Outcome:
        """Adopt these for every run that starts from now on. What is left out stays as it is."""
        if levels is None and pack is None and tuning is None:
            raise BadInput(Problem("levels, pack and tuning", "give at least one to adopt"))
        return (self._handle.try_out if dry_run else self._handle.write)(
            content.adopt_content,
            None if levels is None else self._levels(levels),
            None if pack is None else load_pack(pack),
            None if tuning is None else load_tuning(tuning),
            Terms(reason).reason,
        )

    def content(self) -> list[ContentRow]:
        """The levels, stages and tuning that a new run gets."""
        return self._handle.read(content.list_content)

    def start(
        self,
        player: str,
        *,
        levels: Sequence[Source | Level] | None = None,
        tuning: Source | None = None,
        combat: Combat = "built-in",
        club: str | None = None,
        seed: int | None = None,
    ) -> RunView:
        """Start a run through node maps. A member's run belongs to their club, which `club` only checks."""
        _check_setup(combat, seed)
        loaded = LeftOut(shipped_levels) if levels is None else self._levels(levels)
        return self._handle.write(commands.start_run, player, club, loaded, _tuning(tuning), combat, seed)

    def enter(
        self,
        player: str,
        *,
        stage: str | None = None,
        pack: PackSource | None = None,
        tuning: Source | None = None,
        combat: Combat = "built-in",
        club: str | None = None,
        seed: int | None = None,
    ) -> RunView:
        """Start a run through a dungeon: by default, the first stage that the player has not completed."""
        _check_setup(combat, seed)
        loaded, tuned = LeftOut(shipped_pack) if pack is None else load_pack(pack), _tuning(tuning)
        return self._handle.write(commands.enter_dungeon, player, club, loaded, stage, tuned, combat, seed)

    def move(self, run: str, step: Step, target: str = "", *, version: int | None = None) -> RunView:
        """Make one of a view's `moves`, or leave. It is refused if the run is past a given `version`."""
        return self._handle.write(commands.move_in_run, run, Move(step, target), version)

    def report(self, run: str, battle: int, result: BattleResult) -> RunView:
        """A game's one result for the battle of that number."""
        return self._handle.write(commands.report_battle, run, battle, result)

    def inventory_cleared(self, run: str, level: int) -> RunView:
        """A game's word that it has cleared the level's inventory, on which the level ends."""
        return self._handle.write(commands.clear_inventory, run, level)

    def serve(self, run: str, side: CombatSide) -> RunView:
        """Put to a game's own combat side all that the run waits for, outside any transaction."""
        view, runs = self.show(run), Runs(replace(self._handle, retry_key=None))
        while view.battle:
            view = runs.report(run, view.battle.number, side.fight(view.battle))
        if view.phase == "clearing":
            side.clear_inventory(view.level)
            view = runs.inventory_cleared(run, view.level)
        return view

    def show(self, run: str, *, whole: bool = False) -> RunView:
        return self._handle.read(queries.run_state, run, whole)

    def map(
        self,
        run: str,
        *,
        level: int | None = None,
        version: int | None = None,
        as_of: Time | None = None,
        whole: bool = False,
    ) -> MapView:
        """The map of a level, by default the latest, after the run's first `version` events or at a time."""
        check_range(1, LARGEST, level=level, version=version)
        moment = None if as_of is None else self._handle.moment(as_of)
        return self._handle.read(queries.run_map, run, level, version, moment, whole)

    def events(self, run: str, *, after: int = 0) -> list[RunEventRow]:
        """The player's feed, past a version."""
        check_range(0, LARGEST, after=after)
        return self._handle.read(queries.run_events, run, after)

    def table(
        self, *, season: int | None = None, by: Literal["member", "club"] = "member"
    ) -> list[RunStanding]:
        """A season's ended runs, ranked by runs won, levels and battles. By default the latest with a run."""
        check_range(0, LARGEST, season=season)
        _check_choice("by", by, ("member", "club"))
        return self._handle.read(queries.run_table, season, by)

    def stages(self, player: str, *, pack: PackSource | None = None) -> list[StageRow]:
        return self._handle.read(queries.list_stages, player, None if pack is None else load_pack(pack))

    def find(
        self,
        *,
        season: int | None = None,
        player: str | None = None,
        club: str | None = None,
        under_way: bool = False,
        limit: int | None = None,
    ) -> list[RunRow]:
        """Runs, the newest first."""
        check_range(0, LARGEST, season=season, limit=limit)
        return self._handle.read(queries.list_runs, season, player, club, under_way, limit)

    def _levels(self, levels: Sequence[Source | Level]) -> tuple[Level, ...]:
        return load_levels(levels, self._handle.read(content.adopted_levels))


def _tuning(source: Source | None) -> Tuning | LeftOut:
    return LeftOut(load_tuning) if source is None else load_tuning(source)


def _check_setup(combat: str, seed: int | None) -> None:
    _check_choice("combat", combat, get_args(Combat))
    check_range(-(2**63), 2**64, seed=seed)


def _check_choice(name: str, given: str, choices: Sequence[str]) -> None:
    if given not in choices:
        raise BadInput(Problem(name, f"should be {' or '.join(map(repr, choices))}, not {given!r}"))
