"""Who signed up for each round, who was in it, and how they did."""

from collections.abc import Iterable
from dataclasses import fields
from operator import attrgetter
from typing import Any

from sqlalchemy import Boolean, Column, Connection, Index, Integer, Select, Text, bindparam, select

from domain.events import Recorded
from domain.league.entries import ClubsRouted, RostersLocked, SignedUp, Withdrew
from domain.league.fixture_events import (
    BattlefieldDrawn,
    BattlefieldInterrupted,
    BattlefieldListed,
    BattlefieldPostponed,
    BattlefieldRefought,
    BattlefieldReplaced,
    BattlefieldTaken,
    BattlefieldVoided,
    FiguresRecorded,
    Line,
    Scored,
)
from domain.league.rounds import RoundRewound
from domain.league.tally import as_drawn
from season.engine.projection import Handlers, table
from season.engine.store.batches import Writer
from season.engine.store.columns import Amount, Id, Json, Moment, Position
from season.engine.store.query import Query, Record, one_of

signups = table(
    "signups",
    [Column("round", Id), Column("club", Id)],
    Column("entered", Boolean),
    # The roster that it had locked before a redo.
    Column("roster", Integer),
    # It was locked in, and taken out before the draw.
    Column("struck", Boolean),
)
entries = table(
    "entries",
    [Column("round", Id), Column("club", Id)],
    Column("seat", Integer),
    Column("roster", Integer),
    Column("frozen", Boolean),
    Column("locked", Position),
    Column("battlefield", Id),
    Column("place", Integer),
    Column("score", Amount),
    Column("points", Amount),
    Column("status", Text),
    Column("extra_time", Boolean),
    Column("penalties", Integer),
    Column("fair_play", Amount),
    Column("onward", Id),
    Column("won", Boolean),
    Column("out", Integer),
)
battlefields = table(
    "battlefields",
    [Column("battlefield", Id)],
    Column("round", Id),
    Column("label", Text),
    Column("clubs", Json),
    Column("state", Text),
    Column("taken", Boolean),
    # For how many seconds nothing ran, while it is interrupted.
    Column("outage", Integer),
    Column("starts", Moment),
    Column("ends", Moment),
    Column("drawn", Position),
    # The last event that gave it a time, a result or none.
    Column("revised", Position),
    Index("battlefields_by_round", "round", "state", "ends"),
)
figures = table(
    "figures",
    [Column("battlefield", Id), Column("rank", Integer)],
    Column("member", Id),
    Column("club", Id),
    *(Column(name, Position) for name in ("kills", "deaths", "sieges", "revivals")),
    Column("score", Amount),
    Index("figures_by_member", "member"),
)


class _OfClubs:
    """A query of every club, or of some."""

    def __init__(self, every: Select[*tuple[Any, ...]]) -> None:
        self._every = Query(every)
        self._some = Query(every.where(one_of(every.selected_columns.club, "clubs")))

    def rows(self, db: Connection, among: Iterable[str] | None, **values: object) -> list[Record]:
        return (
            self._every.rows(db, **values)
            if among is None
            else self._some.rows(db, clubs=list(among), **values)
        )


_IN_ROUND = select(entries).where(entries.c.round == bindparam("round"))
_OF_ROUND = Query(_IN_ROUND.order_by(entries.c.seat))
_RESULTS = Query(_IN_ROUND.where(entries.c.points.is_not(None)))
_AS_LOCKED = (
    select(entries)
    .where(one_of(entries.c.round, "rounds"), one_of(entries.c.club, "clubs"))
    .order_by(entries.c.locked, entries.c.seat)
)
_OF_CLUBS = Query(_AS_LOCKED)
_STANDING = (
    select(battlefields)
    .where(battlefields.c.round == bindparam("round"), battlefields.c.state != "replaced")
    .order_by(battlefields.c.drawn)
)
_FIELDS = Query(_STANDING)
_SIDES = Query(_STANDING.with_only_columns(battlefields.c.battlefield, battlefields.c.clubs))
_IN_ROUNDS = select(entries.c.club).where(one_of(entries.c.round, "rounds"))
_FINISHED = select(battlefields.c.battlefield).where(
    battlefields.c.round == bindparam("round"), battlefields.c.state == "finished"
)
# The rules ask for few columns of many rows, which is several times as fast as reading whole rows.
ANSWERS = _OfClubs(select(signups.c.club, signups.c.entered).where(signups.c.round == bindparam("round")))
STRUCK = Query(select(signups.c.club).where(signups.c.round == bindparam("round"), signups.c.struck))
ENTERED = _OfClubs(_IN_ROUNDS)
SENT = _OfClubs(_IN_ROUNDS.where(entries.c.onward.is_not(None)))
SENT_TO = _OfClubs(_IN_ROUNDS.where(entries.c.onward == bindparam("to")))
SHOWINGS = Query(_IN_ROUNDS.add_columns(*entries.c["round", "seat", "place", "points", "onward", "out"]))
ENTRANTS = Query(_IN_ROUND.with_only_columns(entries.c.club).order_by(entries.c.seat))
PLACINGS = Query(
    _IN_ROUND.with_only_columns(*entries.c["club", "roster", "battlefield", "place", "score"]).order_by(
        entries.c.seat
    )
)
WON = Query(_IN_ROUND.with_only_columns(entries.c.club, entries.c.won))
LOCKS = Query(_AS_LOCKED.with_only_columns(*entries.c["club", "roster", "round", "frozen", "locked"]))
PAIRINGS = Query(_STANDING.with_only_columns(battlefields.c.label, battlefields.c.clubs))
FIGURES = Query(select(figures).where(figures.c.battlefield.in_(_FINISHED)).order_by(*figures.primary_key))

_LINE = [field.name for field in fields(Line) if field.name != "club"]
_of_line = attrgetter(*_LINE)
_STATES = {BattlefieldVoided: "void", BattlefieldReplaced: "replaced", BattlefieldRefought: "open"}

project = Handlers()


@project.on(SignedUp)
def _signed_up(out: Writer, event: SignedUp, _: Recorded) -> None:
    out.upsert(signups, round=event.round, club=event.club, entered=True)


@project.on(Withdrew)
def _withdrew(out: Writer, event: Withdrew, _: Recorded) -> None:
    out.upsert(signups, round=event.round, club=event.club, entered=False, struck=bool(event.reason))
    out.delete(entries, round=event.round, club=event.club)


@project.on(RostersLocked)
def _locked(out: Writer, event: RostersLocked, recorded: Recorded) -> None:
    shared = event.round, event.frozen, recorded.position
    rows = ((*shared, entry.club, entry.seat, entry.roster) for entry in event.entries)
    out.insert_all(entries, "round frozen locked club seat roster", rows)


@project.on(RoundRewound)
def _rewound(out: Writer, event: RoundRewound, _: Recorded) -> None:
    if event.to != "locked":
        for entry in of_round(out.db, event.round) if event.holds else ():
            out.upsert(signups, round=event.round, club=entry.club, entered=True, roster=entry.roster)
        out.delete(entries, round=event.round)
        out.update(signups, {"round": event.round, "struck": True}, struck=False)


@project.on(BattlefieldDrawn)
def _drawn(out: Writer, event: BattlefieldDrawn, recorded: Recorded) -> None:
    row = {
        name: getattr(event, name) for name in ("battlefield", "round", "label", "clubs", "starts", "ends")
    }
    out.insert(
        battlefields, **row, state="open", taken=False, drawn=recorded.position, revised=recorded.position
    )
    out.update_all(
        entries, "battlefield", "round club", ((event.battlefield, event.round, c) for c in event.clubs)
    )


@project.on(Scored)
def _scored(out: Writer, event: Scored, recorded: Recorded) -> None:
    state = _STATES.get(type(event), "finished")
    out.update(
        battlefields, {"battlefield": event.battlefield}, state=state, outage=None, revised=recorded.position
    )
    rows = ((*_of_line(line), event.round, line.club) for line in event.lines)
    out.update_all(entries, " ".join(_LINE), "round club", rows)
    for club in () if event.lines else event.clubs:
        key, kept = {"round": event.round, "club": club}, None if state == "replaced" else event.battlefield
        out.update(entries, key, battlefield=kept, **dict.fromkeys(_LINE))


@project.on(BattlefieldPostponed)
def _postponed(out: Writer, event: BattlefieldPostponed, recorded: Recorded) -> None:
    key = {"battlefield": event.battlefield}
    out.update(battlefields, key, starts=event.starts, ends=event.ends, revised=recorded.position)


@project.on(BattlefieldListed)
def _listed(out: Writer, event: BattlefieldListed, recorded: Recorded) -> None:
    key = {"battlefield": event.battlefield}
    out.update(
        battlefields, key, clubs=event.clubs, starts=event.starts, ends=event.ends, revised=recorded.position
    )


@project.on(BattlefieldRefought)
def _refought(out: Writer, event: BattlefieldRefought, _: Recorded) -> None:
    key = {"battlefield": event.battlefield}
    out.update(battlefields, key, starts=event.starts, ends=event.ends, taken=False)
    out.delete(figures, **key)


@project.on(BattlefieldInterrupted)
def _interrupted(out: Writer, event: BattlefieldInterrupted, _: Recorded) -> None:
    out.update(battlefields, {"battlefield": event.battlefield}, outage=event.seconds)


@project.on(BattlefieldTaken)
def _taken(out: Writer, event: BattlefieldTaken, _: Recorded) -> None:
    out.update(battlefields, {"battlefield": event.battlefield}, taken=True)


@project.on(FiguresRecorded)
def _figures(out: Writer, event: FiguresRecorded, _: Recorded) -> None:
    if event.reason is not None:
        out.delete(figures, battlefield=event.battlefield)
    for figure in event.figures:
        out.insert(figures, battlefield=event.battlefield, **vars(figure))


@project.on(ClubsRouted)
def _routed(out: Writer, event: ClubsRouted, _: Recorded) -> None:
    rows = ((way.onward, way.won, way.out, event.round, way.club) for way in event.ways)
    out.update_all(entries, "onward won out", "round club", rows)


def of_round(db: Connection, round_id: str) -> list[Record]:
    """A round's entries, in the order of entry."""
    return _OF_ROUND.rows(db, round=round_id)


def of_clubs(db: Connection, round_ids: Iterable[str], clubs: Iterable[str]) -> list[Record]:
    """Some clubs' entries in some rounds, in the order in which they were locked."""
    return _OF_CLUBS.rows(db, rounds=list(round_ids), clubs=list(clubs))


def results_of(db: Connection, round_id: str) -> dict[str, list[Line]]:
    """The results that count in a round, by battlefield."""
    results: dict[str, list[Line]] = {}
    for e in _RESULTS.rows(db, round=round_id):
        line = Line(club=e.club, **dict(zip(_LINE, _of_line(e), strict=True)))
        results.setdefault(e.battlefield, []).append(line)
    for name, clubs in _SIDES.rows(db, round=round_id) if 2 in map(len, results.values()) else ():
        if name in results:
            results[name] = list(as_drawn(results[name], clubs))
    return results


def fields_of(db: Connection, round_id: str) -> list[Record]:
    """A round's battlefields that no redraw has replaced, in the order of the draw."""
    return _FIELDS.rows(db, round=round_id)
