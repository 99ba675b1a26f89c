"""Scheduling seasons, and giving their rounds dates."""

from datetime import datetime

from sqlalchemy import func, select

from domain.league.island import Island
from domain.league.league import SeasonsOutOfOrder
from domain.league.schedule import RoundPlan, island_id
from domain.text import counted
from schedulers.calendar import BadMonth, first_day, plan_island
from schedulers.months import MOST_MONTHS, MonthPassed, Months
from season.engine.answers import Outcome
from season.engine.transaction import Writing
from season.league.projections.clubs import ACTIVE, clubs
from season.league.stored import StoredSeason, islands_of, league_of, rounds_of


def months(tx: Writing) -> Months:
    def ends(number: int) -> datetime:
        return max(round_.moments.ends for round_ in rounds_of(islands_of(tx, number)).values())

    return Months(league_of(tx), tx.zone, tx.now, ends, tx.show)


def schedule(tx: Writing, month: str, count: int) -> Outcome:
    first_day(month)
    if not 1 <= count <= MOST_MONTHS:
        raise BadMonth(f"schedule from 1 to {MOST_MONTHS} seasons at a time, not {count}")
    league, notes, new = league_of(tx), [], 0
    for index in range(count):
        known = next((s.number for s in reversed(league.seasons.values()) if s.month == month), None)
        number = known or league.next_number
        if known is None:
            months(tx).check(number, month)
            set_month(tx, number, month)
            new += 1
        notes.append(f"season {number}: {month}{' (already scheduled)' if known else ''}")
        if index + 1 < count:
            following = league.seasons.get(number + 1)
            month = following.month if following else months(tx).first_for(number + 1)
    return Outcome(new, f"scheduled {counted(new, 'season')}", tuple(notes))


def keep_scheduled(tx: Writing) -> Outcome:
    """Make sure that a season waits behind the open one."""
    league = league_of(tx)
    if league.waiting_seasons:
        return Outcome(0, "the next season is scheduled")
    return schedule(tx, months(tx).first_for(league.next_number), 1)


def set_month(tx: Writing, number: int, month: str, reason: str | None = None) -> None:
    """Schedule a season, or schedule it again, by the rulebook that it has or will have."""
    league = league_of(tx)
    before = {rules.id for rules in league.islands(number)} if number in league.seasons else set()
    league.schedule(number, month, tx.now, reason=reason)
    tx.save(league)
    for season in islands_of(tx, number):
        before.discard(season.rules.id)
        plan(tx, season, _plans(tx, season, {}))
    for name in sorted(before):
        island = tx.load(Island, island_id(number, name))
        island.plan(number, name, (), [], tx.now)
        tx.save(island)


def plan(tx: Writing, season: StoredSeason, plans: list[RoundPlan]) -> None:
    season.island.plan(season.number, season.rules.id, season.rules.table, plans, tx.now)
    tx.save(season.island)


def resize(tx: Writing, season: StoredSeason) -> None:
    """Give each head-to-head stage as many rounds as its field needs."""
    if any(stage.head_to_head for stage in season.rules.stages) and not season.imported:
        season.island.resize(_plans(tx, season, season.island.fields), tx.now)
        tx.save(season.island)


def _plans(tx: Writing, season: StoredSeason, entrants: dict[str, int]) -> list[RoundPlan]:
    month, size = league_of(tx).seasons[season.number].month, 0
    if any(stage.head_to_head for stage in season.rules.stages):
        size = tx.db.execute(
            select(func.count()).where(ACTIVE, clubs.c.island == season.rules.id)
        ).scalar_one()
    return plan_island(season.book, season.rules, season.number, month, tx.zone, size, entrants)


def reschedule(tx: Writing, first: int, reason: str, *, anew: bool) -> list[str]:
    """Move waiting seasons from `first` on to later months where theirs no longer fit; `anew` plans all again."""
    notes = []
    for season in (season for season in league_of(tx).waiting_seasons if season.number >= first):
        month = season.month
        if anew:
            set_month(tx, season.number, month, reason)
        try:
            months(tx).check(season.number, month)
        except (MonthPassed, SeasonsOutOfOrder):
            set_month(tx, season.number, months(tx).first_for(season.number), reason)
        if anew or season.month != month:
            notes.append(f"season {season.number} is rescheduled for {season.month}")
    return notes
