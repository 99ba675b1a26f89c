"""How features are handed to the engine, which imports none of them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, MetaData

from domain.events import Recorded
from season.engine.projection import Projection, metadata
from season.engine.store.batches import Writer
from season.engine.store.query import Query


@dataclass(frozen=True)
class Feature:
    projections: Sequence[Projection]
    steps: Callable[[Any], Iterable[Any]]
    """Given a `Reading`, its next `Step`s, due or not. It is asked after every commit, so it must be quick."""
    before_steps: Callable[[Any], None] = lambda tx: None
    """Given each `Writing`, before the engine looks for a due step."""
    loaded: Callable[[Any, Sequence[Any]], None] = lambda tx, aggregates: None
    """Given a `Reading` and the aggregates of one kind that it has just loaded, for what their streams do not say."""


@dataclass(frozen=True)
class Wiring:
    about: Query
    """The league's row. The engine itself reads its `timezone` and `manual_clock`."""
    features: Callable[[], Sequence[Feature]]
    """Imports them, which defines every event and table. Most queries never ask, and so start sooner."""

    @property
    def tables(self) -> MetaData:
        """Those of every projection."""
        self.features()
        return metadata

    def project(self, db: Connection, batch: Sequence[Recorded]) -> None:
        out = Writer(db)
        for feature in self.features():
            for projection in feature.projections:
                projection(out, batch)
        out.flush()
