"""What every projection has in common."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from sqlalchemy import Column, Connection, Dialect, Index, MetaData, Table
from sqlalchemy.schema import CreateIndex, CreateTable

from domain.events import Event, Recorded
from season.engine.store.batches import Writer

E = TypeVar("E", bound=Event)
Handler = Callable[[Writer, E, Recorded], None]
Projection = Callable[[Writer, Sequence[Recorded]], None]
"""Writes rows for a batch of events. The rows must not depend on where the batches begin and end."""

metadata = MetaData()


def table(name: str, key: Sequence[Column[Any]], *rest: Column[Any] | Index) -> Table:
    """A table that `replay` rebuilds and checks, stored in the order of its key."""
    for column in key:
        column.primary_key, column.nullable, column.autoincrement = True, False, False
    return Table(name, metadata, *key, *rest, sqlite_with_rowid=False)


def index_for_queries(name: str, *columns: str) -> Index:
    """One that no projection reads, so that a replay may build it last, by sorting."""
    return Index(name, *columns, info={"for_queries": True})


def create_afresh(db: Connection, tables: MetaData) -> None:
    """`create_all` where none of them exists, without its two questions and its compiling for each table."""
    for statement in _definitions(db.dialect, *tables.sorted_tables):
        db.exec_driver_sql(statement)


@lru_cache(maxsize=2)
def _definitions(dialect: Dialect, *tables: Table) -> list[str]:
    parts: list[CreateTable | CreateIndex] = [CreateTable(one) for one in tables]
    parts += (CreateIndex(index) for one in tables for index in one.indexes)
    return [str(part.compile(dialect=dialect)) for part in parts]


class Handlers:
    """A projection made of one function for each kind of event, subclasses included."""

    def __init__(self) -> None:
        self._handlers: list[tuple[type[Event], Handler[Any]]] = []
        self._by_kind: dict[type[Event], list[Handler[Any]]] = {}

    def on(self, kind: type[E]) -> Callable[[Handler[E]], Handler[E]]:
        def register(handler: Handler[E]) -> Handler[E]:
            self._handlers.append((kind, handler))
            return handler

        return register

    def __call__(self, out: Writer, batch: Sequence[Recorded]) -> None:
        for recorded in batch:
            kind = type(recorded.event)
            if kind not in self._by_kind:
                self._by_kind[kind] = [handler for base, handler in self._handlers if issubclass(kind, base)]
            for handler in self._by_kind[kind]:
                handler(out, recorded.event, recorded)
