"""The loop as two APScheduler jobs: `check` runs at an interval, and sets `wake` for the moment that is due."""

import logging
from datetime import UTC, datetime, timedelta

from apscheduler.executors.debug import DebugExecutor
from apscheduler.job import Job
from apscheduler.jobstores.memory import MemoryJobStore
from apscheduler.schedulers.background import BackgroundScheduler

from schedulers.loop import AT_ONCE, Loop

_EXECUTOR = "season"


class _JobStore(MemoryJobStore):  # type: ignore[misc]
    """In memory, since APScheduler's stores cannot be shared between processes.

    APScheduler goes by the machine's clock: were that set back by a day, the jobs would wait for a day, and were
    it set forward by years, every missed second would be counted. So a job that is far off is due now.
    """

    def __init__(self, furthest: timedelta) -> None:
        super().__init__()
        self._furthest = furthest

    def get_due_jobs(self, now: datetime) -> list[Job]:
        for job in self.get_all_jobs():
            if abs(job.next_run_time - now) > self._furthest:
                job.modify(next_run_time=now)
        return list(super().get_due_jobs(now))

    def get_next_run_time(self) -> datetime | None:
        moment: datetime | None = super().get_next_run_time()
        return moment and min(moment, datetime.now(UTC) + self._furthest)


class Jobs:
    def __init__(self, loop: Loop, check_every: timedelta) -> None:
        self._loop, self._check_every = loop, check_every
        # It would log several lines for every job.
        quiet = logging.getLogger(f"apscheduler.executors.{_EXECUTOR}")
        quiet.setLevel(logging.WARNING)
        self._scheduler = BackgroundScheduler(
            timezone=UTC,
            logger=quiet,
            jobstores={"default": _JobStore(2 * check_every)},
            # Jobs run in the scheduler's own thread, so never overlap. A pool would end with the main thread.
            executors={_EXECUTOR: DebugExecutor()},
            # By default a job that is more than a second late is dropped.
            job_defaults={"misfire_grace_time": None, "coalesce": True},
        )

    def start(self) -> None:
        self._scheduler.add_job(
            self._check,
            "interval",
            seconds=self._check_every.total_seconds(),
            next_run_time=datetime.now(UTC),
            id="check",
            executor=_EXECUTOR,
        )
        self._scheduler.start()

    def stop(self) -> None:
        """Returns when the job in hand has."""
        # First, because APScheduler fails to tidy away a date job that ends during its shutdown.
        self._scheduler.remove_all_jobs()
        self._scheduler.shutdown()

    def _check(self) -> None:
        wait = self._loop.check()
        if wait <= self._check_every:
            moment = datetime.now(UTC) + max(wait, AT_ONCE)
            self._scheduler.add_job(
                self._wake, "date", run_date=moment, id="wake", replace_existing=True, executor=_EXECUTOR
            )

    def _wake(self) -> None:
        self._loop.wake()
        # A date job cannot set itself again: APScheduler removes its id once it has run.
        self._scheduler.modify_job("check", next_run_time=datetime.now(UTC))
