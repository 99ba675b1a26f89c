"""Where events name people. A field says so by its type, `PersonId` or `PersonName`, and erasure finds it by that.

A club may be a person too. A field that holds one says so by its name, which is one of `CLUB_FIELDS`.
"""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from functools import cache
from typing import Annotated, Any, TypeVar, get_args, get_type_hints

from pydantic import BaseModel

T = TypeVar("T")


class Holds(Enum):
    ID = "id"
    NAME = "name"
    CLUB = "club"
    CLUB_NAME = "club's name"
    """A `name` beside a `club`."""
    PROSE = "prose"
    """What somebody wrote, which may mention anyone: every field that is called `reason`."""


PersonId = Annotated[str, Holds.ID]
"""A member, a run's player or a spectator."""
PersonName = Annotated[str, Holds.NAME]
"""The name of the person whose id is beside it."""

CLUB_FIELDS = ("club", "clubs", "into", "unmoved", "line", "rosters")
"""Each holds an id, a tuple of them, or a dict with them as its keys."""

_NAME_OF = {Holds.ID: Holds.NAME, Holds.CLUB: Holds.CLUB_NAME}
_STAND_IN = re.compile("erased-[0-9a-f]{16}")


def stand_in_for(chance: int) -> str:
    """The id, and the name, that take an erased person's place."""
    return f"erased-{chance % 16**16:016x}"


def is_stand_in(person: str | None) -> bool:
    return person is not None and _STAND_IN.fullmatch(person) is not None


def parts_of(hint: Any) -> Iterator[Any]:
    """A type, and all that is written within it."""
    yield hint
    for part in get_args(hint):
        yield from parts_of(part)


@cache
def hints_of(kind: Any) -> dict[str, Any]:
    """The fields of a model or a dataclass. Nothing else has any."""
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        return {name: field.rebuild_annotation() for name, field in kind.model_fields.items()}
    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind, include_extras=True)
        return {field.name: hints[field.name] for field in fields(kind)}
    return {}


@cache
def declared(kind: type) -> dict[str, Holds]:
    """Its own fields that may name somebody."""
    hints = hints_of(kind)
    found = {name: part for name, hint in hints.items() for part in parts_of(hint) if isinstance(part, Holds)}
    found |= {name: Holds.CLUB for name in CLUB_FIELDS if str in parts_of(hints.get(name))}
    if "club" in found and hints.get("name") is str:
        found["name"] = Holds.CLUB_NAME
    return found | ({"reason": Holds.PROSE} if hints.get("reason") in (str, str | None) else {})


def kinds_within(kind: type) -> list[type]:
    """It, and every model that it can hold."""
    found = [kind]
    for outer in found:
        inner = (part for hint in hints_of(outer).values() for part in parts_of(hint))
        found += {
            part: None for part in inner if isinstance(part, type) and hints_of(part) and part not in found
        }
    return found


@cache
def holds(kind: type) -> frozenset[Holds]:
    return frozenset(held for inner in kinds_within(kind) for held in declared(inner).values())


def people_in(value: object, role: Holds = Holds.ID) -> list[tuple[str, str | None]]:
    """Each id in an event, with the name that is beside it. Traces count along this list, so its order is stored."""
    if type(value) is tuple:
        return [person for item in value for person in people_in(item, role)]
    kind: type = type(value)
    if role not in holds(kind):
        return []
    within = [person for field in hints_of(kind) for person in people_in(getattr(value, field), role)]
    name = next(iter(_values(value, _NAME_OF[role])), None)
    return within + [(person, name) for person in _values(value, role)]


def without(
    value: T, person: str, roles: Collection[Holds], stand_in: str, reword: Callable[[str], str]
) -> T:
    """An event with the stand-in in each of the person's places, so that a place in a roster stays what it was."""

    def changes(part: Any) -> dict[str, Any]:
        names = {_NAME_OF[role] for role in roles if person in _values(part, role)}
        kind: type = type(part)
        new = dict[str, Any]()
        for name, held in declared(kind).items():
            old = getattr(part, name)
            if held is Holds.PROSE:
                new[name] = old and reword(old)
            elif held in roles:
                new[name] = swapped(old, person, stand_in)
            elif held in names:
                new[name] = stand_in
        return new

    changed: T = _changed(value, changes)
    return changed


def swapped(ids: Any, person: str, stand_in: str) -> Any:
    """In one id, a sequence of them or a dict's keys. The order stays."""
    if isinstance(ids, dict):
        return dict(zip(swapped(list(ids), person, stand_in), ids.values(), strict=True))
    if isinstance(ids, tuple | list):
        return type(ids)(stand_in if one == person else one for one in ids)
    return stand_in if ids == person else ids


def _values(part: object, wanted: Holds) -> list[str]:
    kind: type = type(part)
    values = (getattr(part, name) for name, held in declared(kind).items() if held is wanted)
    return [one for value in values if value for one in ([value] if isinstance(value, str) else value) if one]


def _changed(value: Any, changes: Callable[[Any], dict[str, Any]]) -> Any:
    if type(value) is tuple:
        return tuple(_changed(item, changes) for item in value)
    kind: type = type(value)
    if not holds(kind):
        return value
    new = {name: _changed(getattr(value, name), changes) for name in hints_of(kind)} | changes(value)
    return value.model_copy(update=new) if isinstance(value, BaseModel) else replace(value, **new)
