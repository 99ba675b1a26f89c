"""What is recorded of a club and its members. `Club` decides it."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from domain.events import Event, added
from domain.people import PersonId, PersonName


# Neither a `Value` nor frozen: an import makes millions.
@dataclass(slots=True, unsafe_hash=True)
class Member:
    member: PersonId
    name: PersonName
    power: Decimal


class ClubEvent(Event):
    club: str

    def concerns(self) -> Iterable[str]:
        return (self.club,)


class ClubRegistered(ClubEvent, topic="club.registered.v1"):
    name: str
    region: str | None
    island: str
    auto_signup: bool


class ClubsRegistered(Event, topic="clubs.registered.v1"):
    """By their first scores, with their ids as their names. It is in no club's own stream."""

    island: str
    clubs: tuple[str, ...]
    regions: tuple[str | None, ...] = added(())

    def concerns(self) -> Iterable[str]:
        return self.clubs


class ClubUpdated(ClubEvent, topic="club.updated.v1"):
    name: str
    region: str | None
    auto_signup: bool


class ClubSeeded(ClubEvent, topic="club.seeded.v1"):
    """The seed and the group that the organiser gives it, in place of those before."""

    seed: int | None
    group: str | None
    counts_from: int
    """The first season that goes by them."""


class ClubPlaced(ClubEvent, topic="club.placed.v1"):
    """Put on an island by the organiser or by a change of era, not by a result."""

    island: str
    start: bool


class ClubMoved(ClubEvent, topic="club.moved.v1"):
    season: int
    origin: str
    island: str
    up: bool
    reason: str | None = None

    def in_season(self) -> int:
        return self.season


class MembersChanged(ClubEvent, topic="club.members_changed.v1"):
    joined: tuple[Member, ...] = ()
    updated: tuple[Member, ...] = ()
    left: tuple[PersonId, ...] = ()


class RosterPicked(ClubEvent, topic="club.roster_picked.v1"):
    members: tuple[PersonId, ...]


class MembersBenched(ClubEvent, topic="club.members_benched.v1"):
    """Its members who are banned, in place of those before."""

    members: tuple[PersonId, ...]


class RosterSet(ClubEvent, topic="club.roster_set.v1"):
    """A version of the roster, at which locks and rewards point."""

    roster: int
    members: tuple[PersonId, ...]
    current: bool
    """False for one made for a single lock, without members whom another club holds."""


class ClubDisbanded(ClubEvent, topic="club.disbanded.v1"):
    pass


class ClubReassigned(ClubEvent, topic="club.reassigned.v1"):
    """The organiser has put it on an island for `season`, whatever the results of the season before."""

    season: int
    origin: str
    island: str
    reason: str


class ClubRestored(ClubEvent, topic="club.restored.v1"):
    season: int
    island: str
    reason: str


class ClubMerged(ClubEvent, topic="club.merged.v1"):
    """It has disbanded, on `origin`, and its members have joined the club `into`, on `island`."""

    into: str
    origin: str
    island: str
    counts_from: int
    """The season from which `into` has the higher island of the two."""
    reason: str

    def concerns(self) -> Iterable[str]:
        return (self.club, self.into)
