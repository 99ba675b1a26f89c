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
_RECEIPT = select(receipts).where(receipts.c.retry_key == bindparam("key"))
_KEEP = receipts.insert()


class RetryKeyReused(Refusal):
    pass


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
        receipt = db.execute(_RECEIPT, {"key": self.key}).first()
        if receipt and receipt.request != request:
            raise RetryKeyReused(
                f"retry key {self.key!r} was used for another request; give this one its own"
            )
        answer: T = _answers_of(self.command).validate_json(receipt.answer) if receipt else run(tx)
        if not receipt:
            stored = _answers_of(self.command).dump_json(answer).decode()
            db.execute(_KEEP, {"retry_key": self.key, "request": request, "answer": stored})
        return answer
