"""`league.runs`: every step of a run, and every question about runs."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import Literal, get_args

from domain.errors import BadInput, Problem, did_you_mean
from domain.runs.combat import BattleResult, CombatSide
from domain.runs.errors import UnknownLevel
from domain.runs.events import Combat as Combat
from domain.runs.fog import MapView
from domain.runs.generator import Level
from domain.runs.run import Move
from domain.runs.run import Step as Step
from domain.runs.view import RunView
from season.engine.handle import Handle, Time, check_range
from season.files.source import Source, Upload
from season.runs import commands, queries
from season.runs.levels import LEVELS, load_levels, load_tuning
from season.runs.packs import Folder, load_pack
from season.runs.queries import LARGEST
from season.runs.rows import RunEventRow, RunRow, RunStanding, StageRow


class Runs:
    """Each step answers with the run as its player then sees it. Only `whole=True` lifts the fog."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle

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
        levels = LEVELS if levels is None else levels
        loaded = load_levels([levels] if isinstance(levels, str | PathLike | Upload) else levels)
        return self._handle.write(commands.start_run, player, club, loaded, load_tuning(tuning), combat, seed)

    def enter(
        self,
        player: str,
        *,
        stage: str | None = None,
        pack: Folder | None = None,
        tuning: Source | None = None,
        combat: Combat = "built-in",
        club: str | None = None,
        seed: int | None = None,
    ) -> RunView:
        """Start a run through a dungeon: by default, the first stage that the player has not completed."""
        _check_setup(combat, seed)
        loaded, tuned = load_pack(pack), load_tuning(tuning)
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

    def stages(self, player: str, *, pack: Folder | None = None) -> list[StageRow]:
        return self._handle.read(queries.list_stages, player, load_pack(pack))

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


def shipped_level(name: str) -> str:
    """For a caller who must not name a file, since `Runs.start` takes any other text for a path."""
    if name not in LEVELS:
        hint = did_you_mean(name, LEVELS)
        raise UnknownLevel(f"there is no level {name!r}{hint}; levels: {', '.join(LEVELS)}")
    return name


def _check_setup(combat: str, seed: int | None) -> None:
    _check_choice("combat", combat, get_args(Combat))
    check_range(-(2**63), 2**64, seed=seed)


def _check_choice(name: str, given: str, choices: Sequence[str]) -> None:
    if given not in choices:
        raise BadInput(Problem(name, f"should be {' or '.join(map(repr, choices))}, not {given!r}"))
