"""Real processes that run the command line. They are forked, which saves a second of imports for each."""

import os
import signal
import sys
import tempfile
import time
import traceback
import warnings

from sqlalchemy import Engine, event, select

import season
from season.cli.main import main
from season.engine.store import tables
from season.engine.store.database import Database

# Only a fault takes this long, however loaded the machine.
PATIENCE = 90


def wait_for(condition, what=""):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"timed out: {what() if callable(what) else what}"
        time.sleep(0.03)
    return found


class Process:
    """Runs `work()`. Close every league first: a SQLite connection must not cross a fork."""

    def __init__(self, work):
        self._said, self._code = tempfile.TemporaryFile("a+b"), None  # noqa: SIM115
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            self.pid = os.fork()
        if self.pid == 0:
            code = 70
            try:
                sys.stdout = sys.stderr = open(self._said.fileno(), "a", buffering=1)  # noqa: SIM115
                code = work() or 0
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(code)

    @property
    def output(self):
        return os.pread(self._said.fileno(), 2**24, 0).decode()

    def ended(self):
        if self._code is None:
            pid, status = os.waitpid(self.pid, os.WNOHANG)
            self._code = os.waitstatus_to_exitcode(status) if pid else None
        return self._code is not None

    def wait(self):
        """The exit code, which is minus the signal's number if one killed it."""
        try:
            wait_for(self.ended, lambda: self.output)
        finally:
            self.kill()
        return self._code

    def kill(self):
        if not self.ended():
            os.kill(self.pid, signal.SIGKILL)
            self._code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])


def command(location, *words):
    """`season --db LOCATION WORDS` in this process, for its exit code."""
    try:
        main(["--db", str(location), *map(str, words)])
    except SystemExit as ending:
        return ending.code
    return 0


def run(location, *words, before=lambda: None):
    """The exit code and all that the command said, from a process of its own."""
    process = Process(lambda: (before(), command(location, *words))[1])
    return process.wait(), process.output


def on_every(name, act):
    """Calls `act(n)` for the nth SQLAlchemy event of this name, for the rest of the process."""
    seen = iter(range(1, sys.maxsize))
    event.listen(Engine, name, lambda *_: act(next(seen)))


def rows_of(location, table):
    database = Database(location)
    try:
        with database.reading() as db:
            return db.execute(select(table).order_by(*table.primary_key)).all()
    finally:
        database.close()


def log_of(location):
    """Every event, without when it was written."""
    return [row._asdict() | {"written": None, "checksum": None} for row in rows_of(location, tables.events)]


def assert_sound(location):
    with season.open(location) as league:
        assert league.check_replay() == []
