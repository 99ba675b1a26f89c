"""What the league has acknowledged, as its callers wrote it down. Each command is sent as an actor of its own."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple


class Complaint(AssertionError):
    pass


def expect(holds: object, complaint: str) -> None:
    if not holds:
        raise Complaint(complaint)


def same(found: object, wanted: object, what: str) -> None:
    if found == wanted:
        return
    if isinstance(found, dict) and isinstance(wanted, dict):
        keys = [key for key in found | wanted if found.get(key) != wanted.get(key)][:8]
        found, wanted = ({key: side.get(key) for key in keys} for side in (found, wanted))
    raise Complaint(f"{what}: found {found}, expected {wanted}")


class Report(NamedTuple):
    score: Decimal | None = None
    place: int | None = None
    status: str | None = None


class Joined(NamedTuple):
    actor: str
    island: str | None
    standing_order: bool


class Adjusted(NamedTuple):
    actor: str
    season: int
    club: str
    points: Decimal


@dataclass
class Notebook:
    books: list[tuple[str | None, dict]]
    """Each rulebook, after the actor that adopted it."""
    clubs: dict[str, Joined] = field(default_factory=dict)
    disbanded: dict[str, str] = field(default_factory=dict)
    members: dict[str, str] = field(default_factory=dict)
    """Each member's club today."""
    memberships: set[tuple[str, str]] = field(default_factory=set)
    """Every member with every club that it was ever in."""
    answers: dict[tuple[str, str], bool] = field(default_factory=dict)
    """By round and club: signed up, or withdrew."""
    reports: dict[str, dict[str, Report]] = field(default_factory=dict)
    """By battlefield; empty for a void one."""
    figures: dict[str, dict[str, tuple[str, int]]] = field(default_factory=dict)
    """By battlefield and member: club and score."""
    adjustments: list[Adjusted] = field(default_factory=list)
    corrections: list[tuple[str, int, str]] = field(default_factory=list)
    """Actor, season and island."""
    kept: set[tuple[int, str]] = field(default_factory=set)
    """The seasons and islands in which something published was kept against the rules."""
    wrote: set[str] = field(default_factory=set)
    """The actors that were told of a change."""
    silent: set[str] = field(default_factory=set)
    """Those that were refused, tried something out, or repeated it."""
    paid: list[tuple[str, int]] = field(default_factory=list)
    """The keys and amounts that the game has paid, in order."""
    log: list[tuple] = field(default_factory=list)
    """The rows of the log, as each was first seen."""
    believed: list[tuple[int, int, list]] = field(default_factory=list)
    """A position, a season, and its tables as they were then."""
    walls: list[datetime] = field(default_factory=list)
    """What the clock on the wall showed in each turn."""
