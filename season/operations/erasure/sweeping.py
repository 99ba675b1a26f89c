"""Clearing a SQLite file of what an erasure has deleted."""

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
        handle.database.clear_unused_bytes(READERS_SECONDS)
        with handle.runner.writing() as tx:
            # One that another process has made meanwhile is not swept yet.
            if tx.setting(UNSWEPT) == erased:
                tx.set_setting(UNSWEPT, None)
                tx.commit()
    except StorageFailure as failure:
        raise StorageFailure(
            "the person is erased, but may still be in the file's unused bytes, so run this command again: {failure}",
            failure=failure.phrase,
        ) from failure
