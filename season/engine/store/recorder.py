"""An eventsourcing recorder on SQLAlchemy Core that works in its caller's transaction."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NoReturn
from uuid import UUID

from eventsourcing.persistence import ApplicationRecorder, IntegrityError, StoredEvent
from sqlalchemy import Connection, bindparam, exc, func, select

from season.engine.store.batches import Writer
from season.engine.store.checksums import COLUMNS, checksum, verify
from season.engine.store.columns import EPOCH, Moment
from season.engine.store.mapper import Logged
from season.engine.store.query import Query, one_of
from season.engine.store.tables import STORED_EVENTS, events, head_of, snapshots

_VERSION = Query(select(func.max(events.c.version)).where(events.c.stream == bindparam("stream")))
# Not GROUP BY, which would step over each whole stream.
_own = events.alias()
_VERSIONS = Query(
    select(
        events.c.stream,
        select(func.max(_own.c.version)).where(_own.c.stream == events.c.stream).scalar_subquery(),
    ).where(one_of(events.c.stream, "streams"), events.c.version == 1)
)
_OF_STREAM = STORED_EVENTS.where(
    events.c.stream == bindparam("stream"), events.c.version.between(bindparam("first"), bindparam("last"))
).limit(bindparam("limit"))
_STREAM = {
    False: Query(_OF_STREAM.order_by(events.c.version)),
    True: Query(_OF_STREAM.order_by(events.c.version.desc())),
}
_FROM = (
    STORED_EVENTS.where(events.c.position >= bindparam("first"))
    .order_by(events.c.position)
    .limit(bindparam("limit"))
)
# With an upper bound too, PostgreSQL would fetch and sort the whole rest of a log that it has not yet analysed.
_SECTION, _SECTION_OF_TOPICS = Query(_FROM), Query(_FROM.where(one_of(events.c.topic, "topics")))
_PAST_SNAPSHOT = Query(
    STORED_EVENTS.outerjoin(snapshots, snapshots.c.stream == events.c.stream)
    .where(one_of(events.c.stream, "streams"), events.c.version > func.coalesce(snapshots.c.version, 0))
    .order_by(events.c.stream, events.c.version)
)
_LAST_VERSION = 2**31 - 1


def _logged(rows: Iterable[Any]) -> list[Logged]:
    logged = []
    for row in rows:
        verify(row)
        position, stream, version, topic, at, data = row[:6]
        logged.append(Logged(stream.decode(), version, topic.decode(), data, position, Moment.decode(at)))
    return logged


class Recorder(ApplicationRecorder):
    def __init__(self, db: Connection) -> None:
        self.db = db

    def max_notification_id(self) -> int | None:
        return head_of(self.db)[0] or None

    def version_of(self, stream: str) -> int:
        return _VERSION.value(self.db, stream=stream) or 0

    def versions_of(self, streams: Collection[str]) -> dict[str, int]:
        return dict.fromkeys(streams, 0) | dict(_VERSIONS.rows(self.db, streams=list(streams)))

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> Sequence[int]:
        """Takes `written`, and `causes`: each one's actor and retry key. The lock leaves no gaps."""
        first = head_of(self.db)[0] + 1
        out = Writer(self.db)
        causes = kwargs.get("causes") or [(None, None)] * len(stored_events)
        written = kwargs.get("written", EPOCH)
        ticks, rows = Moment.encode(written), []
        for position, (e, (actor, key)) in enumerate(zip(stored_events, causes, strict=True), first):
            stream, version, at = str(e.originator_id), e.originator_version, getattr(e, "at", EPOCH)
            stored = position, stream.encode(), version, e.topic.encode(), Moment.encode(at), e.state, ticks
            seal = checksum((*stored, actor and actor.encode(), key and key.encode()))
            rows.append((position, stream, version, e.topic, at, e.state.decode(), written, actor, key, seal))
        out.insert_all(events, " ".join([*COLUMNS, "checksum"]), rows)
        try:
            out.flush()
        except exc.IntegrityError as error:
            raise IntegrityError(str(error.orig)) from error
        return range(first, first + len(stored_events))

    def select_events(
        self,
        originator_id: UUID | str,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> list[Logged]:
        first, last = 0 if gt is None else min(gt + 1, _LAST_VERSION), _LAST_VERSION if lte is None else lte
        limit = _LAST_VERSION if limit is None else min(limit, _LAST_VERSION)
        return _logged(
            _STREAM[desc].rows(self.db, stream=str(originator_id), first=first, last=last, limit=limit)
        )

    def select_notifications(
        self,
        start: int | None,
        limit: int,
        stop: int | None = None,
        topics: Sequence[str] = (),
        *,
        inclusive_of_start: bool = True,
    ) -> list[Logged]:
        query, first = _SECTION_OF_TOPICS if topics else _SECTION, (start or 0) + (not inclusive_of_start)
        rows = query.rows(self.db, first=first, limit=limit, topics=list(topics))
        return _logged(rows if stop is None else (row for row in rows if row.position <= stop))

    def past_snapshots(self, streams: Iterable[str]) -> Iterator[Logged]:
        """For many streams at once, the events that their snapshots do not cover."""
        return iter(_logged(_PAST_SNAPSHOT.rows(self.db, streams=list(streams))))

    def subscribe(self, gt: int | None = None, topics: Sequence[str] = ()) -> NoReturn:
        raise NotImplementedError("a recorder lasts one transaction; follow the log by position instead")
