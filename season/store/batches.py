"""Many rows in few statements."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

from sqlalchemy import ColumnElement, Connection, Executable, Row, Select, Table, bindparam
from sqlalchemy.dialects import sqlite

Values = Mapping[str, Any]
# The verb, the columns that pick the rows (and whether by being null), and the columns written.
_Shape = tuple[str, tuple[tuple[str, bool], ...], tuple[str, ...]]

# Well under the number of values that either database takes in one statement.
_AT_ONCE = 2_000


def among(
    db: Connection, query: Select[*tuple[Any, ...]], column: ColumnElement[Any], values: Iterable[Any]
) -> Iterator[Row[*tuple[Any, ...]]]:
    """The rows of `query` whose `column` is one of any number of `values`."""
    query = query.where(column.in_(bindparam("among", expanding=True)))
    rest = iter(values)
    while some := list(islice(rest, _AT_ONCE)):
        yield from db.execute(query, {"among": some}).all()


class Writer:
    """Collects changes and sends like ones together. Those to one table keep their order."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._runs: dict[Table, list[tuple[_Shape, list[Values]]]] = {}

    @property
    def db(self) -> Connection:
        """The connection, for reading, with every change so far made."""
        self.flush()
        return self._db

    def insert(self, table: Table, **row: Any) -> None:
        self._add(table, ("insert", (), tuple(row)), row)

    def upsert(self, table: Table, **row: Any) -> None:
        self._add(table, ("upsert", (), tuple(row)), row)

    def update(self, table: Table, where: Values, **values: Any) -> None:
        self._add(table, ("update", _tests(where), tuple(values)), values | _keyed(where))

    def delete(self, table: Table, **where: Any) -> None:
        self._add(table, ("delete", _tests(where), ()), _keyed(where))

    def flush(self) -> None:
        runs, self._runs = self._runs, {}
        for table, of_table in runs.items():
            for shape, rows in of_table:
                self._db.execute(_statement(self._db.dialect.name, table, shape), rows)

    def _add(self, table: Table, shape: _Shape, row: Values) -> None:
        runs = self._runs.setdefault(table, [])
        if runs and runs[-1][0] == shape:
            runs[-1][1].append(row)
        else:
            runs.append((shape, [row]))


def _tests(where: Values) -> tuple[tuple[str, bool], ...]:
    return tuple((name, value is None) for name, value in where.items())


def _keyed(where: Values) -> dict[str, Any]:
    return {f"_{name}": value for name, value in where.items() if value is not None}


@lru_cache(maxsize=512)
def _statement(dialect: str, table: Table, shape: _Shape) -> Executable:
    verb, keys, names = shape
    where = [table.c[name] == (None if null else bindparam(f"_{name}")) for name, null in keys]
    if verb == "insert":
        return table.insert()
    if verb == "update":
        return table.update().where(*where)
    if verb == "delete":
        return table.delete().where(*where)
    insert: Any = sqlite.insert(table)
    if dialect == "postgresql":
        from sqlalchemy.dialects import postgresql

        insert = postgresql.insert(table)
    changes = {name: insert.excluded[name] for name in names if not table.c[name].primary_key}
    upsert: Executable = insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)
    return upsert
