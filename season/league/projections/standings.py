"""Every club's tally, with a row for each time that it changed: today's table and last week's are one query."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache, cached_property, lru_cache
from operator import attrgetter
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Index,
    Integer,
    LargeBinary,
    Text,
    bindparam,
    select,
    tuple_,
)

from domain.amounts import plain
from domain.events import Event, Recorded
from domain.league import table as rules
from domain.league.cohort_ends import CohortFinished, IdleMoved
from domain.league.entries import (
    BestCounted,
    ClubReseated,
    ClubsFinished,
    ClubsRouted,
    ClubsSeated,
    Finish,
    LotsDrawn,
    PointsAdjusted,
)
from domain.league.fixture import BattlefieldDrawn, BattlefieldReplaced, Scored
from domain.league.rounds import IslandEvent, IslandPlanned
from domain.league.season import Adjustment
from domain.league.table import Meeting, Tally
from season.engine.projection import Handlers, table
from season.engine.store.batches import Writer
from season.engine.store.columns import Amount, Id, Json, Moment, Position
from season.engine.store.query import Query, Record, one_of

STILL = datetime(9999, 1, 1, tzinfo=UTC)
_PLAIN = ("club", "island", "seed", "points", "score", "against", "played", "wins", "draws", "losses")
_AMOUNTS = ("points", "score", "against", "fair_play", "away_score", "adjusted")
_REST = ("disqualified", "fair_play", "away_score", "adjusted", "best")

standings = table(
    "standings",
    [Column("season", Integer), Column("club", Id), Column("since", Moment)],
    Column("until", Moment),
    Column("island", Id),
    Column("sort_key", LargeBinary),
    *(Column(name, Amount) for name in _AMOUNTS),
    *(
        Column(name, Integer)
        for name in ("seed", "played", "wins", "draws", "losses", "lifts", "disqualified", "best")
    ),
    Column("places", Text),
    Column("out_week", Integer),
    Column("out_place", Integer),
    Column("play_off", Json),
    Column("earned", Text),
    Column("lots", Json),
    Column("order", Integer),
    Index("standings_in_order", "season", "island", "until", "sort_key"),
)
# The tallies that clubs left behind when they were placed on another island. Corrections still reach them.
former = table(
    "former",
    [Column("season", Integer), Column("island", Id), Column("club", Id), Column("position", Position)],
    Column("since", Moment),
    Column("until", Moment),
    Column("tally", Text),
)
table_orders = table(
    "table_orders",
    [Column("season", Integer), Column("island", Id)],
    Column("rules", Json),
    Column("best", Integer),
)
meetings = table(
    "meetings",
    [
        Column("season", Integer),
        Column("island", Id),
        Column("position", Position),
        Column("number", Integer),
    ],
    Column("at", Moment),
    Column("round", Id),
    Column("club", Id),
    Column("opponent", Id),
    Column("times", Integer),
    Column("halves", Integer),
    *(Column(name, Amount) for name in ("points", "score", "against")),
)
adjustments = table(
    "adjustments",
    [Column("season", Integer), Column("position", Position)],
    Column("club", Id),
    Column("points", Amount),
    Column("reason", Text),
    Column("island", Id),
    Column("stage", Id),
    Column("at", Moment),
)
finishes = table(
    "finishes",
    [Column("season", Integer), Column("club", Id), Column("since", Moment)],
    Column("until", Moment),
    Column("island", Id),
    Column("rank", Integer),
    Column("to", Id),
    Column("zone", Integer),
)

_TALLY = (*_PLAIN, "places", "lifts", "out_week", "out_place", "play_off", *_REST, "earned", "lots", "order")
_OF_SEASON = select(*(standings.c[name] for name in (*_TALLY, "since"))).where(
    standings.c.season == bindparam("season")
)
_OF_CLUBS = Query(_OF_SEASON.where(one_of(standings.c.club, "clubs"), standings.c.until == STILL))
_IN_ORDER = (
    _OF_SEASON.where(standings.c.island == bindparam("island"))
    .order_by(standings.c.sort_key)
    .limit(bindparam("limit"))
)
_NOW = _IN_ORDER.where(standings.c.until == STILL)
# Rows are skipped, and past ones sorted, in the index alone: the plain queries would fetch every one.
_FIRST = _NOW.with_only_columns(standings.c.sort_key).offset(bindparam("offset")).limit(1).correlate(None)
_TODAY = Query(_NOW.where(standings.c.sort_key >= _FIRST.scalar_subquery()))
_HELD = (
    _IN_ORDER.where(standings.c.until > bindparam("as_of"), standings.c.since <= bindparam("as_of"))
    .with_only_columns(standings.c.club, standings.c.since)
    .offset(bindparam("offset"))
    .correlate(None)
)
_THEN = Query(
    _OF_SEASON.where(tuple_(standings.c.club, standings.c.since).in_(_HELD)).order_by(standings.c.sort_key)
)
_CONTENDERS = Query(_NOW.with_only_columns(standings.c.club, standings.c.played, standings.c.places))
_ORDERS = Query(
    select(table_orders.c.island, table_orders.c.rules).where(table_orders.c.season == bindparam("season"))
)
FINISHES = Query(
    select(finishes).where(
        finishes.c.season == bindparam("season"),
        finishes.c.until == STILL,
        finishes.c.island == bindparam("island"),
    )
)
_FORMER = Query(
    select(former).where(former.c.season == bindparam("season"), former.c.island == bindparam("island"))
)
_BEST = Query(
    select(table_orders.c.island, table_orders.c.best).where(table_orders.c.season == bindparam("season"))
)
_plain_fields, _rest = attrgetter(*_PLAIN), attrgetter(*_REST)


def valid(columns: Any, as_of: datetime | None) -> list[ColumnElement[bool]]:
    """The rows that hold after the last event at or before `as_of`; by default, today's."""
    return [columns.until == STILL] if as_of is None else [columns.until > as_of, columns.since <= as_of]


def of_island(
    db: Connection,
    season: int,
    island: str,
    as_of: datetime | None = None,
    offset: int = 0,
    limit: int | None = None,
) -> list[Tally]:
    """In the order of their sort keys."""
    query, limit = _TODAY if as_of is None else _THEN, limit or 2**31 - 1
    return list(
        map(_tally, query.rows(db, season=season, island=island, as_of=as_of, offset=offset, limit=limit))
    )


@lru_cache(maxsize=4096)
def _places(text: str) -> dict[int, int]:
    pairs = list(map(int, text.split()))
    return dict(zip(pairs[::2], pairs[1::2], strict=True))


def _tally(row: Record) -> Tally:
    out = (row.out_week, row.out_place) if row.out_place else None
    play_off = row.play_off and tuple(map(tuple, row.play_off))
    tally = Tally(*row[: len(_PLAIN)], _places(row.places).copy(), row.lifts, out, play_off, *_rest(row))  # type: ignore[call-arg]
    if row.earned or row.lots:
        tally.earned, tally.lots = tuple(map(Decimal, row.earned.split())), tuple(map(tuple, row.lots or ()))
    tally.order = row.order
    return tally


def contenders(db: Connection, season: int, island: str, limit: int | None) -> list[Record]:
    """The top of today's table by sort key, with only what zones need."""
    return _CONTENDERS.rows(db, season=season, island=island, limit=limit or 2**31 - 1)


def tallies(db: Connection, season: int, clubs: Iterable[str]) -> list[Tally]:
    return list(map(_tally, _OF_CLUBS.rows(db, season=season, clubs=list(clubs))))


@cache
def _as_json() -> TypeAdapter[Tally]:
    return TypeAdapter(Tally)


def _spelt(tally: Tally) -> str:
    """In one way only, whether it was read from its row or counted up, or a rebuild would differ."""
    amounts = {name: plain(getattr(tally, name)) for name in _AMOUNTS}
    return _as_json().dump_json(tally.but(**amounts)).decode()


def changed_former(stored: str, change: Callable[[Tally], Tally]) -> str:
    return _spelt(change(_as_json().validate_json(stored)))


def former_of(db: Connection, season: int, island: str, as_of: datetime | None = None) -> list[Tally]:
    rows = _FORMER.rows(db, season=season, island=island)
    held = (row for row in rows if (row.until == STILL if as_of is None else row.since <= as_of < row.until))
    return sorted((_as_json().validate_json(row.tally) for row in held), key=attrgetter("club"))


def away_at(db: Connection, season: int, island: str, moment: datetime) -> set[str]:
    """The clubs that were on another island at a moment, or until it."""
    return {
        row.club for row in _FORMER.rows(db, season=season, island=island) if row.since <= moment <= row.until
    }


def meetings_of(
    db: Connection, season: int, island: str, as_of: datetime | None = None, without: Sequence[str] = ()
) -> list[Meeting]:
    query = select(*(meetings.c[name] for name in Meeting._fields)).where(
        meetings.c.season == season, meetings.c.island == island, meetings.c.round.not_in(without)
    )
    return [Meeting(*row) for row in db.execute(query.where(meetings.c.at <= (as_of or STILL)))]


def adjustments_of(db: Connection, season: int, island: str, as_of: datetime | None) -> list[Adjustment]:
    query = select(*adjustments.c[Adjustment._fields]).filter_by(season=season, island=island)
    return [Adjustment(*row) for row in db.execute(query.where(adjustments.c.at <= (as_of or STILL)))]


_records = Handlers()


@_records.on(IslandPlanned)
def _planned(out: Writer, event: IslandPlanned, _: Recorded) -> None:
    out.upsert(table_orders, season=event.season, island=event.island, rules=event.table)


@_records.on(BestCounted)
def _best_counted(out: Writer, event: BestCounted, _: Recorded) -> None:
    out.update(table_orders, {"season": event.season, "island": event.island}, best=event.results)


@_records.on(PointsAdjusted)
def _adjusted(out: Writer, event: PointsAdjusted, recorded: Recorded) -> None:
    row = {"club": event.club, "points": event.points, "reason": event.reason}
    where = {"season": event.season, "island": event.island, "stage": event.stage}
    out.insert(adjustments, **where, position=recorded.position, at=recorded.at, **row)


@_records.on(ClubsFinished)
def _finished(out: Writer, event: ClubsFinished, recorded: Recorded) -> None:
    _finish(out, event, recorded, event.finishes, [f.club for f in event.finishes] if event.reason else ())


@_records.on(CohortFinished)
def _cohort_finished(out: Writer, event: CohortFinished, recorded: Recorded) -> None:
    """Only those whom a move took have a row. The cohort's own row has everyone's rank."""
    again = [*(finish.club for finish in event.moves), *event.unmoved] if event.reason else ()
    _finish(out, event, recorded, event.moves, again)


@_records.on(IdleMoved)
def _idle_moved(out: Writer, event: IdleMoved, recorded: Recorded) -> None:
    _finish(
        out, event, recorded, [Finish(club=c, rank=0, to=event.to, zone=event.zone) for c in event.clubs], ()
    )


def _finish(
    out: Writer, event: IslandEvent, recorded: Recorded, new: Iterable[Finish], replaced: Iterable[str]
) -> None:
    for club in replaced:
        out.update(finishes, {"season": event.season, "club": club, "until": STILL}, until=recorded.at)
    shared = event.season, recorded.at, STILL, event.island
    rows = ((*shared, finish.club, finish.rank, finish.to, finish.zone) for finish in new)
    out.insert_all(finishes, "season since until island club rank to zone", rows, upsert=True)


def _changes_tallies(event: Event) -> bool:
    if isinstance(event, BattlefieldDrawn):
        return event.lifts
    if isinstance(event, Scored):
        return event.in_table or (isinstance(event, BattlefieldReplaced) and event.lifts)
    return (
        event.in_table
        if isinstance(event, ClubsRouted)
        else isinstance(event, ClubsSeated | ClubReseated | PointsAdjusted | LotsDrawn)
    )


def project(out: Writer, batch: Sequence[Recorded]) -> None:
    _records(out, batch)
    by_season: dict[int, list[tuple[Recorded, IslandEvent]]] = {}
    for recorded in batch:
        if isinstance(recorded.event, IslandEvent) and _changes_tallies(recorded.event):
            by_season.setdefault(recorded.event.season, []).append((recorded, recorded.event))
    for season, changes in by_season.items():
        working = _Working(out, season, {club for _, event in changes for club in event.concerns()})
        for recorded, event in changes:
            working.apply(event, recorded)
        working.write()


class _Working:
    """The tallies that one batch touches. Changes at one league time share a row."""

    def __init__(self, out: Writer, season: int, clubs: set[str]) -> None:
        self._out, self._season = out, season
        self._orders: dict[str, list[str]] = dict(_ORDERS.rows(out.db, season=season))
        stored = _OF_CLUBS.rows(out.db, season=season, clubs=list(clubs))
        self._current = {row.club: (_tally(row), row.since) for row in stored}
        self._changed: set[str] = set()
        self._aside: dict[str, Tally] = {}
        self._ended: list[tuple[Any, ...]] = []
        self._rows: list[tuple[Any, ...]] = []

    @cached_property
    def _best(self) -> dict[str, int | None]:
        return dict(_BEST.rows(self._out.db, season=self._season))

    def apply(self, event: IslandEvent, recorded: Recorded) -> None:
        at = recorded.at
        if isinstance(event, ClubsSeated):
            for seat in event.seats:
                self._current.setdefault(seat.club, (Tally(seat.club, event.island), at))
                tally = self._edit(seat.club, at)
                if tally.island != event.island:
                    self._take_former(event, seat.club, at)
                tally.island, tally.seed, tally.best = event.island, seat.seed, self._best[event.island] or 0
                tally.order = seat.order or tally.order
        elif isinstance(event, ClubReseated):
            self._reseat(event, recorded)
        elif isinstance(event, PointsAdjusted):
            self._of(event, event.club, at).adjust(event.points)
        elif isinstance(event, LotsDrawn):
            for place, club in enumerate(event.clubs, 1):
                self._of(event, club, at).lots += ((event.drawing, place),)
        elif isinstance(event, ClubsRouted):
            for way in event.ways:
                tally = self._current[way.club][0]
                tally = tally if tally.island == event.island else self._of(event, way.club, at)
                progress = tally.routed(event.week, way.out, way.plays_off)
                if progress != (tally.out, tally.play_off):
                    tally = self._of(event, way.club, at)
                    tally.out, tally.play_off = progress
        elif isinstance(event, BattlefieldDrawn | BattlefieldReplaced) and event.lifts:
            for club in event.clubs:
                self._of(event, club, at).lifts += 1 if isinstance(event, BattlefieldDrawn) else -1
        if isinstance(event, Scored) and event.in_table:
            for lines, sign in ((event.before, -1), (event.lines, 1)):
                sides = rules.as_drawn(lines, event.clubs)
                for line in lines:
                    self._of(event, line.club, at).count(line, sides, event.match, sign)
            self._meet(event, recorded)
        while self._aside:
            club, tally = self._aside.popitem()
            tally.places = dict(sorted(tally.places.items()))
            key = {
                "season": self._season,
                "island": tally.island,
                "club": club,
                "position": recorded.position,
            }
            self._out.insert(former, **key, since=at, until=STILL, tally=_spelt(tally))

    def write(self) -> None:
        self._out.update_all(standings, "until", "season club since", sorted(self._ended))
        rows = [*self._rows, *(self._row(club, STILL) for club in sorted(self._changed))]
        self._out.insert_all(standings, f"{' '.join(_TALLY)} season since until sort_key", rows, upsert=True)

    def _meet(self, event: Scored, recorded: Recorded) -> None:
        if event.match and rules.needs_meetings(self._orders[event.island]):
            where = {"season": event.season, "island": event.island, "round": event.round}
            for number, meeting in enumerate(
                rules.meetings_in(event.before, -1) + rules.meetings_in(event.lines, 1)
            ):
                self._out.insert(
                    meetings,
                    **where,
                    position=recorded.position,
                    number=number,
                    at=recorded.at,
                    **meeting._asdict(),
                )

    def _reseat(self, event: ClubReseated, recorded: Recorded) -> None:
        club, at = event.club, recorded.at
        self._current.setdefault(club, (Tally(club, event.island), at))
        tally = self._edit(club, at)
        order = event.order or tally.order
        if tally.island != event.island:
            self._aside[club] = tally
            tally = self._take_former(event, club, at) or Tally(club, event.island)
            self._current[club] = tally, at
        tally.best, tally.order = self._best[event.island] or 0, order
        tally.seed, tally.out = event.seed, (0, 1) if event.late else tally.out

    def _take_former(self, event: IslandEvent, club: str, at: datetime) -> Tally | None:
        key = {"season": self._season, "island": event.island, "club": club, "until": STILL}
        stored = self._out.db.scalar(select(former.c.tally).filter_by(**key))
        self._out.update(former, key, until=at)
        return _as_json().validate_json(stored) if stored else None

    def _of(self, event: IslandEvent, club: str, at: datetime) -> Tally:
        """Its tally on the event's island, to be changed."""
        left = self._current[club][0].island != event.island
        if left and (tally := self._aside.get(club) or self._take_former(event, club, at)):
            return self._aside.setdefault(club, tally)
        return self._edit(club, at)

    def _edit(self, club: str, at: datetime) -> Tally:
        tally, since = self._current[club]
        if since != at:
            if club in self._changed:
                self._rows.append(self._row(club, at))
            else:
                self._ended.append((at, self._season, club, since))
            self._current[club] = tally, at
        self._changed.add(club)
        return tally

    def _row(self, club: str, until: datetime) -> tuple[Any, ...]:
        tally, since = self._current[club]
        places = " ".join([f"{place} {times}" for place, times in sorted(tally.places.items())])
        key = rules.sort_key(tally, self._orders[tally.island])
        return (
            *_plain_fields(tally),
            places,
            tally.lifts,
            *(tally.out or (None, None)),
            tally.play_off,
            *_rest(tally),
            " ".join(map(str, tally.earned)),
            tally.lots or None,
            tally.order,
            self._season,
            since,
            until,
            key,
        )
