"""Scheduling seasons, and giving their rounds dates."""

from collections.abc import Collection, Mapping
from datetime import datetime

from sqlalchemy import func, select

from domain.league import slots
from domain.league.island import Island
from domain.league.league import SeasonsOutOfOrder
from domain.league.plans import RoundPlan, island_id
from domain.league.schedule import lay_out
from domain.text import counted
from schedulers import calendar
from schedulers.calendar import BadMonth, first_day, first_moment
from schedulers.months import MOST_MONTHS, MonthPassed, Months
from season.engine.answers import Outcome
from season.engine.transaction import Writing
from season.league.projections.clubs import ACTIVE, clubs
from season.league.stored import StoredSeason, islands_of, league_of, linked, rounds_of


def months(tx: Writing) -> Months:
    def ends(number: int) -> datetime:
        rounds = rounds_of(islands_of(tx, number)).values()
        return max((round_.moments.ends for round_ in rounds if round_.moments), default=tx.now)

    return Months(league_of(tx), tx.zone, tx.now, ends, tx.show)


def schedule(tx: Writing, month: str, count: int) -> Outcome:
    first_day(month)
    if not 1 <= count <= MOST_MONTHS:
        raise BadMonth(f"schedule from 1 to {MOST_MONTHS} seasons at a time, not {count}")
    league, notes, new = league_of(tx), [], 0
    if not league.rules(league.next_number).calendar.dated:
        return schedule_at(tx, first_moment(month, tx.zone), count)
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


def schedule_at(tx: Writing, starts: datetime, count: int) -> Outcome:
    """A season that is played when ready begins by itself at this moment, or once the one before it is over."""
    league = league_of(tx)
    if known := [season.number for season in league.seasons.values() if season.starts == starts]:
        return Outcome(
            0, "scheduled 0 seasons", (f"season {known[0]}: {tx.show(starts)} (already scheduled)",)
        )
    unstarted = (s.number for s in league.seasons.values() if s.state != "closed" and not s.starts)
    number = next((n for n in unstarted if not league.rules(n).calendar.dated), league.next_number)
    if league.rules(number).calendar.dated:
        raise BadMonth("this rulebook's seasons are months; write one as YYYY-MM, such as 2027-03")
    if count != 1:
        raise BadMonth("a season that is played when ready has no length, so schedule one at a time")
    if starts <= tx.now:
        raise MonthPassed(f"{tx.show(starts)} has passed; to begin now, use `season start`")
    set_month(tx, number, month_of(tx, starts), starts=starts)
    return Outcome(1, "scheduled 1 season", (f"season {number}: {tx.show(starts)}",))


def month_of(tx: Writing, moment: datetime) -> str:
    return f"{tx.local(moment):%Y-%m}"


def keep_scheduled(tx: Writing) -> Outcome:
    """Make sure that a season waits behind the open one."""
    league = league_of(tx)
    if not league.lacks_a_season:
        return Outcome(0, "the next season is scheduled")
    return schedule(tx, months(tx).first_for(league.next_number), 1)


def set_month(
    tx: Writing, number: int, month: str, reason: str | None = None, starts: datetime | None = None
) -> None:
    """Schedule a season, or schedule it again, by the rulebook that it has or will have."""
    league = league_of(tx)
    before = {rules.id for rules in league.islands(number)} if number in league.seasons else set()
    league.schedule(number, month, tx.now, reason=reason, starts=starts)
    tx.save(league)
    for season in islands_of(tx, number):
        before.discard(season.rules.id)
        plan(tx, season, plans_of(tx, season, {}, {}))
    for name in sorted(before):
        island = tx.load(Island, island_id(number, name))
        island.plan(number, name, (), [], tx.now)
        tx.save(island)


def plan(tx: Writing, season: StoredSeason, plans: list[RoundPlan]) -> None:
    begins = league_of(tx).seasons[season.number].starts
    season.island.plan(season.number, season.rules.id, season.rules.table, plans, tx.now, begins)
    tx.save(season.island)


def resize(tx: Writing, season: StoredSeason) -> None:
    """Give each head-to-head stage as many rounds as its field needs. That may move a play-off on another island."""
    for here in (season, *linked(season)):
        if any(stage.head_to_head for stage in here.rules.stages) and not here.imported:
            here.island.resize(plans_of(tx, here, here.island.fields, here.island.late_seats), tx.now)
            tx.save(here.island)


def plans_of(
    tx: Writing, season: StoredSeason, entrants: Mapping[str, int], late: Mapping[str, Collection[int]]
) -> list[RoundPlan]:
    month, size = league_of(tx).seasons[season.number].month, 0
    if any(stage.head_to_head for stage in season.rules.stages):
        size = tx.db.execute(
            select(func.count()).where(ACTIVE, clubs.c.island == season.rules.id)
        ).scalar_one()
    drafts = lay_out(
        season.number,
        season.rules,
        size,
        entrants,
        dated=season.dated,
        late=late,
        not_before=slots.first_weeks(season),
    )
    return calendar.plan(season.book.calendar, drafts, month, tx.zone)


def reschedule(tx: Writing, first: int, reason: str, *, anew: bool) -> list[str]:
    """Move waiting seasons from `first` on to later months where theirs no longer fit; `anew` plans all again."""
    notes = []
    for season in (season for season in league_of(tx).waiting_seasons if season.number >= first):
        month = season.month
        if anew:
            set_month(tx, season.number, month, reason, season.starts)
        try:
            months(tx).check(season.number, month)
        except (MonthPassed, SeasonsOutOfOrder):
            set_month(tx, season.number, months(tx).first_for(season.number), reason)
        if anew or season.month != month:
            notes.append(f"season {season.number} is rescheduled for {season.month}")
    return notes
