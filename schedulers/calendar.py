"""A rulebook and a month become moments, in UTC."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from domain.errors import Refusal
from domain.league.notation import DAYS, wall_time
from domain.league.plans import Draft, Moments, RoundPlan
from domain.league.rulebook import Calendar, IslandRules, Rulebook, Times
from domain.league.rulebook_faults import Fault, Path
from domain.league.schedule import lay_out
from domain.phrases import phrase
from schedulers import periods
from schedulers.periods import to_utc as to_utc

YEARS = range(1800, 3000)
_NAMES = ("signup_opens", "locks", "draw", "entry", "starts", "ends")
# A sign-up and a battle take time, and a draw must be seen before it is played.
_APART = (("signup_opens", "locks"), ("draw", "starts"), ("starts", "ends"))


class BadMonth(Refusal):
    pass


def first_day(month: str) -> date:
    found = re.fullmatch(r"([0-9]{4})-([0-9]{2})", month)
    if not found or int(found[1]) not in YEARS or not 1 <= int(found[2]) <= 12:
        raise BadMonth("{month!r} is not a month; write it as YYYY-MM, such as 2027-03", month=month)
    return date(int(found[1]), int(found[2]), 1)


def months_after(month: str, count: int) -> str:
    first = first_day(month)
    year, index = divmod(first.year * 12 + first.month - 1 + count, 12)
    return f"{year:04}-{index + 1:02}"


def first_moment(month: str, zone: ZoneInfo) -> datetime:
    return to_utc(datetime.combine(first_day(month), time()), zone)


def date_of(calendar: Calendar, month: str, week: int, since: datetime | None = None) -> datetime:
    """A season's `week`th date, from its month or the wall time `since`.

    Past the end of a month or a list, dates follow at the usual interval.
    """
    first = datetime.combine(since or first_day(month), time())
    interval = timedelta(days=calendar.every_days)
    if calendar.kind == "dates":
        listed = [moment for moment in calendar.dates if moment >= (since or first)]
        if since and not listed:
            raise BadMonth("the rulebook lists no date from {since} on", since=since.isoformat())
        if not since and (not listed or f"{listed[0]:%Y-%m}" != month):
            months = ", ".join(list(dict.fromkeys(f"{moment:%Y-%m}" for moment in calendar.dates))[:24])
            raise BadMonth(
                "the rulebook lists no date in {month}; it has dates in {months}", month=month, months=months
            )
        return listed[min(week, len(listed)) - 1] + interval * max(0, week - len(listed))
    if not (since and calendar.every_days % 7):
        first += timedelta(days=(DAYS.index(calendar.day) - first.weekday()) % 7)
    if calendar.kind == "weekly":
        return first + interval * (week - 1)
    if calendar.closing and week == calendar.weeks + 1:
        return first + timedelta(weeks=calendar.weeks - 1, days=1)
    return first + timedelta(weeks=week - 1)


def _walls(times: Times, day: datetime) -> dict[str, datetime]:
    written = dict(times) | {"entry": times.entry or times.starts}
    return {name: wall_time(written[name], day) for name in _NAMES if written[name]}


def moments_on(times: Times, day: datetime, zone: ZoneInfo, *, signup: bool) -> Moments:
    walls = _walls(times, day)
    utc = {name: to_utc(wall, zone) for name, wall in walls.items()}
    # A skipped hour can put two moments out of order. The start then stands, and the other keeps its distance.
    if utc["ends"] <= utc["starts"]:
        utc["ends"] = utc["starts"] + (walls["ends"] - walls["starts"])
    names = list(walls)[-2::-1]
    for later, earlier in pairwise(names):
        if utc[earlier] >= utc[later]:
            utc[earlier] = utc[later] - (walls[later] - walls[earlier])
    return Moments.model_validate(utc | {"signup_opens": utc.get("signup_opens") if signup else None})


def _times_of(calendar: Calendar, draft: Draft) -> Times:
    closing = calendar.closing if calendar.kind == "month" and draft.week == calendar.weeks + 1 else None
    times = draft.stage.times or closing or calendar.times
    assert times is not None
    return times


def plan_island(
    book: Rulebook,
    island: IslandRules,
    season: int,
    month: str,
    zone: ZoneInfo,
    starts: datetime | None = None,
) -> list[RoundPlan]:
    """Before it has any clubs."""
    return plan(book.calendar, lay_out(season, island, 0, {}, dated=book.calendar.dated), month, zone, starts)


def plan(
    calendar: Calendar, drafts: Iterable[Draft], month: str, zone: ZoneInfo, starts: datetime | None = None
) -> list[RoundPlan]:
    if not calendar.dated:
        return [draft.on(None) for draft in drafts]
    if calendar.live and starts:
        ends = periods.end_of(calendar, starts, zone)
        whole = Moments(signup_opens=None, locks=starts, draw=starts, entry=starts, starts=starts, ends=ends)
        return [draft.on(whole) for draft in drafts]
    since = starts.astimezone(zone).replace(tzinfo=None) if starts else None
    dates: dict[str, Moments] = {}
    plans = []
    for draft in drafts:
        day = date_of(calendar, month, draft.week, since)
        moments = dates[draft.round] = moments_on(
            _times_of(calendar, draft), day, zone, signup=draft.takes_signups
        )
        if draft.follows and draft.stage.draw_at_once:
            first = dates[draft.follows]
            moments = moments.model_copy(update={"locks": first.locks, "draw": first.draw})
        plans.append(draft.on(moments))
    return plans


def faults(book: Rulebook) -> Iterator[Fault]:
    """What is wrong with the times of a rulebook whose routes are sound."""
    calendar = book.calendar
    if calendar.live:
        yield from periods.faults(calendar)
    else:
        given = (k for k in ("length", "begins", "repeat") if k in calendar.model_dump())
        yield from ((("calendar", key), phrase('only kind = "period" takes this key')) for key in given)
    if calendar.live or not calendar.dated:
        yield from _times_given(book)
        return
    if calendar.times is None:
        yield ("calendar", "times"), phrase("this key is missing")
        return
    if (calendar.kind == "dates") != bool(calendar.dates):
        yield (
            ("calendar", "dates"),
            phrase('kind = "dates" and a list of dates go together: give both or neither'),
        )
        return
    if list(calendar.dates) != sorted(set(calendar.dates)) or any(
        d.year not in YEARS for d in calendar.dates
    ):
        yield (
            ("calendar", "dates"),
            phrase(
                "dates must rise, each once, within the years {first} to {last}",
                first=YEARS[0],
                last=YEARS[-1],
            ),
        )
        return
    if calendar.closing and calendar.kind != "month":
        yield ("calendar", "closing"), phrase('only kind = "month" has a closing day')
    month = f"{calendar.dates[0]:%Y-%m}" if calendar.dates else "2001-01"
    for number, island in enumerate(book.islands):
        ends: dict[str, datetime] = {}
        for draft in lay_out(1, island, 8, {}):
            stage: Path = ("islands", number, "stages", island.stages.index(draft.stage))
            times = _times_of(calendar, draft)
            shared = ("calendar", "closing" if times is calendar.closing else "times")
            here = (*stage, "times") if draft.stage.times else shared
            walls = _walls(times, date_of(calendar, month, draft.week))
            if not draft.seeding:
                ends[draft.round] = walls["ends"]
            yield from _out_of_order(walls, here)
            last = calendar.weeks + bool(calendar.closing)
            if calendar.kind == "month" and draft.week > last and draft.week in draft.stage.weeks:
                yield (
                    (*stage, "weeks"),
                    phrase("the calendar has no week {week}: its last is {last}", week=draft.week, last=last),
                )
            if draft.takes_signups and "signup_opens" not in walls:
                yield here, phrase("{stage!r} takes sign-ups, so it needs signup_opens", stage=draft.stage.id)
            if any(ends[other] >= walls["locks"] for other in draft.after if other in ends):
                yield (
                    (*here, "locks"),
                    phrase(
                        "{stage!r} would lock before the rounds that it waits for end", stage=draft.stage.id
                    ),
                )


def _times_given(book: Rulebook) -> Iterator[Fault]:
    what = phrase("a round is as long as its season") if book.calendar.live else phrase("nothing has a date")
    cause = phrase('with kind = "{kind}" {what}, so take this out', kind=book.calendar.kind, what=what)
    for key in ("times", "closing", "dates"):
        if getattr(book.calendar, key):
            yield ("calendar", key), cause
    for number, island in enumerate(book.islands):
        for index in (index for index, stage in enumerate(island.stages) if stage.times):
            yield ("islands", number, "stages", index, "times"), cause


def _out_of_order(walls: dict[str, datetime], here: Path) -> Iterator[Fault]:
    names = list(walls)
    for earlier, later in pairwise(names):
        if walls[earlier] > walls[later]:
            yield (*here, later), phrase("{later} comes before {earlier}", later=later, earlier=earlier)
    for earlier, later in _APART:
        if walls.get(earlier) == walls[later]:
            yield (*here, later), phrase("{later} must come after {earlier}", later=later, earlier=earlier)
