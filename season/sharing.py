"""Commands from many threads in one commit: those that came during a commit all go into the next."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Condition
from typing import Any, Generic, TypeVar

from sqlalchemy.exc import DBAPIError

from season.transaction import Writing

T = TypeVar("T")
Command = Callable[[Writing], T]

# Bounds how long other writers wait behind one commit.
_MOST = 1_000


class _Tangled(Exception):
    """A command failed after it had changed something, which cannot be undone by itself."""


@dataclass(eq=False)
class _Call(Generic[T]):
    command: Command[T]
    answer: T = field(init=False)
    error: BaseException | None = None
    over: bool = False


class Sharing:
    """For commands that write nothing but events and make no step due at once. One may be run twice."""

    def __init__(self, run: Callable[[Command[Any]], Any]) -> None:
        self._run = run
        self._waiting: list[_Call[Any]] = []
        self._changed = Condition()
        self._busy = False

    def run(self, command: Command[T]) -> T:
        """The answer or the refusal comes after the commit, since it may rest on the others' events."""
        call = _Call(command)
        with self._changed:
            self._waiting.append(call)
        while group := self._next_group(call):
            try:
                self._commit(group)
            except BaseException as error:
                for other in (other for other in group if not other.over):
                    other.error, other.over = error, True
            finally:
                with self._changed:
                    self._busy = False
                    self._changed.notify_all()
        if call.error:
            raise call.error
        return call.answer

    def _next_group(self, call: _Call[Any]) -> list[_Call[Any]]:
        """Wait until another thread has done the call, or until it is this one's turn to do everyone's."""
        with self._changed:
            self._changed.wait_for(lambda: call.over or not self._busy)
            if call.over:
                return []
            group, self._waiting, self._busy = self._waiting[:_MOST], self._waiting[_MOST:], True
            return group

    def _commit(self, group: list[_Call[Any]]) -> None:
        try:
            self._run(lambda tx: _all(tx, group))
        except _Tangled:
            if len(group) > 1:
                for call in group:
                    self._commit([call])
        for call in group:
            call.over = True


def _all(tx: Writing, group: list[_Call[Any]]) -> None:
    for call in group:
        head, call.error = tx.head, None
        try:
            call.answer = call.command(tx)
        except DBAPIError:
            raise
        except Exception as error:
            call.error = error
            if tx.changed_since(head):
                raise _Tangled from error
