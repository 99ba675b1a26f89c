"""Calls a function again and again, each time when it asks to be called, on APScheduler."""

import logging
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from apscheduler.executors.debug import DebugExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

_EXECUTOR = "waker"
_TICK = timedelta(milliseconds=1)


class _WhenAsked(BaseTrigger):  # type: ignore[misc]
    """Never runs out: a chain of one-off jobs ends for good if one link is skipped."""

    def __init__(self) -> None:
        self.moment = datetime.now(UTC)

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return max(self.moment, now + _TICK)


class _Steady(BackgroundScheduler):  # type: ignore[misc]
    """APScheduler goes by the machine's clock: were that set back by a day, it would sleep for a day."""

    def __init__(self, longest: timedelta) -> None:
        # This executor runs the job in the scheduler's own thread. So calls never overlap, and the trigger is
        # asked only after each has answered.
        super().__init__(timezone=UTC, executors={_EXECUTOR: DebugExecutor()})
        self._longest = longest + _TICK

    def _process_jobs(self) -> float | None:
        seconds: float | None = super()._process_jobs()
        if seconds and seconds > self._longest.total_seconds():
            for job in self.get_jobs():
                job.modify(next_run_time=datetime.now(UTC))
        return seconds


class Waker:
    """`wake` answers how long it may sleep, and is called again after that, or `longest` if that is less.

    Its one job lives in memory, since APScheduler's job stores cannot be shared between processes.
    """

    def __init__(self, wake: Callable[[], timedelta], longest: timedelta) -> None:
        self._wake, self._longest = wake, longest
        self._trigger = _WhenAsked()
        self._scheduler = _Steady(longest)
        # It would log two lines for every call.
        logging.getLogger(f"apscheduler.executors.{_EXECUTOR}").setLevel(logging.WARNING)

    def start(self) -> None:
        # By default a job that is more than a second late is dropped.
        self._scheduler.add_job(
            self._call, self._trigger, executor=_EXECUTOR, misfire_grace_time=None, coalesce=True
        )
        self._scheduler.start()

    def stop(self) -> None:
        """Returns when the call in hand has."""
        self._scheduler.shutdown()

    def _call(self) -> None:
        sleep = self._longest
        try:
            sleep = min(self._wake(), sleep)
        finally:
            self._trigger.moment = datetime.now(UTC) + sleep
