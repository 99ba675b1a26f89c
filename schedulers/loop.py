"""The scheduler's loop: do what is due, and try what fails again, ever less often."""

import logging
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import timedelta
from math import inf
from time import monotonic
from typing import Protocol

from domain.errors import Refusal

logger = logging.getLogger("season.scheduler")

# In seconds. A step fails by a fault that someone must mend, but a database comes back by itself.
_FIRST_RETRY, _SLOWEST_FOR_STEP, _SLOWEST_FOR_DATABASE = 1.0, 600.0, 5.0
AT_ONCE, NO_HURRY = timedelta(0), timedelta.max
StepNames = Collection[tuple[str, str]]
"""The action and subject of each."""


class Work(Protocol):
    """All that the loop knows of a league. The `held` steps have failed, and are not to be tried yet."""

    def due_in(self, held: StepNames) -> timedelta:
        """How long until there is something to do. It only reads."""

    def do(self, held: StepNames, stopping: Callable[[], bool]) -> StepNames:
        """Do what is due, and answer which steps failed."""


@dataclass
class Backoff:
    slowest: float = _SLOWEST_FOR_STEP
    delay: float = 0
    until: float = -inf

    @property
    def over(self) -> bool:
        return monotonic() >= self.until

    def failed(self) -> None:
        self.delay = min(self.slowest, 2 * self.delay or _FIRST_RETRY)
        self.until = monotonic() + self.delay


class Loop:
    """Neither of its two jobs ever raises."""

    def __init__(self, work: Work, stopping: Callable[[], bool]) -> None:
        self._work, self._stopping = work, stopping
        self._failed: dict[tuple[str, str], Backoff] = {}
        self._outage, self._cause = Backoff(_SLOWEST_FOR_DATABASE), ""

    def check(self) -> timedelta:
        """How long until `wake` has something to do."""
        if self._stopping() or not self._outage.over:
            return NO_HURRY
        try:
            wait = self._work.due_in(self._held())
        except Exception as error:
            self._note_outage(error)
            return NO_HURRY
        # A database that can be read may still refuse the write that is due.
        if wait > AT_ONCE:
            self._note_working()
        return wait

    def wake(self) -> None:
        """It takes the writer's lock only if there is still work: another process may have done it."""
        if self.check() > AT_ONCE:
            return
        held = self._held()
        try:
            failed = self._work.do(held, self._stopping)
        except Exception as error:
            self._note_outage(error)
            return
        self._note_working()
        self._failed = {step: self._failed.get(step) or Backoff() for step in (*held, *failed)}
        for step in failed:
            self._failed[step].failed()
            logger.warning("%s %s will be tried again in %.0f s", *step, self._failed[step].delay)

    def _held(self) -> StepNames:
        return {step for step, backoff in self._failed.items() if not backoff.over}

    def _note_working(self) -> None:
        if self._outage.delay:
            logger.info("working again")
            self._outage, self._cause = Backoff(_SLOWEST_FOR_DATABASE), ""

    def _note_outage(self, error: Exception) -> None:
        self._outage.failed()
        known = isinstance(error, Refusal)
        cause = str(error) if known else repr(error)
        if cause != self._cause:
            logger.error("the scheduler is held up, and keeps trying: %s", cause, exc_info=not known)
        self._cause = cause
