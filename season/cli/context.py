"""What every command shares: the league that --db names, progress, and messages on standard error."""

import atexit
import gc
import io
import logging
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import season
from season.api import doors
from season.text.plain import Words, printable

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID


@dataclass
class Globals:
    db: str = "season.db"
    actor: str = "cli"
    retry_key: str | None = None
    words: Words = field(default_factory=dict)
    """Those of the league that was read."""

    @property
    def command(self) -> str:
        """What to type for this league. An address may hold a password, so it is not repeated."""
        where = "URL" if "://" in self.db else shlex.quote(self.db)
        return "season" if self.db == Globals.db else f"season --db {where}"


GLOBALS = Globals()
NOT_SCHEDULED = "Nothing is scheduled: `season start` or `season schedule YYYY-MM` adds a season."


def idle(league: "season.League") -> str:
    """Why no step is to come."""
    number = league.about().season
    return (
        f"Season {number} waits for its matches; `season fixtures --open` lists them."
        if number
        else NOT_SCHEDULED
    )


def not_drawn(league: "season.League") -> str:
    """Where to look, when nothing is drawn."""
    if league.rulebook().calendar.dated:
        return "`season calendar` says when."
    begun = any(row.state == "open" and row.starts for row in league.seasons())
    return "`season fixtures --open` lists what is to play." if begun else "`season start` opens the matches."


def say(message: str) -> None:
    """A message for a person. Data goes to standard output, and this does not."""
    progress.stop()
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)


class _ToStandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(self.format(record))


def set_up(*, whole_process: bool) -> None:
    if whole_process:
        # Imports and bulk steps make many objects and few cycles, and nothing needs collecting on the way out.
        gc.set_threshold(200_000, 20, 20)
        atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    logger = logging.getLogger("season")
    logger.handlers, logger.propagate = [_ToStandardError()], False
    logger.setLevel(logging.INFO)
    # It warns of a lost connection, which the refusal explains.
    logging.getLogger("psycopg").setLevel(logging.ERROR)


def log_with_times() -> list[logging.Handler]:
    """For a command that runs until it is stopped."""
    handlers = logging.getLogger("season").handlers
    for handler in handlers:
        handler.setFormatter(
            logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%S%z")
        )
    return handlers


class _Progress:
    """A bar on a terminal; elsewhere a line for each quarter of work that is large."""

    def __init__(self) -> None:
        self._bar: Progress | None = None
        self._task: TaskID | None = None
        self._last: tuple[str, int] | None = None

    def __call__(self, task: str, done: int, total: int) -> None:
        if not sys.stderr.isatty():
            quarter = task, 4 * done // max(1, total)
            if quarter != self._last and (total >= 5_000 or task == "Playing"):
                print(f"{printable(task)}: {done:,} of {total:,}", file=sys.stderr)
            self._last = quarter
            return
        if self._bar is None or self._task is None:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

            columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
            self._bar = Progress(
                *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self._task = self._bar.add_task(task)
            self._bar.start()
        self._bar.update(self._task, description=printable(task), completed=done, total=total)

    def stop(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None


progress = _Progress()


@contextmanager
def writing(*, once: bool = True) -> Iterator["season.League"]:
    with season.open(GLOBALS.db, progress=progress) as league:
        GLOBALS.words = doors.words.of(league)
        yield league.acting(actor=GLOBALS.actor, retry_key=GLOBALS.retry_key if once else None)


@contextmanager
def reading() -> Iterator["season.League"]:
    with season.open(GLOBALS.db, progress=progress) as league:
        GLOBALS.words = doors.words.of(league)
        yield league
        if league.steps_due():
            say("Steps are due, so this may be behind the calendar: `season advance` does them.")


def report(outcome: "season.Outcome", dry_run: bool = False) -> None:
    say("\n  ".join([outcome.summary[:1].upper() + outcome.summary[1:] + ".", *outcome.notes]))
    if dry_run:
        say("That was a dry run: nothing was changed.")
