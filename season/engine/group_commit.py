"""Commands from many threads in one commit: those that came during a commit all go into the next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from threading import Lock
from time import sleep
from typing import Any, TypeVar

from sqlalchemy.exc import DBAPIError

from domain.errors import Refusal
from season.engine.store.waiting import Wait
from season.engine.transaction import Writing

T = TypeVar("T")
Command = Callable[[Writing], T]
Bulk = Callable[[Writing, list[Any]], Sequence[Any]]
"""For each item an answer, or a `Refusal` that has changed nothing."""

# Bounds how long other writers wait behind one commit.
_MOST = 1_000


class _CommandFailed(Exception):
    """A command failed, and may have left the transaction half changed. Its cause is the failure."""


@dataclass(eq=False)
class _Call:
    command: Bulk
    item: object
    answer: Any = None
    error: BaseException | None = None
    over: bool = False
    turn: Lock = field(default_factory=Lock)
    wait: Wait = field(default_factory=Wait)


class GroupCommit:
    """For commands that write nothing but events and make no step due at once. One may be run twice."""

    def __init__(self, run: Callable[[Command[Any], Wait], Any]) -> None:
        self._run = run
        self._waiting: list[_Call] = []
        self._leader: _Call | None = None
        self._lock = Lock()
        self._last_size = 1

    def run(self, command: Command[T]) -> T:
        answer: T = self.merge(_in_turn, command)
        return answer

    def merge(self, command: Bulk, item: object) -> Any:
        """Neighbours in the queue with an equal command are one call of it.

        The answer or the refusal comes after the commit, since it may rest on the others' events.
        """
        call = _Call(command, item)
        call.turn.acquire()
        try:
            with self._lock:
                self._waiting.append(call)
                leader = self._leader = self._leader or call
            if leader is not call:
                call.turn.acquire()
            if not call.over:
                self._lead()
        finally:
            if self._leader is call or not call.over:
                self._leave(call)
        if call.error:
            raise call.error
        return call.answer

    def _lead(self) -> None:
        """The first in the queue does everyone's commands, and wakes each thread when they are safe."""
        # The last commit's threads are on their way back; without a pause the first would commit alone.
        seen = 0
        while seen < len(self._waiting) < self._last_size:
            seen = len(self._waiting)
            sleep(0.001)
        with self._lock:
            group, self._waiting = self._waiting[:_MOST], self._waiting[_MOST:]
        self._last_size = len(group)
        try:
            self._commit(group)
        except BaseException as error:
            for call in (call for call in group if not call.over):
                call.error, call.over = error, True
        for call in group[1:]:
            call.turn.release()

    def _leave(self, call: _Call) -> None:
        """Also for a thread that was interrupted as it waited, which must not hold up those behind it."""
        with self._lock:
            if call in self._waiting:
                self._waiting.remove(call)
            if self._leader is call:
                self._leader = next(iter(self._waiting), None)
                if self._leader:
                    self._leader.turn.release()

    def _commit(self, group: list[_Call]) -> None:
        try:
            # The first has waited longest, and its time in this queue counts.
            self._run(lambda tx: _all(tx, group), group[0].wait)
        except _CommandFailed as failure:
            if len(group) == 1:
                group[0].error = failure.__cause__
            else:
                for call in group:
                    self._commit([call])
        for call in group:
            call.over = True


def _in_turn(tx: Writing, commands: list[Command[Any]]) -> list[Any]:
    answers: list[Any] = []
    for command in commands:
        head = tx.head
        try:
            answers.append(command(tx))
        except Refusal as refusal:
            if tx.changed_since(head):
                raise
            answers.append(refusal)
    return answers


def _all(tx: Writing, group: list[_Call]) -> None:
    """Only a refusal is kept to itself: any other error may have come from writing the others' events."""
    try:
        for command, alike in groupby(group, lambda call: call.command):
            calls = list(alike)
            for call, answer in zip(calls, command(tx, [call.item for call in calls]), strict=True):
                call.answer, call.error = answer, answer if isinstance(answer, Refusal) else None
        tx.flush()
    except DBAPIError:
        raise
    except Exception as error:
        raise _CommandFailed from error
