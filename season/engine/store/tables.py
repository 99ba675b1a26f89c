"""The tables that no replay can bring back, so that only a migration may change them."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    Column,
    Connection,
    Index,
    Integer,
    MetaData,
    Select,
    Table,
    Text,
    UniqueConstraint,
    bindparam,
    select,
)

from season.engine.store.checksums import verify
from season.engine.store.columns import EPOCH, Id, Moment, Position, as_bytes, as_stored
from season.engine.store.query import Query, one_of

metadata = MetaData()


def _as_checked(table: Table) -> Select[*tuple[Any, ...]]:
    return select(*(as_bytes(c) if isinstance(c.type, Text) else as_stored(c) for c in table.c))


events = Table(
    "events",
    metadata,
    Column("position", Position, primary_key=True, autoincrement=False),
    Column("stream", Id, nullable=False),
    Column("version", Integer, nullable=False),
    Column("topic", Text, nullable=False),
    Column("at", Moment, nullable=False),
    Column("data", Text, nullable=False),
    Column("written", Moment, nullable=False),
    Column("actor", Text),
    Column("retry_key", Text),
    Column("checksum", Integer),
    Index("events_by_topic", "topic", "position"),
    UniqueConstraint("stream", "version", name="events_by_stream"),
)
STORED_EVENTS = _as_checked(events)
"""Rows for `checksums.verify` or `checksums.opened`, through which every event is read."""

# What is no part of the history: the manual clock, delivery cursors, API keys.
settings = Table(
    "settings",
    metadata,
    Column("name", Id, primary_key=True),
    Column("value", Text, nullable=False),
)
SETTINGS = Query(select(settings).where(one_of(settings.c.name, "names")))

UNSWEPT = "unswept"
"""The setting that is there from an erasure until the file's unused bytes have been cleared."""

# The answer given under each retry key.
receipts = Table(
    "receipts",
    metadata,
    Column("retry_key", Id, primary_key=True),
    Column("request", Text, nullable=False),
    Column("answer", Text, nullable=False),
)

# The newest snapshot of each long stream. Emptying it costs only time.
snapshots = Table(
    "snapshots",
    metadata,
    Column("stream", Id, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("data", Text, nullable=False),
    Column("checksum", Integer),
)
STORED_SNAPSHOTS = _as_checked(snapshots)

Mark = tuple[int, datetime]
"""An event's position and when it was written, which tell it from the event that another log has there."""

_LAST = Query(STORED_EVENTS.order_by(events.c.position.desc()).limit(1))
_WRITTEN = Query(select(as_stored(events.c.written)).where(events.c.position == bindparam("position")))
_NO_TIME_YET = datetime.min.replace(tzinfo=UTC)


def head_of(db: Connection) -> tuple[int, datetime]:
    """The position and league time of the last event."""
    (position, _), at = last_of(db)
    return position, at


def last_of(db: Connection) -> tuple[Mark, datetime]:
    """The mark and league time of the last event."""
    last = _LAST.first(db)
    if last is None:
        return (0, EPOCH), _NO_TIME_YET
    verify(last)
    return (last.position, Moment.decode(last.written)), Moment.decode(last.at)


def written_at(db: Connection, position: int) -> object:
    """When that event was written, as it is stored; None if there is none."""
    return _WRITTEN.value(db, position=position)


def holds(db: Connection, mark: Mark) -> bool:
    return bool(written_at(db, mark[0]) == Moment.encode(mark[1]))
