"""Many rows in few statements."""

from contextlib import closing
from datetime import UTC, datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

from sqlalchemy import Boolean, Column, Integer, MetaData, Table, select

from season.engine.store.batches import Writer
from season.engine.store.columns import Amount, Moment
from season.engine.store.database import Database
from season.engine.store.query import Query


def test_nulls_zeros_and_truths_are_stored_as_given(location):
    kinds = {"empty": Integer, "late": Integer, "zero": Integer, "truth": Boolean}
    columns = Column("n", Integer), *(Column(*one) for one in kinds.items())
    table = Table("t", MetaData(), *columns, Column("preset", Integer, server_default="7"))
    rows = [(n, None, 0 if n == 29 else None, 0, (None, True, False)[n % 3], None) for n in range(30)]
    with closing(Database(location, create=True)) as database, database.writing() as db:
        table.create(db)
        out = Writer(db)
        out.insert_all(table, "n empty late zero truth preset", rows)
        assert out.db.execute(select(table).order_by(table.c.n)).all() == rows


def test_many_rows_are_changed_and_read_back_in_their_order(location):
    columns = Column("n", Integer, primary_key=True), Column("at", Moment), Column("points", Amount)
    table, count = Table("t", MetaData(), *columns), 2_047
    # The clocks went back, so 01:30 came twice. Python takes the two for equal.
    twice = [datetime(2026, 10, 25, 1, 30, tzinfo=ZoneInfo("Europe/London"), fold=fold) for fold in (0, 1)]
    with closing(Database(location, create=True)) as database, database.writing() as db:
        table.create(db)
        out = Writer(db)
        out.insert_all(table, "n at points", ((n, twice[0], Decimal(1)) for n in range(30)))
        rows = ((n, twice[n % 2], Decimal(n)) for n in range(count))
        out.insert_all(table, "n at points", rows, upsert=True)
        out.update_all(table, "points", "n", ((None, n) for n in range(25)))
        assert Query(select(table).order_by(table.c.n)).rows(out.db) == [
            (n, datetime(2026, 10, 25, n % 2, 30, tzinfo=UTC), None if n < 25 else n) for n in range(count)
        ]
