"""The newest snapshot of each long stream, as eventsourcing's snapshot store keeps them."""

from collections.abc import Sequence
from functools import cache
from typing import Any, Self
from uuid import UUID

from eventsourcing.persistence import AggregateRecorder, Mapper, StoredEvent
from pydantic import TypeAdapter

from domain.aggregate import Aggregate
from season.engine.store.batches import Writer
from season.engine.store.checksums import snapshot_checksum, verify_snapshot
from season.engine.store.query import Query, one_of
from season.engine.store.recorder import Recorder
from season.engine.store.tables import STORED_SNAPSHOTS, snapshots

_OF_STREAMS = Query(STORED_SNAPSHOTS.where(one_of(snapshots.c.stream, "streams")))
_codec: Any = cache(TypeAdapter)


class Snapshot(StoredEvent):
    """An aggregate's fields as JSON. It needs no topic, since its stream names its kind."""

    @classmethod
    def take(cls, aggregate: Aggregate) -> Self:
        state = _codec(type(aggregate)).dump_json(aggregate, exclude={"pending"})
        return cls(aggregate.id, aggregate.version, "", state)

    def restore(self, kind: type[Aggregate]) -> Any:
        return _codec(kind).validate_json(self.state)


class SnapshotMapper(Mapper[str]):
    def __init__(self) -> None:
        """A snapshot is stored as it is."""

    def to_stored_event(self, domain_event: Any) -> Any:
        return domain_event

    def to_domain_event(self, stored_event: Any) -> Any:
        return stored_event


class SnapshotRecorder(AggregateRecorder):
    def __init__(self, events: Recorder) -> None:
        self._events = events

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        out = Writer(self._events.db)
        for stored in stored_events:
            stream, version = str(stored.originator_id), stored.originator_version
            seal = snapshot_checksum(stream.encode(), version, stored.state)
            out.upsert(snapshots, stream=stream, version=version, data=stored.state.decode(), checksum=seal)
        out.flush()

    def select_events(self, originator_id: UUID | str, *, lte: int | None = None, **_: Any) -> list[Snapshot]:
        return [
            s for s in self.of_streams([str(originator_id)]) if lte is None or s.originator_version <= lte
        ]

    def of_streams(self, streams: list[str]) -> list[Snapshot]:
        rows = _OF_STREAMS.rows(self._events.db, streams=streams)
        for row in rows:
            verify_snapshot(row)
        return [Snapshot(stream.decode(), version, "", data) for stream, version, data, _ in rows]
