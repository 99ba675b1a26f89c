"""Each event's checksum, which is written with its row and checked by whatever reads the row."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple
from zlib import crc32

from season.engine.store.columns import Moment
from season.engine.store.errors import StorageFailure, damaged


class EventRow(NamedTuple):
    position: int
    stream: str
    version: int
    topic: str
    at: datetime
    data: str
    written: datetime
    actor: str | None
    retry_key: str | None


COLUMNS = EventRow._fields
_MOMENTS = ("at", "written")


def checksum(stored: Sequence[Any]) -> int:
    """Of `COLUMNS` as they are stored: text in UTF-8, moments in microseconds. Stored leagues hold the result,
    so it never changes. CRC-32 notices any change within four bytes, and all but one in 2³² of the others."""
    position, stream, version, topic, at, data, written, actor, key = stored
    rest = position, stream, version, topic, at, written, actor or b"", key or b""
    # Signed, to fit an INTEGER.
    return crc32(data, crc32(b"%d\0%b\0%d\0%b\0%d\0%d\0%b\0%b\0" % rest)) - 2**31


def sealed(event: Mapping[str, Any]) -> dict[str, Any]:
    """An event's columns with the checksum that they need, to insert or to rewrite its row."""
    values = (Moment.encode(event[name]) if name in _MOMENTS else event[name] for name in COLUMNS)
    return {**event, "checksum": checksum([v.encode() if isinstance(v, str) else v for v in values])}


def verify(row: Sequence[Any]) -> None:
    """`row` is one of `tables.STORED_EVENTS`."""
    try:
        sound = checksum(row[:-1]) == row[-1]
    except TypeError:
        # SQLite keeps each value's type in the row, where that too can change.
        sound = False
    if not sound:
        raise damaged(row[0], "its checksum is wrong")


def opened(row: Sequence[Any]) -> EventRow:
    """A row of `tables.STORED_EVENTS`, verified and decoded."""
    verify(row)
    position, stream, version, topic, at, data, written, actor, key, _ = row
    return EventRow(
        position, stream.decode(), version, topic.decode(), Moment.decode(at), data.decode(),
        Moment.decode(written), actor.decode() if actor else None, key.decode() if key else None,
    )  # fmt: skip


def snapshot_checksum(stream: bytes, version: int, data: bytes) -> int:
    return crc32(data, crc32(b"%b\0%d\0" % (stream, version))) - 2**31


def verify_snapshot(row: Sequence[Any]) -> None:
    """`row` is one of `tables.STORED_SNAPSHOTS`."""
    with suppress(TypeError):
        if snapshot_checksum(*row[:-1]) == row[-1]:
            return
    stream = (row[0] or b"").decode(errors="replace")
    raise StorageFailure(f"the snapshot of {stream!r} is damaged; `season replay` mends that")
