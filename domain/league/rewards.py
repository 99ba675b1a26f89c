"""What is owed, and the ledger entries that bring what was granted in line with it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote

from domain.events import Value
from domain.league.league import SeasonEvent
from domain.league.notation import ranks
from domain.league.rulebook import Reward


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


class Held(NamedTuple):
    revision: int
    amount: int


def owe(
    owed: Counter[Claim],
    rewards: Sequence[Reward],
    rank: int,
    club: str,
    roster: int,
    member: str | None = None,
) -> None:
    """Add what a rank earns. Roster 0 is the empty one, which is owed nothing."""
    for reward in rewards:
        whole_roster = reward.to == "members" and member is None
        if rank in ranks(reward.ranks) and (roster or not whole_roster):
            for item, amount in reward.items.items():
                owed[Claim(club, member, roster if whole_roster else None, item)] += amount


def reconcile(owed: Mapping[Claim, int], held: Mapping[Claim, Held]) -> list[Grant]:
    """Nothing for a grant that stands; a reversal for one that does not; a grant for what is new."""
    entries = [
        Grant(
            club=c.club,
            member=c.member,
            roster=c.roster,
            item=c.item,
            amount=-had.amount,
            reverses=had.revision,
        )
        for c, had in held.items()
        if owed.get(c) != had.amount
    ]
    entries += [
        Grant(club=c.club, member=c.member, roster=c.roster, item=c.item, amount=amount)
        for c, amount in owed.items()
        if c not in held or held[c].amount != amount
    ]
    return entries


def grant_key(source: str, revision: int, club: str, member: str | None, item: str) -> str:
    who = "/".join(quote(part, safe="") for part in (club, member or "", item))
    return f"{source}/{who}/{revision}"
