"""Commands from many threads in one commit: those that came during a commit all go into the next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from threading import Lock
from time import sleep
from typing import Any

from sqlalchemy.exc import DBAPIError

from season.engine.calls import Call, do_all, how_many_fit
from season.engine.steps import StepFailed
from season.engine.store.waiting import Wait
from season.engine.transaction import Writing


class _CommandFailed(Exception):
    """A command failed, and may have left the transaction half changed. Its cause is the failure."""


@dataclass(eq=False)
class _Caller:
    calls: Sequence[Call[Any]]
    over: bool = False
    turn: Lock = field(default_factory=Lock)


class GroupCommit:
    """For commands that write nothing but events. One may be run several times."""

    def __init__(self, run: Callable[[Callable[[Writing], None], Wait], None]) -> None:
        self._run = run
        self._waiting: list[_Caller] = []
        self._leader: _Caller | None = None
        self._lock = Lock()
        self._last_size = 1

    def run(self, calls: Sequence[Call[Any]]) -> None:
        """Gives each its outcome. Even a refusal comes after the commit, since it may rest on the others' events."""
        caller = _Caller(calls)
        caller.turn.acquire()
        try:
            with self._lock:
                self._waiting.append(caller)
                leader = self._leader = self._leader or caller
            if leader is not caller:
                caller.turn.acquire()
            if not caller.over:
                self._lead()
        finally:
            if self._leader is caller or not caller.over:
                self._leave(caller)

    def _lead(self) -> None:
        """The first in the queue does everyone's commands, and wakes each thread when they are safe."""
        # The last commit's threads are on their way back; without a pause the first would commit alone.
        seen = 0
        while seen < len(self._waiting) < self._last_size:
            seen = len(self._waiting)
            sleep(0.001)
        with self._lock:
            size = how_many_fit(sum(call.rows for call in caller.calls) for caller in self._waiting)
            group, self._waiting = self._waiting[:size], self._waiting[size:]
        self._last_size = size
        parts = [[call for caller in group for call in caller.calls]]
        try:
            while parts:
                parts[:1] = self._commit(parts[0])
        except BaseException as error:
            for call in (call for part in parts for call in part):
                call.outcome = error
        for caller in group:
            caller.over = True
        for caller in group[1:]:
            caller.turn.release()

    def _leave(self, caller: _Caller) -> None:
        """Also for a thread that was interrupted as it waited, which must not hold up those behind it."""
        with self._lock:
            if caller in self._waiting:
                self._waiting.remove(caller)
            if self._leader is caller:
                self._leader = next(iter(self._waiting), None)
                if self._leader:
                    self._leader.turn.release()

    def _commit(self, calls: list[Call[Any]]) -> list[list[Call[Any]]]:
        """After a failure, the halves that are still to be tried: so one that fails is soon found, and alone."""
        try:
            # The first has waited longest, and its time in this queue counts.
            self._run(lambda tx: _together(tx, calls), calls[0].wait)
        except _CommandFailed as failure:
            if half := len(calls) // 2:
                return [calls[:half], calls[half:]]
            calls[0].outcome = failure.__cause__
        return []


def _together(tx: Writing, calls: list[Call[Any]]) -> None:
    try:
        do_all(tx, calls)
    except (DBAPIError, StepFailed):
        raise
    except Exception as error:
        raise _CommandFailed from error
