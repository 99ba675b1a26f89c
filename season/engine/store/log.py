"""The event log as an eventsourcing application, which works in its caller's transaction."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any, TypeVar

from eventsourcing.application import Application, LRUCache
from eventsourcing.persistence import EventStore
from eventsourcing.utils import Environment, EnvType
from sqlalchemy import Connection

from domain.aggregate import Aggregate
from domain.events import REWRITES, Recorded
from season.engine.store.errors import missing
from season.engine.store.mapper import EventMapper
from season.engine.store.recorder import Recorder
from season.engine.store.snapshots import Snapshot, SnapshotMapper, SnapshotRecorder
from season.engine.store.tables import Mark, holds

A = TypeVar("A", bound=Aggregate)
# The query for many streams steps over each whole stream, so one this long is loaded by itself.
_LONG = 1_000
_CACHED = 2_000


def evolve(kind: type[A], name: str, aggregate: A | None, history: Iterable[Any]) -> A:
    """The repository's projector function. A stream without events gives a blank aggregate."""
    aggregate = kind(name) if aggregate is None else aggregate
    for item in history:
        if isinstance(item, Snapshot):
            aggregate = item.restore(kind)
        else:
            aggregate.apply(item.event, item.at)
            aggregate.version = item.originator_version
    return aggregate


@dataclass
class _Batch:
    """Saved as one aggregate: that keeps the events' order, and `save` inspects each of its arguments slowly."""

    events: list[Recorded]
    id: str = ""
    version: int = 0

    def collect_events(self) -> list[Recorded]:
        return self.events


class Log(Application[str]):
    log_section_size = 500
    snapshot_class = Snapshot  # type: ignore[assignment]
    recorder: Recorder
    mapper: EventMapper
    snapshots: EventStore[str]

    def __init__(self, db: Connection, define_events: Callable[[], object]) -> None:
        self._first_db, self._define_events = db, define_events
        super().__init__()

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        """Not the process's environment, where a stray PERSISTENCE_MODULE would take over."""
        return Environment(name, {"IS_SNAPSHOTTING_ENABLED": "y", self.DEEPCOPY_FROM_AGGREGATE_CACHE: "n"})

    def construct_mapper(self) -> EventMapper:
        return EventMapper(self._define_events)

    def construct_recorder(self) -> Recorder:
        return Recorder(self._first_db)

    def construct_snapshot_store(self) -> EventStore[str]:
        self._snapshot_recorder = SnapshotRecorder(self.recorder)
        return EventStore(SnapshotMapper(), self._snapshot_recorder)

    def batches(self, after: int = 0) -> Iterator[list[Recorded]]:
        """The log in order, in memory that does not grow with it."""
        while section := self.notification_log.select(after, self.log_section_size, inclusive_of_start=False):
            if section[-1].id != after + len(section):
                raise missing(next(n for n, stored in enumerate(section, after + 1) if stored.id != n))
            yield [self.mapper.to_domain_event(stored) for stored in section]
            after = section[-1].id

    def rewrites(self) -> int:
        """Whatever is kept in memory of the log is true only for as long as this stays the same."""
        return self.recorder.version_of(REWRITES)

    def stream(self, stream: str, after: int = 0, limit: int | None = None) -> list[Any]:
        """One stream's `Recorded` events past a version."""
        return list(self.events.get(stream, gt=after, limit=limit))

    def get(self, kind: type[A], name: str) -> A:
        # Saves a query for the kinds that have no snapshots.
        self.repository.snapshot_store = self.snapshots if kind.snapshot_every else None
        found: A = self.repository.get(f"{kind.kind}/{name}", projector_func=partial(evolve, kind, name))
        return found

    def get_many(self, kind: type[A], names: list[str]) -> list[A]:
        """In two queries however many there are, where the repository takes two for each."""
        if len(names) == 1:
            return [self.get(kind, names[0])]
        named = {f"{kind.kind}/{name}": name for name in names}
        histories: dict[Any, list[Any]] = {stream: [] for stream in named}
        for snapshot in self._snapshot_recorder.of_streams(list(named)) if kind.snapshot_every else ():
            histories[snapshot.originator_id].append(snapshot)
            if snapshot.originator_version >= _LONG:
                del histories[snapshot.originator_id]
        for stored in self.recorder.past_snapshots(histories):
            histories[stored.originator_id].append(self.mapper.to_domain_event(stored))
        return [
            evolve(kind, name, None, histories[stream]) if stream in histories else self.get(kind, name)
            for stream, name in named.items()
        ]


class WriterLog(Log):
    """It outlasts its transactions, and the repository's cache holds only what they committed: aggregates are
    taken out of it to be changed, since copying them would be quadratic, and put back if they are still true."""

    def __init__(self, db: Connection, define_events: Callable[[], object]) -> None:
        super().__init__(db, define_events)
        self._head: Mark | None = None
        self._behind: set[str] = set()
        self._rewrites = 0

    def begin(self, db: Connection, head: Mark) -> None:
        self.recorder.db = db
        if head != self._head:
            known, self._rewrites = self._rewrites, self.rewrites()
            if not (self._head and holds(db, self._head)) or known != self._rewrites:
                # This is a log not seen before, such as a restored backup or a replica that was behind.
                self.forget()
            # Another process has written, so the repository must fast-forward what is cached.
            self._behind, self._head = set(self._cache.cache), head

    def forget(self) -> None:
        self._cache = self.repository.cache = LRUCache[str, Any](_CACHED)

    def is_cached(self, stream: str) -> bool:
        return stream in self._cache.cache

    def get(self, kind: type[A], name: str) -> A:
        stream = f"{kind.kind}/{name}"
        self.repository.fastforward = stream in self._behind
        try:
            return super().get(kind, name)
        finally:
            if self.is_cached(stream):
                self._cache.get(stream, evict=True)
            self._behind.discard(stream)

    def put_back(self, aggregates: Iterable[Aggregate], head: Mark) -> None:
        self._head = head
        for aggregate in aggregates:
            self._cache.put(aggregate.id, aggregate)

    def write(self, events: list[Recorded], due: list[Aggregate], written: datetime, causes: object) -> None:
        """The aggregates that are `due` a snapshot are in hand, where `take_snapshot` would load each again."""
        # Otherwise `save` would cache what is not yet committed.
        self.repository.fastforward = True
        self.save(_Batch(events), written=written, causes=causes)
        if due:
            self.snapshots.put([Snapshot.take(aggregate) for aggregate in due])  # type: ignore[misc]
