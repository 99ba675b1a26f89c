"""The tables that no replay can bring back, so that only a migration may change them."""

from sqlalchemy import Column, Integer, MetaData, Table, Text, UniqueConstraint

from season.store.columns import Id, Moment, Position

metadata = MetaData()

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
    UniqueConstraint("stream", "version", name="events_by_stream"),
)

# What is no part of the history: the manual clock, delivery cursors, API keys.
settings = Table(
    "settings",
    metadata,
    Column("name", Id, primary_key=True),
    Column("value", Text, nullable=False),
)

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
)
