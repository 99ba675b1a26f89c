"""What happens to clubs in an island's rounds and table.

These events belong to no aggregate that must be loaded: one sign-up never reads 100,000 others. Steps that
touch every club record them in pages.
"""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import TypeVar

from domain.events import Value
from domain.league.island import IslandEvent, RoundEvent

T = TypeVar("T")

# Small enough to read for one club's history, large enough that the cost of an event is shared.
PAGE = 50


def pages(items: Sequence[T]) -> Iterator[tuple[T, ...]]:
    return (tuple(items[start : start + PAGE]) for start in range(0, len(items), PAGE))


class SignupEvent(RoundEvent):
    club: str

    def concerns(self) -> Iterable[str]:
        return (self.club,)


class SignedUp(SignupEvent, topic="club.signed_up.v1"):
    pass


class Withdrew(SignupEvent, topic="club.withdrew.v1"):
    reason: str | None = None


class Seat(Value):
    club: str
    seed: int | None


class ClubsSeated(IslandEvent, topic="island.clubs_seated.v1"):
    """These clubs are in this island's table for the season, and in no other."""

    seats: tuple[Seat, ...]

    def concerns(self) -> Iterable[str]:
        return (seat.club for seat in self.seats)


class Entry(Value):
    club: str
    seat: int
    """Its place in the order of entry, from 1: the seeding of a head-to-head stage."""
    roster: int
    standing_order: bool = False


class RostersLocked(RoundEvent, topic="round.rosters_locked.v1"):
    frozen: bool
    entries: tuple[Entry, ...]

    def concerns(self) -> Iterable[str]:
        return (entry.club for entry in self.entries)


class Way(Value):
    club: str
    onward: str | None = None
    """The round that it goes on to."""
    won: bool = False
    out: int | None = None
    """Its place among those that this round put out."""


class ClubsRouted(RoundEvent, topic="round.clubs_routed.v1"):
    """Where a round sent its clubs, in place of anything recorded for them before."""

    week: int
    in_table: bool
    last: bool
    """Whether the first of those that it puts out has won the stage."""
    ways: tuple[Way, ...]

    def concerns(self) -> Iterable[str]:
        return (way.club for way in self.ways)


class PointsAdjusted(IslandEvent, topic="club.points_adjusted.v1"):
    club: str
    points: Decimal
    reason: str

    def concerns(self) -> Iterable[str]:
        return (self.club,)


class Finish(Value):
    club: str
    rank: int
    to: str
    zone: int | None = None
    """Which of the island's moves took it, from 0."""


class ClubsFinished(IslandEvent, topic="island.clubs_finished.v1"):
    """Final ranks and next season's islands, in place of anything recorded for these clubs before."""

    finishes: tuple[Finish, ...]
    reason: str | None = None
    """Given when a correction records them again."""

    def concerns(self) -> Iterable[str]:
        return (finish.club for finish in self.finishes)
