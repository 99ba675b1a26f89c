"""What happens to clubs in an island's rounds and table. The island records these beside its own stream."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Annotated, NamedTuple, TypeVar

from domain.events import Value, added, per_club
from domain.league.rounds import IslandEvent, RoundEvent
from domain.league.rulebook import Rosters
from domain.league.tally import Out

T = TypeVar("T")

# Small enough to read for one club's history, large enough that the cost of an event is shared.
PAGE = 50


def pages(items: Sequence[T]) -> Iterator[tuple[T, ...]]:
    return (tuple(items[start : start + PAGE]) for start in range(0, len(items), PAGE))


class Applicant(NamedTuple):
    """What a sign-up needs to know of a club."""

    club: str
    auto_signup: bool = False
    roster_size: int = 0


def is_coming(club: Applicant, said: bool | None) -> bool:
    """Its last answer for the round counts, and without one its standing order."""
    return club.auto_signup if said is None else said


def has_a_roster(club: Applicant, rosters: Rosters) -> bool:
    return club.roster_size >= rosters.least


class SignupEvent(RoundEvent):
    club: str

    def concerns(self) -> Iterable[str]:
        return (self.club,)


class SignedUp(SignupEvent, topic="club.signed_up.v1"):
    pass


class Withdrew(SignupEvent, topic="club.withdrew.v1"):
    reason: str | None = None


@per_club
class Seat:
    club: str
    seed: int | None
    order: Annotated[int | None, added(None)] = None
    """Its place by id in the season. An erasure writes it in, since a stand-in sorts elsewhere."""


class ClubsSeated(IslandEvent, topic="island.clubs_seated.v1"):
    """These clubs are in this island's table for the season, and in no other."""

    seats: tuple[Seat, ...]

    def concerns(self) -> Iterable[str]:
        return (seat.club for seat in self.seats)


class ClubReseated(IslandEvent, topic="island.club_reseated.v1"):
    """It is in this table from now on, with what it has earned here before. Its tally on `origin` is put aside."""

    club: str
    origin: str | None
    seed: int | None
    late: bool
    """A knockout has begun without it, so it counts as out before the first week."""
    order: int | None = added(None)

    def concerns(self) -> Iterable[str]:
        return (self.club,)


@per_club
class Entry:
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


@per_club
class Destination:
    club: str
    onward: str | None = None
    """The round that it goes on to."""
    won: bool = False
    out: int | None = None
    """Its place among those that this round put out."""
    plays_off: Annotated[Out | None, added(None)] = None
    """In a play-off for lower places: how far the last of its clubs had come before it."""


class ClubsRouted(RoundEvent, topic="round.clubs_routed.v1"):
    """Where a round sent its clubs, in place of anything recorded for them before."""

    week: int
    in_table: bool
    last: bool
    """Whether the first of those that it puts out has won the stage."""
    ways: tuple[Destination, ...]

    def concerns(self) -> Iterable[str]:
        return (way.club for way in self.ways)


class PointsAdjusted(IslandEvent, topic="club.points_adjusted.v1"):
    club: str
    points: Decimal
    reason: str
    stage: str | None = added(None)
    """The stage in whose table it counts too, if not the first."""

    def concerns(self) -> Iterable[str]:
        return (self.club,)


class BestCounted(IslandEvent, topic="island.best_counted.v1"):
    """Of each club's results in the season that has opened, only the best so many earn points."""

    results: int


class LotsDrawn(IslandEvent, topic="island.lots_drawn.v1"):
    """The order of these clubs, the best first, wherever a table leaves them level and goes on to `lots`."""

    drawing: int
    clubs: tuple[str, ...]
    reason: str

    def concerns(self) -> Iterable[str]:
        return self.clubs


class TieValues(Value):
    stage: str | None
    """None for the island's own table."""
    tie_break: str
    clubs: tuple[str, ...]
    values: tuple[Decimal, ...]


class TablesValued(IslandEvent, topic="island.tables_valued.v1"):
    """A studio's tie-breaks were asked about its tables as they now stand. Only new values are listed."""

    tables: tuple[TieValues, ...]


@per_club
class Finish:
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
