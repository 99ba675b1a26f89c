"""Connections to SQLite or PostgreSQL: one writer at a time, locked before it reads; readers never wait."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from season.engine.store import sqlite, waiting
from season.engine.store.errors import LeagueBusy, NoLeague, NotALeague, StorageFailure
from season.engine.store.query import driver_of
from season.engine.store.waiting import Wait

# Any number will do, so long as every version takes the same lock: this one spells "grandlin".
_WRITER_LOCK = 0x6772616E646C696E
# By default either end waits two hours for a silent one that has vanished, and 15 minutes for one that leaves
# data unacknowledged. A server would keep its lock that long.
_PATIENCE = {
    "connect_timeout": 10,
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "keepalives_count": 3,
    "tcp_user_timeout": 60_000,
}
_SERVER_PATIENCE = (
    "-c tcp_keepalives_idle=30 -c tcp_keepalives_interval=10 -c tcp_keepalives_count=3 "
    "-c tcp_user_timeout=60000"
)
# A failure to connect has no code, only the server's words.
_TURNED_AWAY = re.compile(r'(database|role) ".*" does not exist|authentication failed|no password|no pg_hba')
_NOT_ALLOWED = ("SQLITE_READONLY", "SQLITE_CANTOPEN", "42501", "25006")


class Database:
    def __init__(self, location: str | os.PathLike[str], *, create: bool = False) -> None:
        url = _url(os.fspath(location))
        self.path = Path(url.database or "") if url.drivername == "sqlite" else None
        self.name = str(self.path) if self.path else _without_password(url)
        if self.path and self.path.is_dir():
            raise NotALeague(f"{self.name} is a folder; name a file in it with --db")
        if self.path and not create and not self.path.exists():
            raise NoLeague(
                f"there is no league at {self.name}; make one with `season init`, or name one with --db"
            )
        if self.path and not self.path.absolute().parent.is_dir():
            raise NoLeague(f"there is no folder {self.path.parent} to keep a league in")
        self._file = sqlite.SQLiteFile(self.path, create) if self.path else None
        self.engine = self._file.engine if self._file else _postgresql(url)
        self._glancing = self._file.impatient if self._file else _postgresql(url, glancing=True)

    def close(self) -> None:
        # The last connection to close makes a checkpoint, so it must be one that is set to sync in full.
        self._glancing.dispose()
        self.engine.dispose()

    @contextmanager
    def connected(self) -> Iterator[Connection]:
        """A connection on which whatever is not committed is rolled back."""
        try:
            with self.engine.connect() as db:
                try:
                    yield db
                except DBAPIError:
                    # After a failed commit, SQLAlchemy would pool the connection with its lock still held.
                    db.rollback()
                    raise
        except DBAPIError as error:
            raise self._explained(error) from error
        except PoolTimeout as error:
            raise LeagueBusy(f"every connection to {self.name} is in use; try again") from error

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view."""
        with self.connected() as db:
            if self._file:
                db.begin()
                with driver_of(db) as driver:
                    sqlite.look(driver)
            else:
                db.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield db

    @contextmanager
    def glancing(self) -> Iterator[Connection]:
        """For a `Query` at the least cost. Each sees the latest commit, and may fail where `reading` would not."""
        try:
            with self._glancing.connect() as db:
                try:
                    yield db
                except DBAPIError:
                    db.invalidate()
                    raise
        except DBAPIError as error:
            raise StorageFailure(str(self._explained(error))) from error

    @contextmanager
    def writing(self, wait: Wait | None = None) -> Iterator[Connection]:
        """The league's one writer. The caller commits."""
        wait = wait or Wait()
        with self.connected() as db:
            if self._file:
                db.begin()
                with driver_of(db) as driver:
                    self._file.lock(driver, wait)
            else:
                # The connection's own limit is the whole wait, which saves a round trip unless some is spent.
                if wait.spent > waiting.SLICE_SECONDS:
                    db.exec_driver_sql(f"SET LOCAL lock_timeout = {int(wait.left * 1000) + 100}")
                db.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})")
            yield db

    def prepare(self) -> None:
        """Make a new SQLite file one whose readers do not wait for its writer; check PostgreSQL's encoding."""
        with self.connected() as db:
            if self._file:
                if not db.exec_driver_sql("SELECT 1 FROM sqlite_master").first():
                    with driver_of(db) as driver:
                        sqlite.patiently(driver, "PRAGMA journal_mode = WAL", Wait())
            elif db.exec_driver_sql("SHOW server_encoding").scalar() not in ("UTF8", "SQL_ASCII"):
                raise NotALeague(f"{self.name} cannot hold every name; create a database with ENCODING UTF8")

    def clear_unused_bytes(self, readers_seconds: float) -> None:
        """Of a SQLite file. PostgreSQL's are left to its administrator."""
        if self._file:
            with self.connected() as db, driver_of(db) as driver:
                # Only a file that is built afresh is sure to be clean: `secure_delete` misses what an earlier
                # version freed, and the copies that a page keeps of rows which have moved to another.
                if not self._file.rebuild(driver, readers_seconds):
                    raise StorageFailure("a reader, such as a backup or an export, is still at the old pages")

    def _explained(self, error: DBAPIError) -> Exception:
        cause = " ".join(str(error.orig).split("\nLINE")[0].split())
        code = getattr(error.orig, "sqlite_errorname", None) or getattr(error.orig, "sqlstate", None) or ""
        if code == "SQLITE_NOTADB":
            return NotALeague(f"{self.name} is not a league; name another file with --db")
        if code.startswith("SQLITE_BUSY") or code == "55P03":
            return waiting.busy(self.name)
        if code.startswith(("SQLITE_CORRUPT", "XX001", "XX002")):
            return StorageFailure(f"{self.name} is damaged ({cause}); go back to a backup")
        if code in ("42P01", "42703") or cause.startswith(("no such table", "no such column")):
            return StorageFailure(f"{self.name} lacks a table ({cause}); `season replay` rebuilds the tables")
        if code in ("SQLITE_FULL", "53100") or code.startswith("SQLITE_IOERR"):
            return StorageFailure(
                f"{self.name} cannot be written ({cause}); free some disk space and try again"
            )
        if _TURNED_AWAY.search(cause):
            return StorageFailure(
                f"{self.name} cannot be reached ({cause}); check the URL and PGPASSWORD. "
                "A new league needs an empty database, which `createdb` makes"
            )
        if code.startswith(_NOT_ALLOWED):
            return StorageFailure(f"{self.name} does not allow this ({cause}); check who may write to it")
        return StorageFailure(
            f"the database at {self.name} failed: {cause}. Nothing is half written; try again once it is back"
        )


def _url(location: str) -> URL:
    if not location or "\0" in location:
        raise NoLeague("name the league's file or URL with --db")
    if "://" not in location:
        return URL.create("sqlite", database=os.path.expanduser(location))
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        raise NoLeague("--db is not a URL such as postgresql://user@host/database") from None
    backend = url.get_backend_name()
    if backend in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg")
    if backend == "sqlite" and url.database:
        return url.set(drivername="sqlite")
    raise NoLeague(f"a league is kept in a SQLite file or in PostgreSQL, not in {_without_password(url)}")


def _without_password(url: URL) -> str:
    shown = url.set(drivername=url.get_backend_name()).difference_update_query(["password"])
    return shown.render_as_string(hide_password=True)


def _postgresql(url: URL, *, glancing: bool = False) -> Engine:
    options = (
        f"-c lock_timeout={waiting.LOCK_WAIT_SECONDS}s {_SERVER_PATIENCE} {url.query.get('options', '')}"
    )
    return create_engine(
        url,
        pool_pre_ping=not glancing,
        max_overflow=45,
        isolation_level="AUTOCOMMIT" if glancing else "READ COMMITTED",
        connect_args={name: url.query.get(name, value) for name, value in _PATIENCE.items()}
        | {"options": options, "client_encoding": "utf8"},
    )
