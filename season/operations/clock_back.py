"""The way back from a fast clock: the league as it was just before that first wrote, in a file of its own."""

import json
import os
from collections.abc import Iterable, Iterator

from sqlalchemy import func, select

from domain.errors import Refusal
from domain.text import counted
from season.engine.answers import Outcome
from season.engine.clock_jumps import lead
from season.engine.store.tables import events, head_of
from season.engine.transaction import Reading
from season.league.queries.ledger import place_of
from season.operations import copies
from season.operations.log_file import Row

# Worked out again, or evidence that the fast clock may have left.
_FORGOTTEN = ("next_due", "awake", "seen", "driven", "watch", "watch_due")


class NoWayBack(Refusal):
    pass


def backup(tx: Reading, path: str | os.PathLike[str]) -> Outcome:
    if not lead(tx):
        raise NoWayBack(
            "league time is not ahead of this machine's clock, so there is nothing to go back from"
        )
    first = tx.db.scalar(select(func.min(events.c.position)).where(events.c.written > tx.wall_clock()))
    if first in (None, 1):
        raise NoWayBack(
            "the league was made under the fast clock, or this machine's is slow; mend it, or start anew"
        )
    keys = set(tx.db.scalars(select(events.c.retry_key).distinct().where(events.c.position >= first)))
    copies.rebuilt(tx, path, lambda rows: _before(first, keys, rows))
    dropped = counted(head_of(tx.db)[0] - first + 1, "event")
    left = f"it leaves out {dropped}, which `season history --from {first}` lists"
    return Outcome(first - 1, f"saved the league as it was before the fast clock in {path}", (left,))


def _before(first: int, retry_keys: set[str], rows: Iterable[Row]) -> Iterator[Row]:
    for kind, row in rows:
        if kind == "setting" and row["name"] not in _FORGOTTEN:
            yield kind, row | {"value": _no_further(first - 1, row["name"], row["value"])}
        elif (kind == "event" and row["position"] < first) or (
            kind == "receipt" and row["retry_key"] not in retry_keys
        ):
            yield kind, row


def _no_further(head: int, name: str, value: str) -> str:
    """A reader that had got past the new end of the log would pass over what is written there next."""
    if name.startswith("cursor/") and place_of(value)[0] > head:
        return f"{head}-9999-9999"
    if name.startswith("webhook/") and (hook := json.loads(value))["position"] > head:
        return json.dumps(hook | {"position": head})
    return value
