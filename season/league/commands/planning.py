"""Scheduling seasons, and giving their rounds dates."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from sqlalchemy import func, select

from domain.league import listing, slots
from domain.league.island import Island
from domain.league.league import Season, SeasonsOutOfOrder
from domain.league.plans import RoundPlan, island_id
from domain.league.schedule import lay_out
from domain.phrases import phrase
from domain.text import counted
from schedulers import calendar, periods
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
    _must_be_few(count)
    league, notes, new = league_of(tx), [], 0
    if league.rules(league.next_number).calendar.kind in ("ready", "period"):
        return schedule_at(tx, first_moment(month, tx.zone), count)
    for index in range(count):
        known = next((s.number for s in reversed(league.seasons.values()) if s.month == month), None)
        number = known or league.next_number
        if known is None:
            months(tx).check(number, month)
            set_month(tx, number, month)
            new += 1
        notes.append(
            phrase(
                "season {number}: {month}{how}",
                number=number,
                month=month,
                how=phrase(" (already scheduled)") if known else "",
            )
        )
        if index + 1 < count:
            following = league.seasons.get(number + 1)
            month = following.month if following else months(tx).first_for(number + 1)
    return Outcome(new, phrase("scheduled {seasons}", seasons=counted(new, "season")), tuple(notes))


def _must_be_few(count: int) -> None:
    if not 1 <= count <= MOST_MONTHS:
        raise BadMonth(
            "schedule from 1 to {most} seasons at a time, not {count}", most=MOST_MONTHS, count=count
        )


def schedule_at(tx: Writing, starts: datetime, count: int) -> Outcome:
    """A period begins at this moment, and a season with dates takes the first from it on."""
    _must_be_few(count)
    league, notes, new = league_of(tx), [], 0
    known = next((s.number for s in reversed(league.seasons.values()) if s.starts == starts), None)
    if not league.rules(known or league.next_number).calendar.dated:
        return _schedule_undated(tx, starts, count, known)
    for number in range(known or league.next_number, (known or league.next_number) + count):
        if there := league.seasons.get(number):
            notes.append(
                phrase("season {number}: {time} (already scheduled)", number=number, time=when(tx, there))
            )
            continue
        must_take_a_time(tx, number)
        starts = months(tx).first_start(number) if notes else starts
        months(tx).check(number, month_of(tx, starts), starts)
        set_month(tx, number, month_of(tx, starts), starts=starts)
        notes.append(phrase("season {number}: {time}", number=number, time=when(tx, league.seasons[number])))
        new += 1
    return Outcome(new, phrase("scheduled {seasons}", seasons=counted(new, "season")), tuple(notes))


def must_take_a_time(tx: Writing, number: int) -> None:
    if league_of(tx).rules(number).calendar.kind == "month":
        raise BadMonth("this rulebook's seasons are months; write one as YYYY-MM, such as 2027-03")


def when(tx: Writing, season: Season) -> str:
    if season.starts and season.ends:
        return phrase("{time} to {limit}", time=tx.show(season.starts), limit=tx.show(season.ends))
    if not season.starts:
        return season.month
    rounds = rounds_of(islands_of(tx, season.number)).values()
    return tx.show(min((r.moments.starts for r in rounds if r.moments), default=season.starts))


def _schedule_undated(tx: Writing, starts: datetime, count: int, known: int | None) -> Outcome:
    """A season that is played when ready begins by itself at this moment, or once the one before it is over."""
    league = league_of(tx)
    if known:
        return Outcome(
            0,
            phrase("scheduled 0 seasons"),
            (phrase("season {known}: {time} (already scheduled)", known=known, time=tx.show(starts)),),
        )
    unstarted = (s.number for s in league.seasons.values() if s.state != "closed" and not s.starts)
    number = next((n for n in unstarted if not league.rules(n).calendar.dated), league.next_number)
    if count != 1:
        raise BadMonth("a season that is played when ready has no length, so schedule one at a time")
    if starts <= tx.now:
        raise MonthPassed("{time} has passed; to begin now, use `season start`", time=tx.show(starts))
    set_month(tx, number, month_of(tx, starts), starts=starts)
    return Outcome(
        1,
        phrase("scheduled 1 season"),
        (phrase("season {number}: {time}", number=number, time=tx.show(starts)),),
    )


def month_of(tx: Writing, moment: datetime) -> str:
    return f"{tx.local(moment):%Y-%m}"


def keep_scheduled(tx: Writing) -> Outcome:
    """Make sure that a season waits behind the open one."""
    league = league_of(tx)
    if not league.lacks_a_season:
        return Outcome(0, phrase("the next season is scheduled"))
    number = league.next_number
    if _goes_by_month(tx, number, league.seasons.get(number - 1)):
        return schedule(tx, months(tx).first_for(number), 1)
    return schedule_at(tx, months(tx).first_start(number), 1)


def _goes_by_month(tx: Writing, number: int, like: Season | None) -> bool:
    kind = league_of(tx).rules(number).calendar.kind
    return kind == "month" or (kind != "period" and not (like and like.starts))


def roll_over(tx: Writing) -> None:
    """After a close: the next period begins at once, unless one is scheduled or the calendar does not repeat."""
    league = league_of(tx)
    number, book = league.next_number, league.rules(league.next_number)
    if league.lacks_a_season and book.calendar.live and book.calendar.repeat and league.islands(number):
        starts = league.seasons[number - 1].ends or tx.now
        set_month(tx, number, month_of(tx, starts), starts=starts)


def set_month(
    tx: Writing, number: int, month: str, reason: str | None = None, starts: datetime | None = None
) -> None:
    """Schedule a season, or schedule it again, by the rulebook that it has or will have."""
    league = league_of(tx)
    before = {rules.id for rules in league.islands(number)} if number in league.seasons else set()
    league.schedule(number, month, tx.now, reason=reason, starts=starts, ends=_end(tx, number, starts))
    tx.save(league)
    for season in islands_of(tx, number):
        before.discard(season.rules.id)
        plan(tx, season, plans_of(tx, season, {}, {}))
    for name in sorted(before):
        island = tx.load(Island, island_id(number, name))
        island.plan(number, name, (), [], tx.now)
        tx.save(island)


def _end(tx: Writing, number: int, starts: datetime | None) -> datetime | None:
    league = league_of(tx)
    book = league.rules(number) if number < league.next_to_open else league.rulebooks[-1]
    return periods.end_of(book.calendar, starts, tx.zone) if book.calendar.live and starts else None


def plan(tx: Writing, season: StoredSeason, plans: list[RoundPlan]) -> None:
    begins = league_of(tx).seasons[season.number].starts
    season.island.plan(season.number, season.rules.id, season.rules.table, plans, tx.now, begins)
    tx.save(season.island)


def resize(tx: Writing, season: StoredSeason) -> None:
    """Give each head-to-head stage as many rounds as its field needs. That may move a play-off on another island."""
    for here in (season, *linked(season)):
        if any(stage.head_to_head for stage in here.rules.stages) and (here.listed or not here.imported):
            here.island.resize(plans_of(tx, here, here.island.fields, here.island.late_seats), tx.now)
            tx.save(here.island)


def plans_of(
    tx: Writing,
    season: StoredSeason,
    entrants: Mapping[str, int],
    late: Mapping[str, Collection[int]],
    listed: Sequence[RoundPlan] | None = None,
) -> list[RoundPlan]:
    known, size = league_of(tx).seasons[season.number], 0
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
        listed=listing.so_far(season) if listed is None else listed,
    )
    if season.listed:
        return [draft.on(None) for draft in drafts]
    return calendar.plan(season.book.calendar, drafts, known.month, tx.zone, known.starts)


def reschedule(
    tx: Writing, first: int, reason: str, *, anew: bool, joined: Collection[int] = ()
) -> list[str]:
    """Move waiting seasons from `first` on to later dates where theirs no longer fit; `anew` plans all again.

    The periods that are `joined` still begin as the one before them ends.
    """
    league, notes = league_of(tx), []
    for season in (season for season in league.waiting_seasons if season.number >= first):
        number, month, starts = season.number, season.month, season.starts
        ends = league.seasons[number - 1].ends if number in joined else None
        if anew or (ends and ends != starts):
            begins = _start_anew(tx, season, ends)
            set_month(tx, number, month_of(tx, begins) if begins else month, reason, begins)
        try:
            months(tx).check(number, season.month, season.starts)
        except (MonthPassed, SeasonsOutOfOrder):
            if _goes_by_month(tx, number, season):
                set_month(tx, number, months(tx).first_for(number), reason)
            else:
                later = months(tx).first_start(number)
                set_month(tx, number, month_of(tx, later), reason, later)
        if anew or (season.month, season.starts) != (month, starts):
            notes.append(
                phrase("season {number} is rescheduled for {time}", number=number, time=when(tx, season))
            )
    return notes


def joined_periods(tx: Writing) -> set[int]:
    """The waiting seasons that begin as the one before them ends."""
    league = league_of(tx)
    pairs = ((league.seasons.get(season.number - 1), season) for season in league.waiting_seasons)
    return {
        season.number for before, season in pairs if before and before.ends and before.ends == season.starts
    }


def _start_anew(tx: Writing, season: Season, joins: datetime | None) -> datetime | None:
    """Under the newest rulebook."""
    kind = league_of(tx).rulebooks[-1].calendar.kind
    if kind != "period":
        return None if kind == "month" else season.starts
    return joins or season.starts or first_moment(season.month, tx.zone)
