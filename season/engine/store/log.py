"""The event log as an eventsourcing application, for the length of one transaction."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from eventsourcing.application import Application
from eventsourcing.utils import Environment, EnvType
from pydantic import TypeAdapter
from sqlalchemy import Connection, select

from domain.aggregate import Aggregate
from domain.events import Recorded
from season.engine.store.batches import Writer
from season.engine.store.mapper import EventMapper
from season.engine.store.query import Query, one_of
from season.engine.store.recorder import Recorder
from season.engine.store.tables import snapshots

A = TypeVar("A", bound=Aggregate)
_SNAPSHOTS = Query(select(snapshots).where(one_of(snapshots.c.stream, "streams")))
# The query for many streams steps over each whole stream, so one this long gets a query of its own.
_LONG = 1_000


_CODECS: dict[type[Aggregate], TypeAdapter[Any]] = {}


def _codec(kind: type[Aggregate]) -> TypeAdapter[Any]:
    if kind not in _CODECS:
        _CODECS[kind] = TypeAdapter(kind)
    return _CODECS[kind]


def _apply(aggregate: A, recorded: Recorded) -> None:
    aggregate.apply(recorded.event, recorded.at)
    aggregate.version = recorded.originator_version


class Log(Application[str]):
    log_section_size = 500
    recorder: Recorder
    mapper: EventMapper

    def __init__(self, db: Connection) -> None:
        self._db = db
        super().__init__()

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        """Not the process's environment, where a stray PERSISTENCE_MODULE would take over."""
        return Environment(name, {})

    def construct_mapper(self) -> EventMapper:
        return EventMapper()

    def construct_recorder(self) -> Recorder:
        return Recorder(self._db)

    def batches(self, after: int = 0) -> Iterator[list[Recorded]]:
        """The log in order, in memory that does not grow with it."""
        while section := self.notification_log.select(after, self.log_section_size, inclusive_of_start=False):
            yield [self.mapper.to_domain_event(stored) for stored in section]
            after = section[-1].id

    def stream(self, stream: str, after: int = 0, limit: int | None = None) -> list[Recorded]:
        """One stream's events past a version."""
        stored = self.recorder.select_events(stream, gt=after, limit=limit)
        return [self.mapper.to_domain_event(event) for event in stored]

    def catch_up(self, aggregate: Aggregate) -> None:
        for recorded in self.stream(aggregate.id, aggregate.version):
            _apply(aggregate, recorded)

    def load(self, kind: type[A], names: Iterable[str]) -> list[A]:
        """Aggregates from their snapshots and later events, in two queries however many there are."""
        loaded = {(blank := kind(name)).id: blank for name in names}
        if kind.snapshot_every:
            for row in _SNAPSHOTS.rows(self._db, streams=list(loaded)):
                loaded[row.stream] = _codec(kind).validate_json(row.data)
        long = [aggregate for aggregate in loaded.values() if aggregate.version >= _LONG]
        for stored in self.recorder.past_snapshots([s for s in loaded if loaded[s].version < _LONG]):
            recorded = self.mapper.to_domain_event(stored)
            _apply(loaded[recorded.originator_id], recorded)
        for aggregate in long:
            self.catch_up(aggregate)
        return list(loaded.values())

    def keep_snapshots(self, aggregates: Sequence[Aggregate]) -> None:
        out = Writer(self._db)
        for aggregate in aggregates:
            data = _codec(type(aggregate)).dump_json(aggregate, exclude={"pending"}).decode()
            out.upsert(snapshots, stream=aggregate.id, version=aggregate.version, data=data)
        out.flush()
