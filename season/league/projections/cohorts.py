"""Cohorts and submissions. A cohort's table is one row, so a score costs the same in a league of any size."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import compress, count, repeat
from typing import Any

from msgspec import json
from sqlalchemy import (
    CTE,
    Boolean,
    Column,
    ColumnElement,
    Connection,
    FromClause,
    Index,
    Integer,
    Select,
    Text,
    bindparam,
    false,
    func,
    select,
    true,
    union_all,
)

from domain.events import Recorded
from domain.league.cohort_ends import CohortFinished
from domain.league.cohorts import Cohort
from domain.league.submissions import CohortOpened, Counted, ScoresImported, ScoresTaken, ScoresTakenBack
from season.engine.projection import Handlers, table
from season.engine.store.batches import Writer
from season.engine.store.columns import Id, Moment, Position
from season.engine.store.query import Query, Record, one_of
from season.league.projections.bans import IN_FORCE, bans
from season.league.projections.clubs import GONE, clubs
from season.league.projections.seasons import seasons

cohorts = table(
    "cohorts",
    [Column("season", Integer), Column("cohort", Integer)],
    Column("island", Id),
    Column("combine", Text),
    Column("seats", Integer),
    Column("last", Position),
    Column("lane", Id),
    Column("size", Integer),
    # Before the first it was empty, and from the second on it has had its size.
    Column("opened", Moment),
    Column("resized", Moment),
    Column("finished", Position),
    Column("revised", Position),
    Column("ranking", Text),
    Index("cohorts_by_lane", "season", "island", "lane", "cohort"),
)
seats = table(
    "seats",
    [Column("season", Integer), Column("club", Id), Column("cohort", Integer)],
    Column("vacated", Boolean),
)
# Written only at its end, which is much the cheapest. A cohort's are a chain, from its `last` through each `before`.
scores = table(
    "scores",
    [Column("season", Integer), Column("number", Position)],
    Column("cohort", Integer),
    Column("before", Position),
    Column("club", Id),
    # These two are an `Amount` and a `Moment`, which are encoded more quickly here.
    Column("score", Text),
    Column("taken", Position),
    Column("position", Position),
    Column("key", Id),
    Column("member", Id),
    Column("at", Moment),
)
taken_back = table(
    "taken_back",
    [Column("season", Integer), Column("number", Position)],
    Column("at", Moment),
    Column("reason", Text),
)
score_keys = table("score_keys", [Column("key", Id)], Column("season", Integer), Column("number", Position))
score_files = table("score_files", [Column("season", Integer), Column("digest", Id)])


def _same(one: FromClause, other: FromClause) -> ColumnElement[bool]:
    return (one.c.season == other.c.season) & (one.c.number == other.c.number)


def chained(*which: ColumnElement[bool]) -> CTE:
    """The rows of `scores` of some cohorts."""
    latest = select(scores).where(
        scores.c.season == cohorts.c.season, scores.c.number == cohorts.c.last, *which
    )
    chain, earlier = latest.cte(recursive=True), scores.alias()
    return chain.union_all(
        select(earlier).where(earlier.c.season == chain.c.season, earlier.c.number == chain.c.before)
    )


def with_their_ends(rows: FromClause) -> Select[*tuple[Any, ...]]:
    """Rows of `scores` in their order, with when and why each was `taken_back`."""
    return (
        select(rows, taken_back.c.at.label("taken_back"), taken_back.c.reason)
        .outerjoin_from(rows, taken_back, _same(rows, taken_back))
        .order_by(rows.c.number)
    )


SUBMISSIONS = Query(
    with_their_ends(chained(cohorts.c.season == bindparam("season"), cohorts.c.cohort == bindparam("cohort")))
)
_IN_SEASON = select(*cohorts.c["season", "cohort", "island", "combine", "seats", "last", "ranking"]).where(
    cohorts.c.season == bindparam("season")
)
_NUMBERED = Query(_IN_SEASON.where(one_of(cohorts.c.cohort, "numbers")))
_BETWEEN = Query(
    _IN_SEASON.where(cohorts.c.cohort.between(bindparam("first"), bindparam("last"))).order_by(
        cohorts.c.cohort
    )
)
_NEWEST = select(func.max(cohorts.c.cohort)).where(cohorts.c.season == bindparam("season"))
LAST = Query(_NEWEST)
FILLING = Query(_NEWEST.where(cohorts.c.island == bindparam("island"), cohorts.c.lane == bindparam("lane")))
LAST_SCORE = Query(select(func.max(scores.c.number)).where(scores.c.season == bindparam("season")))
SEATED = Query(
    select(seats.c.club, seats.c.cohort).where(
        seats.c.season == bindparam("season"), one_of(seats.c.club, "clubs"), seats.c.vacated == false()
    )
)
KEYED = Query(
    select(score_keys.c.key, *scores.c["season", "number", "cohort", "club", "score"])
    .join_from(score_keys, scores, _same(scores, score_keys))
    .where(one_of(score_keys.c.key, "keys"))
)
FIRST_KEY = Query(select(func.min(score_keys.c.key)))
_DISBANDED = select(clubs.c.club, false().label("banned")).where(GONE)
_BANNED = select(bans.c.club, true()).where(bans.c.club > "", IN_FORCE)
_GONE = Query(select(union_all(_DISBANDED, _BANNED).subquery()).limit(bindparam("limit")))
_GONE_AMONG = (
    # Not by `GONE`, whose index would be read whole.
    Query(select(clubs.c.club).where(one_of(clubs.c.club, "clubs"), clubs.c.disbanded_at.is_not(None))),
    Query(select(bans.c.club).where(one_of(bans.c.club, "clubs"), IN_FORCE)),
)


def _cohort(row: Record) -> Cohort:
    names, totals, played = json.decode(text := row[6])
    # Only a total that is not whole is in quotes.
    if text.count('"') > 2 * len(names):
        totals = [Decimal(total) if isinstance(total, str) else total for total in totals]
    return Cohort(row[0], row[1], row[2], row[3], row[4], row[5], names, totals, played)


def numbered(db: Connection, season: int, numbers: Iterable[int]) -> dict[int, Cohort]:
    return {row[1]: _cohort(row) for row in _NUMBERED.rows(db, season=season, numbers=sorted(numbers))}


def between(db: Connection, season: int, first: int, last: int) -> list[Cohort]:
    return list(map(_cohort, _BETWEEN.rows(db, season=season, first=first, last=last)))


def recounted(db: Connection, cohort: Cohort, as_of: datetime | None = None) -> Cohort:
    """Its table from its submissions, after the last event at or before `as_of`."""
    rows = SUBMISSIONS.rows(db, season=cohort.season, cohort=cohort.number)
    if as_of is None:
        return cohort.recount((row.club, Decimal(row.score)) for row in rows if not row.taken_back)
    last = Moment.encode(as_of)
    standing = (row for row in rows if row.taken <= last and not (row.taken_back and row.taken_back <= as_of))
    return cohort.recount((row.club, Decimal(row.score)) for row in standing)


def gone(db: Connection, tables: Sequence[Sequence[str]]) -> tuple[set[str], set[str]]:
    """The disbanded and the banned: all of them or, if they outnumber these tables' players, those among them."""
    most = sum(map(len, tables))
    if len(rows := _GONE.rows(db, limit=most + 1)) <= most:
        return {club for club, banned in rows if not banned}, {club for club, banned in rows if banned}
    among = [club for table_ in tables for club in table_]
    disbanded, banned = (set(query.column(db, clubs=among)) for query in _GONE_AMONG)
    return disbanded, banned


project = Handlers()


@project.on(CohortOpened)
def _opened(out: Writer, event: CohortOpened, recorded: Recorded) -> None:
    row = event.model_dump()
    out.insert(cohorts, **row, seats=0, last=0, size=0, opened=recorded.at, ranking="[[],[],[]]")
    out.update(seasons, {"season": event.season, "first_result": None}, first_result=recorded.at)


@project.on(ScoresImported)
def _imported(out: Writer, event: ScoresImported, _: Recorded) -> None:
    out.insert(score_files, **vars(event))


@project.on(ScoresTaken)
def _taken(out: Writer, event: ScoresTaken, recorded: Recorded) -> None:
    season, (before, changed) = event.season, recorded.worked_out or _counted(out.db, event)
    joined = ((season, event.clubs[index], event.cohorts[index], False) for index in event.joined)
    out.insert_all(seats, "season club cohort vacated", joined, upsert=True)
    columns: dict[str, Iterable[Any]] = {
        "season": repeat(season),
        "number": count(event.first),
        "cohort": event.cohorts,
        "before": before,
        "club": event.clubs,
        "score": map(str, event.scores),
        "taken": repeat(Moment.encode(recorded.at)),
        "position": repeat(recorded.position),
    }
    more = {"key": event.keys, "member": event.members, "at": event.times}
    columns |= {name: column for name, column in more.items() if column}
    out.insert_all(scores, " ".join(columns), zip(*columns.values(), strict=False))
    keyed = zip(event.keys, repeat(season), count(event.first), strict=False)
    out.insert_all(score_keys, "key season number", compress(keyed, event.keys))
    _write(out, changed, recorded.at)


def _counted(db: Connection, event: ScoresTaken) -> Counted:
    touched, before = numbered(db, event.season, set(event.cohorts)), []
    for number, (club, score, name) in enumerate(
        zip(event.clubs, event.scores, event.cohorts, strict=True), event.first
    ):
        cohort = touched[name]
        cohort.count(club, score)
        before.append(cohort.last)
        cohort.last = number
    for index in event.joined:
        touched[event.cohorts[index]].seats += 1
    return Counted(before, touched.values())


@project.on(CohortFinished)
def _finished(out: Writer, event: CohortFinished, recorded: Recorded) -> None:
    row = recorded.position, event.season, event.cohort
    out.update_all(cohorts, "revised" if event.reason else "finished", "season cohort", [row])


@project.on(ScoresTakenBack)
def _taken_back(out: Writer, event: ScoresTakenBack, recorded: Recorded) -> None:
    season, number = event.season, event.cohort
    rows = ((season, one, recorded.at, event.reason) for one in event.numbers)
    out.insert_all(taken_back, "season number at reason", rows)
    if event.leaves:
        out.update(seats, {"season": season, "club": event.club, "cohort": number}, vacated=True)
    _write(out, [recounted(out.db, numbered(out.db, season, [number])[number])], recorded.at)


def _write(out: Writer, changed: Collection[Cohort], at: datetime) -> None:
    rows = (
        (c.last, json.encode((c.clubs, c.totals, c.played)).decode(), c.season, c.number) for c in changed
    )
    out.update_all(cohorts, "last ranking", "season cohort", rows)
    resized = ((c.seats, len(c.clubs), at, c.season, c.number) for c in changed if c.resized)
    out.update_all(cohorts, "seats size resized", "season cohort", resized)
