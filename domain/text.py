"""What users may call things."""

import re

from domain.errors import Refusal

LONGEST_NAME = 200
LONGEST_REASON = 1_000
# Control characters would steer a terminal, overrides would reorder a table, and no database takes surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class BadText(Refusal):
    pass


def checked(text: str, what: str, longest: int = LONGEST_NAME) -> str:
    """An id, a name or a reason, which is one line of printable text."""
    if type(text) is str and 0 < len(text) <= longest and text.isprintable() and text == text.strip():
        return text
    if not isinstance(text, str):
        raise BadText(f"{what} must be text, not {type(text).__name__}")
    if not text.strip():
        raise BadText(f"{what} is empty")
    if len(text) > longest:
        raise BadText(f"{what} {text[:20]!r}… is longer than {longest} characters")
    if text != text.strip():
        raise BadText(f"{what} {text!r} begins or ends with a space")
    if _UNPRINTABLE.search(text):
        raise BadText(f"{what} {text!r} holds a control character or a line break")
    return text


def printable(text: str) -> str:
    """Any text, safe to show or look up: what `checked` would refuse is spelt out as an escape."""
    return text if text.isprintable() else _UNPRINTABLE.sub(lambda found: ascii(found.group())[1:-1], text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
