"""Numbers and users' text, as a terminal or a message shows them."""

from decimal import Decimal

from domain.people import is_stand_in as is_stand_in
from domain.phrases import phrase as phrase
from domain.text import counted as counted
from domain.text import folded as folded
from domain.text import printable as printable
from domain.text import spelt_as_in as spelt_as_in
from domain.words import Words as Words
from domain.words import ours as ours
from domain.words import speaking as speaking


def number(value: Decimal | int | None) -> str:
    # Both languages write it alike. Babel's `format_decimal` would drop a score's last zeros.
    return "–" if value is None else f"{value:,f}" if isinstance(value, Decimal) else f"{value:,}"


def signed(value: Decimal | int) -> str:
    return f"{'+' if value > 0 else ''}{number(value)}"


def percent(chance: float | None, verdict: str | None = None) -> str:
    """Only a proof prints as 0% or 100%."""
    if chance is None:
        return ""
    if verdict:
        return "100%" if verdict == "clinched" else "0%"
    return "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else f"{chance:.0%}"


def size_in_words(size: int) -> str:
    for unit, name in ((2**30, "GiB"), (2**20, "MiB"), (2**10, "KiB")):
        if size >= unit and size % unit == 0:
            return f"{size // unit} {name}"
    return f"{size:,} bytes"
