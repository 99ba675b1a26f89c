"""Queries that are asked often or bring many rows: written in SQLAlchemy Core, compiled once, run by the driver.

Building and dispatching a statement costs SQLAlchemy several times what a short query costs the database.
"""

from collections import namedtuple
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import Any

from sqlalchemy import Boolean, ColumnElement, Connection, Dialect, Integer, LargeBinary, Select, bindparam
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from season.engine.store.columns import Coded, Convert, Json

Record = Any
"""A row, whose columns are its attributes."""
# Few enough to be converted while they are in the processor's cache.
_LOT = 256
_TRUTH = {0: False, 1: True}.get


class _OneOf(FunctionElement[bool]):
    inherit_cache = True


@compiles(_OneOf)
def _one_of(element: _OneOf, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"{column} IN (SELECT value FROM json_each({values}))"
    kind = "::integer" if isinstance(next(iter(element.clauses)).type, Integer) else ""
    return f"{column} = ANY(ARRAY(SELECT json_array_elements_text(({values})::json){kind}))"


def one_of(column: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """A column of text or integers is in the list that is given as `name`, however long that is."""
    return _OneOf(column, bindparam(name, type_=Json))


def converted(
    rows: Sequence[Sequence[Any]], converters: Sequence[Convert | None]
) -> Iterable[tuple[Any, ...]]:
    columns = zip(converters, zip(*rows, strict=True), strict=True)
    return zip(*(map(convert, column) if convert else column for convert, column in columns), strict=True)


@contextmanager
def driver_of(db: Connection) -> Iterator[Any]:
    """The driver's own connection, with its errors raised as SQLAlchemy would raise them."""
    failure = db.dialect.loaded_dbapi.Error
    try:
        yield db.connection.driver_connection
    except failure as error:
        raise DBAPIError.instance(None, None, error, failure) from error


class _Compiled:
    def __init__(self, statement: Select[*tuple[Any, ...]], dialect: Dialect) -> None:
        compiled = statement.compile(dialect=dialect)
        self.sql, self.order = compiled.string, compiled.positiontup
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        self.encoders = {name: type(b.type).encode for name, b in binds.items() if isinstance(b.type, Coded)}
        self.fixed = {name: bind.value for name, bind in binds.items() if not bind.required}
        self.decoders = [
            type(kind).decode if isinstance(kind, Coded) else _TRUTH if isinstance(kind, Boolean) else None
            for kind in (column.type for column in statement.selected_columns)
        ]
        # PostgreSQL would spell bytes out in hexadecimal.
        raw = any(isinstance(column.type, LargeBinary) for column in statement.selected_columns)
        self.options = {"binary": True} if raw and dialect.name == "postgresql" else {}
        shape = namedtuple("Record", statement.selected_columns.keys(), rename=True)  # type: ignore[misc]
        self.make = partial(tuple.__new__, shape)


class Query:
    def __init__(self, statement: Select[*tuple[Any, ...]]) -> None:
        self._statement = statement
        self._compiled: dict[str, _Compiled] = {}

    def rows(self, db: Connection, **values: Any) -> list[Record]:
        return list(self.each(db, **values))

    def each(self, db: Connection, **values: Any) -> Iterator[Record]:
        """Without holding them all. Read to the end before anything is written."""
        return chain.from_iterable(self._lots(db, values))

    def _lots(self, db: Connection, values: dict[str, Any]) -> Iterator[Iterable[Record]]:
        dialect = db.dialect
        if dialect.name not in self._compiled:
            self._compiled[dialect.name] = _Compiled(self._statement, dialect)
        query = self._compiled[dialect.name]
        values = query.fixed | values
        for name, encode in query.encoders.items():
            values[name] = encode(values[name])
        given = values if query.order is None else [values[name] for name in query.order]
        with driver_of(db) as driver:
            cursor = driver.execute(query.sql, given, **query.options)
            while rows := cursor.fetchmany(_LOT):
                yield map(query.make, converted(rows, query.decoders) if any(query.decoders) else rows)

    def first(self, db: Connection, **values: Any) -> Record | None:
        return next(iter(self.rows(db, **values)), None)

    def column(self, db: Connection, **values: Any) -> list[Any]:
        return [row[0] for row in self.rows(db, **values)]

    def value(self, db: Connection, **values: Any) -> Any:
        return next(iter(self.column(db, **values)), None)
