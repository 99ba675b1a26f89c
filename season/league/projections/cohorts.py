"""Cohorts and submissions. A cohort's table is one row, so a score costs the same in a league of any size."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import repeat
from typing import Any

from pydantic_core import from_json, to_json
from sqlalchemy import (
    Boolean,
    Column,
    Connection,
    Index,
    Integer,
    Text,
    bindparam,
    false,
    func,
    select,
    true,
    union_all,
)

from domain.events import Recorded
from domain.league.cohorts import Cohort
from domain.league.submissions import CohortOpened, ScoresImported, ScoresTaken, ScoresTakenBack
from season.engine.projection import Handlers, table
from season.engine.store.batches import Writer
from season.engine.store.columns import Amount, Id, Moment, Position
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
    Column("turns", Integer),
    Column("lane", Id),
    Column("size", Integer),
    Column("ranking", Text),
    Index("cohorts_by_lane", "season", "island", "lane", "cohort"),
)
seats = table(
    "seats",
    [Column("season", Integer), Column("club", Id), Column("cohort", Integer)],
    Column("vacated", Boolean),
)
# A cohort's lie together, so its table at any moment is one short scan.
scores = table(
    "scores",
    [Column("season", Integer), Column("cohort", Integer), Column("turn", Integer)],
    Column("club", Id),
    Column("score", Amount),
    Column("position", Position),
    # A `Moment`, encoded once for all the rows of an event.
    Column("taken", Position),
    Column("key", Id),
    Column("member", Id),
    Column("at", Moment),
    Column("taken_back", Moment),
    Column("reason", Text),
)
score_keys = table(
    "score_keys", [Column("key", Id)], *(Column(name, Integer) for name in ("season", "cohort", "turn"))
)
score_files = table("score_files", [Column("season", Integer), Column("digest", Id)])

_IN_SEASON = select(*cohorts.c["season", "cohort", "island", "combine", "seats", "turns", "ranking"]).where(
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
_SEATED = (
    (seats.c.season == bindparam("season")) & (seats.c.club == clubs.c.club) & (seats.c.vacated == false())
)
PLAYERS = Query(
    select(*clubs.c["club", "island", "region"], seats.c.cohort)
    .outerjoin_from(clubs, seats, _SEATED)
    .where(one_of(clubs.c.club, "clubs"))
)
_OF_COHORT = select(scores).where(
    scores.c.season == bindparam("season"), scores.c.cohort == bindparam("cohort")
)
SUBMISSIONS = Query(_OF_COHORT.order_by(scores.c.turn))
KEYED = Query(
    select(score_keys.c.key, *scores.c["season", "cohort", "turn", "club", "score"])
    .join_from(
        score_keys,
        scores,
        (scores.c.season == score_keys.c.season)
        & (scores.c.cohort == score_keys.c.cohort)
        & (scores.c.turn == score_keys.c.turn),
    )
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
    names, totals, played = from_json(row.ranking, cache_strings=False)
    if str in map(type, totals):
        totals = [Decimal(total) if isinstance(total, str) else total for total in totals]
    return Cohort(row[0], row[1], row[2], row[3], row[4], row[5], names, totals, played)


def numbered(db: Connection, season: int, numbers: Iterable[int]) -> dict[int, Cohort]:
    return {row.cohort: _cohort(row) for row in _NUMBERED.rows(db, season=season, numbers=sorted(numbers))}


def between(db: Connection, season: int, first: int, last: int) -> list[Cohort]:
    return list(map(_cohort, _BETWEEN.rows(db, season=season, first=first, last=last)))


def recounted(db: Connection, cohort: Cohort, as_of: datetime | None = None) -> Cohort:
    """Its table from its submissions, after the last event at or before `as_of`."""
    rows = SUBMISSIONS.rows(db, season=cohort.season, cohort=cohort.number)
    if as_of is None:
        return cohort.recount((row.club, row.score) for row in rows if not row.taken_back)
    last = Moment.encode(as_of)
    standing = (row for row in rows if row.taken <= last and not (row.taken_back and row.taken_back <= as_of))
    return cohort.recount((row.club, row.score) for row in standing)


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
    out.insert(cohorts, **row, seats=0, turns=0, size=0, ranking="[[],[],[]]")
    out.update(seasons, {"season": event.season, "first_result": None}, first_result=recorded.at)


@project.on(ScoresImported)
def _imported(out: Writer, event: ScoresImported, _: Recorded) -> None:
    out.insert(score_files, **vars(event))


@project.on(ScoresTaken)
def _taken(out: Writer, event: ScoresTaken, recorded: Recorded) -> None:
    season, turns = event.season, []
    touched = numbered(out.db, season, set(event.cohorts))
    for club, score, number in zip(event.clubs, event.scores, event.cohorts, strict=True):
        cohort = touched[number]
        cohort.count(club, score)
        cohort.turns += 1
        turns.append(cohort.turns)
    for index in event.joined:
        touched[event.cohorts[index]].seats += 1
    joined = ((season, event.clubs[index], event.cohorts[index], False) for index in event.joined)
    out.insert_all(seats, "season club cohort vacated", joined, upsert=True)
    more: dict[str, Any] = {"key": event.keys, "member": event.members, "at": event.times}
    more = {name: column for name, column in more.items() if column}
    shared = repeat(season), repeat(recorded.position), repeat(Moment.encode(recorded.at))
    rows = zip(event.cohorts, turns, event.clubs, event.scores, *shared, *more.values(), strict=False)
    out.insert_all(scores, f"cohort turn club score season position taken {' '.join(more)}", rows)
    keyed = zip(event.keys, repeat(season), event.cohorts, turns, strict=False)
    out.insert_all(score_keys, "key season cohort turn", (row for row in keyed if row[0]))
    _write(out, touched.values())


@project.on(ScoresTakenBack)
def _taken_back(out: Writer, event: ScoresTakenBack, recorded: Recorded) -> None:
    season, number = event.season, event.cohort
    rows = ((recorded.at, event.reason, season, number, turn) for turn in event.turns)
    out.update_all(scores, "taken_back reason", "season cohort turn", rows)
    if event.leaves:
        out.update(seats, {"season": season, "club": event.club, "cohort": number}, vacated=True)
    _write(out, [recounted(out.db, numbered(out.db, season, [number])[number])])


def _write(out: Writer, changed: Iterable[Cohort]) -> None:
    rows = (
        (c.seats, c.turns, len(c.clubs), to_json((c.clubs, c.totals, c.played)).decode(), c.season, c.number)
        for c in changed
    )
    out.update_all(cohorts, "seats turns size ranking", "season cohort", rows)
