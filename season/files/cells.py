"""The kinds of cell. Each reads trimmed, non-empty text, and gives None for a mark that means "nothing"."""

import datetime
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeVar

from domain.errors import did_you_mean
from domain.league.seeding import LAST_SEED
from domain.phrases import phrase
from domain.text import spelt
from season.files.dates import read_date
from season.files.delimited import unguard
from season.files.grid import BadCell, Broken, Rounded
from season.files.numbers import UNITS, read_number, scaled, within_limits
from season.files.times import parted, read_time

T = TypeVar("T")
MAX_COUNT = 2**63 - 1
NOTHING = frozenset(("-", "--", "–", "—", "——", "/", "n/a", "na", "null", "none", "\\n", "无", "無"))


@dataclass(frozen=True, slots=True)
class Notation:
    """How one column is written, as far as the options, the file and its header tell."""

    delimited: bool = False
    decimal: str | None = None
    decimal_given: bool = False
    dates: str | None = None
    dates_given: bool = False
    year_may_lead: bool = False
    from_1904: bool = False
    power: int = 0


Kind = Callable[[str, Notation], object]

_ERRORS = frozenset(("#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"))
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_SHORTENED = re.compile(r"[1-9](?:[.,][0-9]+)?E\+[0-9]{2}")
_ORDINAL = re.compile(r"(?:[=#tp第]|no\.)? ?([0-9]+) ?(?:st|nd|rd|th|[.=名位°º])?")
_BOTH = re.compile(r"([0-9]+(?:[.,][0-9]+)?)\s*[-‐‑‒–—−:比]\s*([0-9]+(?:[.,][0-9]+)?)")
_UNPLAYED = (
    "",
    *["v", "vs", "p", "pp", "ppd", "tbd", "tba", "tbc", "postponed", "未赛", "延期", "待定", "推迟"],
)
_NUMERALS = {numeral: number for number, numeral in enumerate("一二三四五六七八九十", 1)}
_PLACE_WORDS = {"冠军": 1, "亚军": 2, "季军": 3} | {f"第{numeral}名": n for numeral, n in _NUMERALS.items()}
# Capitals that could be Roman numerals, or digits typed as letters, are no abbreviation.
_ABBREVIATION = re.compile("(?![IVXLO]+$|(?:ONE|TWO|FOUR|FIVE|SIX|NINE|TEN|WIN|WON)$)[A-Z]{2,4}")


def fold(text: str) -> str:
    """A word without its case, spacing and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text[:200]).casefold()))


def _meanings(spellings: dict[T, str]) -> dict[str, T]:
    return {fold(word) or word: value for value, words in spellings.items() for word in words.split()}


_YES_OR_NO = _meanings(
    {
        True: "yes y true t 1 on x ✓ ✔ √ ja oui si sí wahr vrai 是 对 真 开 开启 自动",
        False: "no n false f 0 off ✗ × nein non falsch faux 否 不 不是 假 关 关闭 手动",
    }
)
_STATUSES = _meanings(
    {
        "no-show": "no-show ns dns absent forfeit forfeited did-not-show did-not-start did-not-play dnp "
        "缺席 缺赛 缺賽 弃权 棄權 弃赛 棄賽 未到 未到场 未到場 未参赛 未參賽 未参加 未出场",
        "disqualified": "disqualified disqualification dq dsq disq 取消资格 取消資格 取消成绩 取消成績 失格",
        None: "ok played finished completed normal present 正常 完赛 完賽 完成 已完成 参赛 已参赛",
    }
)
_UNPLACED = {word for word, status in _STATUSES.items() if status} | set(
    _meanings(
        {
            None: "dnf nc dnq dnpq dna ret retired wd withdrew withdrawn ex exc excluded not-classified "
            "did-not-finish did-not-qualify unplaced 退赛 退賽 未完赛 未完賽 未完成 无名次"
        }
    )
)


class _AsWritten(str):
    """Retry receipts hash the `repr` of rows, in which a file's id has its one spelling."""

    __slots__ = ()

    def __repr__(self) -> str:
        return repr(spelt(self))


def text(cell: str, notation: Notation) -> str | None:
    return spelt(_text(cell, notation)) or None


def identifier(cell: str, notation: Notation) -> str | None:
    return spelt(_identifier(cell, notation)) or None


def own_id(cell: str, notation: Notation) -> str | None:
    """A club's or a member's. The league settles its spelling, since it may hold one id in two."""
    cell = _identifier(cell, notation)
    return _AsWritten(cell) if spelt(cell) != cell else cell or None


def _text(cell: str, notation: Notation) -> str:
    if notation.delimited and cell in _ERRORS:
        raise BadCell(phrase("is a spreadsheet error; mend its formula"))
    if not cell.isprintable() and _UNSTORABLE.search(cell):
        raise BadCell(phrase("holds a code that is no character"))
    return unguard(cell) if notation.delimited and cell[0] in "'=" else str(cell)


def _identifier(cell: str, notation: Notation) -> str:
    if type(cell) is Rounded or ("E+" in cell and _SHORTENED.fullmatch(cell)):
        raise BadCell(
            phrase("is an id that a spreadsheet has rounded; format the column as text and enter it again")
        )
    if not cell.isprintable() and _CONTROL.search(cell):
        raise BadCell(phrase("holds a line break, a tab or another control character"))
    return _text(cell, notation)


def round_name(cell: str, notation: Notation) -> str | None:
    """Any label, but 3.0 and 3 are one round."""
    return identifier(re.sub(r"^([0-9]+)[.,]0+$", r"\1", cell), notation)


def number(cell: str, notation: Notation, *, whole: bool = False) -> Decimal | None:
    if cell.lower() in NOTHING:
        return None
    value = read_number(
        cell, notation.decimal, insist=notation.decimal_given, whole=whole and not notation.power
    )
    # A cell with a unit of its own does not take its header's as well.
    if notation.power and not cell.lower().endswith(tuple(UNITS)):
        return within_limits(scaled(value, notation.power))
    return value


def count(cell: str, notation: Notation) -> int | None:
    value = number(cell, notation, whole=True)
    if value is None:
        return None
    if value < 0 or value != value.to_integral_value():
        raise BadCell(phrase("is not a whole number, 0 or more"))
    if value > MAX_COUNT:
        raise BadCell(phrase("is past the limit of {most:,}", most=MAX_COUNT))
    return int(value)


def halves(cell: str) -> tuple[str, str]:
    """The two sides of a score such as 0-3, 0–3 or 0:3. Both are empty for a match that is not played."""
    text = unicodedata.normalize("NFKC", cell[:200]).strip().lstrip("'")
    if text.lower() in NOTHING or fold(text) in _UNPLAYED:
        return "", ""
    if not (both := _BOTH.fullmatch(text)):
        raise BadCell(
            phrase(
                "is not a score such as 2-1; if a spreadsheet made a date of it, format the column as text"
            )
        )
    return both[1], both[2]


def place(cell: str, notation: Notation) -> int | None:
    if cell.lower() in NOTHING or cell in _PLACE_WORDS:
        return _PLACE_WORDS.get(cell)
    ordinal = _ORDINAL.fullmatch(cell.lower())
    digits = ordinal[1] if ordinal else cell
    if digits[-1].isdecimal() and (value := count(digits, notation)):
        return value
    hint = phrase("; put that in the status column") if _STATUSES.get(fold(cell)) else ""
    raise BadCell(phrase("is not a place (1, 2, 3, ...){hint}", hint=hint))


def seed(cell: str, notation: Notation) -> int | None:
    """0 takes a seed away."""
    if cell.lower() in NOTHING or fold(cell) in ("0", "unseeded"):
        return 0
    with suppress(BadCell):
        if (value := place(cell, notation)) and value <= LAST_SEED:
            return value
    raise BadCell(
        phrase(
            "is not a whole number from 1 to {most:,}; for no seed, write - or leave it empty", most=LAST_SEED
        )
    )


def group(cell: str, notation: Notation) -> str | None:
    """The empty text takes a group away."""
    return round_name(cell, notation) if cell.strip("-–—") else ""


def past_place(cell: str, notation: Notation) -> int | None:
    """A place, or letters such as DNF for none."""
    if fold(cell) in _UNPLACED or _ABBREVIATION.fullmatch(cell):
        return None
    try:
        return place(cell, notation)
    except BadCell as fault:
        raise BadCell(
            phrase("{fault}; for no place, write DNF or leave it empty", fault=fault.args[0])
        ) from None


def date(cell: str, notation: Notation) -> datetime.date | None:
    if cell.lower() in NOTHING:
        return None
    if notation.year_may_lead and len(cell) <= 8:
        raise BadCell(
            phrase("may begin or end with its year; write the year in four digits, or give --dates")
        )
    return read_date(cell, notation.dates, insist=notation.dates_given, from_1904=notation.from_1904)


def time(cell: str, notation: Notation) -> datetime.time | None:
    return None if cell.lower() in NOTHING else read_time(cell)


def moment(cell: str, notation: Notation) -> datetime.datetime | None:
    """A date with its time. It has an offset only if the cell gives one."""
    if "-" in cell[:5]:
        with suppress(ValueError):
            return datetime.datetime.fromisoformat(cell)
    day, clock = parted(cell)
    found = date(day, notation)
    return datetime.datetime.combine(found, read_time(clock) if clock else datetime.time()) if found else None


def is_pending(cell: str) -> bool:
    return type(cell) is not Broken and fold(cell) in _UNPLAYED and "#" not in cell


def yes_or_no(cell: str, notation: Notation) -> bool | None:
    return _word(cell, _YES_OR_NO, "yes", "no")


def status(cell: str, notation: Notation) -> str | None:
    return _word(cell, _STATUSES, "no-show", "disqualified")


def _word(cell: str, meanings: dict[str, T], *usual: str) -> T | None:
    if cell.lower() in NOTHING:
        return None
    word = fold(cell) or cell if not re.search(r"\d", cell) else re.sub(r"\.0+$", "", cell)
    if word not in meanings:
        raise BadCell(
            phrase("is not {usual} or empty{hint}", usual=", ".join(usual), hint=did_you_mean(cell, usual))
        )
    return meanings[word]
