"""What every event has in common."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from operator import eq
from typing import Any, ClassVar, TypeVar, dataclass_transform

from pydantic import BaseModel, ConfigDict, Field

T = TypeVar("T")
TOPICS: dict[str, type["Event"]] = {}
REWRITES = "rewrites"
"""The stream that has an event for each time that earlier events were rewritten."""


def added(default: object) -> Any:
    """A field that format 1 did not have. At its default it is left out of what is stored, and of the `repr`.

    So what was stored keeps its bytes, and retry receipts, which hash a rulebook's `repr`, still fit.
    """
    return Field(default=default, exclude_if=partial(eq, default))


@dataclass_transform(kw_only_default=True)
def per_club(kind: type[T]) -> type[T]:
    """For a part of an event that the rules make for every club, and that nothing changes afterwards.

    It takes a quarter of a `Value`'s time and a fifth of its memory, and is checked only when it is read from the
    log. A new field is written `Annotated[int, added(0)] = 0`.
    """
    return dataclass(slots=True, kw_only=True, unsafe_hash=True)(kind)


class Value(BaseModel):
    """Frozen, checked data: a part of an event or of a rulebook."""

    # Deferred, so that a command pays only for the models that it uses.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def __repr_args__(self) -> Iterator[tuple[str | None, Any]]:
        fields = type(self).model_fields
        for name, value in super().__repr_args__():
            if not (name and (left_out := fields[name].exclude_if) and left_out(value)):
                yield name, value


class Event(Value):
    """A decision that was taken: `class Registered(Event, topic="club.registered.v1")`.

    A topic is stored for ever. To change an event's shape, raise its version and teach `upcast` the old one.
    """

    topic: ClassVar[str]

    def __init_subclass__(cls, topic: str | None = None, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if topic is not None:
            cls.topic = topic
            TOPICS[topic.rpartition(".v")[0]] = cls

    @classmethod
    def upcast(cls, version: int, data: dict[str, Any]) -> dict[str, Any]:
        """The data of `version`, as `version + 1` would have written it."""
        raise LookupError(f"{cls.topic} cannot be read from version {version}")

    def concerns(self) -> Iterable[str]:
        """The clubs in whose history this event shows."""
        return ()

    def in_season(self) -> int | None:
        """The season in whose history this event shows."""
        return None

    def public(self) -> dict[str, Any] | None:
        """What anyone may know of this event: no seed, nothing under fog. None hides it whole."""
        return self.model_dump()


@dataclass(slots=True)
class Recorded:
    """An event in its stream, at its league time: what eventsourcing calls a domain event."""

    originator_id: str
    originator_version: int
    at: datetime
    event: Event
    position: int = 0
    """Its place in the whole log, once it is written."""
    worked_out: Any = None
    """What its decider had in hand, which saves a projection working out the same. It is never stored."""
