"""What the latest cohorts show of a sample of the players. Tables are read a few at a time, and none is kept."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, Table, func, select

from domain.league import ratings as rating_rules
from domain.league.league import League, Season
from domain.league.ratings import Places, Rating
from domain.league.rulebook import Rulebook
from season.engine.store.batches import among
from season.engine.store.columns import Position
from season.engine.transaction import Reading
from season.league.projections import cohorts as stored
from season.league.projections import ratings
from season.league.projections.clubs import ACTIVE, GONE, ISLAND_SIZES, by_id, clubs
from season.league.projections.standings import STILL, finishes
from season.league.queries.cohorts import Outlooks
from season.odds import strengths
from season.odds.balance import limits
from season.odds.balance.cohorts import by_rating, most_played
from season.odds.balance.live import ENOUGH_NEWCOMERS, SEASONS_SEEN, no_clubs
from season.odds.balance.players import Players
from season.odds.luck import Model
from season.odds.position import Floats

_AT_ONCE = 500
# Places are in these parts of a cohort, so that cohorts of any size compare.
_PARTS = 1_000


class _Seen(NamedTuple):
    """Of the sample, in one season."""

    islands: dict[str, str]
    """Of those who scored."""
    contests: list[Places]
    """The cohorts of a lane are drawn alike, so they count as one contest."""
    onward: dict[str, str]


def players(tx: Reading, league: League, other: Rulebook | None) -> Players:
    db, books = tx.db, [league.rules(league.current_number), league.rulebooks[-1], *filter(None, [other])]
    if not (sizes := dict[str, int](db.execute(ISLAND_SIZES).all())):
        raise no_clubs("a first `season score`")
    most = most_played(books)
    step = -(-sum(sizes.values()) // most)
    if step > 1:
        limits.check_sampled(books, most)
    names = _sample(db, step)
    rows, weight = by_id(db, names), sum(sizes.values()) / len(names)
    numbers = [n for n in range(league.first_season, league.next_to_open) if league.rules(n).calendar.live]
    seen = {n: _seen(tx, n, rows, n == league.current_number) for n in numbers[-SEASONS_SEEN:]}
    shares = {number: _share_played(tx, league.seasons[number]) for number in seen}
    debuts = {club: number for number in reversed(seen) for club in seen[number].islands}
    earlier = numbers[: len(numbers) - len(seen)]
    debuts |= _latest(db, stored.seats, earlier, debuts)
    # Those of the first season with scores were there from the start.
    founded = db.scalar(select(func.min(stored.cohorts.c.season))) or league.next_to_open
    joined = {club for club, number in debuts.items() if number in seen and number > founded}
    turnout = _turnout(names, debuts, {n: seen[n] for n in seen if founded <= n < league.current_number})
    contests = [places for one in seen.values() for places in one.contests]
    rated = _ratings(db, books, names, contests, step > 1)
    levels = league.levels
    began = {club: rows[club].island for club in names}
    for one in reversed(seen.values()):
        began |= one.islands
    strength, doubt = strengths.across_islands(
        *({club: levels[island] for club, island in began.items()}, contests, {}, False),
        [rated] if by_rating(books[0]) else [],
    )
    lowest, few = min(levels[island] for island in sizes), len(joined) < ENOUGH_NEWCOMERS
    like = [
        at for at, c in enumerate(names) if c in joined or (few and levels[rows[c].island] == lowest)
    ] or range(len(names))
    since = league.seasons[min(seen)].opened if seen else None
    left = db.scalar(select(func.count()).where(GONE, clubs.c.disbanded_at >= since)) or 0 if since else 0
    played = weight * sum(s for n, s in shares.items() for c in names if c not in joined or debuts[c] <= n)
    return Players(
        *(names, [rows[club].island for club in names], [rows[club].region for club in names]),
        Model(strength, doubt, turnout, 0 * turnout),
        members=np.array([rows[club].roster_size for club in names]),
        powers={},
        ratings=rated,
        newcomers=np.array(like),
        joining=weight * len(joined) / (sum(share for n, share in shares.items() if n > founded) or 1),
        leaving=min(1, left / (played + left * sum(shares.values()) / 2 or 1)),
        under_way=(),
        to_come=1 - shares.get(league.current_number, 1),
        sizes=sizes,
        idle=np.array(_idle(db, league, books, names)),
        onward=seen[league.current_number].onward if league.open_season else {},
        most=most if all(book.calendar.live for book in books) else None,
    )


def _sample(db: Connection, step: int) -> list[str]:
    """One of every `step`, island by island; not the same one of each, since ids may follow a pattern."""
    row = func.row_number(type_=Position).over(order_by=(clubs.c.island, clubs.c.club)) - 1
    lined = select(clubs.c.club, row.label("n")).where(ACTIVE).subquery()
    taken = lined.c.n % step == lined.c.n // step * 48_271 % 65_537 % step
    return list(db.scalars(select(lined.c.club).where(taken).order_by(lined.c.n)))


def _seen(tx: Reading, season: int, sample: Collection[str], under_way: bool) -> _Seen:
    seen, pools = _Seen({}, [], {}), defaultdict[tuple[str, str], dict[str, int]](dict)
    query = select(stored.cohorts.c.cohort, stored.cohorts.c.lane).where(stored.cohorts.c.season == season)
    lanes = dict[int, str](tx.db.execute(query).all())
    for first in range(1, len(lanes) + 1, _AT_ONCE):
        some = stored.between(tx.db, season, first, first + _AT_ONCE - 1)
        outlooks = Outlooks(tx, [cohort.clubs for cohort in some]) if under_way else None
        for cohort in some:
            for index, club in [(at, club) for at, club in enumerate(cohort.clubs) if club in sample]:
                seen.islands[club] = cohort.island
                if len(cohort.clubs) > 1:
                    place = 1 + int(_PARTS * (index + 0.5) / len(cohort.clubs))
                    pools[cohort.island, lanes[cohort.number]][club] = place
                if outlooks:
                    seen.onward[club] = outlooks.way(cohort, index)[1] or cohort.island
    seen.contests.extend(places for places in pools.values() if len(places) > 1)
    return seen


def _turnout(names: Sequence[str], debuts: Mapping[str, int], closed: Mapping[int, _Seen]) -> Floats:
    """A first score says nothing of it, since without that the player would not be here."""
    later = [[one for n, one in closed.items() if n > debuts.get(club, 0)] for club in names]
    came = np.array([sum(club in one.islands for one in own) for club, own in zip(names, later, strict=True)])
    asked, active = np.array(list(map(len, later))), np.array([club in debuts for club in names])
    turnout = np.zeros(len(names))
    # Those who have not been seen are no guide to those who have.
    for alike in active, ~active:
        turnout[alike] = strengths.turnout_of(asked[alike], came[alike], np.zeros(alike.sum(), bool))
    return turnout


def _share_played(tx: Reading, season: Season) -> float:
    start = season.starts or season.opened
    if season.state != "open" or not start or not season.ends:
        return 1
    return min(1, max(0, (tx.present - start) / (season.ends - start)))


def _latest(db: Connection, table: Table, seasons: Sequence[int], names: Iterable[str]) -> dict[str, int]:
    """The last of these seasons in which each has a row."""
    found, sought = dict[str, int](), set(names)
    for season in reversed(seasons):
        query = select(table.c.club).where(table.c.season == season)
        query = query.where(finishes.c.until == STILL) if table is finishes else query
        there = {row.club for row in among(db, query, table.c.club, sorted(sought))}
        found, sought = found | dict.fromkeys(there, season), sought - there
    return found


def _idle(db: Connection, league: League, books: Sequence[Rulebook], names: Sequence[str]) -> list[int]:
    """The closed seasons since each scored or was moved, as far back as any move looks."""
    longest = max((move.idle or 0 for book in books for one in book.islands for move in one.moves), default=0)
    seasons = range(max(league.first_season, league.current_number - longest), league.current_number)
    found = _latest(db, stored.seats, seasons, names), _latest(db, finishes, seasons, names)
    return [seasons.stop - 1 - max(last.get(club, seasons.start - 1) for last in found) for club in names]


def _ratings(
    db: Connection, books: Sequence[Rulebook], names: Sequence[str], contests: list[Places], sampled: bool
) -> Mapping[str, Rating]:
    if not any(map(by_rating, books)):
        return {}
    # Ratings that are not kept would have to be worked out for the whole league.
    return rating_rules.after({}, contests) if sampled and not ratings.are_kept(db) else ratings.of(db, names)
