"""The league's own sentences. Each is English text that remembers how it was made, so a page can say it anew."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from domain.words import ours


class Phrase(str):
    """To everything but the translator it is its text, and it is stored, copied and pickled as that."""

    __slots__ = ("template", "values")
    template: str
    """Empty if it is only its values, one after the other."""
    values: Mapping[Any, Any]

    def __add__(self, other: str) -> str:
        return series((self, other), "") if other else self

    def __radd__(self, other: str) -> str:
        return series((other, self), "") if other else self

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


def _made(text: str, template: str, values: Mapping[Any, Any]) -> Phrase:
    made = Phrase(text)
    made.template, made.values = template, values
    return made


def phrase(template: str, /, **values: object) -> str:
    """Our nouns in the template become the rulebook's, and the values stay as they are. They may be phrases."""
    text = ours(template)
    return _made(text.format_map(values) if values else text, template, values)


def recalled(text: str) -> Phrase:
    """Our own text that may have been stored. If it has no values, it is its own template."""
    return text if isinstance(text, Phrase) else _made(text, text, {})


def retold(text: str, told: str) -> str:
    """Text that we did not put together, such as a library's, and the phrase that a page says for it."""
    return _made(text, "", {0: told})


def series(parts: Iterable[str], between: str = ", ") -> str:
    """`between.join(parts)`, which keeps them phrases."""
    joint = recalled(between)
    pieces = [piece for part in parts for piece in (joint, part)][1:]
    return _made("".join(pieces), "", dict(enumerate(pieces)))


def spaced(ids: Sequence[str]) -> str:
    """As a command takes them. A page has titles instead, which hold spaces."""
    return retold(" ".join(ids), series(ids, "; "))


def replaced(text: str, old: str, new: str) -> str:
    """`text.replace(old, new)` for a value, which keeps it a phrase."""
    if not isinstance(text, Phrase):
        return text.replace(old, new)
    values = {
        name: replaced(one, old, new) if isinstance(one, str) else one for name, one in text.values.items()
    }
    return _made(text.replace(old, new), text.template, values)


def timed(moment: datetime) -> str:
    return _made(moment.isoformat(timespec="seconds"), "", {0: moment})
