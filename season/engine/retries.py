"""Retry keys: a command sent again under its key is not done again, and gets the first answer."""

from collections.abc import Callable, Sequence
from functools import cache
from hashlib import sha256
from typing import Any, Generic, TypeVar, get_type_hints

from pydantic import TypeAdapter
from sqlalchemy import select

from domain.errors import Refusal
from season.engine.store.batches import Writer
from season.engine.store.query import Query, one_of
from season.engine.store.tables import receipts
from season.engine.transaction import Writing

T = TypeVar("T")
_RECEIPTS = Query(select(receipts).where(one_of(receipts.c.retry_key, "keys")))
# No key that is given begins with a space.
_HIDDEN = " sha256:"


class RetryKeyReused(Refusal):
    pass


def hidden(key: str) -> str:
    """What is stored of a key that named a person who is erased. The key still finds its receipt."""
    return key if key.startswith(_HIDDEN) else _HIDDEN + sha256(key.encode()).hexdigest()


@cache
def _answers_of(command: Callable[..., Any]) -> TypeAdapter[Any]:
    return TypeAdapter(get_type_hints(command)["return"])


class Retry(Generic[T]):
    __slots__ = "command", "key", "request"

    def __init__(self, key: str, command: Callable[..., T], arguments: object) -> None:
        """The `repr` of the arguments tells one request from another."""
        self.key, self.command = key, command
        self.request = sha256(ascii((command.__name__, arguments)).encode()).hexdigest()

    def once(self, tx: Writing, run: Callable[[Writing], T]) -> T:
        known = Receipts(tx, [self])
        if known.has(self):
            return known.answer(self)
        known.keep(self, answer := run(tx))
        known.write()
        return answer


class Receipts:
    """Those of some retries, read at once and written at once."""

    def __init__(self, tx: Writing, retries: Sequence[Retry[Any]]) -> None:
        # Not `tx.db`, which would write the events of a shared commit too soon.
        self._tx, self._out = tx, Writer(db := tx.log.recorder.db)
        meant = {stored: retry.key for retry in retries for stored in (retry.key, hidden(retry.key))}
        rows = _RECEIPTS.rows(db, keys=list(meant)) if meant else []
        self._known = {meant[row.retry_key]: (row.request, row.answer) for row in rows}

    def has(self, retry: Retry[Any]) -> bool:
        return retry.key in self._known

    def answer(self, retry: Retry[T]) -> T:
        request, stored = self._known[retry.key]
        if request != retry.request:
            raise RetryKeyReused(
                "retry key {key!r} was used for another request; give this one its own", key=retry.key
            )
        answer: T = _answers_of(retry.command).validate_json(stored)
        return answer

    def keep(self, retry: Retry[Any], answer: object) -> None:
        stored = _answers_of(retry.command).dump_json(answer).decode()
        self._known[retry.key] = retry.request, stored
        # The transaction's key, which an erasure may have hidden.
        self._out.insert(receipts, retry_key=self._tx.retry_key, request=retry.request, answer=stored)

    def write(self) -> None:
        self._out.flush()
