"""Rebuilding every projection from the events, in place or to compare."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import zip_longest
from pathlib import Path
from tempfile import gettempdir

from sqlalchemy import Connection, MetaData, Table, func, inspect, select

from domain.text import counted
from season.engine.answers import Outcome
from season.engine.handle import Handle
from season.engine.projection import create_afresh
from season.engine.scratch import scratch_file
from season.engine.store import tables
from season.engine.store.checksums import verify_snapshot
from season.engine.store.columns import as_stored
from season.engine.store.database import Database
from season.engine.store.errors import StorageFailure
from season.engine.store.format import FORMAT
from season.engine.store.tables import head_of
from season.engine.transaction import Reading, Writing


def replay(tx: Writing, *, reshape: bool = False) -> Outcome:
    """`reshape` is for an upgrade, after which the tables may have other columns."""
    db, metadata = tx.db, tx.wiring.tables
    # On PostgreSQL, dropping a table would make its readers wait.
    if reshape or db.dialect.name == "sqlite":
        metadata.drop_all(db)
    else:
        metadata.drop_all(db, [metadata.tables[name] for name in _misshapen(db, metadata)])
    metadata.create_all(db)
    tables.metadata.create_all(db)
    for table in (*metadata.sorted_tables, tables.snapshots):
        db.execute(table.delete())
    with _indexed_last(db, metadata) if db.dialect.name == "sqlite" else nullcontext():
        events = _project(tx, db)
    return Outcome(
        events, f"rebuilt {counted(len(metadata.tables), 'table')} from {counted(events, 'event')}"
    )


@contextmanager
def _indexed_last(db: Connection, metadata: MetaData) -> Iterator[None]:
    late = [
        index for table in metadata.sorted_tables for index in table.indexes if index.info.get("for_queries")
    ]
    for index in late:
        index.drop(db)
    yield
    # SQLite sorts in as much memory as its cache may take, and on top of it.
    usual = db.exec_driver_sql("PRAGMA cache_size").scalar_one()
    db.exec_driver_sql("PRAGMA cache_size = -4096")
    try:
        for index in late:
            index.create(db)
    finally:
        db.exec_driver_sql(f"PRAGMA cache_size = {usual}")


def upgrade(handle: Handle, found: int) -> None:
    try:
        handle.runner.upgrade(lambda tx: replay(tx, reshape=True))
    except StorageFailure as failure:
        # A command that only reads would otherwise fail to write, and not say why it tried.
        why = f"{handle.database.name} is in format {found}, and opens only once it is upgraded to {FORMAT}"
        raise type(failure)(f"{why}: {failure}") from failure


def _misshapen(db: Connection, metadata: MetaData) -> dict[str, str]:
    """What is wrong with each table that cannot be read as it stands."""
    stored = {name: {c["name"] for c in of} for (_, name), of in inspect(db).get_multi_columns().items()}
    return {
        name: "a column is missing" if name in stored else "the table is missing"
        for name, table in metadata.tables.items()
        if not stored.get(name, set()).issuperset(table.c.keys())
    }


def _project(tx: Reading, into: Connection) -> int:
    head = head_of(tx.db)[0]
    for batch in tx.log.batches():
        tx.wiring.project(into, batch)
        tx.report("Replaying", batch[-1].position, head)
    return head


def differences(tx: Reading) -> list[str]:
    """How the stored tables differ from a rebuild, which is made in a scratch file so that nothing is written."""
    if damage := _unsound_log(tx.db):
        return [f"events: {damage}; go back to a backup"]
    metadata = tx.wiring.tables
    with scratch_file(Path(gettempdir()), "season-check-") as draft:
        scratch = Database(draft)
        # It explains whatever fails within, and the league is read there too.
        scratch.name = f"the league (or its rebuild in {draft.parent})"
        try:
            with scratch.writing() as rebuilt:
                create_afresh(rebuilt, metadata)
                _project(tx, rebuilt)
                faults = _misshapen(tx.db, metadata)
                missing = [f"{name}: {fault}" for name, fault in faults.items()]
                tables_there = (table for name, table in metadata.tables.items() if name not in faults)
                missing += _unsound_snapshots(tx.db)
                return missing + [line for table in tables_there for line in _compare(table, tx.db, rebuilt)]
        finally:
            scratch.close()


def _unsound_log(db: Connection) -> str | None:
    """What no checksum shows: an event that is gone, or an index that hides one from its stream."""
    position = tables.events.c.position
    if db.dialect.name == "sqlite":
        verdict = db.exec_driver_sql("PRAGMA integrity_check(events)").scalars().all()[0]
        if verdict != "ok":
            return f"the log is damaged ({' '.join(verdict.split())})"
    logged, head = db.execute(select(func.count(), func.max(position))).one()
    if logged == head:
        return None
    numbered = select(position, func.row_number().over(order_by=position).label("n")).subquery()
    first = db.execute(select(func.min(numbered.c.n)).where(numbered.c.n != numbered.c.position)).scalar()
    return f"{counted(head - logged, 'event')} missing from the log, which is damaged at event {first}"


def _unsound_snapshots(db: Connection) -> list[str]:
    try:
        with db.execute(tables.STORED_SNAPSHOTS.execution_options(yield_per=100)) as rows:
            for row in rows:
                verify_snapshot(row)
    except StorageFailure as damage:
        return [f"snapshots: {damage}"]
    return []


def _compare(table: Table, stored: Connection, rebuilt: Connection) -> Iterator[str]:
    query = select(*map(as_stored, table.c)).order_by(*table.primary_key).execution_options(yield_per=5_000)
    with stored.execute(query) as have, rebuilt.execute(query) as want:
        for found, expected in zip_longest(have, want):
            if found != expected:
                shown = [dict(row._mapping) if row else "no more rows" for row in (found, expected)]
                yield f"{table.name}: has {shown[0]} where the events give {shown[1]}"
                return
