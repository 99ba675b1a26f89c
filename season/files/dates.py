"""Dates as people write them, and the order of day and month that a column proves."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from domain.phrases import phrase
from season.files.grid import BadCell

# Not calendar.month_name, which follows the locale.
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    spelling: number for number, name in enumerate(_MONTHS.split(), 1) for spelling in (name, name[:3])
} | {"sept": 9}
_TIME = re.compile(
    r"(?:t|,? (?:at )?|(?<=日))(?:[上下]午 ?)?\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?"
    r" ?(?:z|utc|gmt)?(?:[-+]\d\d(?::?\d\d)?)?$"
)
_WEEKDAY = re.compile(
    r"\(?(?:\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b|(?:星期|周|週)[一二三四五六日天])\)?"
)
_FILLER = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b|\bof\b")
_PARTS = re.compile(r"[0-9]+|[^\s0-9/.,'\-–年月日号號]+")
_SERIAL = re.compile(r"[1-7][0-9]{4}(\.[0-9]+)?")


def order_shown(cells: Iterable[str]) -> str | None:
    """The one order that these cells prove: 25/03/2027 proves dmy."""
    readings = [found for found in map(_readings, set(cells)) if "dmy" in found or "mdy" in found]
    shown = {order for found in readings if len(found) == 1 for order in found}
    return shown.pop() if len(shown) == 1 else None


def year_may_lead(cells: Iterable[str]) -> bool:
    """Whether dates such as 27/03/06 would be spread over many years if their last part were the year."""
    short = [parts for parts in map(_parts, set(cells)) if len(parts) == 3 and max(map(len, parts)) <= 2]
    firsts, lasts = ({int(parts[i]) for parts in short if parts[i].isdecimal()} for i in (0, 2))
    return bool(firsts and lasts) and max(lasts) - min(lasts) > 1 >= max(firsts) - min(firsts)


def read_date(
    cell: str, order: str | None, *, insist: bool = False, from_1904: bool = False
) -> datetime.date:
    if _SERIAL.fullmatch(cell):
        day_zero = datetime.date(1904, 1, 1) if from_1904 else datetime.date(1899, 12, 30)
        return day_zero + datetime.timedelta(days=int(cell[:5]))
    readings = _readings(cell)
    if not readings:
        raise BadCell(phrase("is not a date; write it like 2027-03-06"))
    if insist and "plain" not in readings and order not in readings:
        raise BadCell(phrase("is not a date in the order that --dates {order} asks for", order=order))
    if order in readings:
        return readings[order]
    if len(set(readings.values())) > 1:
        raise BadCell(
            phrase(
                "can be {one} (--dates dmy) or {other} (--dates mdy); give one of these options",
                one=readings["dmy"],
                other=readings["mdy"],
            )
        )
    return next(iter(readings.values()))


def _parts(cell: str) -> list[str]:
    text = unicodedata.normalize("NFKC", cell[:100]).lower().strip()
    return _PARTS.findall(_FILLER.sub("", _TIME.sub("", _WEEKDAY.sub("", text).strip())))


def _readings(cell: str) -> dict[str, datetime.date]:
    """The date under `dmy` and `mdy`, or under `plain` if the order is not in question."""
    parts = _parts(cell)
    if len(parts) == 1 and len(parts[0]) == 8 and parts[0].isdigit():
        parts = [parts[0][:4], parts[0][4:6], parts[0][6:]]
    if len(parts) != 3:
        return {}
    a, b, c = parts
    if (len(a) == 4 and a.isdigit()) or "年" in cell:
        orders = {"plain": (a, b, c)}
    elif a in _MONTH_NUMBERS:
        orders = {"plain": (c, a, b)}
    elif b in _MONTH_NUMBERS:
        orders = {"plain": (c, b, a)}
    else:
        orders = {"dmy": (c, b, a), "mdy": (c, a, b)}
    readings = {}
    for order, (year, month, day) in orders.items():
        with suppress(ValueError, OverflowError):
            readings[order] = datetime.date(_year(year), int(_MONTH_NUMBERS.get(month, month)), int(day))
    return readings


def _year(digits: str) -> int:
    if len(digits) == 2:
        return int(digits) + (2000 if int(digits) < 50 else 1900)  # Dates in files are of past seasons.
    if len(digits) != 4 or digits < "1800" or digits > "2999":
        raise ValueError(digits)
    return int(digits)
