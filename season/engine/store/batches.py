"""Many rows in few statements."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice, repeat, zip_longest
from operator import is_
from typing import Any

from sqlalchemy import Boolean, ColumnElement, Connection, Row, Select, Table, bindparam

from season.engine.store.columns import Coded, Convert, truth_as_number
from season.engine.store.query import converted, driver_of

Values = Mapping[str, Any]
# The verb, the columns written, the columns that pick the rows by a value, and those that must be null.
_Shape = tuple[str, tuple[str, ...], tuple[str, ...], tuple[str, ...]]

# Well under the number of values that either database takes in one statement.
_AT_ONCE = 2_000
# Fewer rows are not worth a statement of another shape or, on PostgreSQL, the round trip of a COPY.
_MANY = 20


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
        self._runs: dict[Table, list[tuple[_Shape, list[tuple[Any, ...]]]]] = {}

    @property
    def db(self) -> Connection:
        """The connection, for reading, with every change so far made."""
        self.flush()
        return self._db

    def insert(self, table: Table, **row: Any) -> None:
        self._run(table, ("insert", tuple(row), (), ())).append(tuple(row.values()))

    def upsert(self, table: Table, **row: Any) -> None:
        self._run(table, ("upsert", tuple(row), (), ())).append(tuple(row.values()))

    def update(self, table: Table, where: Values, **values: Any) -> None:
        self._where(table, "update", values, where)

    def delete(self, table: Table, **where: Any) -> None:
        self._where(table, "delete", {}, where)

    def insert_all(
        self, table: Table, names: str, rows: Iterable[tuple[Any, ...]], *, upsert: bool = False
    ) -> None:
        """Rows of the columns in `names`, which are separated by spaces."""
        self._run(table, ("upsert" if upsert else "insert", tuple(names.split()), (), ())).extend(rows)

    def update_all(self, table: Table, names: str, keys: str, rows: Iterable[tuple[Any, ...]]) -> None:
        """Each row holds the new values of `names`, then those of the `keys` that find it."""
        self._run(table, ("update", tuple(names.split()), tuple(keys.split()), ())).extend(rows)

    def flush(self) -> None:
        runs, self._runs = self._runs, {}
        for table, of_table in runs.items():
            for shape, rows in of_table:
                if rows:
                    self._send(table, shape, rows)

    def _send(self, table: Table, shape: _Shape, rows: list[tuple[Any, ...]]) -> None:
        dialect, (verb, names, keys, _) = self._db.dialect.name, shape
        encoders = _encoders(dialect, table, (*names, *keys))
        if len(rows) >= _MANY and dialect == "sqlite":
            self._send_many(table, shape, rows, encoders)
            return
        encoded = list(converted(rows, encoders)) if any(encoders) else rows
        if len(rows) >= _MANY and verb == "insert":
            self._copy(table, names, encoded)
        else:
            self._db.exec_driver_sql(_statement(dialect, table, shape), encoded)

    def _send_many(
        self, table: Table, shape: _Shape, rows: list[tuple[Any, ...]], encoders: Sequence[Convert | None]
    ) -> None:
        """`sqlite3` takes five times as long over None as over a number, so empty columns are spelt out as NULL.

        SQLite inserts up to twice as fast when a statement has many rows.
        """
        with driver_of(self._db) as driver:
            for start in range(0, len(rows), _AT_ONCE):
                some = rows[start : start + _AT_ONCE]
                columns = list(zip(*some, strict=True))
                empty = tuple(c[0] is None and c.count(None) == len(c) for c in columns[: len(shape[1])])
                values = [
                    _encoded(column, encode)
                    for column, encode, left_out in zip_longest(columns, encoders, empty)
                    if not left_out
                ]
                bundles = 0 if shape[0] in ("update", "delete") else len(some) // _MANY
                for size, count in ((_MANY, bundles), (1, len(some) - bundles * _MANY)):
                    if count:
                        sql = _statement("sqlite", table, shape, empty, size)
                        driver.executemany(sql, islice(zip(*values * size, strict=True), count))

    def _copy(self, table: Table, names: Sequence[str], rows: list[tuple[Any, ...]]) -> None:
        columns = ", ".join(f'"{table.c[name].name}"' for name in names)
        with (
            driver_of(self._db) as driver,
            driver.cursor().copy(f"COPY {table.name} ({columns}) FROM STDIN") as copy,
        ):
            for row in rows:
                copy.write_row(row)

    def _where(self, table: Table, verb: str, values: Values, where: Values) -> None:
        given = {name: value for name, value in where.items() if value is not None}
        shape = verb, tuple(values), tuple(given), tuple(name for name in where if name not in given)
        self._run(table, shape).append((*values.values(), *given.values()))

    def _run(self, table: Table, shape: _Shape) -> list[tuple[Any, ...]]:
        runs = self._runs.setdefault(table, [])
        if not runs or runs[-1][0] != shape:
            runs.append((shape, []))
        return runs[-1][1]


def _encoded(column: Sequence[Any], encode: Convert | None) -> Iterator[Any]:
    """Most of a step's moments and amounts are one object all the way down."""
    if not encode:
        return iter(column)
    first = column[0]
    return repeat(encode(first), len(column)) if all(map(is_, column, repeat(first))) else map(encode, column)


def _encoder(dialect: str, kind: object) -> Convert | None:
    if isinstance(kind, Coded):
        return type(kind).encode
    # `sqlite3` is as slow over True and False as over None.
    return truth_as_number if dialect == "sqlite" and isinstance(kind, Boolean) else None


@lru_cache(maxsize=512)
def _encoders(dialect: str, table: Table, names: tuple[str, ...]) -> Sequence[Convert | None]:
    return [_encoder(dialect, table.c[name].type) for name in names]


@lru_cache(maxsize=512)
def _statement(dialect: str, table: Table, shape: _Shape, empty: tuple[bool, ...] = (), rows: int = 1) -> str:
    """Both databases spell these alike. Every name comes from the table's own columns."""
    verb, names, keys, nulls = shape
    mark = "?" if dialect == "sqlite" else "%s"
    quoted = {column.name: f'"{column.name}"' for column in table.c}
    tests = [*(f"{quoted[key]} = {mark}" for key in keys), *(f"{quoted[key]} IS NULL" for key in nulls)]
    where = f" WHERE {' AND '.join(tests)}" if tests else ""
    marks = {quoted[name]: "NULL" if null else mark for name, null in zip_longest(names, empty)}
    if verb == "update":
        sql = f"UPDATE {table.name} SET {', '.join(map(' = '.join, marks.items()))}{where}"
    elif verb == "delete":
        sql = f"DELETE FROM {table.name}{where}"
    else:
        # A failure ends the transaction, so SQLite need keep no journal to undo the statement's other rows.
        insert = "INSERT OR FAIL" if rows > 1 else "INSERT"
        values = ", ".join([f"({', '.join(marks.values())})"] * rows)
        sql = f"{insert} INTO {table.name} ({', '.join(marks)}) VALUES {values}"
    if verb == "upsert":
        key = ", ".join(quoted[column.name] for column in table.primary_key)
        changes = (
            f"{quoted[name]} = excluded.{quoted[name]}" for name in names if not table.c[name].primary_key
        )
        sql += f" ON CONFLICT ({key}) DO UPDATE SET {', '.join(changes)}"
    return sql
