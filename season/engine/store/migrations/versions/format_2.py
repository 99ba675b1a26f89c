"""A checksum for each event and snapshot, and an index of the events' topics."""

import sqlalchemy as sa
from alembic import op

from season.engine.store.checksums import COLUMNS, checksum
from season.engine.store.columns import as_bytes
from season.engine.store.errors import damaged

revision = "2"
down_revision = "1"

_BATCH = 5_000


def upgrade() -> None:
    op.add_column("events", sa.Column("checksum", sa.Integer))
    # The replay that ends an upgrade empties it.
    op.add_column("snapshots", sa.Column("checksum", sa.Integer))
    _seal_events(op.get_bind())
    op.create_index("events_by_topic", "events", ["topic", "position"])
    if op.get_bind().dialect.name == "postgresql":
        # One long battle would have it believe in few streams, and read the whole log for each batch of an import.
        op.execute("ALTER TABLE events ALTER COLUMN stream SET (n_distinct = -0.1)")


def _seal_events(db: sa.Connection) -> None:
    numbers, position = ("position", "version", "at", "written"), sa.column("position", sa.BigInteger)
    stored = [sa.column(name) if name in numbers else as_bytes(sa.column(name)) for name in COLUMNS]
    query = sa.select(*stored).select_from(sa.table("events")).order_by(position).limit(_BATCH)
    last = 0
    while rows := db.execute(query.where(position > last)).all():
        first, last = rows[0].position, rows[-1].position
        sums = [(_checksum(row), row.position) for row in rows]
        if db.dialect.name == "sqlite":
            db.exec_driver_sql("UPDATE events SET checksum = ? WHERE position = ?", sums)
        else:
            db.exec_driver_sql(
                "UPDATE events SET checksum = given.sum FROM unnest(%s::int[], %s::bigint[]) given(sum, id) "
                "WHERE position = given.id AND position BETWEEN %s AND %s",
                (*map(list, zip(*sums, strict=True)), first, last),
            )


def _checksum(row: sa.Row[*tuple[object, ...]]) -> int:
    try:
        for text in (value for value in row if isinstance(value, bytes)):
            text.decode()
        return checksum(row)
    except (TypeError, UnicodeDecodeError):
        raise damaged(row.position, "it cannot be read") from None
