"""The ledger: entries that bring what was granted in line with what is owed. Paying and correcting are one act."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from domain.events import Value
from domain.league.league import SeasonEvent


class Claim(NamedTuple):
    """Who is owed what: a club, one member, or each member of one version of a club's roster."""

    club: str
    member: str | None
    roster: int | None
    item: str


class Grant(Value):
    club: str
    member: str | None = None
    roster: int | None = None
    item: str
    amount: int
    reverses: int | None = None
    """The revision whose grant this one takes back."""


class RewardsGranted(SeasonEvent, topic="rewards.granted.v1"):
    source: str
    revision: int
    grants: tuple[Grant, ...]

    def concerns(self) -> Iterable[str]:
        return dict.fromkeys(grant.club for grant in self.grants)


Owed = Counter[Claim]


class Granted(NamedTuple):
    """An entry that is in the ledger."""

    claim: Claim
    amount: int
    revision: int
    reverses: int | None = None


def reconcile(owed: Owed, granted: Iterable[Granted]) -> tuple[int, list[Grant]]:
    """A source's next revision: nothing for a grant that stands, a reversal for one that does not, and what is new."""
    held: dict[Claim, Granted] = {}
    revision = 0
    for entry in granted:
        revision = entry.revision
        if entry.reverses:
            del held[entry.claim]
        else:
            held[entry.claim] = entry
    due = [_grant(c, -had.amount, had.revision) for c, had in held.items() if owed.get(c) != had.amount]
    due += [_grant(c, amount) for c, amount in owed.items() if c not in held or held[c].amount != amount]
    return revision + 1, due


def _grant(claim: Claim, amount: int, reverses: int | None = None) -> Grant:
    club, member, roster, item = claim
    return Grant(club=club, member=member, roster=roster, item=item, amount=amount, reverses=reverses)


def grant_key(source: str, revision: int, club: str, member: str | None, item: str) -> str:
    who = "/".join(quote(part, safe="") for part in (club, member or "", item))
    return f"{source}/{who}/{revision}"
