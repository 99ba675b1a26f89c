"""What commands answer."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Outcome:
    changed: int
    """How many things it changed; 0 when there was nothing new."""
    summary: str
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Done:
    at: datetime
    action: str
    subject: str
    detail: str


@dataclass(frozen=True, slots=True)
class Waiting:
    subject: str
    state: str
    """`overdue`, `late`, `blocked` (by one of those), `failed`, or `due` (and nothing has run it); for a battlefield,
    `interrupted`; for the clock, `jumped` (far past the league) or `ahead` (the league is, of the clock)."""
    since: datetime
    detail: str


@dataclass(frozen=True, slots=True)
class Health:
    now: datetime
    next_due: datetime | None
    next_step: str | None
    waiting: tuple[Waiting, ...]

    @property
    def ok(self) -> bool:
        return not self.waiting


@dataclass(frozen=True, slots=True)
class Advance(Health):
    done: tuple[Done, ...]
