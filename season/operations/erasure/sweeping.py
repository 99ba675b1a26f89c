"""Clearing a SQLite file of what an erasure has deleted."""

import time

from sqlalchemy import Connection

from season.engine.handle import Handle
from season.engine.store.errors import StorageFailure
from season.engine.store.tables import UNSWEPT

READERS_SECONDS = 30


def sweep(handle: Handle) -> None:
    """After the erasure's commit, since SQLite does none of this in a transaction. `UNSWEPT` outlasts a crash."""
    erased = handle.read(lambda tx: tx.setting(UNSWEPT))
    if erased is None:
        return
    try:
        if handle.database.path:
            with handle.database.connected() as db:
                # Only a file that is built afresh is sure to be clean: `secure_delete` misses what an earlier
                # version freed, and the copies that a page keeps of rows which have moved to another.
                db.exec_driver_sql("VACUUM")
                _empty_wal(db)
        with handle.runner.writing() as tx:
            # One that another process has made meanwhile is not swept yet.
            if tx.setting(UNSWEPT) == erased:
                tx.set_setting(UNSWEPT, None)
                tx.commit()
    except StorageFailure as failure:
        raise StorageFailure(
            f"the person is erased, but may still be in the file's unused bytes, so run this command again: {failure}"
        ) from failure


def _empty_wal(db: Connection) -> None:
    """Writers wait for as long as a checkpoint waits for readers, so it waits only briefly, and tries again."""
    deadline, patience = (
        time.monotonic() + READERS_SECONDS,
        db.exec_driver_sql("PRAGMA busy_timeout").scalar(),
    )
    db.exec_driver_sql("PRAGMA busy_timeout = 200")
    try:
        while True:
            db.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").all()
            busy, _, _ = db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()
            if not busy:
                return
            if time.monotonic() > deadline:
                raise StorageFailure("a reader, such as a backup or an export, is still at the old pages")
            time.sleep(0.2)
    finally:
        db.exec_driver_sql(f"PRAGMA busy_timeout = {patience}")
