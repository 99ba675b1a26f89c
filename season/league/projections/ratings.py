"""Every contest that counts, and each club's rating after each of its own.

Rating a result costs more than recording it, so ratings are stored only once a rulebook has asked for them. Until
then they are worked out from the contests when they are read.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Boolean, Column, Connection, Double, Integer, bindparam, func, select

from domain.events import Recorded
from domain.league import ratings as rules
from domain.league.cohort_ends import CohortFinished
from domain.league.fixture_events import Scored
from domain.league.league import RulebookAdopted
from domain.league.ratings import Places, Rating
from season.engine.projection import table
from season.engine.store.batches import Writer
from season.engine.store.columns import Id, Json
from season.engine.store.query import Query, Record, one_of
from season.league.projections.clubs import clubs
from season.league.projections.rounds import rounds

# A turn sorts by season, week and contest, which is the order in which they are rated.
contests = table("contests", [Column("contest", Id)], Column("turn", Id), Column("places", Json))
ratings = table(
    "ratings",
    [Column("club", Id), Column("turn", Id)],
    Column("rating", Double),
    Column("uncertainty", Double),
    Column("contests", Integer),
)
keeping = table("keeping_ratings", [Column("kept", Boolean)])

_EVER = "~"
_AT_ONCE = 2_000
_KEPT = Query(select(keeping))
_WEEKS = Query(select(rounds.c.round, rounds.c.week).where(one_of(rounds.c.round, "rounds")))
_NAMED = Query(select(contests).where(one_of(contests.c.contest, "names")))
_BETWEEN = Query(
    select(contests.c.turn, contests.c.places)
    .where(contests.c.turn >= bindparam("start"), contests.c.turn < bindparam("end"))
    .order_by(contests.c.turn)
)
_own = ratings.alias()
_LAST = select(func.max(_own.c.turn)).where(_own.c.club == clubs.c.club, _own.c.turn < bindparam("end"))
_LATEST = select(ratings).join_from(
    clubs,
    ratings,
    (ratings.c.club == clubs.c.club) & (ratings.c.turn == _LAST.correlate(clubs).scalar_subquery()),
)
_OF_ALL, _OF_CLUBS = Query(_LATEST), Query(_LATEST.where(one_of(clubs.c.club, "clubs")))


class Contest(NamedTuple):
    season: int
    week: int
    places: Places


def _turn(season: int, week: int, contest: str = "") -> str:
    return f"{season:010}.{week:05}.{contest}"


def are_kept(db: Connection) -> bool:
    return bool(_KEPT.rows(db))


def of(
    db: Connection, among: Collection[str] | None = None, before: tuple[int, int] | None = None
) -> dict[str, Rating]:
    """Today's, or those before a season's week, of the clubs that have one. If kept, each is an index look-up."""
    end = _turn(*before) if before else _EVER
    if not are_kept(db):
        found = rules.after({}, (row.places for row in _BETWEEN.rows(db, start="", end=end)))
        return found if among is None else {club: found[club] for club in among if club in found}
    rows = _OF_ALL.rows(db, end=end) if among is None else _OF_CLUBS.rows(db, end=end, clubs=list(among))
    return {row.club: _rating(row) for row in rows}


def since(db: Connection, season: int) -> list[Places]:
    """The contests of a season and of those after it."""
    return [row.places for row in _BETWEEN.rows(db, start=_turn(season, 0), end=_EVER)]


def _rating(row: Record) -> Rating:
    return Rating(row.rating, row.uncertainty, row.contests)


def project(out: Writer, batch: Sequence[Recorded]) -> None:
    scored = {r.event.battlefield: r.event for r in batch if isinstance(r.event, Scored)}
    if scored:
        # A round that was dropped has had its results taken back, so its week does not matter.
        weeks = dict(_WEEKS.rows(out.db, rounds=list({event.round for event in scored.values()})))
        found = {
            n: Contest(e.season, weeks.get(e.round, 0), rules.places_in(e.lines)) for n, e in scored.items()
        }
        record(out, found)
    if ended := [r.event for r in batch if isinstance(r.event, CohortFinished)]:
        record(
            out, {f"S{e.season}-C{e.cohort}": Contest(e.season, 1, rules.places_of(e.clubs)) for e in ended}
        )
    adopted = (r.event.rulebook for r in batch if isinstance(r.event, RulebookAdopted))
    if any(book.needs_ratings for book in adopted) and not are_kept(out.db):
        out.insert(keeping, kept=True)
        _rate(out, _BETWEEN.rows(out.db, start="", end=_EVER), {})


def record(out: Writer, named: Mapping[str, Contest]) -> None:
    """For any projection: these contests count, in place of earlier ones of their names. Without places, none does."""
    rows = [
        (name, _turn(one.season, one.week, name), one.places) for name, one in named.items() if one.places
    ]
    kept = are_kept(out.db)
    old = _NAMED.rows(out.db, names=list(named)) if kept else []
    for name in (name for name, one in named.items() if not one.places):
        out.delete(contests, contest=name)
    out.insert_all(contests, "contest turn places", rows, upsert=True)
    if kept and (rows or old):
        _follow(out, {row.turn: row.places for row in old}, {turn: places for _, turn, places in rows})


def _follow(out: Writer, old: Mapping[str, Places], new: Mapping[str, Places]) -> None:
    """Rate what has changed, and again every later contest that it reaches through the clubs that met."""
    first: dict[str, str] = {}
    for turn in sorted({*old, *new}, reverse=True):
        first.update(dict.fromkeys([*old.get(turn, ()), *new.get(turn, ())], turn))
    stale, due = list(old.items()), sorted(new.items())
    latest = _OF_CLUBS.rows(out.db, end=_EVER, clubs=list(first))
    if any(row.turn > first[row.club] for row in latest):
        due = []
        for turn, places in _BETWEEN.rows(out.db, start=min(first.values()), end=_EVER):
            if any(first.get(club, _EVER) <= turn for club in places):
                due.append((turn, places))
                first.update({club: min(turn, first.get(club, turn)) for club in places})
        stale += due
    for turn, places in stale:
        for club in places:
            out.delete(ratings, club=club, turn=turn)
    if stale:
        latest = _OF_CLUBS.rows(out.db, end=_EVER, clubs=list(first))
    _rate(out, due, {row.club: _rating(row) for row in latest})


def _rate(out: Writer, due: Sequence[tuple[str, Places]], known: dict[str, Rating]) -> None:
    for number, (turn, places) in enumerate(due, 1):
        known.update(rated := rules.rate(known, places))
        rows = ((club, turn, *rating) for club, rating in rated.items())
        out.insert_all(ratings, "club turn rating uncertainty contests", rows)
        if number % _AT_ONCE == 0:
            out.flush()
