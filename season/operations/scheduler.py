"""The scheduler that a program starts and stops."""

import logging
from datetime import timedelta
from threading import Event, Lock
from typing import Self

from schedulers.jobs import Jobs
from schedulers.loop import Loop
from season.engine.handle import Handle
from season.operations.league_work import LeagueWork

logger = logging.getLogger("season.scheduler")

# How soon it notices what another process has scheduled or postponed.
_CHECK_EVERY = timedelta(seconds=1)


class Scheduler:
    """Does a league's steps on time, in a thread of its own. Any number may run on one league.

    It logs to `season.scheduler` and `season.steps`. Get one from `League.scheduler`.
    """

    def __init__(self, handle: Handle, keep_scheduled: bool) -> None:
        self._handle, self._keep_scheduled = handle, keep_scheduled
        self._work = LeagueWork(handle, keep_scheduled)
        self._jobs: Jobs | None = None
        self._stopping, self._lock = Event(), Lock()

    @property
    def running(self) -> bool:
        return self._jobs is not None

    def start(self) -> None:
        """Returns at once. Starting one that is running changes nothing."""
        with self._lock:
            if self._jobs is None:
                logger.info("scheduler started on %s", self._handle.database.name)
                self._stopping.clear()
                self._work = LeagueWork(self._handle, self._keep_scheduled)
                self._jobs = Jobs(Loop(self._work, self._stopping.is_set), _CHECK_EVERY)
                self._jobs.start()

    def stop(self) -> None:
        """Returns when the step in hand is committed. The next start takes up the rest."""
        with self._lock:
            if self._jobs is not None:
                self._stopping.set()
                self._jobs.stop()
                self._jobs = None
                self._work.leave()
                logger.info("scheduler stopped")

    def tick(self) -> None:
        """In place of `start`, for a program that keeps time itself: do at once all that a scheduler would now.

        While a battle is on, the time between two ticks is an outage if it is long and nothing else was written.
        """
        work = LeagueWork(self._handle, self._keep_scheduled)
        try:
            self._handle.read(work.review)
            work.do((), lambda: False)
        finally:
            work.leave()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
