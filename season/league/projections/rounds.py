"""Rounds, and how far each has come."""

from datetime import datetime
from functools import lru_cache

from sqlalchemy import Boolean, Column, Connection, Index, Integer, Text, bindparam, select

from domain.events import Recorded
from domain.league.island import Island
from domain.league.plans import Moments, RoundPlan, island_id
from domain.league.rounds import (
    IslandPlanned,
    Phase,
    Round,
    RoundDrawn,
    RoundEvent,
    RoundLate,
    RoundLocked,
    RoundPostponed,
    RoundReopened,
    RoundRewound,
    RoundSettled,
    RoundStarted,
    SignupOpened,
)
from season.engine.projection import Handlers, table
from season.engine.store.batches import Writer
from season.engine.store.columns import Id, Json, Moment, Position
from season.engine.store.query import Query

_MOMENTS = tuple(Moments.model_fields)

rounds = table(
    "rounds",
    [Column("round", Id)],
    Column("season", Integer),
    Column("island", Id),
    Column("stage", Id),
    Column("week", Integer),
    *(Column(name, Moment) for name in _MOMENTS),
    Column("group", Id),
    Column("tie", Id),
    Column("seeding", Boolean),
    Column("fed_by", Json),
    # All of it but its moments, which a postponement changes.
    Column("plan", Text),
    Column("phase", Integer, server_default=str(Phase.PLANNED.value)),
    Column("late", Text),
    Column("entrants", Integer),
    Column("locked", Moment),
    Column("settled", Moment),
    # The last event that changed its times, or how sure they are.
    Column("revised", Position),
    Index("rounds_by_season", "season", "island"),
)

_OF_ISLAND = Query(
    select(rounds)
    .where(rounds.c.season == bindparam("season"), rounds.c.island == bindparam("island"))
    .order_by(rounds.c.week, rounds.c.seeding.desc(), rounds.c.round)
)
_REACHED = Query(select(rounds.c.locked, rounds.c.settled).where(rounds.c.round == bindparam("round")))

project = Handlers()


def island(db: Connection, season: int, name: str, as_of: datetime | None) -> Island:
    """An island's rounds, to be read only. As of a time, each is planned, locked or settled."""
    found = {}
    for row in _OF_ISLAND.rows(db, season=season, island=name):
        phase = Phase(row.phase)
        if as_of:
            passed = [moment is not None and moment <= as_of for moment in (row.locked, row.settled)]
            phase = Phase.SETTLED if passed[1] else Phase.LOCKED if passed[0] else Phase.PLANNED
        moments = [getattr(row, moment) for moment in _MOMENTS]
        found[row.round] = Round(
            _plan(row.plan, *moments), row.starts, phase, bool(row.late), entrants=row.entrants or 0
        )
    return Island(island_id(season, name), season=season, island=name, rounds=found)


@lru_cache(maxsize=8192)
def _plan(text: str, *at: datetime | None) -> RoundPlan:
    moments = Moments.model_validate(dict(zip(_MOMENTS, at, strict=True))) if any(at) else None
    return RoundPlan.model_validate_json(text).model_copy(update={"moments": moments})


def plan_of(text: str) -> RoundPlan:
    """Without its moments."""
    return _plan(text, *[None] * len(_MOMENTS))


def reached(db: Connection, round_id: str, phase: Phase) -> datetime | None:
    """When a round locked, or settled."""
    row = _REACHED.first(db, round=round_id)
    return row and (row.locked if phase == Phase.LOCKED else row.settled)


def why_late(db: Connection, round_id: str) -> str:
    return str(db.scalar(select(rounds.c.late).where(rounds.c.round == round_id)))


def _set(out: Writer, event: RoundEvent, **values: object) -> None:
    out.update(rounds, {"round": event.round}, **values)


@project.on(IslandPlanned)
def _planned(out: Writer, event: IslandPlanned, recorded: Recorded) -> None:
    for name in event.dropped:
        out.delete(rounds, round=name)
    for plan in event.rounds:
        row = {
            name: getattr(plan, name)
            for name in ("round", "stage", "week", "group", "tie", "seeding", "fed_by")
        }
        row |= dict(plan.moments or dict.fromkeys(_MOMENTS))
        row["plan"] = plan.model_copy(update={"moments": None}).model_dump_json()
        out.upsert(
            rounds, season=event.season, island=event.island, late=None, revised=recorded.position, **row
        )


@project.on(SignupOpened)
def _opened(out: Writer, event: SignupOpened, _: Recorded) -> None:
    _set(out, event, phase=Phase.OPEN.value)


@project.on(RoundLocked)
def _locked(out: Writer, event: RoundLocked, recorded: Recorded) -> None:
    _set(out, event, phase=Phase.LOCKED.value, entrants=event.entrants, locked=recorded.at)


@project.on(RoundDrawn)
def _drawn(out: Writer, event: RoundDrawn, recorded: Recorded) -> None:
    _set(out, event, phase=Phase.DRAWN.value, revised=recorded.position)


@project.on(RoundStarted)
def _started(out: Writer, event: RoundStarted, _: Recorded) -> None:
    _set(out, event, phase=Phase.STARTED.value)


@project.on(RoundSettled)
def _settled(out: Writer, event: RoundSettled, recorded: Recorded) -> None:
    _set(out, event, phase=Phase.SETTLED.value, settled=recorded.at)


@project.on(RoundReopened)
def _reopened(out: Writer, event: RoundReopened, _: Recorded) -> None:
    _set(out, event, phase=Phase.STARTED.value, settled=None)


@project.on(RoundLate)
def _late(out: Writer, event: RoundLate, recorded: Recorded) -> None:
    _set(out, event, late=event.cause, revised=recorded.position)


@project.on(RoundPostponed)
def _postponed(out: Writer, event: RoundPostponed, recorded: Recorded) -> None:
    _set(out, event, late=None, revised=recorded.position, **dict(event.moments))
    out.update(rounds, {"round": event.round, "phase": Phase.STARTED.value}, phase=Phase.DRAWN.value)


@project.on(RoundRewound)
def _rewound(out: Writer, event: RoundRewound, recorded: Recorded) -> None:
    _set(out, event, phase=Phase[event.to.upper()].value, late=None, settled=None, revised=recorded.position)
    if event.to != "locked":
        _set(out, event, entrants=None, locked=None)
