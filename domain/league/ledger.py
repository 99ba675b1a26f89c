"""The ledger: entries that bring what was granted in line with what is owed. Paying and correcting are one act."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple
from urllib.parse import quote

from domain.aggregate import Aggregate
from domain.events import per_club
from domain.league.entries import pages
from domain.league.league import SeasonEvent
from domain.people import PersonId


class Claim(NamedTuple):
    """Who is owed what: a club, one member, or each member of one version of a club's roster."""

    club: str
    member: str | None
    roster: int | None
    item: str


@per_club
class Grant:
    club: str
    member: PersonId | None = None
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


class RewardsWithheld(SeasonEvent, topic="rewards.withheld.v1"):
    """For a ban, these are never again granted anything from this source."""

    source: str
    members: tuple[PersonId, ...] = ()
    clubs: tuple[str, ...] = ()

    def concerns(self) -> Iterable[str]:
        return self.clubs


Owed = Counter[Claim]


class Granted(NamedTuple):
    """An entry that is in the ledger."""

    claim: Claim
    amount: int
    revision: int
    reverses: int | None = None


def standing(granted: Iterable[Granted]) -> dict[Claim, dict[int, int]]:
    """What has not been reversed: for each claim, the amount of each revision."""
    held: dict[Claim, dict[int, int]] = {}
    for claim, amount, revision, reverses in granted:
        parts, made = held.setdefault(claim, {}), reverses or revision
        parts[made] = parts.get(made, 0) + amount
        if not parts[made]:
            del parts[made]
        if not parts:
            del held[claim]
    return held


def reconcile(owed: Owed, granted: Sequence[Granted]) -> tuple[int, list[Grant]]:
    """A source's next revision: nothing for a grant that stands, a reversal for one that does not, and what is new."""
    held = standing(granted)
    right = {claim for claim, parts in held.items() if owed.get(claim) == sum(parts.values())}
    due = [_grant(c, -amount, made) for c in held if c not in right for made, amount in held[c].items()]
    due += [_grant(claim, amount) for claim, amount in owed.items() if claim not in right]
    return (granted[-1].revision if granted else 0) + 1, due


def enter(
    payer: Aggregate, season: int, source: str, owed: Owed, granted: Sequence[Granted], at: datetime
) -> int:
    """Bring what `source` has granted in line with what it owes, and say how many entries that took."""
    revision, due = reconcile(owed, granted)
    for page in pages(due):
        event = RewardsGranted(season=season, source=source, revision=revision, grants=page)
        payer.record_beside(f"rewards/{source}", event, at)
    return len(due)


def _grant(claim: Claim, amount: int, reverses: int | None = None) -> Grant:
    club, member, roster, item = claim
    return Grant(club=club, member=member, roster=roster, item=item, amount=amount, reverses=reverses)


def grant_key(source: str, revision: int, club: str, member: str | None, item: str) -> str:
    who = "/".join(quote(part, safe="") for part in (club, member or "", item))
    return f"{source}/{who}/{revision}"
