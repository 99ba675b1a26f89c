"""An open league, through which every query reads and every command writes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time
from threading import Lock
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar
from zoneinfo import ZoneInfo

from domain.errors import Refusal
from domain.words import speaking
from schedulers.calendar import YEARS, to_utc
from season.engine.features import Wiring
from season.engine.store.database import Database
from season.engine.transaction import Clock, Progress, Reading, Writing

if TYPE_CHECKING:
    from season.engine.calls import Call, Prepare
    from season.engine.runner import Runner

P = ParamSpec("P")
T = TypeVar("T")
Time = datetime | date | str
"""ISO 8601 or a datetime. One without an offset is in the league's zone, and a date alone is its midnight."""


class BadTime(Refusal):
    pass


class BadNumber(Refusal):
    pass


def moment_in(zone: ZoneInfo, given: Time) -> datetime:
    try:
        moment = datetime.fromisoformat(given.strip()) if isinstance(given, str) else given
    except ValueError:
        raise BadTime(
            "{given!r} is not a time; write it as 2027-03-06T20:00, with an offset if you like", given=given
        ) from None
    moment = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
    if moment.year not in YEARS:
        raise BadTime(
            "{given} is outside the years {first} to {last}", given=given, first=YEARS[0], last=YEARS[-1]
        )
    return moment.astimezone(UTC) if moment.tzinfo else to_utc(moment, zone)


def check_range(least: int, most: int = 10**15, /, **numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and not least <= number <= most:
            raise BadNumber(
                "{name} must be from {least:,} to {most:,}, not {number}",
                name=name,
                least=least,
                most=most,
                number=number,
            )


@dataclass
class _Shared:
    """What all handles on one open league have in common."""

    runner: "Runner | None" = None
    kept: dict[type, Any] = field(default_factory=dict)
    zone: ZoneInfo | None = None
    lock: Lock = field(default_factory=Lock)


@dataclass(frozen=True)
class Handle:
    database: Database
    wiring: Wiring
    clock: Clock
    progress: Progress | None = None
    actor: str | None = None
    retry_key: str | None = None
    shared: _Shared = field(default_factory=_Shared)

    @property
    def runner(self) -> "Runner":
        with self.shared.lock:
            if self.shared.runner is None:
                # Imported on the first write, so that a process that only reads starts sooner.
                from season.engine.runner import Runner

                self.shared.runner = Runner(self.database, self.wiring, self.clock, self.progress)
            return self.shared.runner

    def acting(self, actor: str | None, retry_key: str | None) -> "Handle":
        return Handle(self.database, self.wiring, self.clock, self.progress, actor, retry_key, self.shared)

    def kept(self, kind: type[T]) -> T:
        """The open league's one object of this class, for what a feature holds in memory."""
        kept: T = self.shared.kept.get(kind) or self.shared.kept.setdefault(kind, kind())
        return kept

    def read(self, query: Callable[Concatenate[Reading, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        with self.database.reading() as db:
            tx = Reading(db, self.wiring, self.clock, self.progress)
            with speaking(tx.words):
                return query(tx, *args, **kwargs)

    def write(self, command: Callable[Concatenate[Writing, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Due steps, then the command, then the commit. Under a retry key the command's answer is stored, so its
        return type must be one that pydantic can write, and its arguments must have a steady `repr`."""
        from season.engine.retries import Retry

        retry = Retry(self.retry_key, command, (args, kwargs)) if self.retry_key else None
        return self.runner.run(lambda tx: command(tx, *args, **kwargs), actor=self.actor, retry=retry)

    def call(
        self, command: Callable[..., T], *args: object, prepare: "Prepare | None" = None, rows: int = 1
    ) -> "Call[T]":
        """Not yet done. See `GroupCommit` for which commands may be."""
        from season.engine.calls import Call
        from season.engine.retries import Retry

        retry = Retry(self.retry_key, command, (args, {})) if self.retry_key else None
        return Call(command, args, self.actor, retry, prepare, rows)

    def share(self, call: "Call[T]") -> T:
        """`write`, in one commit with other threads' calls."""
        self.runner.group_commit.run([call])
        return call.answer()

    def try_out(self, command: Callable[Concatenate[Writing, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """What `write` would answer. Nothing of the command is kept."""
        return self.runner.run(lambda tx: command(tx, *args, **kwargs), dry_run=True)

    def moment(self, given: Time) -> datetime:
        if self.shared.zone is None:
            self.shared.zone = self.read(lambda tx: tx.zone)
        return moment_in(self.shared.zone, given)
