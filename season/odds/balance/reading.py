"""What a league's latest seasons show of its clubs, read in one transaction that is over before any is played."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal

import numpy as np
from sqlalchemy import Connection, func, select

from domain.league.league import League
from domain.league.ratings import Rating
from domain.league.rounds import Phase
from domain.league.rulebook import Rulebook
from season.engine.store.query import Record
from season.engine.transaction import Reading
from season.league.projections import ratings
from season.league.projections.clubs import clubs, members, powers
from season.league.projections.entries import entries
from season.league.projections.rounds import rounds
from season.league.projections.standings import STILL, finishes, standings
from season.league.stored import league_of
from season.odds import strengths
from season.odds.balance.limits import check_playable
from season.odds.balance.live import ENOUGH_NEWCOMERS, SEASONS_SEEN, Live, no_clubs
from season.odds.balance.sampling import players
from season.odds.luck import Model
from season.odds.position import Floats
from season.odds.reading import open_season

Seats = dict[str, tuple[str, datetime]]
"""A season's clubs: the island of each, and since when it has been in a table."""


def live(tx: Reading, other: Rulebook | None) -> tuple[League, Live]:
    db, league = tx.db, league_of(tx)
    check_playable(league.rules(league.current_number))
    if league.rules(league.current_number).calendar.live:
        return league, players(tx, league, other)
    first = max(league.first_season, league.next_to_open - SEASONS_SEEN)
    seats = {number: _seats(db, number) for number in range(first, league.next_to_open)}
    dates = db.execute(select(rounds).where(rounds.c.season.in_(seats))).all()
    everyone, seeds = db.execute(select(clubs).order_by(clubs.c.club)).all(), _seeds(db, league)
    active = sorted((c for c in everyone if not c.disbanded), key=lambda c: seeds.get(c.club, len(seeds) + 1))
    if not active:
        raise no_clubs("`season import clubs FILE`")
    index, power = {row.club: at for at, row in enumerate(active)}, powers(db)
    rated = ratings.of(db) if any(book and book.needs_ratings for book in (*league.rulebooks, other)) else {}
    strength, doubt = _strengths(
        db, league, [*active, *(c for c in everyone if c.disbanded)], seats, power, rated
    )
    asked, came, drawn, missed = _attendance(db, dates, seats, index)
    turnout = strengths.turnout_of(asked, came, np.array([row.auto_signup for row in active]))
    model = Model(strength[: len(index)], doubt[: len(index)], turnout, strengths.absence_of(drawn, missed))
    played = [row for row in dates if not league.seasons[row.season].history]
    shares, (joined, left) = _shares_played(played), _comings_and_goings(everyone, played, seats)
    sizes = dict[str, int](db.execute(select(members.c.club, func.count()).group_by(members.c.club)).all())
    under_way = open_season(tx, None) if league.open_season else []
    return league, Live(
        *(list(index), [row.island for row in active], [row.region for row in active], model),
        members=np.array([sizes.get(club, 0) for club in index]),
        powers=power,
        ratings=rated,
        newcomers=np.array(_like_newcomers(league, active, joined)),
        joining=len(joined) / (sum(shares.values()) or 1),
        leaving=left / (sum(share * len(seats[number]) for number, share in shares.items()) or 1),
        under_way=[(one.position, strengths.estimate(one.position, one.background)) for one in under_way],
        to_come=1 - shares.get(league.current_number, 0) if league.open_season else 0,
    )


def _strengths(
    db: Connection,
    league: League,
    everyone: Sequence[Record],
    seats: Mapping[int, Seats],
    power: Mapping[str, Decimal],
    rated: Mapping[str, Rating],
) -> tuple[Floats, Floats]:
    levels, began = league.levels, {row.club: row.island for row in everyone}
    for number in reversed(list(seats)):
        began |= {club: island for club, (island, _) in seats[number].items()}
    draws = {(rules.id, stage.draw) for n in seats for rules in league.islands(n) for stage in rules.stages}
    return strengths.across_islands(
        {club: levels[island] for club, island in began.items()},
        ratings.since(db, min(seats, default=0)),
        power,
        any(draw == "power" for _, draw in draws),
        [
            {row.club: rated[row.club] for row in everyone if row.island == island and row.club in rated}
            for island, draw in draws
            if draw == "rating"
        ],
    )


def _like_newcomers(league: League, active: Sequence[Record], joined: set[str]) -> list[int]:
    """Those who joined lately and, if they are few, the lowest island's clubs too."""
    levels, few = league.levels, sum(row.club in joined for row in active) < ENOUGH_NEWCOMERS
    lowest = min(levels[row.island] for row in active)
    return [at for at, c in enumerate(active) if c.club in joined or (few and levels[c.island] == lowest)]


def _seats(db: Connection, season: int) -> Seats:
    rows = select(standings.c.club).where(standings.c.season == season)
    since = dict[str, datetime](
        db.execute(rows.add_columns(func.min(standings.c.since)).group_by(standings.c.club)).all()
    )
    today = rows.add_columns(standings.c.island).where(standings.c.until == STILL)
    return {club: (island, since[club]) for club, island in db.execute(today)}


def _seeds(db: Connection, league: League) -> dict[str, int]:
    last = select(finishes.c.club, finishes.c.island, finishes.c.rank).where(
        finishes.c.season == league.next_to_open - 1, finishes.c.until == STILL
    )
    return league.seeds(league.next_to_open, db.execute(last))


def _attendance(
    db: Connection, dates: Sequence[Record], seats: Mapping[int, Seats], index: Mapping[str, int]
) -> Floats:
    """For each club: the weeks that took its sign-up, those that it entered, its results, and those with no place."""
    counts = [Counter[str]() for _ in range(4)]
    asked, came, drawn, missed = counts
    weeks: dict[tuple[int, str, int], list[Record]] = defaultdict(list)
    for row in (row for row in dates if row.locked):
        weeks[row.season, row.island, row.week].append(row)
    for (season, island, _), own in weeks.items():
        query = select(entries.c.club, entries.c.place, entries.c.points.is_not(None))
        found = db.execute(query.where(entries.c.round.in_([row.round for row in own]))).all()
        drawn.update(club for club, _, decided in found if decided)
        missed.update(club for club, place, decided in found if decided and not place)
        if locks := [row.locked for row in own if row.signup_opens]:
            there = {
                c for c, (home, since) in seats[season].items() if home == island and since <= max(locks)
            }
            asked.update(there)
            came.update(there.intersection(club for club, _, _ in found))
    return np.array([[count[club] for club in index] for count in counts], float)


def _shares_played(dates: Sequence[Record]) -> dict[int, float]:
    """Of each season, the share of its weeks that have begun."""
    weeks = Counter(season for season, _ in {(row.season, row.week) for row in dates})
    begun = Counter(
        season for season, _ in {(row.season, row.week) for row in dates if row.phase >= Phase.STARTED}
    )
    return {season: begun[season] / weeks[season] for season in begun}


def _comings_and_goings(
    everyone: Sequence[Record], dates: Sequence[Record], seats: Mapping[int, Seats]
) -> tuple[set[str], int]:
    """Who has joined since the first of these rounds locked, and how many have disbanded."""
    locks = [(row.locked, row.season) for row in dates if row.phase >= Phase.STARTED]
    if not locks:
        return set(), 0
    start, season = min(locks)
    founders = {club for club, (_, since) in seats[season].items() if since <= start}
    seen = [row for row in everyone if not row.disbanded or row.disbanded_at > start]
    return {row.club for row in seen} - founders, sum(row.disbanded for row in seen)
