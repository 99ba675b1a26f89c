"""Seasons that follow each other without a gap, each as long as the calendar says."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from domain.league.notation import DAYS, span, wall_time
from domain.league.rulebook import Calendar
from domain.league.rulebook_faults import Fault
from domain.phrases import phrase

_HOUR, _DAY, _WEEK = timedelta(hours=1), timedelta(days=1), timedelta(weeks=1)


def to_utc(wall: datetime, zone: ZoneInfo) -> datetime:
    """With fold 0, a time that is skipped moves forward by the gap and one that is repeated is the first."""
    return wall.replace(tzinfo=zone, fold=0).astimezone(UTC)


def end_of(calendar: Calendar, starts: datetime, zone: ZoneInfo) -> datetime:
    """The first boundary after `starts`. Without `begins`, that is a whole length later."""
    length, wall = span(str(calendar.length)), starts.astimezone(zone).replace(tzinfo=None)
    if isinstance(length, int):
        first = wall_time(calendar.begins or "00:00", wall.replace(day=1))
        year, month = divmod(first.year * 12 + first.month - 1 + length - (to_utc(first, zone) > starts), 12)
        return to_utc(first.replace(year=year, month=month + 1), zone)
    since = wall_time(calendar.begins, wall) if calendar.begins else wall
    if calendar.begins and to_utc(since, zone) > starts:
        since -= _WEEK if _names_a_day(calendar) else _DAY
    if length <= _HOUR:
        # By the wall, a repeated hour would make one such season many times as long.
        return starts + length - ((starts - to_utc(since, zone)) % length if calendar.begins else timedelta())
    while (ends := to_utc(since := since + length, zone)) <= starts:
        pass
    return ends


def _names_a_day(calendar: Calendar) -> bool:
    return str(calendar.begins).lower().startswith(DAYS)


def faults(calendar: Calendar) -> Iterator[Fault]:
    if calendar.length is None:
        yield ("calendar", "length"), phrase('say how long a season lasts, such as "7d", "10m" or "1mo"')
    elif calendar.begins:
        length, here = span(calendar.length), ("calendar", "begins")
        if calendar.begins[0] in "+-":
            yield here, phrase('give a time, such as "04:00", or a day and a time, such as "Monday 00:00"')
        elif _names_a_day(calendar) and (isinstance(length, int) or length % _WEEK):
            yield here, phrase("only a season of whole weeks always begins on one day of the week")
        elif not isinstance(length, int) and length % _DAY and _DAY % length:
            yield (
                here,
                phrase("seasons keep to a time of day only if their length is whole days, or divides a day"),
            )
