"""Answers as JSON: exact amounts become numbers, and times keep their offset."""

import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from functools import cache
from typing import Any

import msgspec
from pydantic import BaseModel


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
    if issubclass(kind, BaseModel):
        return lambda model: model.model_dump(by_alias=True)
    if is_dataclass(kind):
        names = [(key_of(field.name), field.name) for field in fields(kind)]
        return lambda row: {key: getattr(row, name) for key, name in names}
    raise TypeError(f"{kind.__name__} has no JSON form")


def key_of(field: str) -> str:
    """`from_` is `from`."""
    return field.rstrip("_")


_encode = json.JSONEncoder(
    ensure_ascii=False,
    check_circular=False,
    separators=(",", ":"),
    default=lambda value: _plain_form(value.__class__)(value),
).encode


def to_json(value: object) -> bytes:
    # A refusal may quote half a surrogate pair, whose Python escape is also its JSON one.
    return _encode(value).encode(errors="backslashreplace")


# Several times faster, for rows of names and numbers alone: it would write UTC as Z, and leave `from_` as it is.
flat_to_json: Callable[[object], bytes] = msgspec.json.Encoder(decimal_format="number").encode
