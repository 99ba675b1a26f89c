"""Every club's tally, with a row for each time that it changed: today's table and last week's are one query."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache, lru_cache
from operator import attrgetter
from sys import intern
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Integer,
    LargeBinary,
    Text,
    bindparam,
    func,
    select,
    tuple_,
)

from domain.amounts import plain
from domain.league.season import Adjustment
from domain.league.table import Meeting, Tally
from season.engine.projection import index_for_queries, table
from season.engine.store.columns import Amount, Id, Json, Moment, Position
from season.engine.store.query import Query, Record, one_of

STILL = datetime(9999, 1, 1, tzinfo=UTC)
PLAIN = ("club", "island", "seed", "points", "score", "against", "played", "wins", "draws", "losses")
_AMOUNTS = ("points", "score", "against", "fair_play", "away_score", "adjusted")
REST = ("disqualified", "fair_play", "away_score", "adjusted", "best")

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
    index_for_queries("standings_in_order", "season", "island", "until", "sort_key"),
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

TALLY = (*PLAIN, "places", "lifts", "out_week", "out_place", "play_off", *REST, "earned", "lots", "order")
_OF_SEASON = select(*(standings.c[name] for name in (*TALLY, "since"))).where(
    standings.c.season == bindparam("season")
)
# Hidden from the index, or PostgreSQL would step through the whole season's until it has statistics.
_CURRENT = func.coalesce(standings.c.until, standings.c.until) == STILL
_OF_CLUBS = _OF_SEASON.where(one_of(standings.c.club, "clubs"), _CURRENT)
OF_CLUBS = Query(_OF_CLUBS)
# Joined to an empty text, or SQLite would step through the whole island's index for a few clubs.
_HERE = standings.c.island.concat("") == bindparam("island")
SEEDINGS = Query(_OF_CLUBS.where(_HERE).with_only_columns(*standings.c["club", "seed", "order"]))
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
ORDERS = Query(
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
BEST = Query(
    select(table_orders.c.island, table_orders.c.best).where(table_orders.c.season == bindparam("season"))
)
rest_of = attrgetter(*REST)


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
        map(tally_of, query.each(db, season=season, island=island, as_of=as_of, offset=offset, limit=limit))
    )


@lru_cache(maxsize=4096)
def _places(text: str) -> dict[int, int]:
    pairs = list(map(int, text.split()))
    return dict(zip(pairs[::2], pairs[1::2], strict=True))


def tally_of(row: Record) -> Tally:
    """Unpacked, which takes half as long as going by names."""
    (
        club, island, seed, points, score, against, played, wins, draws, losses, places, lifts, out_week, out_place,
        play_off, disqualified, fair_play, away_score, adjusted, best, earned, lots, order, _,
    ) = row  # fmt: skip
    return Tally(
        club, intern(island), seed, points, score, against, played, wins, draws, losses, _places(places).copy(), lifts,
        (out_week, out_place) if out_place else None, play_off and tuple(map(tuple, play_off)),
        disqualified, fair_play, away_score, adjusted, best, tuple(map(Decimal, earned.split())) if earned else (),
        tuple(map(tuple, lots)) if lots else (), order=order,
    )  # fmt: skip


def contenders(db: Connection, season: int, island: str, limit: int | None) -> list[Record]:
    """The top of today's table by sort key, with only what zones need."""
    return _CONTENDERS.rows(db, season=season, island=island, limit=limit or 2**31 - 1)


def tallies(db: Connection, season: int, clubs: Iterable[str]) -> list[Tally]:
    return list(map(tally_of, OF_CLUBS.each(db, season=season, clubs=list(clubs))))


@cache
def as_json() -> TypeAdapter[Tally]:
    return TypeAdapter(Tally)


def changed_former(stored: str, change: Callable[[Tally], Tally]) -> str:
    return spelt(change(as_json().validate_json(stored)))


def spelt(tally: Tally) -> str:
    """In one way only, whether it was read from its row or counted up, or a rebuild would differ."""
    amounts = {name: plain(getattr(tally, name)) for name in _AMOUNTS}
    return as_json().dump_json(tally.but(**amounts)).decode()


def former_of(db: Connection, season: int, island: str, as_of: datetime | None = None) -> list[Tally]:
    rows = _FORMER.rows(db, season=season, island=island)
    held = (row for row in rows if (row.until == STILL if as_of is None else row.since <= as_of < row.until))
    return sorted((as_json().validate_json(row.tally) for row in held), key=attrgetter("club"))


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
