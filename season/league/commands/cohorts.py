"""Closing a period: every cohort's ranks, moves and rewards. Players who did not score are not read."""

from collections.abc import Mapping, Sequence
from functools import partial

from sqlalchemy import exists, select

from domain.league import cohort_ends, withholding
from domain.league.cohort_ends import CohortFinished, IdleMoved
from domain.league.cohorts import Cohort, Zoning
from domain.league.entries import pages
from domain.league.ledger import Owed
from domain.league.withholding import Receivers
from season.engine.transaction import Writing
from season.league.projections import bans, rulings
from season.league.projections import cohorts as stored
from season.league.projections.clubs import ACTIVE, by_id, clubs, roster_members
from season.league.projections.cohorts import seats
from season.league.projections.standings import STILL, finishes
from season.league.queries.bans import receivers
from season.league.stored import StoredSeason, league_of

_AT_ONCE = 500


def close(tx: Writing, islands: Sequence[StoredSeason]) -> int:
    """Says how many players change island."""
    by_island, number = {season.rules.id: season for season in islands}, islands[0].number
    # First, or those whom a cohort sends to an island would be looked at there.
    moved = sum(_move_the_idle(tx, season) for season in islands)
    for season in islands:
        for round_ in season.island.rounds.values():
            season.island.settle(round_, season.stage(round_), (), tx.now)
        tx.save(season.island)
    gone, banned = islands[0].inactive() - islands[0].merged(), islands[0].banned()
    zonings = {name: Zoning(season.rules, gone, banned) for name, season in by_island.items()}
    barred, forfeited = receivers(tx, bans.members(tx.db), bans.clubs(tx.db)), bans.sources(tx.db, number)
    with_rosters = {name for name, season in by_island.items() if cohort_ends.pays_members(season.rules)}
    last = stored.LAST.value(tx.db, season=number) or 0
    for first in range(1, last + 1, _AT_ONCE):
        some = [one for one in stored.between(tx.db, number, first, first + _AT_ONCE - 1) if one.clubs]
        rows = by_id(tx.db, (club for one in some if one.island in with_rosters for club in one.clubs))
        for cohort in some:
            season = by_island[cohort.island]
            rosters = {club: rows[club].roster for club in cohort.clubs if club in rows} if rows else {}
            moves = cohort_ends.moves_of(season.rules, cohort, zonings[cohort.island].of(cohort.clubs))
            event = CohortFinished(
                season=number,
                island=cohort.island,
                cohort=cohort.number,
                clubs=tuple(cohort.clubs),
                moves=moves,
                rosters=rosters,
            )
            season.island.record_of_cohorts(event, tx.now)
            for source, owed in owed_by(season, cohort, event).items():
                _pay(tx, season, cohort, source, owed, rosters, barred, source in forfeited)
            tx.save(season.island)
            moved += sum(move.to != cohort.island for move in moves)
        tx.report(f"Closing season {number}", min(first + _AT_ONCE - 1, last), last)
    return moved


def owed_by(season: StoredSeason, cohort: Cohort, finished: CohortFinished) -> dict[str, Owed]:
    (round_,) = season.island.rounds.values()
    return cohort_ends.owed(season.rules, cohort, finished.moves, finished.rosters, round_.factor)


def _pay(
    tx: Writing,
    season: StoredSeason,
    cohort: Cohort,
    source: str,
    owed: Owed,
    rosters: Mapping[str, int],
    barred: Receivers,
    has_forfeits: bool,
) -> None:
    """For the first time, so the ledger need not be read. Whoever is banned forfeits the source for good."""
    here = set(cohort.clubs) if has_forfeits or barred.clubs or barred.homes else set[str]()
    if has_forfeits or not (here.isdisjoint(barred.clubs) and here.isdisjoint(barred.homes)):
        # Not `tx.db`, which would write the events of each such cohort by themselves.
        db = tx.log.recorder.db
        lists, lost = roster_members(db, rosters.items()), bans.forfeited(db, source)
        people, names = barred.members & {m for one in lists.values() for m in one}, barred.clubs & here
        whose = Receivers(people | lost[0], names | lost[1], here)
        owed = withholding.withhold(owed, (), whose, partial(roster_members, db)).owed
        season.island.withhold(source, people - lost[0], names - lost[1], tx.now)
    if owed:
        season.island.grant(source, owed, (), tx.now)


def _move_the_idle(tx: Writing, season: StoredSeason) -> int:
    """Those who have been on the island, and in none of its cohorts, for so many periods."""
    league, moved = league_of(tx), set[str]()
    for count, zone, to in cohort_ends.idle_moves(season.rules):
        numbers = range(season.number - count + 1, season.number + 1)
        if not all(number in league.seasons and league.seasons[number].ends for number in numbers):
            continue
        scored = exists().where(seats.c.season.in_(numbers), seats.c.club == clubs.c.club)
        came = exists().where(
            finishes.c.season.in_(numbers), finishes.c.club == clubs.c.club, finishes.c.until == STILL
        )
        placed = {ruling.club for number in numbers for ruling in rulings.of_season(tx.db, number)}
        query = select(clubs.c.club).where(ACTIVE, clubs.c.island == season.rules.id, ~scored, ~came)
        going = sorted(set(tx.db.scalars(query)) - placed)
        for page in pages(going):
            event = IdleMoved(season=season.number, island=season.rules.id, to=to, zone=zone, clubs=page)
            season.island.record_of_cohorts(event, tx.now)
        tx.save(season.island)
        moved.update(going)
    return len(moved)
