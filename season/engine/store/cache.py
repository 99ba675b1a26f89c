"""Aggregates kept between a writer's transactions."""

from collections import OrderedDict
from collections.abc import Iterable

from sqlalchemy import Connection

from domain.aggregate import Aggregate
from season.engine.store.tables import Mark, holds

_KEPT = 2_000


class Cache:
    """Holds only committed state: a transaction takes aggregates out, and they return if it left them true."""

    def __init__(self) -> None:
        self._kept: OrderedDict[str, tuple[Aggregate, int]] = OrderedDict()
        self._head: Mark | None = None
        # Counts the times that another process was found to have written.
        self._era = 0

    def begin(self, db: Connection, head: Mark) -> None:
        if self._head and head != self._head and not holds(db, self._head):
            # This is another log, such as a restored backup or a replica that was behind.
            self._kept.clear()
        self._era += head != self._head
        self._head = head

    def take(self, stream: str) -> tuple[Aggregate, bool] | None:
        """The aggregate, and whether it is known to be up to date."""
        kept = self._kept.pop(stream, None)
        return kept and (kept[0], kept[1] == self._era)

    def give_back(self, aggregates: Iterable[Aggregate], head: Mark) -> None:
        self._head = head
        self._kept.update((aggregate.id, (aggregate, self._era)) for aggregate in aggregates)
        while len(self._kept) > _KEPT:
            self._kept.popitem(last=False)
