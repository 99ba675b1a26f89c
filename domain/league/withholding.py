"""What bans keep from the ledger.

A grant to a roster is one entry. Where one member must be treated apart, it is taken as one entry for each member:
those have the same keys, so the teammates' grants stand as they are.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from typing import NamedTuple

from domain.league.ledger import Claim, Granted, Owed, standing

Version = tuple[str, int]
"""A club, and a version of its roster."""
Rosters = Callable[[Iterable[Version]], Mapping[Version, Sequence[str]]]


class Receivers(NamedTuple):
    """Members, and clubs with all who are paid through them."""

    members: Set[str] = frozenset()
    clubs: Set[str] = frozenset()
    homes: Set[str] = frozenset()
    """The clubs that the members have been in: no other club's roster can hold one."""

    def cover(self, claim: Claim) -> bool:
        return claim.club in self.clubs or claim.member in self.members


class Account(NamedTuple):
    """What a source owes and what it has granted, ready to be reconciled."""

    owed: Owed
    granted: Sequence[Granted]
    withheld: Sequence[Claim] = ()


def withhold(owed: Owed, granted: Sequence[Granted], barred: Receivers, rosters: Rosters) -> Account:
    """The `barred` are granted nothing. What they hold stands for as long as exactly that is owed."""
    owed, granted = _apart(owed, granted, barred, rosters)
    if not (barred.members or barred.clubs):
        return Account(owed, granted)
    held = standing(granted)
    withheld = [c for c in owed if barred.cover(c) and owed[c] != sum(held.get(c, {}).values())]
    kept = owed.copy()
    for claim in withheld:
        del kept[claim]
    return Account(kept, granted, withheld)


def take_back(granted: Sequence[Granted], whose: Receivers, rosters: Rosters) -> Account:
    """All that they hold is reversed, and nothing else changes."""
    _, granted = _apart(Owed(), granted, whose, rosters)
    held = standing(granted)
    return Account(Owed({c: sum(held[c].values()) for c in held if not whose.cover(c)}), granted)


def _apart(
    owed: Owed, granted: Sequence[Granted], barred: Receivers, rosters: Rosters
) -> tuple[Owed, Sequence[Granted]]:
    """Split a club's rosters if one holds a member who is barred, or who has the same item by name."""
    claims = [*owed, *(entry.claim for entry in granted)]
    named = {(c.club, c.member, c.item) for c in claims if c.member}
    mixed = {(club, item) for club, _, item in named}
    doubtful = {c for c in claims if c.roster and (c.club in barred.homes or (c.club, c.item) in mixed)}
    lists = rosters({(c.club, c.roster or 0) for c in doubtful})
    split = {
        (club, item)
        for club, _, roster, item in doubtful
        if any(m in barred.members or (club, m, item) in named for m in lists[club, roster or 0])
    }
    if not split:
        return owed, granted

    def shares(claim: Claim) -> list[Claim]:
        club, _, roster, item = claim
        if roster and (club, item) in split:
            return [Claim(club, member, None, item) for member in lists[club, roster]]
        return [claim]

    each = Owed()
    for claim, amount in owed.items():
        each.update(dict.fromkeys(shares(claim), amount))
    return each, [entry._replace(claim=share) for entry in granted for share in shares(entry.claim)]
