"""A studio's own projections. Each keeps its rows and its cursor itself, and is fed outside the writer's lock."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import NamedTuple

from domain.plugins import Nonsense, PluginFailed, Registry
from domain.text import counted
from season.engine import failures
from season.engine.answers import Outcome
from season.engine.handle import Handle
from season.engine.store.tables import head_of, written_at
from season.engine.transaction import Reading, real_time
from season.league.queries.history import BadEventType, history, topics_of
from season.league.rows import HistoryRow

BATCH = 1_000
# So long, at most, a follower that has died keeps the others waiting.
TURN = timedelta(minutes=1)
_POLL_SECONDS = 0.05


class Projection(ABC):
    """What a studio makes of the log. One is made, without arguments, for each call of `League.project`."""

    types: Sequence[str] = ()
    """The events that it wants: whole types, such as `club.moved`, or families, such as `club`. By default, all."""

    @abstractmethod
    def cursor(self) -> str | None:
        """The last that `apply` has stored; None at first, and after `reset`."""

    @abstractmethod
    def apply(self, events: Sequence[HistoryRow], cursor: str) -> None:
        """Store what follows from the events, which may be none, and the cursor: both or neither."""

    @abstractmethod
    def reset(self) -> None:
        """Forget everything, the cursor too."""

    def close(self) -> None:  # noqa: B027
        """It is not used again."""


PROJECTIONS = Registry("projection", "season.projections", lambda make: make)


class _Batch(NamedTuple):
    events: list[HistoryRow]
    cursor: str
    reached: int
    head: int


def project(handle: Handle, name: str, rebuild: bool) -> Outcome:
    make = PROJECTIONS[name]
    try:
        with PROJECTIONS.asking(name):
            if not isinstance(own := make(), Projection):
                raise Nonsense(f"made {own!r:.60}, not a season.Projection")
        try:
            outcome = _catch_up(handle, name, own, rebuild)
        finally:
            with PROJECTIONS.asking(name):
                own.close()
    except PluginFailed as failure:
        handle.runner.note(name, str(failure))
        raise
    if any(item.subject == name for item in handle.read(lambda tx: list(failures.waiting(tx)))):
        handle.runner.note(name, None)
    return outcome


def _catch_up(handle: Handle, name: str, own: Projection, rebuild: bool) -> Outcome:
    given, rebuilt, types = 0, False, _types(handle, name, own)
    # One that is up to date takes no turn, so asking often writes nothing.
    more = rebuild or _cursor(name, own) != handle.read(lambda tx: _cursor_at(tx, head_of(tx.db)[0]))
    while more:
        with _turn(handle, name):
            cursor = _cursor(name, own)
            while (batch := None if rebuild else handle.read(_after, cursor, types)) is None:
                with PROJECTIONS.asking(name):
                    own.reset()
                    if own.cursor() is not None:
                        raise Nonsense("still has a cursor after `reset`")
                cursor, given, rebuild, rebuilt = None, 0, False, True
            with PROJECTIONS.asking(name):
                own.apply(batch.events, batch.cursor)
                if own.cursor() != batch.cursor:
                    raise Nonsense("did not store the cursor that `apply` was given")
        given, more = given + len(batch.events), batch.reached < batch.head
        if handle.progress:
            handle.progress("Projecting", batch.reached, batch.head)
    return Outcome(given, f"{'rebuilt' if rebuilt else 'updated'} {name} from {counted(given, 'event')}")


def _types(handle: Handle, name: str, own: Projection) -> Sequence[str]:
    handle.wiring.features()
    with PROJECTIONS.asking(name):
        if not isinstance(types := own.types, list | tuple):
            raise Nonsense(f"has the `types` {types!r:.60}, not a list")
        try:
            topics_of(types)
        except BadEventType as refusal:
            raise Nonsense(f"cannot be fed: {refusal}") from None
    return types


def _cursor(name: str, own: Projection) -> str | None:
    with PROJECTIONS.asking(name):
        if not isinstance(cursor := own.cursor(), str | None):
            raise Nonsense(f"returned {cursor!r:.60} as its cursor, not a text or None")
    return cursor


def _cursor_at(tx: Reading, position: int) -> str:
    """A restored league has other events at its lost positions, and an erasure changes those that were read."""
    return f"{position}/{written_at(tx.db, position)}/{tx.log.rewrites()}"


def _after(tx: Reading, cursor: str | None, types: Sequence[str]) -> _Batch | None:
    """None if what was made up to the cursor no longer follows from the log."""
    head, place = head_of(tx.db)[0], (cursor or "0").partition("/")[0]
    position = int(place) if place.isdecimal() and len(place) < 19 else 0
    if cursor is not None and cursor != _cursor_at(tx, position):
        return None
    events = history(tx, None, None, position + 1, None, BATCH, False, types)
    reached = events[-1].position if len(events) == BATCH else head
    return _Batch(events, _cursor_at(tx, reached), reached, head)


@contextmanager
def _turn(handle: Handle, name: str) -> Iterator[None]:
    """Keeps other followers of the projection, in any process, from between the read of a cursor and its write."""
    setting = f"projecting/{name}"
    while True:
        with handle.runner.writing() as tx:
            taken, now = tx.setting(setting), real_time()
            if not taken or abs(now - datetime.fromisoformat(taken)) > TURN:
                tx.set_setting(setting, now.isoformat())
                tx.commit()
                break
        time.sleep(_POLL_SECONDS)
    try:
        yield
    finally:
        with handle.runner.writing() as tx:
            if tx.setting(setting) == now.isoformat():
                tx.set_setting(setting, None)
                tx.commit()
