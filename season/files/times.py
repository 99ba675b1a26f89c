"""Times of day as people and spreadsheets write them."""

import datetime
import re
import unicodedata

from domain.phrases import phrase
from season.files.grid import BadCell, Exact

# Only those that mean one thing: CST and IST do not.
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3}
_TIME = re.compile(
    r"(?P<before>[上下]午|晚上)? ?(?P<hour>[0-9]{1,2})"
    r"(?:[:.h时点](?P<minute>[0-9]{2})?分?(?::(?P<second>[0-9]{2})(?:[.,][0-9]+)?)?)?"
    r" ?(?P<after>[ap])?(?(after)\.?m\.?)"
    rf" ?(?P<zone>{'|'.join(_ZONES)})? ?(?:(?P<sign>[-−+±])(?P<hours>[0-9]{{1,2}}):?(?P<minutes>[0-5][0-9])?)?"
)
_AFTER_A_DATE = re.compile(
    r"(?:(?<=[0-9])t|\s|(?<=日))((?:[上下]午|晚上)? ?[0-9]{1,2}:[0-9]{2}.*)", re.IGNORECASE
)
_DAY_NUMBER = re.compile(r"[1-7][0-9]{4}(\.[0-9]+)")
_DAY_ZERO = re.compile(r"(?:1899-12-3[01]|190[04]-01-0[01])[t ]")


def parted(cell: str) -> tuple[str, str]:
    """The date and the time of a cell that may hold both."""
    if serial := _DAY_NUMBER.fullmatch(cell):
        return cell, Exact(f"0{serial[1]}")
    found = _AFTER_A_DATE.search(cell[:100])
    return (re.sub(r",?( at)?$", "", cell[: found.start()].strip()), found[1]) if found else (cell, "")


def read_time(cell: str) -> datetime.time:
    """It has an offset only if the cell gives one."""
    text = _DAY_ZERO.sub("", unicodedata.normalize("NFKC", cell[:100]).lower().strip())
    # A spreadsheet keeps a time as a part of a day. In text, 0.30 is half past midnight.
    if re.fullmatch(r"0(\.[0-9]+)?" if isinstance(cell, Exact) else r"0[.,][0-9]{3,}", text):
        minutes = min(round(float(text.replace(",", ".")) * 24 * 60), 24 * 60 - 1)
        return datetime.time(*divmod(minutes, 60))
    found = _TIME.fullmatch(text)
    try:
        if not found or not (found["minute"] or found["after"] or text[-1] in "h点"):
            raise ValueError(cell)
        hour, half = int(found["hour"]), found["after"] or found["before"]
        if half and hour <= 12:
            hour = hour % 12 + (0 if half in ("a", "上午") or (half, hour) == ("晚上", 12) else 12)
        elif half in ("a", "上午"):
            raise ValueError(cell)
        return datetime.time(hour, int(found["minute"] or 0), int(found["second"] or 0), tzinfo=_zone(found))
    except ValueError:
        raise BadCell(
            phrase("is not a time; write it like 19:45, or with an offset, like 19:45 UTC-5")
        ) from None


def _zone(found: re.Match[str]) -> datetime.timezone | None:
    if not (found["zone"] or found["sign"]):
        return None
    offset = datetime.timedelta(hours=int(found["hours"] or 0), minutes=int(found["minutes"] or 0))
    # 09:00-11:00 is more likely a span of time than an offset.
    span = found["sign"] == "-" and not (found["zone"] or found["second"]) and found["minutes"]
    if span or offset > datetime.timedelta(hours=14):
        raise ValueError(offset)
    named = datetime.timedelta(hours=_ZONES.get(found["zone"], 0))
    return datetime.timezone(named + (offset if found["sign"] == "+" else -offset))
