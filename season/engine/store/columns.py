"""Column types that read the same on SQLite and PostgreSQL."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Any, ClassVar, TypeVar

from pydantic_core import from_json, to_json
from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Dialect,
    Integer,
    LargeBinary,
    Text,
    TypeDecorator,
    type_coerce,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.elements import ColumnClause
from sqlalchemy.sql.functions import FunctionElement

from domain.amounts import plain

T = TypeVar("T")
Convert = Callable[[Any], Any]

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICK = timedelta(microseconds=1)

# Ids sort by code point on both.
Id = Text().with_variant(Text(collation="C"), "postgresql")
# As a primary key, SQLite's INTEGER is the row's own address.
Position = BigInteger().with_variant(Integer(), "sqlite")


def _or_null(convert: Convert, *, remember: bool = True) -> Convert:
    """A step's rows share a few moments and a few amounts, so remembering those saves most of the work."""

    def converted(value: Any) -> Any:
        return None if value is None else convert(value)

    return lru_cache(maxsize=4096)(converted) if remember else converted


truth_as_number = _or_null(int)


class Coded(TypeDecorator[T]):
    """A type whose conversions are plain functions, which bulk reads and writes apply a column at a time."""

    encode: ClassVar[Convert]
    decode: ClassVar[Convert]

    def process_bind_param(self, value: T | None, dialect: Dialect) -> Any:
        return type(self).encode(value)

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return type(self).decode(value)


@lru_cache(maxsize=256)
def _ticks(moment: datetime, _fold: int) -> int:
    """Without their folds, the two times of a repeated hour are equal to Python."""
    return (moment - EPOCH) // _TICK


def _encode_moment(moment: Any) -> Any:
    return moment and _ticks(moment, moment.fold)


class Moment(Coded[datetime]):
    """Microseconds since 1970, read back in UTC."""

    impl = BigInteger
    cache_ok = True
    encode = _encode_moment
    decode = _or_null(lambda ticks: EPOCH + ticks * _TICK)


class Amount(Coded[Decimal]):
    """An exact number, as text: SQLite has no decimals."""

    impl = Text
    cache_ok = True
    encode = _or_null(lambda number: str(plain(number)))
    decode = _or_null(Decimal)


class Json(Coded[Any]):
    impl = Text
    cache_ok = True
    encode = _or_null(lambda value: to_json(value).decode(), remember=False)
    decode = _or_null(from_json, remember=False)


def as_stored(column: Column[Any]) -> ColumnElement[Any]:
    """A column's value as the database holds it, undecoded."""
    kind = column.type
    return type_coerce(column, kind.impl).label(column.name) if isinstance(kind, Coded) else column


class _Bytes(FunctionElement[bytes]):
    type = LargeBinary()
    inherit_cache = True


@compiles(_Bytes)
def _bytes(element: _Bytes, compiler: SQLCompiler, **options: Any) -> str:
    text = compiler.process(element.clauses, **options)
    return f"CAST({text} AS BLOB)" if compiler.dialect.name == "sqlite" else f"textsend({text})"


def as_bytes(column: ColumnClause[Any]) -> ColumnElement[bytes]:
    """A text column's UTF-8, which can be fetched even if damage has left it no text."""
    return _Bytes(column).label(column.name)
