"""What a SQLite file needs: durable commits, waits that can be interrupted, and checkpoints that race nothing."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import Engine, NullPool, QueuePool, create_engine
from sqlalchemy.util import LRUCache

from season.engine.store import waiting
from season.engine.store.waiting import SLICE_SECONDS, Wait

# The write-ahead log is cut back to this, so a longer one is due a checkpoint. At SQLite's own 4 MiB, nearly every
# batch of scores would be, since each key changes another page.
WAL_BYTES = 16 * 2**20
# Less than the smallest league, all of which a VACUUM writes to the log.
_FEW_PAGES = 64 * 2**10
_SETTINGS = (
    "synchronous = FULL",
    # On macOS, a plain fsync leaves the data in the drive's cache.
    "fullfsync = ON",
    "cache_size = -65536",
    "wal_autocheckpoint = 0",
)


@cache
def _pattern() -> Engine:
    """SQLAlchemy keeps compiled statements by dialect. Every file borrows this one's, so each is compiled once."""
    engine = create_engine(
        "sqlite://", poolclass=NullPool, execution_options={"compiled_cache": LRUCache(1000)}
    )
    # A dialect learns SQLite's version from its first connection.
    engine.connect().close()
    return engine


def _engine(connect: Callable[[], Any], *, last_used_first: bool = False) -> Engine:
    like = _pattern()
    pool = QueuePool(connect, max_overflow=-1, use_lifo=last_used_first, dialect=like.dialect)
    return Engine(pool, like.dialect, like.url, execution_options=like.get_execution_options())


class SQLiteFile:
    def __init__(self, path: Path, create: bool) -> None:
        self._uri = f"{path.absolute().as_uri()}?mode={'rwc' if create else 'rw'}"
        self._wal = Path(f"{path.resolve()}-wal")
        # A commit empties the page cache of every other connection, so the one that was used last is used next.
        self.engine = _engine(self._connect, last_used_first=True)
        self.impatient = _engine(lambda: self._open(timeout=0))

    def lock(self, db: sqlite3.Connection, wait: Wait) -> None:
        """Begin the one write transaction, after a checkpoint if one is due."""
        patiently(db, "BEGIN IMMEDIATE", wait)
        if self._wal_bytes() > WAL_BYTES:
            self._checkpoint(db, wait)

    def rebuild(self, db: sqlite3.Connection, readers_seconds: float) -> bool:
        """Build the file afresh and empty its write-ahead log. False if a reader stayed at the old pages."""
        patiently(db, "VACUUM", Wait())
        deadline, pause = time.monotonic() + readers_seconds, 0.0
        # A TRUNCATE checkpoint that cannot get the lock goes on without it. So a write restarts the log instead.
        db.execute("PRAGMA journal_size_limit = 0")
        try:
            while True:
                patiently(db, "BEGIN IMMEDIATE", wait := Wait())
                self._checkpoint(db, wait, pause)
                db.execute("PRAGMA user_version = 0")
                db.execute("COMMIT")
                if self._wal_bytes() < _FEW_PAGES:
                    return True
                if time.monotonic() > deadline:
                    return False
                time.sleep(pause := 0.1)
        finally:
            db.execute(f"PRAGMA journal_size_limit = {WAL_BYTES}")

    def _checkpoint(self, db: sqlite3.Connection, wait: Wait, pause: float = 0) -> None:
        """`db` has the lock, before and after. Readers who would hinder it, or the restart, get a `pause`.

        Before 3.51.3, a checkpoint that begins while another connection restarts the write-ahead log can lose a
        commit (sqlite.org/wal.html, "The WAL-Reset Bug"). SQLite's own come after a commit has let go of the
        lock. Ours are made under it, where nobody can write.
        """
        time.sleep(pause)
        # As with SQLite's own, one that fails is made later. A connection in a transaction cannot make one.
        with suppress(sqlite3.OperationalError), closing(self.engine.raw_connection()) as other:
            other.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
        time.sleep(pause)
        # Only a transaction that begins after the checkpoint can restart the log.
        db.execute("ROLLBACK")
        patiently(db, "BEGIN IMMEDIATE", wait)

    def _wal_bytes(self) -> int:
        try:
            return self._wal.stat().st_size
        except FileNotFoundError:
            return 0

    def _open(self, timeout: float = 5) -> sqlite3.Connection:
        # Without an isolation level the driver begins nothing itself, which leaves BEGIN IMMEDIATE to us.
        return sqlite3.connect(
            self._uri, timeout=timeout, isolation_level=None, check_same_thread=False, uri=True
        )

    def _connect(self) -> sqlite3.Connection:
        db, wait = self._open(), Wait()
        for setting in (*_SETTINGS, f"journal_size_limit = {WAL_BYTES}"):
            patiently(db, f"PRAGMA {setting}", wait)
        return db


def look(db: sqlite3.Connection) -> None:
    """Begin a view. It waits only while another program has the whole file, or recovers it after a crash."""
    db.execute("BEGIN")
    patiently(db, "PRAGMA schema_version", Wait())


def patiently(db: sqlite3.Connection, statement: str, wait: Wait) -> None:
    """SQLite's own wait for a lock is deaf to signals, so it is taken in slices."""
    db.execute(f"PRAGMA busy_timeout = {SLICE_SECONDS * 1000:.0f}")
    try:
        while True:
            try:
                db.execute(statement).fetchall()
                return
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY") or wait.over:
                    raise
            # For some locks, such as the one that changing the journal needs, SQLite does not wait at all.
            time.sleep(0.001)
    finally:
        db.execute(f"PRAGMA busy_timeout = {waiting.LOCK_WAIT_SECONDS * 1000:.0f}")
