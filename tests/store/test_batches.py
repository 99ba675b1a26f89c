"""Many rows in few statements."""

from contextlib import closing

from sqlalchemy import Boolean, Column, Integer, MetaData, Table, select

from season.engine.store.batches import Writer
from season.engine.store.database import Database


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
