"""Rounds, and how far each has come."""

from sqlalchemy import Column, Connection, Index, Integer, Text, bindparam, select

from domain.events import Recorded
from domain.league.island import (
    IslandPlanned,
    Phase,
    RoundDrawn,
    RoundEvent,
    RoundLate,
    RoundLocked,
    RoundPostponed,
    RoundRewound,
    RoundSettled,
    RoundStarted,
    SignupOpened,
)
from domain.league.schedule import Moments
from season.engine.projection import Handlers, table
from season.engine.store.batches import Writer
from season.engine.store.columns import Id, Json, Moment
from season.engine.store.query import Query, Record

rounds = table(
    "rounds",
    [Column("round", Id)],
    Column("season", Integer),
    Column("island", Id),
    Column("stage", Id),
    Column("week", Integer),
    *(Column(name, Moment) for name in Moments.model_fields),
    Column("after", Json),
    Column("fed_by", Json),
    Column("follows", Id),
    Column("phase", Integer, server_default=str(Phase.PLANNED.value)),
    Column("late", Text),
    Column("entrants", Integer),
    Column("locked", Moment),
    Column("settled", Moment),
    Index("rounds_by_season", "season", "island"),
)

_OF_ISLAND = Query(
    select(rounds)
    .where(rounds.c.season == bindparam("season"), rounds.c.island == bindparam("island"))
    .order_by(rounds.c.week, rounds.c.round)
)

project = Handlers()


def of_island(db: Connection, season: int, island: str) -> list[Record]:
    return _OF_ISLAND.rows(db, season=season, island=island)


def _set(out: Writer, event: RoundEvent, **values: object) -> None:
    out.update(rounds, {"round": event.round}, **values)


@project.on(IslandPlanned)
def _planned(out: Writer, event: IslandPlanned, _: Recorded) -> None:
    for name in event.dropped:
        out.delete(rounds, round=name)
    for plan in event.rounds:
        row = plan.model_dump(exclude={"moments"}) | dict(plan.moments)
        out.upsert(rounds, season=event.season, island=event.island, late=None, **row)


@project.on(SignupOpened)
def _opened(out: Writer, event: SignupOpened, _: Recorded) -> None:
    _set(out, event, phase=Phase.OPEN.value)


@project.on(RoundLocked)
def _locked(out: Writer, event: RoundLocked, recorded: Recorded) -> None:
    _set(out, event, phase=Phase.LOCKED.value, entrants=event.entrants, locked=recorded.at)


@project.on(RoundDrawn)
def _drawn(out: Writer, event: RoundDrawn, _: Recorded) -> None:
    _set(out, event, phase=Phase.DRAWN.value)


@project.on(RoundStarted)
def _started(out: Writer, event: RoundStarted, _: Recorded) -> None:
    _set(out, event, phase=Phase.STARTED.value)


@project.on(RoundSettled)
def _settled(out: Writer, event: RoundSettled, recorded: Recorded) -> None:
    _set(out, event, phase=Phase.SETTLED.value, settled=recorded.at)


@project.on(RoundLate)
def _late(out: Writer, event: RoundLate, _: Recorded) -> None:
    _set(out, event, late=event.cause)


@project.on(RoundPostponed)
def _postponed(out: Writer, event: RoundPostponed, _: Recorded) -> None:
    _set(out, event, late=None, **dict(event.moments))
    out.update(rounds, {"round": event.round, "phase": Phase.STARTED.value}, phase=Phase.DRAWN.value)


@project.on(RoundRewound)
def _rewound(out: Writer, event: RoundRewound, _: Recorded) -> None:
    _set(out, event, phase=Phase[event.to.upper()].value, late=None, settled=None)
    if event.to != "locked":
        _set(out, event, entrants=None, locked=None)
