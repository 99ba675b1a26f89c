"""The use cases of a run."""

from sqlalchemy import func, select

from domain.chance import derive
from domain.runs import walking
from domain.runs.combat import BattleResult
from domain.runs.errors import AlreadyInside, NotOfClub, OutOfTurn
from domain.runs.events import Combat, Owner, RunStarted
from domain.runs.generator import Level
from domain.runs.packs import Pack
from domain.runs.run import Move, Run
from domain.runs.tuning import Tuning
from domain.runs.view import RunView, view_run
from domain.text import checked
from season.engine.transaction import Writing
from season.league.projections.clubs import members
from season.league.queries.bans import must_be_free
from season.league.queries.lookup import find_club
from season.league.queries.spellings import note_spelling, stored_spelling
from season.league.stored import league_of
from season.runs.content import LeftOut, levels_of, pack_of, tuning_of
from season.runs.projections import room_groups, runs
from season.runs.queries import completed_stages, load_run


class RunMovedOn(OutOfTurn):
    """The run has had more events since the version for which the move was meant."""


def start_run(
    tx: Writing,
    player: str,
    club: str | None,
    asked: tuple[Level, ...] | LeftOut,
    tuned: Tuning | LeftOut,
    combat: Combat,
    seed: int | None,
) -> RunView:
    levels, tuning = levels_of(tx, asked), tuning_of(tx, tuned)
    walking.check_levels(levels, tuning)
    run, owner, seed = _new_run(tx, player, club, seed)
    setup = RunStarted(
        run=run.name, owner=owner, kind="node-map", combat=combat, seed=seed, tuning=tuning, levels=levels
    )
    run.start(setup, tx.now)
    return _saved(tx, run)


def enter_dungeon(
    tx: Writing,
    player: str,
    club: str | None,
    asked: Pack | LeftOut,
    stage_id: str | None,
    tuned: Tuning | LeftOut,
    combat: Combat,
    seed: int | None,
) -> RunView:
    pack, tuning = pack_of(tx, asked), tuning_of(tx, tuned)
    run, owner, seed = _new_run(tx, player, club, seed)
    under_way = (runs.c.player == owner.player, runs.c.outcome.is_(None), runs.c.kind == "dungeon")
    if inside := tx.db.scalar(select(runs.c.run).where(*under_way)):
        raise AlreadyInside(f"{player} is already in a dungeon, on run {inside}; finish or leave that first")
    completed = completed_stages(tx, owner.player)
    stage = pack.next_stage(completed) if stage_id is None else pack.stage(stage_id)
    taken = tx.db.scalars(select(room_groups.c.number).where(room_groups.c.dimension == stage.dimension_id))
    setup = RunStarted(run=run.name, owner=owner, kind="dungeon", combat=combat, seed=seed, tuning=tuning)
    run.enter(setup, pack, stage, tx.now, completed=completed, taken=set(taken))
    return _saved(tx, run)


def move_in_run(tx: Writing, name: str, move: Move, version: int | None) -> RunView:
    run = load_run(tx, name)
    if version not in (None, run.version) and not run.ended:
        raise RunMovedOn(
            f"run {name} is at version {run.version}, not {version}; look again and repeat the move"
        )
    if move.step not in ("leave", "disconnect"):
        must_be_free(tx, run.setup.owner.player)
    run.make(move, tx.now)
    return _saved(tx, run)


def report_battle(tx: Writing, name: str, battle: int, result: BattleResult) -> RunView:
    run = load_run(tx, name)
    must_be_free(tx, run.setup.owner.player)
    run.report(battle, result, tx.now)
    return _saved(tx, run)


def clear_inventory(tx: Writing, name: str, level: int) -> RunView:
    run = load_run(tx, name)
    run.inventory_cleared(level, tx.now)
    return _saved(tx, run)


def _new_run(tx: Writing, player: str, club: str | None, seed: int | None) -> tuple[Run, Owner, int]:
    player = stored_spelling(tx, [checked(player, "the player's id")], members.c.member, runs.c.player)(
        player
    )
    must_be_free(tx, player)
    note_spelling(tx, runs.c.player, player)
    own = tx.db.scalar(select(members.c.club).where(members.c.member == player))
    if club is not None and find_club(tx, club).club != own:
        raise NotOfClub(f"{player} is not a member of {club!r}")
    name = f"R{(tx.db.scalar(select(func.max(runs.c.number))) or 0) + 1}"
    owner = Owner(player=player, club=own, season=league_of(tx).current_number)
    return tx.load(Run, name), owner, derive(league_of(tx).seed, "run", name) if seed is None else seed


def _saved(tx: Writing, run: Run) -> RunView:
    tx.save(run)
    return view_run(run, tx.zone)
