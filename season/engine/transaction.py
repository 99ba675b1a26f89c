"""One transaction on a league: what a command loads from and saves to, and what a query reads."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar, TypeVarTuple, cast
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from sqlalchemy import Connection

from domain.aggregate import Aggregate
from domain.events import Recorded
from domain.phrases import timed
from domain.words import Words
from season.engine.features import Wiring
from season.engine.store.batches import Writer
from season.engine.store.errors import StorageFailure
from season.engine.store.query import Record
from season.engine.store.tables import SETTINGS, head_of, last_of, settings

if TYPE_CHECKING:
    from season.engine.store.log import Log, WriterLog

A = TypeVar("A", bound=Aggregate)
T = TypeVar("T")
Args = TypeVarTuple("Args")
Clock = Callable[[], datetime]
Progress = Callable[[str, int, int], None]
"""Told of long work: what it is, how much is done, and how much there is."""

# Events are written in batches of about this many, so that a bulk step's memory stays flat.
_BATCH = 500
_TIMES = ["clock", "next_due", "awake", "seen", "driven", "watch_due"]


def real_time() -> datetime:
    return datetime.now(UTC)


class Reading:
    """One consistent view of a league."""

    def __init__(self, db: Connection, wiring: Wiring, clock: Clock, progress: Progress | None) -> None:
        self._db, self._progress = db, progress
        self.wiring, self.wall_clock = wiring, clock
        self._loaded: dict[str, Aggregate] = {}
        self._read: dict[Hashable, object] = {}

    @property
    def db(self) -> Connection:
        return self._db

    @cached_property
    def log(self) -> "Log":
        # Most queries need only the projections, and start sooner without eventsourcing.
        from season.engine.store.log import Log

        return Log(self._db, self.wiring.features)

    @cached_property
    def about(self) -> Record:
        """The league's row: timezone, first_season, manual_clock, demo, rulebook and words."""
        return self.wiring.about.first(self.db)

    def words(self) -> Words:
        return self.about.words or {}

    @cached_property
    def zone(self) -> ZoneInfo:
        try:
            return ZoneInfo(self.about.timezone)
        except ZoneInfoNotFoundError:
            raise StorageFailure(
                f"this machine lacks the league's time zone, {self.about.timezone!r}; update tzdata, or set "
                "PYTHONTZPATH to a folder that holds a zone file of that name"
            ) from None

    @cached_property
    def times(self) -> dict[str, datetime | None]:
        """The moments that are settings: the manual clock, the next due step, and when the league last ran."""
        return {
            name: datetime.fromisoformat(value) if value else None
            for name, value in SETTINGS.rows(self._db, names=_TIMES)
        }

    @cached_property
    def last_event(self) -> datetime:
        return head_of(self._db)[1]

    @cached_property
    def last_written(self) -> datetime:
        """What the real clock showed when the last event was written."""
        return last_of(self._db)[0][1]

    @cached_property
    def present(self) -> datetime:
        """What the league's clock shows. It never shows less than the last event."""
        shown = self.times.get("clock") if self.about.manual_clock else self.wall_clock().astimezone(UTC)
        return max(shown or self.last_event, self.last_event)

    @property
    def steps_due(self) -> bool:
        due = self.times.get("next_due", self.present)
        return due is not None and due <= self.present

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self.zone)

    def show(self, moment: datetime) -> str:
        return timed(self.local(moment))

    def setting(self, name: str) -> str | None:
        return next((row.value for row in SETTINGS.rows(self._db, names=[name])), None)

    def once(self, read: Callable[[Connection, *Args], T], *args: *Args) -> T:
        """A read of the projections, kept until this transaction writes. Its answer must not be changed."""
        db, key = self.db, (read, args)
        if key not in self._read:
            self._read[key] = read(db, *args)
        return cast(T, self._read[key])

    def load(self, kind: type[A], name: str) -> A:
        """The aggregate, the same object each time; a blank one if nothing has happened to it."""
        return cast(A, self._loaded.get(f"{kind.kind}/{name}")) or self.load_many(kind, [name])[0]

    def load_many(self, kind: type[A], names: Iterable[str]) -> list[A]:
        streams = [(name, f"{kind.kind}/{name}") for name in names]
        if missing := [name for name, stream in streams if stream not in self._loaded]:
            fetched = self._fetch(kind, missing)
            self._loaded.update((aggregate.id, aggregate) for aggregate in fetched)
            for feature in self.wiring.features():
                feature.loaded(self, fetched)
        return [cast(A, self._loaded[stream]) for _, stream in streams]

    def _fetch(self, kind: type[A], names: list[str]) -> list[A]:
        return self.log.get_many(kind, names)

    def report(self, task: str, done: int, total: int) -> None:
        if self._progress:
            self._progress(task, done, total)

    def track(self, task: str, items: Sequence[T]) -> Iterator[T]:
        for done, item in enumerate(items):
            if done % 100 == 99:
                self.report(task, done, len(items))
            yield item
        if len(items) >= 100:
            self.report(task, len(items), len(items))


class Writing(Reading):
    """The league's one writer. Events and their projections are written together, and only the runner commits."""

    log: "WriterLog"

    def __init__(
        self, db: Connection, wiring: Wiring, clock: Clock, progress: Progress | None, log: "WriterLog"
    ) -> None:
        super().__init__(db, wiring, clock, progress)
        self.log = log
        self._pending: list[Recorded] = []
        self._causes: list[tuple[str | None, str | None]] = []
        self._versions: dict[str, int] = {}
        self._saved: set[str] = set()
        self._to_snapshot: dict[str, Aggregate] = {}
        self.actor: str | None = None
        self.retry_key: str | None = None
        self._written, self.last_event = last_of(db)
        self.head, self.last_written = self._written
        self.attended = False
        """A scheduler of this process has been running all along, however far its program has turned the clock."""
        self.until = self.last_event
        """For a step: how far it may go on without passing another step or the present."""
        self.do_due_steps: Callable[[], None] = lambda: None
        """For a command that answers with all that comes of it: do the steps that it has made due, right here."""
        self._began = self._written
        log.begin(db, self._began)

    @cached_property
    def now(self) -> datetime:
        """The league time of what is recorded: the present for a command, its own moment for a step."""
        return self.present

    @property
    def db(self) -> Connection:
        """The connection, with everything saved so far written and projected."""
        self.flush()
        return self._db

    def save(self, *aggregates: Aggregate) -> int:
        """Add what these have recorded to the log, and return how many events that is."""
        before = self.head
        for aggregate in aggregates:
            if aggregate.pending:
                self._saved.add(aggregate.id)
            recorded = aggregate.collect_events()
            every = aggregate.snapshot_every
            for item in recorded:
                if every and item.originator_version and item.originator_version % every == 0:
                    self._to_snapshot[aggregate.id] = aggregate
            self._add(recorded)
        return self.head - before

    def _give_versions(self, beside: Sequence[Recorded]) -> None:
        """One query serves all the streams of a batch, where a close begins two for each cohort."""
        versions = self._versions
        if unknown := {item.originator_id for item in beside if item.originator_id not in versions}:
            versions.update(self.log.recorder.versions_of(unknown))
        for item in beside:
            item.originator_version = versions[item.originator_id] = versions[item.originator_id] + 1

    def each(self, kind: type[A], names: Sequence[str], task: str) -> Iterator[A]:
        """Many aggregates in turn, each saved after its turn and then let go of."""
        for start in range(0, len(names), _BATCH):
            for aggregate in self.load_many(kind, names[start : start + _BATCH]):
                yield aggregate
                self.save(aggregate)
            if len(names) > _BATCH:
                self.flush()
                for name in names[start : start + _BATCH]:
                    self._loaded.pop(f"{kind.kind}/{name}", None)
                self.report(task, min(start + _BATCH, len(names)), len(names))

    def set_setting(self, name: str, value: str | None) -> None:
        out = Writer(self._db)
        if value is None:
            out.delete(settings, name=name)
        else:
            out.upsert(settings, name=name, value=value)
        out.flush()

    def set_time(self, name: str, moment: datetime | None) -> None:
        if name not in self.times or self.times[name] != moment:
            self.set_setting(name, moment.astimezone(UTC).isoformat() if moment else "")
            self.times[name] = moment

    def move_clock(self, to: datetime) -> None:
        """Turn a manual clock forward."""
        self.present = self.now = max(self.present, to.astimezone(UTC))
        self.set_time("clock", self.present)

    def changed_since(self, head: int) -> bool:
        return self.head != head or any(aggregate.pending for aggregate in self._loaded.values())

    def flush(self) -> None:
        if self._pending:
            batch, self._pending = self._pending, []
            causes, self._causes = self._causes, []
            self._written = self.head, self.wall_clock().astimezone(UTC)
            due = [aggregate for aggregate in self._to_snapshot.values() if not aggregate.pending]
            self._to_snapshot.clear()
            self._give_versions([item for item in batch if not item.originator_version])
            for start in range(0, len(batch), _BATCH):
                part = slice(start, start + _BATCH)
                self.log.write(batch[part], [] if start else due, self._written[1], causes[part])
                self.wiring.project(self._db, batch[part])
            self._read.clear()

    def commit(self) -> None:
        self.flush()
        self._db.commit()
        self._began = self._written
        self.log.put_back((a for a in self._loaded.values() if a.exists and not a.pending), self._began)
        self._loaded.clear()

    def forget(self) -> None:
        """After stored events were rewritten, no aggregate in memory can be trusted."""
        self.flush()
        self._loaded.clear()
        self._read.clear()
        self.log.forget()

    def abandon(self) -> None:
        """Before a rollback: only the aggregates that this transaction never changed are still true."""
        true = (a for a in self._loaded.values() if a.exists and not a.pending and a.id not in self._saved)
        self.log.put_back(true, self._began)
        self._loaded.clear()

    def _add(self, recorded: list[Recorded]) -> None:
        for item in recorded:
            if item.at < self.last_event:
                raise AssertionError(f"{item.event.topic} at {item.at} would turn league time back")
            self.head += 1
            item.position, self.last_event = self.head, item.at
        self._pending += recorded
        self._causes += [(self.actor, self.retry_key)] * len(recorded)
        if len(self._pending) >= _BATCH:
            self.flush()

    def _fetch(self, kind: type[A], names: list[str]) -> list[A]:
        found, missing = [], []
        for name in dict.fromkeys(names):
            if self.log.is_cached(f"{kind.kind}/{name}"):
                found.append(self.log.get(kind, name))
            else:
                missing.append(name)
        if missing:
            self.flush()
            found += self.log.get_many(kind, missing)
        return found
