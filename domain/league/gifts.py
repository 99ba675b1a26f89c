"""A grant that the organiser makes. It is a source of the ledger, as a round is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from typing import Literal

from domain.aggregate import Aggregate
from domain.chance import derive
from domain.errors import NotFound, Refusal
from domain.events import Event, Value
from domain.league import ledger
from domain.league.league import SeasonEvent
from domain.people import PersonId
from domain.text import checked

To = Literal["club", "members"]
MOST = 10**15


class Audience(Value):
    """Whom it is for. With none of these, the whole league."""

    club: str | None = None
    member: PersonId | None = None
    battlefield: str | None = None
    round: str | None = None
    island: str | None = None


class GrantMade(SeasonEvent, Audience, topic="grant.made.v1"):
    grant: str
    item: str
    amount: int
    to: To
    reason: str


class GrantTakenBack(SeasonEvent, topic="grant.taken_back.v1"):
    grant: str
    reason: str


class UnknownGrant(NotFound):
    pass


class BadGrant(Refusal):
    pass


class NobodyToGrant(Refusal):
    pass


def check(item: str, amount: int, to: str) -> None:
    checked(item, "the item")
    if type(amount) is not int or not 1 <= amount <= MOST:
        raise BadGrant(
            "the amount must be a whole number from 1 to {most:,}, not {amount!r}", most=MOST, amount=amount
        )
    if to not in ("club", "members"):
        raise BadGrant("a grant goes to `club` or to `members`, not to {to!r}", to=to)


def name_for(seed: int, what: Sequence[str | int], taken: Callable[[str], bool]) -> str:
    """By what is granted, and not by a count: after a backup is restored, another grant never gets a paid key."""
    names = (f"G-{derive(seed, 'grant', *what, again) % 16**12:012x}" for again in count())
    return next(name for name in names if not taken(name))


@dataclass
class Gift(Aggregate):
    kind = "grant"

    season: int = 0
    taken_back: bool = False

    def apply(self, event: Event, at: datetime) -> None:
        if isinstance(event, SeasonEvent):
            self.season, self.taken_back = event.season, isinstance(event, GrantTakenBack)

    def make(self, made: GrantMade, owed: ledger.Owed, at: datetime) -> None:
        if not owed:
            raise NobodyToGrant("nobody would receive it: there is no such receiver, or all are banned")
        self.record(made, at)
        self.grant(self.name, owed, (), at)

    def take_back(self, granted: Sequence[ledger.Granted], reason: str, at: datetime) -> None:
        if not self.exists:
            raise UnknownGrant(
                "there is no grant {name!r}; `season grants` lists the organiser's", name=self.name
            )
        if not self.taken_back:
            self.record(GrantTakenBack(season=self.season, grant=self.name, reason=reason), at)
            self.grant(self.name, ledger.Owed(), granted, at)

    def grant(self, source: str, owed: ledger.Owed, granted: Sequence[ledger.Granted], at: datetime) -> int:
        return ledger.enter(self, self.season, source, owed, granted, at)
