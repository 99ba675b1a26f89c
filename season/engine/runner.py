"""The one owner of transactions: due steps first, then the command, and the answer only after the commit."""

import gc
import logging
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from math import inf
from threading import RLock
from time import monotonic
from typing import TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import InterfaceError, OperationalError

from domain.errors import Refusal
from domain.phrases import phrase, recalled
from domain.plugins import PluginFailed, PluginMissing
from domain.words import speaking
from season.engine import failures
from season.engine.answers import Done, Waiting
from season.engine.clock_jumps import must_be_believable
from season.engine.features import Wiring
from season.engine.group_commit import GroupCommit
from season.engine.projection import create_afresh
from season.engine.retries import Retry
from season.engine.steps import Step, StepFailed, agenda
from season.engine.store.database import Database
from season.engine.store.errors import LeagueBusy
from season.engine.store.format import FORMAT, migrate, require_current
from season.engine.store.log import WriterLog
from season.engine.store.waiting import SLICE_SECONDS, Wait, busy
from season.engine.transaction import Clock, Progress, Writing

T = TypeVar("T")
logger = logging.getLogger("season.steps")


@dataclass
class Steps:
    """What one call did and failed to do of the agenda."""

    done: list[Done] = field(default_factory=list)
    failed: dict[tuple[str, str], Waiting] = field(default_factory=dict)
    held: Collection[tuple[str, str]] = ()
    """The action and subject of each step that is not to be tried."""
    present: datetime | None = None
    """After a frequent step the real clock stands still for this call, or it might never catch up."""
    command_first: bool = False
    """The command vouches for the clock, and only then makes the steps due."""
    unnoted: list[tuple[str, str, Step | None]] = field(default_factory=list)
    """Failures of plug-ins, for `health`. They are written once the transaction that they spoilt is over."""

    def due(self, tx: Writing) -> Iterator[Step]:
        passed_over = {*self.failed, *self.held}
        return (s for s in agenda(tx) if s.moment <= tx.present and (s.action, s.subject) not in passed_over)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A bulk step makes millions of objects and no cycles; searching them for some took a third of its time."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()


class Runner:
    def __init__(self, database: Database, wiring: Wiring, clock: Clock, progress: Progress | None) -> None:
        self._database, self._wiring, self._clock, self._progress = database, wiring, clock, progress
        self._log: WriterLog | None = None
        self.attended_until = -inf
        """By `monotonic`. See `Writing.attended`."""
        # The database's lock would do for threads too, but aggregates return to the cache after the commit.
        self._lock = RLock()
        self.group_commit = GroupCommit(lambda command, wait: self.run(command, shared=True, wait=wait))

    @contextmanager
    def _locked(self, wait: Wait) -> Iterator[Connection]:
        while not self._lock.acquire(timeout=SLICE_SECONDS):
            if wait.over:
                raise busy(self._database.name)
        try:
            with self._database.writing(wait) as db:
                yield db
        finally:
            self._lock.release()

    @contextmanager
    def writing(self, wait: Wait | None = None) -> Iterator[Writing]:
        """A transaction that is rolled back unless it is committed."""
        with self._locked(wait or Wait()) as db, _collector_paused():
            require_current(db, self._database.name)
            tx = self._begin(db)
            try:
                with speaking(tx.words):
                    yield tx
            finally:
                tx.abandon()

    @contextmanager
    def founding(self, make_room: Callable[[Connection], None]) -> Iterator[Writing]:
        """The transaction that makes a league's tables and its first events: all of them, or none."""
        self._database.prepare()
        with self._locked(Wait()) as db:
            make_room(db)
            migrate(db)
            create_afresh(db, self._wiring.tables)
            tx = self._begin(db)
            yield tx
            tx.commit()

    def upgrade(self, rebuild: Callable[[Writing], object]) -> None:
        """Bring the league up to this version's format: all the way, or not at all."""
        with self._locked(Wait()) as db, _collector_paused():
            # Another process may have done it while this one waited for the lock.
            if (found := require_current(db, self._database.name)) < FORMAT:
                migrate(db)
                tx = self._begin(db)
                rebuild(tx)
                tx.commit()
                logger.info("upgraded %s from format %s to %s", self._database.name, found, FORMAT)

    def _begin(self, db: Connection) -> Writing:
        self._log = self._log or WriterLog(db, self._wiring.features)
        tx = Writing(db, self._wiring, self._clock, self._progress, self._log)
        tx.attended = monotonic() < self.attended_until
        return tx

    def run(
        self,
        command: Callable[[Writing], T],
        *,
        actor: str | None = None,
        retry: Retry[T] | None = None,
        dry_run: bool = False,
        steps: Steps | None = None,
        shared: bool = False,
        wait: Wait | None = None,
    ) -> T:
        steps = steps or Steps()
        with self._noting(steps, dry_run):
            return self._run(command, actor, retry, dry_run, steps, shared, wait)

    @contextmanager
    def _noting(self, steps: Steps, dry_run: bool = False) -> Iterator[None]:
        try:
            yield
        except PluginFailed as failure:
            logger.error("%s", failure, exc_info=True)
            steps.unnoted += [] if dry_run else [(failure.plugin, str(failure), None)]
            raise
        finally:
            while steps.unnoted:
                self.note(*steps.unnoted.pop())

    def note(self, subject: str, cause: str | None, step: Step | None = None) -> None:
        """A plug-in's failure, or the end of it. If that cannot be written, the caller's own answer still stands."""
        with suppress(Refusal), self.writing() as tx:
            failures.note(tx, subject, cause, step)

    def _run(
        self,
        command: Callable[[Writing], T],
        actor: str | None,
        retry: Retry[T] | None,
        dry_run: bool,
        steps: Steps,
        shared: bool,
        wait: Wait | None,
    ) -> T:
        while True:
            with self.writing(wait) as tx:
                # Time that goes on its own steps is no waiting.
                wait = None
                # The command shares its lock and its `now` with the finding that no step is due.
                if self._step(tx, steps, shared):
                    continue
                tx.do_due_steps = partial(self._follow_up, tx, steps)
                tx.actor, tx.retry_key = actor, retry.key if retry else None
                try:
                    answer = retry.once(tx, command) if retry else command(tx)
                except StepFailed:
                    continue
                if dry_run:
                    return answer
                self._commit(tx)
                unblocked = tx.steps_due
                break
        try:
            if unblocked:
                self.catch_up(steps)
        except Exception as error:
            # The command is safe, so it is acknowledged. The next writer takes up the steps.
            logger.error("due steps wait: %s", error, exc_info=not isinstance(error, Refusal))
        return answer

    def catch_up(self, steps: Steps, stop: Callable[[], bool] = lambda: False) -> None:
        """Do every due step, each in a transaction of its own."""
        while not stop():
            try:
                with self._noting(steps), self.writing(Wait(stop)) as tx:
                    if not self._step(tx, steps):
                        self._commit(tx)
                        return
            except LeagueBusy:
                if not stop():
                    raise

    def _step(self, tx: Writing, steps: Steps, shared: bool = False) -> bool:
        """Try the earliest due step, if there is one. That uses the transaction up."""
        if not steps.command_first:
            must_be_believable(tx)
        if steps.present and not tx.about.manual_clock:
            tx.present = max(steps.present, tx.last_event)
        for feature in self._wiring.features():
            feature.before_steps(tx)
        untried = steps.due(tx) if tx.steps_due and not steps.command_first else iter(())
        step = next(untried, None)
        if step is None:
            return False
        later = next(untried, None)
        tx.until = later.moment if later else tx.present
        steps.present = tx.present if step.frequent else steps.present
        tx.now, tx.actor = max(step.moment, tx.last_event), "calendar"
        done = self._attempt(tx, step, steps)
        if done and step.frequent and shared and later is None:
            # A shared commit goes ahead whatever is refused, so it can carry this step too.
            tx.now = tx.present
            return False
        if done:
            # While another step is due, `next_due` may stay in the past.
            tx.commit() if later else self._commit(tx)
            steps.done.append(done)
            level = logging.DEBUG if step.frequent else logging.INFO
            logger.log(level, "%s %s %s: %s", tx.show(done.at), done.action, done.subject, done.detail)
        return True

    def _follow_up(self, tx: Writing, steps: Steps) -> None:
        cause = tx.now, tx.actor, tx.retry_key
        tx.until = tx.present
        while step := next(steps.due(tx), None):
            tx.now, tx.actor, tx.retry_key = max(step.moment, tx.last_event), "calendar", None
            if not self._attempt(tx, step, steps):
                raise StepFailed
        tx.now, tx.actor, tx.retry_key = cause

    def _attempt(self, tx: Writing, step: Step, steps: Steps) -> Done | None:
        at, since = tx.local(tx.now), tx.local(step.moment)
        try:
            detail = step.run(tx)
            tx.flush()
        except (OperationalError, InterfaceError):
            raise
        except Exception as error:
            # A step that fails holds up only what depends on it. It is reported, and tried again next time.
            cause = phrase(
                "{action} failed: {error}",
                action=recalled(step.action),
                error=error.phrase if isinstance(error, Refusal) else repr(error),
            )
            steps.failed[step.action, step.subject] = Waiting(step.subject, "failed", since, cause)
            if isinstance(error, PluginFailed | PluginMissing):
                steps.unnoted.append((step.subject, cause, step))
            traced = isinstance(error, PluginFailed) or not isinstance(error, Refusal)
            logger.error("%s: %s", step.subject, cause, exc_info=traced)
            return None
        return Done(at, step.action, step.subject, detail)

    def _commit(self, tx: Writing) -> None:
        tx.flush()
        moments: list[datetime] = [step.moment for step in agenda(tx)]
        tx.set_time("next_due", moments[0] if moments else None)
        tx.commit()
