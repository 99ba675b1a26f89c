"""One look at a league: do what is due, say what waits, and answer when to look again."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import inf
from time import monotonic

from domain.errors import Refusal
from domain.league.notation import length
from schedulers.calendar import BadMonth
from season.api import wiring
from season.engine.answers import Waiting
from season.engine.handle import Handle
from season.engine.runner import Steps
from season.engine.store.tables import head_of
from season.engine.transaction import Reading
from season.league.commands import planning
from season.league.queries.health import health

logger = logging.getLogger("season.scheduler")

# In seconds. A step fails by a fault that someone must mend, but a database comes back by itself.
_FIRST_RETRY, _SLOWEST_FOR_STEP, _SLOWEST_FOR_DATABASE = 1.0, 600.0, 5.0
# A live battle changes the league many times a second, and a round becomes blocked with no change at all.
_SURVEY_SOONEST, _SURVEY_LATEST = 0.5, 30.0
_AT_ONCE, _NO_HURRY = timedelta(0), timedelta.max


@dataclass
class _Backoff:
    slowest: float
    delay: float = 0
    until: float = -inf

    @property
    def over(self) -> bool:
        return monotonic() >= self.until

    def failed(self) -> None:
        self.delay = min(self.slowest, 2 * self.delay or _FIRST_RETRY)
        self.until = monotonic() + self.delay


class Watch:
    """It reads first, and takes the writer's lock only when there is work."""

    def __init__(self, handle: Handle, keep_scheduled: bool, stopping: Callable[[], bool]) -> None:
        self._handle, self._keep_scheduled, self._stopping = handle, keep_scheduled, stopping
        self._failed: dict[tuple[str, str], tuple[Waiting, _Backoff]] = {}
        self._planning = _Backoff(_SLOWEST_FOR_STEP)
        self._outage: _Backoff | None = None
        self._cause = ""
        # What the last survey found, and of which state of the league.
        self._surveyed: tuple[object, float] = None, -inf
        self._grace: timedelta | None = None
        self._needs_season = False
        self._waiting: set[tuple[str, str]] = set()
        self._outlook = ""

    def look(self) -> timedelta:
        if self._outage and not self._outage.over:
            return _NO_HURRY
        try:
            sleep = self._work()
        except Exception as error:
            self._note_outage(error)
            return _NO_HURRY
        if self._outage:
            logger.info("working again")
            self._outage, self._cause = None, ""
        return sleep

    def _work(self) -> timedelta:
        sleep = self._handle.read(self._sleep)
        if sleep <= _AT_ONCE:
            self._with_steps(lambda steps: self._handle.runner.catch_up(steps, self._stopping))
        if self._stopping():
            return _NO_HURRY
        grace = self._grace
        self._handle.read(self._survey)
        if self._needs_season and self._planning.over:
            self._with_steps(self._schedule_next)
            return _AT_ONCE
        return sleep if self._grace == grace else _AT_ONCE

    def _with_steps(self, work: Callable[[Steps], None]) -> None:
        """The runner passes over the steps that it is told have failed, and adds those that do."""
        held = {key: waiting for key, (waiting, backoff) in self._failed.items() if not backoff.over}
        steps = Steps(failed=dict(held))
        work(steps)
        before, self._failed = self._failed, {}
        for key, waiting in steps.failed.items():
            backoff = before[key][1] if key in before else _Backoff(_SLOWEST_FOR_STEP)
            self._failed[key] = waiting, backoff
            if key not in held:
                backoff.failed()
                logger.warning("%s %s will be tried again in %.0f s", *key, backoff.delay)

    def _schedule_next(self, steps: Steps) -> None:
        try:
            outcome = self._handle.runner.run(planning.keep_scheduled, actor="scheduler", steps=steps)
        except (BadMonth, planning.BadRulebook) as refusal:
            if not self._planning.delay:
                logger.warning("the next season cannot be scheduled: %s", refusal)
            self._planning.failed()
            return
        self._planning, self._needs_season = _Backoff(_SLOWEST_FOR_STEP), False
        if outcome.changed:
            logger.info("scheduled %s", ", ".join(outcome.notes))

    def _sleep(self, tx: Reading) -> timedelta:
        """How long until there is something to write."""
        due = self._next_to_try(tx) if tx.steps_due and self._failed else tx.times.get("next_due", tx.present)
        if due and due <= tx.present:
            return _AT_ONCE
        moments = [due] if due else []
        if self._grace:
            # A silence of half the grace counts as a stop.
            moments.append(seen + self._grace / 5 if (seen := tx.times.get("seen")) else tx.present)
        if tx.about.manual_clock or not moments:
            return _NO_HURRY
        # League time stands still while the real clock is behind the last event.
        return min(moments) - tx.wall_clock() if min(moments) > tx.present else _AT_ONCE

    def _next_to_try(self, tx: Reading) -> datetime | None:
        """`next_due` stays at a step that fails, so the agenda itself is asked for the others."""
        steps = wiring.steps(tx)
        held = {key for key, (_, backoff) in self._failed.items() if not backoff.over}
        return next((step.moment for step in steps if (step.action, step.subject) not in held), None)

    def _survey(self, tx: Reading) -> None:
        state = head_of(tx.db)[0], tx.times.get("next_due"), tx.times.get("clock")
        rest = _SURVEY_LATEST if state == self._surveyed[0] else _SURVEY_SOONEST
        if monotonic() - self._surveyed[1] < rest:
            return
        league, season = tx.league, tx.league.open_season
        grace = league.rules(season.number).grace if season and not league.manual_clock else None
        self._grace = length(grace) if grace else None
        self._needs_season = self._keep_scheduled and not league.waiting_seasons
        self._tell(tx)
        self._surveyed = state, monotonic()

    def _tell(self, tx: Reading) -> None:
        """Each thing is said once, when it becomes true."""
        found = health(tx, _NO_HURRY)
        waiting = {(item.subject, item.state): item for item in found.waiting}
        for subject, state in sorted(self._waiting - waiting.keys()):
            logger.info("%s is no longer %s", subject, state)
        for item in (item for key, item in waiting.items() if key not in self._waiting):
            logger.warning("%s is %s: %s", item.subject, item.state, item.detail)
        if tx.about.manual_clock:
            outlook = "the clock is manual: only `season advance --to` or `season clock real` moves it"
        elif step := next((step for step in wiring.steps(tx) if not step.frequent), None):
            outlook = f"next: {step.action} {step.subject} at {tx.show(step.moment)}"
        elif waiting or found.next_due or self._needs_season:
            outlook = ""
        else:
            outlook = "nothing is scheduled: `season schedule YYYY-MM` adds a season"
        if outlook and outlook != self._outlook:
            logger.info("%s", outlook)
        self._waiting, self._outlook = set(waiting), outlook

    def _note_outage(self, error: Exception) -> None:
        self._outage = self._outage or _Backoff(_SLOWEST_FOR_DATABASE)
        self._outage.failed()
        known = isinstance(error, Refusal)
        cause = str(error) if known else repr(error)
        if cause != self._cause:
            logger.error("the scheduler is held up, and keeps trying: %s", cause, exc_info=not known)
        self._cause = cause
