"""A command as a value, and many of them done in one transaction."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from domain.errors import Refusal
from season.engine.retries import Receipts, Retry
from season.engine.store.waiting import Wait
from season.engine.transaction import Writing

T = TypeVar("T")
Prepare = Callable[[Writing, Sequence["Call[Any]"]], object]
"""Reads at once for all the calls that name it, since a read in between would write the events before it.

Each of their commands gets what it returns as a last argument.
"""

# Bounds how long other writers wait behind one commit.
_MOST_ROWS = 2_000


@dataclass(eq=False, slots=True)
class Call(Generic[T]):
    command: Callable[..., T]
    arguments: tuple[Any, ...]
    actor: str | None = None
    retry: Retry[T] | None = None
    prepare: Prepare | None = None
    rows: int = 1
    wait: Wait = field(default_factory=Wait)
    outcome: T | BaseException | None = None

    @property
    def cause(self) -> tuple[str | None, str | None]:
        return self.actor, self.retry.key if self.retry else None

    def answer(self) -> T:
        if isinstance(self.outcome, BaseException):
            raise self.outcome
        return self.outcome  # type: ignore[return-value]


def how_many_fit(sizes: Iterable[int]) -> int:
    """Into one commit, of things with so many rows. The first always does."""
    count = total = 0
    for size in sizes:
        if (total := total + size) > _MOST_ROWS and count:
            break
        count += 1
    return count


def do_all(tx: Writing, calls: Sequence[Call[Any]]) -> None:
    """Like calls keep their order. Each keeps a refusal that has changed nothing to itself; all else is raised."""
    receipts = Receipts(tx, [call.retry for call in calls if call.retry])
    while calls:
        kinds = defaultdict[Prepare | None, list[Call[Any]]](list)
        keys, repeated = set[str](), list[Call[Any]]()
        for call in calls:
            if repeated or (call.retry and call.retry.key in keys):
                # Whether it is a retry shows once the first has its answer. Those behind it keep their place.
                repeated.append(call)
            elif not call.retry:
                kinds[call.prepare].append(call)
            elif receipts.has(call.retry):
                _settle(tx, call, receipts.answer, call.retry)
            else:
                keys.add(call.retry.key)
                kinds[call.prepare].append(call)
        for prepare, alike in kinds.items():
            prepared = (prepare(tx, alike),) if prepare else ()
            for call in alike:
                tx.actor, tx.retry_key = call.cause
                if _settle(tx, call, call.command, tx, *call.arguments, *prepared) and call.retry:
                    receipts.keep(call.retry, call.outcome)
        calls = repeated
    receipts.write()
    tx.flush()


def _settle(tx: Writing, call: Call[T], work: Callable[..., T], *arguments: object) -> bool:
    head = tx.head
    try:
        call.outcome = work(*arguments)
    except Refusal as refusal:
        if tx.changed_since(head):
            raise
        call.outcome = refusal
        return False
    return True
