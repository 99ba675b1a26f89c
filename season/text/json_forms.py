"""What stands in JSON for a value that it has no type for: amounts become numbers, and times keep their offset."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from functools import cache
from typing import Any


def json_form(value: Any) -> object:
    return _plain_form(value.__class__)(value)


def _number(value: Decimal) -> int | float:
    whole = int(value)
    return whole if whole == value else float(value)


@cache
def _plain_form(kind: type) -> Callable[[Any], object]:
    if issubclass(kind, Decimal):
        return _number
    if issubclass(kind, date | time):
        return kind.isoformat
    if issubclass(kind, timedelta):
        return timedelta.total_seconds
    if issubclass(kind, set | frozenset):
        return sorted
    if hasattr(kind, "model_dump"):
        return lambda model: model.model_dump(by_alias=True)
    if is_dataclass(kind):
        names = [(key_of(field.name), field.name) for field in fields(kind)]
        return lambda row: {key: getattr(row, name) for key, name in names}
    raise TypeError(f"{kind.__name__} has no JSON form")


def key_of(field: str) -> str:
    """`from_` is `from`."""
    return field.rstrip("_")
