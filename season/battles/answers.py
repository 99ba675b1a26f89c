"""What actions answer, and what the feed holds."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from domain.events import Recorded
from season.queries.history import localised
from season.transaction import Reading


@dataclass(frozen=True, slots=True)
class BattleEvent:
    position: int
    """Its place among its battlefield's events, from 1 and without gaps."""
    at: datetime
    type: str
    data: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Acted:
    events: tuple[BattleEvent, ...]
    """What the action caused: nothing if it was already so."""


@dataclass(frozen=True, slots=True)
class Refused:
    code: str
    reason: str


def told(tx: Reading, recorded: Recorded) -> BattleEvent:
    event = recorded.event
    data = localised(tx, event.public() or {})
    return BattleEvent(
        recorded.originator_version, tx.local(recorded.at), event.topic.rpartition(".v")[0], data
    )
