"""The small notations of a rulebook: shares, ranges of ranks, lengths of time and moments."""

import re
from datetime import datetime, time, timedelta
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import ceil
from string import ascii_uppercase

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MOST_GROUPS = 256
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}


@lru_cache(maxsize=256)
def share(text: str) -> Fraction:
    found = re.fullmatch(r"(\d{1,3}(?:\.\d{1,4})?) ?%|(\d{1,4}/[1-9]\d{0,3})", text)
    if found:
        value = Fraction(found[1]) / 100 if found[1] else Fraction(found[2])
        if 0 < value <= 1:
            return value
    raise ValueError(f'{text!r} is not a share such as "1/2" or "25%"')


def count_of(size: int | str, whole: int) -> int:
    """A count as it stands, or a share of `whole`, rounded up."""
    return size if isinstance(size, int) else ceil(share(size) * whole)


@lru_cache(maxsize=256)
def ranks(text: str) -> range:
    found = re.fullmatch(r"([1-9]\d{0,8})(?:(-)([1-9]\d{0,8})?)?", text)
    if found:
        last = int(found[3] or 10**9) if found[2] else int(found[1])
        if last >= int(found[1]):
            return range(int(found[1]), last + 1)
    raise ValueError(f'{text!r} is not a range such as "1", "2-3" or "4-"')


def length(text: str) -> timedelta:
    found = re.fullmatch(r"(\d{1,3}(?:\.\d{1,3})?) ?([smhd])", text)
    if not found:
        raise ValueError(f'{text!r} is not a length of time such as "30s", "90m", "12h" or "2d"')
    return timedelta(**{_UNITS[found[2]]: float(found[1])})


def wall_time(text: str, date: datetime) -> datetime:
    """A moment of the round that is played on `date`, as a clock on the wall shows it."""
    if found := re.fullmatch(r"([+-])(\S+)", text):
        return date + length(found[2]) * (1 if found[1] == "+" else -1)
    found = re.fullmatch(
        rf"(?:({'|'.join(DAYS)}) |([+-]\d{{1,3}})d )?(\d\d?):(\d\d)(?::(\d\d))?", text.lower()
    )
    if not found or int(found[3]) > 23 or int(found[4]) > 59 or int(found[5] or 0) > 59:
        raise ValueError(f'{text!r} is not a moment such as "20:00", "Friday 22:00", "-2d 18:00" or "+90m"')
    days = -((date.weekday() - DAYS.index(found[1])) % 7) if found[1] else int(found[2] or 0)
    clock = time(int(found[3]), int(found[4]), int(found[5] or 0))
    return datetime.combine(date.date() + timedelta(days=days), clock)


def group_names(given: object) -> object:
    """A count stands for A, B, C and so on, and after Z for AA."""
    if type(given) is not int:
        return given
    if not 1 <= given <= MOST_GROUPS:
        raise ValueError(f"give from 1 to {MOST_GROUPS} groups, or a list of their names")
    return [*ascii_uppercase, *map("".join, product(ascii_uppercase, repeat=2))][:given]


def word(text: str) -> str:
    if not re.fullmatch(r"\w(?:[\w '-]{0,38}\w)?", text):
        raise ValueError(f"{text[:50]!r} is not a word: give up to 40 letters, spaces and hyphens")
    return text
