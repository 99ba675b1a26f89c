"""What the league has acknowledged, as its callers wrote it down. Each command is sent as an actor of its own."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple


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
    island: str
    club: str
    points: Decimal


class Ban(NamedTuple):
    """A command that imposed, changed or lifted the ban on a member or a club."""

    actor: str
    who: str
    until: datetime | None = None
    claws_from: int | None = None
    lifts: bool = False


def in_force(bans: Iterable[Ban], now: datetime) -> set[str]:
    last = {ban.who: ban for ban in bans}
    return {who for who, ban in last.items() if not ban.lifts and (not ban.until or now < ban.until)}


class Gift(NamedTuple):
    actor: str
    item: str
    amount: int
    receivers: list[tuple[str, str | None]]
    """Club and member; none once it is taken back."""


class Ruling(NamedTuple):
    """The club was placed on `island` from `origin`, or another was merged into it."""

    actor: str
    club: str
    island: str | None = None
    origin: str | None = None
    merged: str | None = None


@dataclass
class Outage:
    battlefield: str
    round: str
    clubs: tuple[str, ...]
    position: int
    """The end of the log when its battle was over."""
    remedy: str | None = None
    """The actor that accepted it, voided it or had it fought again."""


@dataclass
class Notebook:
    books: list[tuple[str | None, dict]]
    """Each rulebook, after the actor that adopted it."""
    clubs: dict[str, Joined] = field(default_factory=dict)
    disbanded: dict[str, str] = field(default_factory=dict)
    """Those that are gone today."""
    restored: list[tuple[str, str, str]] = field(default_factory=list)
    """A club, and the actors that disbanded and restored it."""
    released: dict[str, list[str]] = field(default_factory=dict)
    """The members that each club had when it disbanded."""
    members: dict[str, str] = field(default_factory=dict)
    """Each member's club today."""
    memberships: set[tuple[str, str]] = field(default_factory=set)
    """Every member with every club that it was ever in."""
    answers: dict[tuple[str, str], bool] = field(default_factory=dict)
    """By round and club: signed up, or withdrew."""
    reports: dict[str, dict[str, Report]] = field(default_factory=dict)
    """By battlefield; empty for a void one."""
    figures: dict[str, dict[str, str]] = field(default_factory=dict)
    """By battlefield: each member's club, the best member first."""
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
    """The cursors and amounts that the game has paid, in order."""
    acknowledged: set[str] = field(default_factory=set)
    bans: list[Ban] = field(default_factory=list)
    gifts: dict[str, Gift] = field(default_factory=dict)
    factors: dict[str, Decimal] = field(default_factory=dict)
    rulings: list[Ruling] = field(default_factory=list)
    outages: list[Outage] = field(default_factory=list)
    refought: set[str] = field(default_factory=set)
    """The rounds in which a battlefield was to be fought again."""
    stand_ins: dict[str, str] = field(default_factory=dict)
    log: list[tuple] = field(default_factory=list)
    """The rows of the log, as each was first seen."""
    believed: list[tuple[int, int, list]] = field(default_factory=list)
    """A position, a season, and its tables as they were then."""
    walls: list[datetime] = field(default_factory=list)
    """What the clock on the wall showed in each turn."""

    @property
    def active(self) -> list[str]:
        return [club for club in self.clubs if club not in self.disbanded]

    @property
    def everyone(self) -> list[str]:
        return sorted({member for member, _ in self.memberships})

    def members_of(self, club: str) -> list[str]:
        return [member for member, theirs in self.members.items() if theirs == club]

    def banned(self, now: datetime) -> set[str]:
        return in_force(self.bans, now)

    def enrol(self, members: dict[str, str]) -> None:
        self.members |= members
        self.memberships |= members.items()

    def disband(self, club: str, actor: str) -> None:
        self.disbanded[club], self.released[club] = actor, self.members_of(club)
        self.members = {member: theirs for member, theirs in self.members.items() if theirs != club}

    def remedied(self, battlefield: str, actor: str) -> None:
        for outage in (outage for outage in self.outages if outage.battlefield == battlefield):
            outage.remedy = outage.remedy or actor

    def rename(self, person: str, stand_in: str) -> None:
        """An erasure changes the id and nothing else, in the log too."""
        self.stand_ins[person] = stand_in
        for page in ("members", "memberships", "released", "figures", "bans", "gifts", "log"):
            setattr(self, page, self.reworded(getattr(self, page)))

    def reworded(self, value: Any) -> Any:
        if isinstance(value, str):
            for person, stand_in in self.stand_ins.items():
                value = value.replace(person, stand_in)
        elif isinstance(value, dict):
            return dict(map(self.reworded, value.items()))
        elif isinstance(value, list | set | tuple):
            return getattr(value, "_make", type(value))(map(self.reworded, value))
        return value
