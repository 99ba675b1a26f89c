"""An eventsourcing recorder on SQLAlchemy Core that works in its caller's transaction."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, NoReturn
from uuid import UUID

from eventsourcing.persistence import ApplicationRecorder, IntegrityError, StoredEvent
from sqlalchemy import Connection, bindparam, exc, func, select

from season.store.batches import Writer, among
from season.store.columns import EPOCH
from season.store.mapper import Logged
from season.store.tables import events, snapshots

_LOGGED = select(
    events.c.stream, events.c.version, events.c.topic, events.c.data, events.c.position, events.c.at
)
_HEAD = select(events.c.position, events.c.at).order_by(events.c.position.desc()).limit(1)
_VERSION = select(func.max(events.c.version)).where(events.c.stream == bindparam("stream"))
_STREAM = _LOGGED.where(events.c.stream == bindparam("stream"), events.c.version > bindparam("gt"))
_PAST_SNAPSHOT = (
    _LOGGED.outerjoin(snapshots, snapshots.c.stream == events.c.stream)
    .where(events.c.version > func.coalesce(snapshots.c.version, 0))
    .order_by(events.c.stream, events.c.version)
)


def _logged(rows: Iterable[Any]) -> list[Logged]:
    return [
        Logged(stream, version, topic, data.encode(), id_, at)
        for stream, version, topic, data, id_, at in rows
    ]


class Recorder(ApplicationRecorder):
    def __init__(self, db: Connection) -> None:
        self.db = db

    def head(self) -> tuple[int, datetime]:
        """The position and league time of the last event."""
        last = self.db.execute(_HEAD).first()
        return (last.position, last.at) if last else (0, EPOCH)

    def max_notification_id(self) -> int | None:
        return self.head()[0] or None

    def version_of(self, stream: str) -> int:
        return self.db.execute(_VERSION, {"stream": stream}).scalar() or 0

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> Sequence[int]:
        """Takes `written`, and `causes`: each one's actor and retry key. The lock leaves no gaps."""
        first = self.head()[0] + 1
        out = Writer(self.db)
        causes = kwargs.get("causes") or [(None, None)] * len(stored_events)
        for position, stored in enumerate(stored_events, first):
            actor, retry_key = causes[position - first]
            out.insert(
                events,
                position=position,
                stream=str(stored.originator_id),
                version=stored.originator_version,
                topic=stored.topic,
                at=stored.at if isinstance(stored, Logged) else EPOCH,
                data=stored.state.decode(),
                written=kwargs.get("written", EPOCH),
                actor=actor,
                retry_key=retry_key,
            )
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
        query = _STREAM.order_by(events.c.version.desc() if desc else events.c.version).limit(limit)
        if lte is not None:
            query = query.where(events.c.version <= lte)
        return _logged(self.db.execute(query, {"stream": str(originator_id), "gt": -1 if gt is None else gt}))

    def select_notifications(
        self,
        start: int | None,
        limit: int,
        stop: int | None = None,
        topics: Sequence[str] = (),
        *,
        inclusive_of_start: bool = True,
    ) -> list[Logged]:
        query = _LOGGED.order_by(events.c.position).limit(limit)
        if start is not None:
            query = query.where(events.c.position >= start + (not inclusive_of_start))
        if stop is not None:
            query = query.where(events.c.position <= stop)
        if topics:
            query = query.where(events.c.topic.in_(topics))
        return _logged(self.db.execute(query))

    def past_snapshots(self, streams: Iterable[str]) -> Iterator[Logged]:
        """For many streams at once, the events that their snapshots do not cover."""
        return iter(_logged(among(self.db, _PAST_SNAPSHOT, events.c.stream, streams)))

    def subscribe(self, gt: int | None = None, topics: Sequence[str] = ()) -> NoReturn:
        raise NotImplementedError("a recorder lasts one transaction; follow the log by position instead")
