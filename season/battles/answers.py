"""What actions answer, and what the feed holds."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from domain.battle.events import Ended, Opened
from domain.events import Recorded
from season.engine.transaction import Reading
from season.league.queries.history import localised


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


def _flat(tx: Reading, value: object) -> object:
    if type(value) is datetime:
        return tx.local(value)
    return list(value) if type(value) is tuple else value


def feed_row(tx: Reading, recorded: Recorded) -> BattleEvent:
    event = recorded.event
    if type(event) in (Opened, Ended):
        data = localised(tx, event.public() or {})
    else:
        # The others are flat and hold no secret, and every action waits for this.
        data = {key: _flat(tx, value) for key, value in vars(event).items()}
    return BattleEvent(
        recorded.originator_version, tx.local(recorded.at), event.topic.rpartition(".v")[0], data
    )
