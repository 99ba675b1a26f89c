"""A ban of a member or of a club, from the day it is imposed until it is lifted or runs out."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from domain.aggregate import Aggregate
from domain.errors import Refusal
from domain.events import Event
from domain.people import PersonId


class BanEvent(Event):
    ban: str
    reason: str

    def public(self) -> dict[str, Any]:
        return self.model_dump(exclude={"reason"})


class Imposed(BanEvent):
    """Recorded again when the ban gets another end, or a claw-back."""

    until: datetime | None
    claw_back: int | None
    """The season from which on grants are taken back."""


class Lifted(BanEvent):
    pass


class MemberBanned(Imposed, topic="member.banned.v1"):
    member: PersonId


class MemberUnbanned(Lifted, topic="member.unbanned.v1"):
    member: PersonId


class ClubBanned(Imposed, topic="club.banned.v1"):
    club: str

    def concerns(self) -> Iterable[str]:
        return (self.club,)


class ClubUnbanned(Lifted, topic="club.unbanned.v1"):
    club: str

    def concerns(self) -> Iterable[str]:
        return (self.club,)


class BadBan(Refusal):
    pass


@dataclass
class Ban(Aggregate):
    """It is named by a number, so that no stream's name holds a person's id."""

    kind = "ban"

    member: str | None = None
    club: str | None = None
    until: datetime | None = None
    claw_back: int | None = None
    in_force: bool = False

    def apply(self, event: Event, at: datetime) -> None:
        self.in_force = isinstance(event, Imposed)
        if isinstance(event, Imposed):
            self.until, self.claw_back = event.until, event.claw_back
        if isinstance(event, MemberBanned):
            self.member = event.member
        elif isinstance(event, ClubBanned):
            self.club = event.club

    def impose(
        self,
        member: str | None,
        club: str | None,
        until: datetime | None,
        claw_back: int | None,
        reason: str,
        at: datetime,
    ) -> None:
        if until is not None and until <= at:
            raise BadBan("that end has passed; give a later one, or none for a ban without an end")
        claw_back = min(filter(None, (claw_back, self.claw_back)), default=None)
        if not self.in_force or (until, claw_back) != (self.until, self.claw_back):
            terms: dict[str, Any] = {
                "ban": self.name,
                "reason": reason,
                "until": until,
                "claw_back": claw_back,
            }
            self.record(
                MemberBanned(**terms, member=member) if member else ClubBanned(**terms, club=str(club)), at
            )

    def lift(self, reason: str, at: datetime) -> None:
        if self.in_force and self.member:
            self.record(MemberUnbanned(ban=self.name, reason=reason, member=self.member), at)
        elif self.in_force and self.club:
            self.record(ClubUnbanned(ban=self.name, reason=reason, club=self.club), at)
