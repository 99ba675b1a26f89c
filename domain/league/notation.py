"""The small notations of a rulebook: shares, ranges of ranks, lengths of time and moments."""

import re
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import ceil
from string import ascii_uppercase
from typing import TypeVar, cast

from domain.phrases import phrase

T = TypeVar("T")
DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MOST_GROUPS = MOST_SLOTS = 256
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}


@lru_cache(maxsize=256)
def share(text: str) -> Fraction:
    found = re.fullmatch(r"(\d{1,3}(?:\.\d{1,4})?) ?%|(\d{1,4}/[1-9]\d{0,3})", text)
    if found:
        value = Fraction(found[1]) / 100 if found[1] else Fraction(found[2])
        if 0 < value <= 1:
            return value
    raise ValueError(phrase('{text!r} is not a share such as "1/2" or "25%"', text=text))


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
    raise ValueError(phrase('{text!r} is not a range such as "1", "2-3" or "4-"', text=text))


def length(text: str) -> timedelta:
    found = re.fullmatch(r"(\d{1,3}(?:\.\d{1,3})?) ?([smhd])", text)
    if not found:
        raise ValueError(
            phrase('{text!r} is not a length of time such as "30s", "90m", "12h" or "2d"', text=text)
        )
    return timedelta(**{_UNITS[found[2]]: float(found[1])})


def span(text: str) -> timedelta | int:
    """A season's length: a length of time, or a number of months."""
    if found := re.fullmatch(r"([1-9]\d?) ?mo", text):
        return int(found[1])
    if not re.fullmatch(r"[1-9]\d{0,2} ?[smhd]", text):
        raise ValueError(
            phrase(
                '{text!r} is not the length of a season, such as "90s", "10m", "12h", "7d" or "1mo"',
                text=text,
            )
        )
    return length(text)


def wall_time(text: str, date: datetime) -> datetime:
    """A moment of the round that is played on `date`, as a clock on the wall shows it."""
    if found := re.fullmatch(r"([+-])(\S+)", text):
        return date + length(found[2]) * (1 if found[1] == "+" else -1)
    found = re.fullmatch(
        rf"(?:({'|'.join(DAYS)}) |([+-]\d{{1,3}})d )?(\d\d?):(\d\d)(?::(\d\d))?", text.lower()
    )
    if not found or int(found[3]) > 23 or int(found[4]) > 59 or int(found[5] or 0) > 59:
        raise ValueError(
            phrase(
                '{text!r} is not a moment such as "20:00", "Friday 22:00", "-2d 18:00" or "+90m"', text=text
            )
        )
    days = -((date.weekday() - DAYS.index(found[1])) % 7) if found[1] else int(found[2] or 0)
    clock = time(int(found[3]), int(found[4]), int(found[5] or 0))
    return datetime.combine(date.date() + timedelta(days=days), clock)


def group_names(given: object) -> object:
    """A count stands for A, B, C and so on, and after Z for AA."""
    if type(given) is not int:
        return given
    if not 1 <= given <= MOST_GROUPS:
        raise ValueError(phrase("give from 1 to {most} groups, or a list of their names", most=MOST_GROUPS))
    return [*ascii_uppercase, *map("".join, product(ascii_uppercase, repeat=2))][:given]


def word(text: str) -> str:
    if not re.fullmatch(r"\w(?:[\w '-]{0,38}\w)?", text):
        raise ValueError(
            phrase("{text!r} is not a word: give up to 40 letters, spaces and hyphens", text=text[:50])
        )
    return text


def slots(given: object, depth: int = 0) -> object:
    """One list, with None for a bye. What stands beside a list within it starts as many rounds later."""
    if not isinstance(given, list | tuple):
        return given
    too_many = ValueError(
        phrase("a stage has up to {most} slots, with the byes that its nesting needs", most=MOST_SLOTS)
    )
    if len(given) > MOST_SLOTS or 2**depth > MOST_SLOTS:
        raise too_many
    if depth and len(given).bit_count() != 1:
        raise ValueError(
            phrase('a list within the slots holds 2, 4, 8… of them; write "bye" for one that is empty')
        )
    parts = [
        cast(list[object], slots(one, depth + 1)) if isinstance(one, list | tuple) else [_source(one)]
        for one in given
    ]
    width = max(map(len, parts), default=1)
    if width * len(parts) > MOST_SLOTS:
        raise too_many
    return [source for part in parts for source in spread(part, width)]


def spread(line: Sequence[T], width: int) -> list[T | None]:
    """The same bracket, begun so many rounds earlier that it has `width` slots."""
    return [slot for one in line for slot in (one, *[None] * (width // len(line) - 1))]


def _source(given: object) -> object:
    if type(given) is int:
        return {"seed": given}
    if not isinstance(given, str):
        return given
    if found := re.fullmatch(r"(\d{1,4}) ?([^\W\d][\w-]*)", given):
        return {"rank": int(found[1]), "group": found[2]}
    if given != "bye":
        raise ValueError(
            phrase(
                '{given!r} is not a slot such as 3 (a seed), "1A", "bye" or {{ rank = 3, best = 1 }}',
                given=given,
            )
        )
    return None


def groups_in(text: str) -> list[str]:
    """Groups written "A D E F" or, where each is one letter, "ADEF"."""
    return text.split() if " " in text.strip() else list(text)
