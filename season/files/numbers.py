"""Numbers as people write them: 1,234.5 and 1.234,5 and 1.2亿 and 2½."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Context, Decimal

from domain.phrases import phrase, recalled
from season.files.grid import BadCell, Exact

MAX_DIGITS = 30
UNITS = {
    **dict.fromkeys(("k", "千"), 3),
    **dict.fromkeys(("w", "万", "萬"), 4),
    **dict.fromkeys(("m", "百万", "百萬"), 6),
    **dict.fromkeys(("千万", "千萬"), 7),
    **dict.fromkeys(("亿", "億"), 8),
    **dict.fromkeys(("b", "bn"), 9),
    **dict.fromkeys(("万亿", "萬億"), 12),
}
_EXACT = Context(prec=200)
_SHAPE = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<body>[0-9.,' ]*[0-9][.,]?)(?:e(?P<exponent>[-+]?[0-9]{{1,4}}))? ?"
    rf"(?P<unit>{'|'.join(UNITS)})?分?"
)
_YI_AND_WAN = re.compile("([0-9]+)[亿億]([0-9]{1,4})[万萬]")
_FRACTIONS = {"¼": ".25", "½": ".5", "¾": ".75"}
_FRACTION = re.compile(r"([-+−]?)(\d*) ?([¼½¾])")
_SIGNS = str.maketrans("−–’。", "--'.")


def _notation(point: str, groups: str) -> re.Pattern[str]:
    # Groups of three, with the Indian twos before them.
    whole = (
        rf"[0-9]*|[1-9][0-9]{{0,2}}(?P<group>[{groups}])(?:[0-9]{{2}},)*(?:[0-9]{{3}}(?P=group))*[0-9]{{3}}"
    )
    return re.compile(rf"(?P<whole>{whole})(?:[{point}](?P<fraction>[0-9]*))?")


_NOTATIONS = {"point": _notation(".", ",' "), "comma": _notation(",", ".' ")}


def marks_shown(cells: Iterable[str]) -> set[str]:
    """The decimal marks that these cells prove: 2,5 proves the comma, and 1,234 proves nothing."""
    shown: set[str] = set()
    for cell in cells:
        if ("," in cell or "." in cell) and not isinstance(cell, Exact):
            readings = _readings(cell)
            if len(readings) == 1:
                shown.update(readings)
    return shown


def read_number(cell: str, mark: str | None, *, insist: bool = False, whole: bool = False) -> Decimal:
    """`mark` settles what could be read both ways; with `insist`, the other notation is refused."""
    if cell.isascii() and cell.isdigit() and len(cell) <= MAX_DIGITS:
        return Decimal(cell)
    readings = _readings(cell)
    if isinstance(cell, Exact):
        mark, insist = "point", False
    if not readings:
        raise BadCell(phrase("is not a number"))
    if insist and mark not in readings:
        raise BadCell(
            phrase(
                "is not a number with a decimal {mark}, which --decimal asks for", mark=recalled(str(mark))
            )
        )
    values = {readings[mark]} if mark in readings else set(readings.values())
    if len(values) > 1 and whole and not insist:
        values = {value for value in values if value == value.to_integral_value()}
    if len(values) > 1:
        raise BadCell(
            phrase(
                "can be {one:f} (--decimal point) or {other:f} (--decimal comma); give one of these options",
                one=readings["point"],
                other=readings["comma"],
            )
        )
    return within_limits(values.pop())


def scaled(value: Decimal, power: int) -> Decimal:
    value = value.scaleb(power, _EXACT)
    return Decimal(int(value)) if power > 0 and value == value.to_integral_value() else value


def within_limits(value: Decimal) -> Decimal:
    if not value:
        return Decimal(0)
    if not -MAX_DIGITS <= value.adjusted() < MAX_DIGITS:
        raise BadCell(
            phrase("is past the limit of {most} digits before or after the decimal mark", most=MAX_DIGITS)
        )
    return value


def _readings(cell: str) -> dict[str, Decimal]:
    """The cell's value under each decimal mark that can explain it."""
    if len(cell) <= MAX_DIGITS and (part := _FRACTION.fullmatch(cell.strip())):
        value = Decimal(f"{part[1].replace('−', '-')}{part[2] or 0}{_FRACTIONS[part[3]]}")
        return dict.fromkeys(_NOTATIONS, value)
    # NFKC, which is here for full-width digits, would also turn 10² into 102.
    if len(cell) > 100 or (not cell.isascii() and any(unicodedata.category(c) == "No" for c in cell)):
        return {}
    text = unicodedata.normalize("NFKC", cell).translate(_SIGNS).strip().lower().removeprefix("'")
    if text[:1] == "(" and text[-1:] == ")":
        text = "-" + text[1:-1]
    elif text[-1:] == "-":
        text = "-" + text[:-1]
    if both := _YI_AND_WAN.fullmatch(text):
        text = f"{both[1]}{both[2]:0>4}万"
    shape = _SHAPE.fullmatch(text)
    if not shape:
        return {}
    power = int(shape["exponent"] or 0) + UNITS.get(shape["unit"], 0)
    readings = {}
    for mark, notation in _NOTATIONS.items():
        if parts := notation.fullmatch(shape["body"]):
            digits = parts["whole"].replace(parts["group"], "") if parts["group"] else parts["whole"]
            if digits.isdigit() or not digits:
                readings[mark] = scaled(Decimal(f"{shape['sign']}0{digits}.{parts['fraction'] or ''}"), power)
    if len(readings) > 1 and shape["exponent"]:
        del readings["comma" if "." in shape["body"] else "point"]
    elif len(readings) > 1 and not (shape["unit"] or "").isascii():
        del readings["comma"]  # Chinese is written with a decimal point.
    return readings
