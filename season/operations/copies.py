"""Copies of a whole league: a backup, an exported log, and a league made from one."""

import os
import sqlite3
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from sqlalchemy import Connection, select
from sqlalchemy.exc import IntegrityError

from domain.text import counted
from season.engine.answers import Outcome
from season.engine.features import Wiring
from season.engine.handle import Handle
from season.engine.replay import replay
from season.engine.store import format as formats
from season.engine.store import tables
from season.engine.store.batches import Writer
from season.engine.store.checksums import opened, sealed, verify
from season.engine.store.database import Database
from season.engine.store.errors import LeagueExists, StorageFailure, missing
from season.engine.store.tables import head_of
from season.engine.transaction import Clock, Progress, Reading
from season.operations import log_file
from season.operations.log_file import LogFile, Row
from season.operations.new_file import new_file, unwritable

# All that no replay can bring back.
KEPT = {"event": tables.events, "setting": tables.settings, "receipt": tables.receipts}
_BATCH = 2_000
Edit = Callable[[Iterable[Row]], Iterable[Row]]


def export_log(tx: Reading, path: str | os.PathLike[str]) -> Outcome:
    outcome = _saved(tx, path)
    with new_file(path) as draft, closing(_rows(tx)) as rows:
        log_file.write(draft, rows, compressed=Path(path).suffix.lower() == ".gz")
    return outcome


def backup(tx: Reading, path: str | os.PathLike[str]) -> Outcome:
    outcome = _saved(tx, path)
    with new_file(path) as draft:
        if isinstance(source := tx.db.connection.driver_connection, sqlite3.Connection):
            _copy_pages(source, draft, path)
            with closing(Database(draft)) as copy, copy.reading() as db:
                deque(map(verify, _events(db, tx.report)), maxlen=0)
        else:
            _rebuild(tx, draft, path, iter)
    return outcome


def rebuilt(tx: Reading, path: str | os.PathLike[str], edit: Edit) -> None:
    """A backup of what `edit` makes of the league's rows."""
    with new_file(path) as draft:
        _rebuild(tx, draft, path, edit)


def _rebuild(tx: Reading, draft: Path, path: str | os.PathLike[str], edit: Edit) -> None:
    with closing(Database(draft)) as copy, closing(_rows(tx)) as rows:
        copy.name = str(path)
        _fill(Handle(copy, tx.wiring, tx.wall_clock, tx.report), formats.FORMAT, edit(rows))


def import_log(
    location: str | os.PathLike[str],
    path: str | os.PathLike[str],
    wiring: Wiring,
    clock: Clock,
    progress: Progress | None,
) -> Handle:
    file = LogFile(path)
    # Read through once first, so that a damaged export leaves not even an empty database behind.
    deque(file.rows(), maxlen=0)
    handle = Handle(Database(location, create=True), wiring, clock, progress)
    try:
        _fill(handle, file.format, file.rows())
    except BaseException as error:
        handle.database.close()
        # Only an export that was edited, and given a new checksum, gets this far.
        cause = error.__cause__ if isinstance(error.__cause__, IntegrityError | ValidationError) else error
        if isinstance(cause, IntegrityError | ValidationError | LookupError):
            raise file.damaged(f"its events make no league ({str(cause).splitlines()[0]})") from error
        raise
    return handle


def _saved(tx: Reading, path: str | os.PathLike[str]) -> Outcome:
    """Asked before copying: a transaction's first read fixes the view that it has."""
    events = head_of(tx.db)[0]
    return Outcome(events, f"saved {counted(events, 'event')} and the league's settings in {path}")


def _rows(tx: Reading) -> Generator[Row, None, None]:
    with closing(_events(tx.db, tx.report)) as events:
        yield from (("event", opened(row)._asdict()) for row in events)
    for kind in ("setting", "receipt"):
        query = select(KEPT[kind]).order_by(*KEPT[kind].primary_key).execution_options(yield_per=_BATCH)
        with tx.db.execute(query) as rows:
            yield from ((kind, row._asdict()) for row in rows)


def _events(db: Connection, report: Progress) -> Generator[Sequence[Any], None, None]:
    head = head_of(db)[0]
    query = tables.STORED_EVENTS.order_by(tables.events.c.position).execution_options(yield_per=_BATCH)
    with db.execute(query) as rows:
        for number, row in enumerate(rows, 1):
            if row.position != number:
                raise missing(number)
            if number % _BATCH == 0 or number == head:
                report("Copying", number, head)
            yield row


def _fill(handle: Handle, stored_format: int, rows: Iterable[Row]) -> None:
    """The rows go into the tables of their own format, and are upgraded like any stored league."""

    def load(db: Connection) -> None:
        name = handle.database.name
        if formats.stored_format(db, name):
            raise LeagueExists(
                f"{name} already holds a league, which is never overwritten; name another with --db"
            )
        formats.migrate(db, stored_format)
        out = Writer(db)
        for number, (kind, columns) in enumerate(rows, 1):
            out.insert(KEPT[kind], **(sealed(columns) if kind == "event" and stored_format > 1 else columns))
            if number % _BATCH == 0:
                out.flush()
        out.flush()

    with handle.runner.founding(load) as tx:
        replay(tx)


def _copy_pages(source: sqlite3.Connection, draft: Path, path: str | os.PathLike[str]) -> None:
    try:
        with closing(sqlite3.connect(draft)) as copy:
            source.backup(copy)
            if copy.execute("SELECT 1 FROM settings WHERE name = ?", [tables.UNSWEPT]).fetchone():
                copy.execute("VACUUM")
            verdict = copy.execute("PRAGMA integrity_check(1)").fetchone()[0]
    except sqlite3.Error as error:
        if not error.sqlite_errorname.startswith("SQLITE_CORRUPT"):
            raise unwritable(path, error) from error
        verdict = str(error)
    if verdict != "ok":
        cause = " ".join(verdict.split())
        raise StorageFailure(f"the league's file is damaged ({cause}); go back to an earlier backup")
