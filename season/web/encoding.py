"""Answers as JSON."""

import json
from collections.abc import Callable

import msgspec

from season.text.json_forms import json_form

_encode = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, separators=(",", ":"), default=json_form
).encode


def to_json(value: object) -> bytes:
    # A refusal may quote half a surrogate pair, whose Python escape is also its JSON one.
    return _encode(value).encode(errors="backslashreplace")


# Several times faster, for rows of names and numbers alone: it would write UTC as Z, and leave `from_` as it is.
flat_to_json: Callable[[object], bytes] = msgspec.json.Encoder(decimal_format="number").encode
