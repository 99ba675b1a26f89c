"""Retry keys: a command sent again under its key is not done again, and gets the first answer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from typing import Any, Generic, TypeVar, get_type_hints

from pydantic import TypeAdapter
from sqlalchemy import bindparam, select

from domain.errors import Refusal
from season.engine.store.tables import receipts
from season.engine.transaction import Writing

T = TypeVar("T")
_RECEIPT = select(receipts).where(
    (receipts.c.retry_key == bindparam("key")) | (receipts.c.retry_key == bindparam("hidden"))
)
_KEEP = receipts.insert()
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


@dataclass(frozen=True)
class Retry(Generic[T]):
    key: str
    command: Callable[..., T]
    arguments: object
    """Its `repr` tells one request from another."""

    def once(self, tx: Writing, run: Callable[[Writing], T]) -> T:
        request = sha256(ascii((self.command.__name__, self.arguments)).encode()).hexdigest()
        # Not `tx.db`, which would write the events of a shared commit one command at a time.
        db = tx.log.recorder.db
        receipt = db.execute(_RECEIPT, {"key": self.key, "hidden": hidden(self.key)}).first()
        if receipt and receipt.request != request:
            raise RetryKeyReused(
                f"retry key {self.key!r} was used for another request; give this one its own"
            )
        answer: T = _answers_of(self.command).validate_json(receipt.answer) if receipt else run(tx)
        if not receipt:
            stored = _answers_of(self.command).dump_json(answer).decode()
            # The transaction's key, which an erasure may have hidden.
            db.execute(_KEEP, {"retry_key": tx.retry_key, "request": request, "answer": stored})
        return answer
