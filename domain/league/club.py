"""A club: its details, its island, its members and its roster."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from domain.aggregate import Aggregate
from domain.errors import Banned, NotFound, Refusal
from domain.events import Event
from domain.league.club_events import (
    ClubDisbanded,
    ClubMerged,
    ClubMoved,
    ClubPlaced,
    ClubReassigned,
    ClubRegistered,
    ClubRestored,
    ClubSeeded,
    ClubUpdated,
    Member,
    MembersBenched,
    MembersChanged,
    RosterPicked,
    RosterSet,
)
from domain.league.rulebook import Rulebook
from domain.phrases import phrase


class BadMerge(Refusal):
    pass


class UnknownClub(NotFound):
    pass


class UnknownMember(NotFound):
    pass


class Disbanded(Refusal):
    def __init__(self, club: str) -> None:
        super().__init__(club)
        self._phrase = phrase(
            "club {club!r} has disbanded; an organiser can bring it back with `season club restore`",
            club=club,
        )

    @property
    def phrase(self) -> str:
        return self._phrase


class BadRoster(Refusal):
    pass


@dataclass
class Club(Aggregate):
    kind = "club"
    snapshot_every = 20

    title: str = ""
    region: str | None = None
    island: str = ""
    started_on: str = ""
    auto_signup: bool = False
    disbanded: bool = False
    members: dict[str, Member] = field(default_factory=dict)
    picked: tuple[str, ...] = ()
    benched: tuple[str, ...] = ()
    roster: tuple[str, ...] = ()
    rosters: int = 0
    released: tuple[str, ...] = ()
    """The members who left as it disbanded."""
    emptied: datetime | None = None
    merged_into: str | None = None
    seed: int | None = None
    group: str | None = None

    @property
    def exists(self) -> bool:
        return self.version > 0 or bool(self.island)

    def follow(self, name: str, region: str | None, island: str) -> None:
        """Cohorts register and move clubs by the page, outside their own streams."""
        self.title, self.region, self.island = name, region, island

    def apply(self, event: Event, at: datetime) -> None:
        match event:
            case ClubRegistered():
                self.title, self.region, self.auto_signup = event.name, event.region, event.auto_signup
                self.island = self.started_on = event.island
            case ClubUpdated():
                self.title, self.region, self.auto_signup = event.name, event.region, event.auto_signup
            case ClubSeeded():
                self.seed, self.group = event.seed, event.group
            case ClubPlaced():
                self.island = event.island
                self.started_on = event.island if event.start else self.started_on
            case ClubMoved() | ClubReassigned():
                self.island = event.island
            case MembersChanged():
                self.members.update((member.member, member) for member in (*event.joined, *event.updated))
                for member_id in event.left:
                    del self.members[member_id]
                self.picked = tuple(member for member in self.picked if member in self.members)
                self.benched = tuple(member for member in self.benched if member in self.members)
                self.released, self.emptied = ((), None) if self.members else (event.left, at)
            case MembersBenched():
                self.benched = event.members
            case RosterPicked():
                self.picked = tuple(sorted(event.members))
            case RosterSet():
                self.rosters = event.roster
                # An erasure leaves its stand-in out of order.
                self.roster = tuple(sorted(event.members)) if event.current else self.roster
            case ClubDisbanded():
                self.disbanded, self.released = True, self.released if self.emptied == at else ()
            case ClubMerged():
                self.merged_into = event.into
            case ClubRestored():
                self.disbanded, self.merged_into, self.island = False, None, event.island
                self.released = ()

    def register(self, name: str, region: str | None, island: str, auto_signup: bool, at: datetime) -> None:
        self.record(
            ClubRegistered(club=self.name, name=name, region=region, island=island, auto_signup=auto_signup),
            at,
        )

    def update(self, name: str | None, region: str | None, auto_signup: bool | None, at: datetime) -> None:
        """None leaves a detail as it is, and the region "" clears it."""
        name, region = name or self.title, self.region if region is None else region or None
        auto_signup = self.auto_signup if auto_signup is None else auto_signup
        if (name, region, auto_signup) != (self.title, self.region, self.auto_signup):
            self.must_be_active()
            self.record(ClubUpdated(club=self.name, name=name, region=region, auto_signup=auto_signup), at)

    def seed_as(self, seed: int | None, group: str | None, counts_from: int, at: datetime) -> None:
        if (seed, group) != (self.seed, self.group):
            self.must_be_active()
            self.record(ClubSeeded(club=self.name, seed=seed, group=group, counts_from=counts_from), at)

    def place(self, island: str, at: datetime, *, start: bool) -> None:
        if island != self.island:
            self.must_be_active()
            self.record(ClubPlaced(club=self.name, island=island, start=start), at)

    def move(self, season: int, island: str, book: Rulebook, at: datetime, reason: str | None = None) -> None:
        """Promotion or relegation, by the order of the rulebook's islands."""
        if island != self.island and not self.disbanded:
            levels = {rules.id: level for level, rules in enumerate(book.islands)}
            up = levels[island] > levels.get(self.island, 0)
            self.record(
                ClubMoved(
                    club=self.name, season=season, origin=self.island, island=island, up=up, reason=reason
                ),
                at,
            )

    def change_members(self, members: Sequence[Member], left: Sequence[str], size: int, at: datetime) -> None:
        joined = tuple(member for member in members if member.member not in self.members)
        updated = tuple(m for m in members if m.member in self.members and self.members[m.member] != m)
        gone = tuple(member for member in dict.fromkeys(left) if member in self.members)
        if joined or updated or gone:
            self.must_be_active()
            self.record(MembersChanged(club=self.name, joined=joined, updated=updated, left=gone), at)
            self.refresh_roster(size, at)

    def pick(self, members: Sequence[str], size: int, at: datetime) -> None:
        """Choose the roster. Choosing nobody goes back to the strongest."""
        self.must_be_active()
        if strangers := [member for member in members if member not in self.members]:
            raise UnknownMember(
                "{strangers!r} is not a member of club {name!r}", strangers=strangers[0], name=self.name
            )
        if banned := [member for member in members if member in self.benched and member not in self.picked]:
            raise Banned("member {banned!r} is banned, and cannot be picked", banned=banned[0])
        picked = tuple(sorted(set(members)))
        if len(picked) > size:
            raise BadRoster(
                "a roster holds up to {size} members, and {count} were picked", size=size, count=len(picked)
            )
        if picked != self.picked:
            self.record(RosterPicked(club=self.name, members=picked), at)
            self.refresh_roster(size, at)

    def bench(self, member: str, banned: bool, size: int, at: datetime) -> None:
        """A banned member stays in the club, and is on none of its rosters."""
        if member in self.members and banned != (member in self.benched):
            self.record(MembersBenched(club=self.name, members=tuple(sorted({*self.benched} ^ {member}))), at)
            self.refresh_roster(size, at)

    def line_up(self, size: int, without: Collection[str] = ()) -> tuple[str, ...]:
        """Those picked, else the strongest. The next strongest fills in for one who was picked and is banned."""
        free = [m for m in self.members.values() if m.member not in without and m.member not in self.benched]
        if self.picked or len(free) > size:
            free.sort(key=lambda member: (-member.power, member.member))
        if picked := set(self.picked):
            spare = [m for m in free if m.member not in picked][: len(picked.intersection(self.benched))]
            free = [m for m in free if m.member in picked] + spare
        return tuple(sorted([member.member for member in free[:size]]))

    def refresh_roster(self, size: int, at: datetime) -> None:
        if (members := self.line_up(size)) != self.roster:
            self.record(RosterSet(club=self.name, roster=self.rosters + 1, members=members, current=True), at)

    def roster_without(
        self, held: Collection[str], again: Sequence[str] | None, size: int, at: datetime
    ) -> int:
        """A version for one lock. A roster that is used `again` gets smaller; in a fresh one the next fills in."""
        members = self.line_up(size, held) if again is None else tuple(m for m in again if m not in held)
        self.record(RosterSet(club=self.name, roster=self.rosters + 1, members=members, current=False), at)
        return self.rosters

    def disband(self, at: datetime) -> None:
        if not self.disbanded:
            self.change_members((), list(self.members), 0, at)
            self.record(ClubDisbanded(club=self.name), at)

    def reassign(self, season: int, island: str, reason: str, at: datetime) -> None:
        self.must_be_active()
        if island != self.island:
            self.record(
                ClubReassigned(
                    club=self.name, season=season, origin=self.island, island=island, reason=reason
                ),
                at,
            )

    def restore(self, season: int, island: str, reason: str, at: datetime) -> None:
        if self.disbanded:
            self.record(ClubRestored(club=self.name, season=season, island=island, reason=reason), at)

    def merge_into(self, host: "Club", counts_from: int, size: int, reason: str, at: datetime) -> int:
        """Say how many members moved. One who is banned joins no club."""
        if host.name == self.name:
            raise BadMerge("club {name!r} cannot be merged into itself", name=self.name)
        self.must_be_active()
        host.must_be_active()
        moving = [member for member in self.members.values() if member.member not in self.benched]
        self.disband(at)
        merged = ClubMerged(
            club=self.name,
            into=host.name,
            origin=self.island,
            island=host.island,
            counts_from=counts_from,
            reason=reason,
        )
        self.record(merged, at)
        host.change_members(moving, (), size, at)
        return len(moving)

    def must_be_active(self) -> None:
        if self.disbanded:
            raise Disbanded(self.name)
