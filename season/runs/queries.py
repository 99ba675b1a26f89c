"""What can be asked about runs."""

from dataclasses import fields
from datetime import datetime
from typing import Literal

from pydantic_core import to_jsonable_python
from sqlalchemy import case, func, select

from domain.runs.errors import UnknownLevel, UnknownRun
from domain.runs.fog import MapView, view_map
from domain.runs.maps import NodeMap
from domain.runs.packs import Pack
from domain.runs.run import Run
from domain.runs.view import RunView, view_run
from domain.text import printable
from season.engine.store.tables import events
from season.engine.transaction import Reading
from season.league.queries.lookup import find_club
from season.league.queries.spellings import stored_spelling
from season.runs.content import pack_of
from season.runs.projections import room_groups, run_maps, run_steps, runs
from season.runs.rows import RunEventRow, RunRow, RunStanding, StageRow

# Past every version, level and season, and within what both databases take.
LARGEST = 2**31 - 1


def load_run(tx: Reading, name: str) -> Run:
    run = tx.load(Run, printable(name))
    if not run.exists:
        raise _unknown(name)
    return run


def run_state(tx: Reading, name: str, whole: bool) -> RunView:
    return view_run(load_run(tx, name), tx.zone, whole)


def run_map(
    tx: Reading, name: str, level: int | None, version: int | None, as_of: datetime | None, whole: bool
) -> MapView:
    kind, until = _kind(tx, name), LARGEST if version is None else version
    if as_of is not None:
        by_then = select(func.max(events.c.version)).where(
            events.c.stream == f"run/{name}", events.c.at <= as_of
        )
        until = min(until, tx.db.scalar(by_then) or 0)
    begun = select(run_maps).where(run_maps.c.run == name, run_maps.c.since <= until)
    if level is not None:
        begun = begun.where(run_maps.c.level == level)
    row = tx.db.execute(begun.order_by(run_maps.c.level.desc()).limit(1)).first()
    if row is None:
        what = "any level" if level is None else f"level {level}"
        raise UnknownLevel(f"run {name} {'has not' if until == LARGEST else 'had not yet'} come to {what}")
    walked = select(run_steps.c.node).where(
        run_steps.c.run == name, run_steps.c.level == row.level, run_steps.c.version <= until
    )
    return view_map(
        NodeMap.model_validate_json(row.map),
        tx.db.scalars(walked.order_by(run_steps.c.version)).all(),
        kind=kind,
        level=row.level,
        closed=row.closed is not None and row.closed <= until,
        whole=whole,
    )


def run_events(tx: Reading, name: str, after: int) -> list[RunEventRow]:
    _kind(tx, name)
    return [
        RunEventRow(
            item.originator_version,
            tx.local(item.at),
            item.event.topic.rpartition(".v")[0],
            to_jsonable_python(data),
        )
        for item in tx.log.stream(f"run/{name}", after)
        if (data := item.event.public()) is not None
    ]


def list_runs(
    tx: Reading, season: int | None, player: str | None, club: str | None, under_way: bool, limit: int | None
) -> list[RunRow]:
    query = select(*(runs.c[field.name] for field in fields(RunRow))).order_by(runs.c.number.desc())
    if season is not None:
        query = query.where(runs.c.season == season)
    if player is not None:
        query = query.where(runs.c.player == _player(tx, player))
    if club is not None:
        query = query.where(runs.c.club == find_club(tx, club).club)
    if under_way:
        query = query.where(runs.c.outcome.is_(None))
    return [
        RunRow(**{**row, "started": tx.local(row.started), "ended": row.ended and tx.local(row.ended)})
        for row in tx.db.execute(query.limit(limit)).mappings()
    ]


def run_table(tx: Reading, season: int | None, by: Literal["member", "club"]) -> list[RunStanding]:
    if season is None:
        season = tx.db.scalar(select(func.max(runs.c.season))) or 0
    who = runs.c.player if by == "member" else runs.c.club
    totals = (
        select(
            func.max(runs.c.number).label("latest"),
            func.count().label("runs"),
            func.sum(case((runs.c.outcome.in_(["won", "extracted"]), 1), else_=0)).label("won"),
            *(func.sum(runs.c[name]).label(name) for name in ("levels", "battles", "gold")),
        )
        .where(runs.c.season == season, runs.c.outcome.is_not(None), who.is_not(None))
        .group_by(who)
        .subquery()
    )
    merit = [totals.c[name].desc() for name in ("won", "levels", "battles")]
    # A member who changed clubs during the season is shown with the club of their latest run.
    ranked = select(func.rank().over(order_by=merit), runs.c.player, runs.c.club, *list(totals.c)[1:])
    query = ranked.join_from(totals, runs, runs.c.number == totals.c.latest).order_by(*merit, who)
    return [
        RunStanding(season, rank, player if by == "member" else None, club, *map(int, figures))
        for rank, player, club, *figures in tx.db.execute(query)
    ]


def list_stages(tx: Reading, player: str, asked: Pack | None) -> list[StageRow]:
    pack, completed = pack_of(tx, asked), completed_stages(tx, player)
    free = {name: dimension.room_group_count for name, dimension in pack.dimensions.items()}
    for name, number in tx.db.execute(select(room_groups.c.dimension, room_groups.c.number)):
        # A run from an earlier pack may hold a group that this one does not have.
        if name in free and number < pack.dimensions[name].room_group_count:
            free[name] -= 1
    return [
        StageRow(
            stage.id,
            stage.order,
            stage.dimension_id,
            stage.title_key,
            stage.description_key,
            "locked" if pack.locked_by(stage, completed) else "complete" if stage.id in completed else "open",
            free[stage.dimension_id],
        )
        for stage in pack.stages.values()
    ]


def completed_stages(tx: Reading, player: str) -> set[str]:
    extracted = select(runs.c.stage).where(
        runs.c.player == _player(tx, player), runs.c.outcome == "extracted"
    )
    return set(tx.db.scalars(extracted.distinct()))


def _player(tx: Reading, word: str) -> str:
    word = printable(word)
    return stored_spelling(tx, [word], runs.c.player)(word)


def _kind(tx: Reading, name: str) -> Literal["node-map", "dungeon"]:
    kind = tx.db.scalar(select(runs.c.kind).where(runs.c.run == printable(name)))
    if kind is None:
        raise _unknown(name)
    return "dungeon" if kind == "dungeon" else "node-map"


def _unknown(name: str) -> UnknownRun:
    return UnknownRun(f"there is no run {name!r}; `season run list` shows those that there are")
