"""A league as the scheduler's loop sees it: when it has work, doing that, and saying what waits."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from math import inf
from time import monotonic

from domain.league.lateness import shortest_grace
from domain.league.league import BadRulebook
from domain.league.notation import length
from schedulers.calendar import BadMonth
from schedulers.loop import AT_ONCE, NO_HURRY, Backoff, StepNames
from season.battles import watching
from season.engine import clock_jumps
from season.engine.handle import Handle
from season.engine.runner import Steps
from season.engine.steps import agenda
from season.engine.store.tables import head_of
from season.engine.transaction import Reading, real_time
from season.league.commands import planning
from season.league.queries.health import health
from season.league.stored import league_of

logger = logging.getLogger("season.scheduler")

# In seconds. A live battle changes the league many times a second; a round becomes blocked with no change.
_REVIEW_SOONEST, _REVIEW_LATEST = 0.5, 30.0
# In seconds. A scheduler that has not looked for this long was held up.
_ATTENDS = 5.0


class LeagueWork:
    def __init__(self, handle: Handle, keep_scheduled: bool) -> None:
        self._handle, self._keep_scheduled = handle, keep_scheduled
        self._battles: list[watching.Window] = []
        self._planning = Backoff()
        # What the last review found, and of which state of the league.
        self._reviewed: tuple[object, float] = None, -inf
        self._grace: timedelta | None = None
        self._needs_season = False
        self._waiting: set[tuple[str, str]] = set()
        self._outlook = ""

    def due_in(self, held: StepNames) -> timedelta:
        return self._handle.read(self._due_in, held)

    def _due_in(self, tx: Reading, held: StepNames) -> timedelta:
        # What a due step is about to clear up is not reported.
        if self._wait(tx, held) <= AT_ONCE:
            return AT_ONCE
        self.review(tx)
        wait = self._wait(tx, held)
        if wait > AT_ONCE:
            self._attend()
        return wait

    def do(self, held: StepNames, stopping: Callable[[], bool]) -> StepNames:
        steps = Steps(held=held)
        self._leave_marks()
        self._handle.runner.catch_up(steps, stopping)
        if not stopping():
            self._handle.read(self.review)
            self._leave_marks()
            if self._needs_season and self._planning.over:
                self._schedule_next(Steps(failed=steps.failed, held=held))
        return steps.failed

    def leave(self) -> None:
        self._handle.runner.attended_until = -inf

    def _attend(self) -> None:
        """A program that turns its own clock under a running scheduler has had no outage."""
        if self._handle.clock is not real_time:
            self._handle.runner.attended_until = monotonic() + _ATTENDS

    def _leave_marks(self) -> None:
        """The evidence that a scheduler is running: once a day, and often while a battle is on."""
        if self._handle.read(self._mark_wanted):
            with self._handle.runner.writing() as tx:
                clock_jumps.must_be_believable(tx)
                watching.beat(tx)
                tx.set_time("driven", tx.present)
                tx.commit()
        self._attend()

    def _mark_wanted(self, tx: Reading) -> bool:
        return not tx.about.manual_clock and ("driven" not in tx.times or self._next_mark(tx) <= tx.present)

    def _next_mark(self, tx: Reading) -> datetime:
        last = tx.times.get("driven") or max(tx.last_event, tx.last_written)
        # A mark that a fast clock left is put right at once.
        daily = last + clock_jumps.MARK_EVERY if last - tx.present < clock_jumps.MARK_EVERY else tx.present
        return min(daily, watching.next_beat(tx, self._battles) or daily)

    def _schedule_next(self, steps: Steps) -> None:
        try:
            outcome = self._handle.runner.run(planning.keep_scheduled, actor="scheduler", steps=steps)
        except (BadMonth, BadRulebook) as refusal:
            if not self._planning.delay:
                logger.warning("the next season cannot be scheduled: %s", refusal)
            self._planning.failed()
            return
        self._planning, self._needs_season = Backoff(), False
        if outcome.changed:
            logger.info("scheduled %s", ", ".join(outcome.notes))

    def _wait(self, tx: Reading, held: StepNames) -> timedelta:
        if self._needs_season and self._planning.over:
            return AT_ONCE
        due = tx.times.get("next_due", tx.present)
        if held and tx.steps_due:
            # `next_due` stays at a step that fails, so the agenda itself is asked for the others.
            due = next((step.moment for step in agenda(tx) if (step.action, step.subject) not in held), None)
        if due and due <= tx.present:
            return AT_ONCE
        moments = [due] if due else []
        if self._grace:
            # A silence of half the grace counts as a stop.
            moments.append(seen + self._grace / 5 if (seen := tx.times.get("seen")) else tx.present)
        if tx.about.manual_clock:
            return NO_HURRY
        moments.append(self._next_mark(tx))
        # League time stands still while the real clock is behind the last event.
        return min(moments) - tx.wall_clock() if min(moments) > tx.present else AT_ONCE

    def review(self, tx: Reading) -> None:
        state = head_of(tx.db)[0], tx.times.get("next_due"), tx.times.get("clock")
        rest = _REVIEW_LATEST if state == self._reviewed[0] else _REVIEW_SOONEST
        if monotonic() - self._reviewed[1] < rest:
            return
        league = league_of(tx)
        grace = shortest_grace(league)
        self._grace = length(grace) if grace else None
        self._needs_season = self._keep_scheduled and league.lacks_a_season
        self._battles = watching.windows(tx)
        self._log_changes(tx)
        self._reviewed = state, monotonic()

    def _log_changes(self, tx: Reading) -> None:
        """Each thing is said once, when it becomes true."""
        found = health(tx, NO_HURRY)
        waiting = {(item.subject, item.state): item for item in found.waiting}
        for subject, state in sorted(self._waiting - waiting.keys()):
            logger.info("%s is no longer %s", subject, state)
        for item in (item for key, item in waiting.items() if key not in self._waiting):
            logger.warning("%s is %s: %s", item.subject, item.state, item.detail)
        if tx.about.manual_clock:
            outlook = "the clock is manual: only `season advance --to` or `season clock real` moves it"
        elif step := next((step for step in agenda(tx) if not step.frequent), None):
            outlook = f"next: {step.action} {step.subject} at {tx.show(step.moment)}"
        elif waiting or found.next_due or self._needs_season or league_of(tx).open_season:
            outlook = ""
        else:
            outlook = "nothing is scheduled: `season schedule YYYY-MM` adds a season"
        if outlook and outlook != self._outlook:
            logger.info("%s", outlook)
        self._waiting, self._outlook = set(waiting), outlook
