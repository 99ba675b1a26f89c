"""What the checks of a rulebook share. A fault is the path to a key, and what is wrong there."""

from collections.abc import Iterable

from domain.errors import did_you_mean
from domain.league.rulebook import IslandRules, Stage
from domain.phrases import phrase

Path = tuple[str | int, ...]
Fault = tuple[Path, str]


def unknown(name: str, known: Iterable[str], what: str) -> str:
    return phrase(
        "there is no {what} {name!r}{hint}", what=phrase(what), name=name, hint=did_you_mean(name, known)
    )


def is_given(part: Stage | IslandRules, key: str) -> bool:
    return bool(getattr(part, key) != type(part).model_fields[key].default)
