"""Which version of its roster each entrant locks, and which members it must leave to another club."""

import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from domain.league.rulebook import Stage

# Later in the log than any lock.
_NOW = sys.maxsize


class Locked(NamedTuple):
    """A roster that a club locked earlier in the season."""

    club: str
    roster: int
    week: int
    frozen: bool
    position: int
    """Where in the log."""


class Choice(NamedTuple):
    versions: dict[str, int]
    reused: dict[str, int]
    """For each club that uses a roster again, where in the log it was locked."""


def choose(
    stage: Stage, current: Mapping[str, int], earlier: Iterable[Locked], kept: Iterable[tuple[str, int]]
) -> Choice:
    """`earlier` come in order. `kept` are rosters of this week that a redo took back, which their clubs bring along."""
    versions, reused = dict(current), {}
    for locked in earlier:
        if stage.roster == "last" or (stage.roster == "frozen" and locked.frozen):
            versions[locked.club], reused[locked.club] = locked.roster, locked.position
    for club, roster in kept:
        if club in versions and club not in reused:
            versions[club], reused[club] = roster, _NOW
    return Choice(versions, reused)


def held_elsewhere(
    week: int,
    choice: Choice,
    clubs_of: Mapping[str, set[str]],
    locks: Iterable[Locked],
    members: Mapping[tuple[str, int], Sequence[str]],
    gone: Collection[str],
) -> dict[str, set[str]]:
    """For each entrant whose roster has any, the members that it may not lock.

    Only one who changed clubs this season can be such: `clubs_of` has their clubs, `locks` those clubs' rosters
    on every island, and `members` who is on each.
    """
    versions, reused = choice
    held: dict[str, set[str]] = defaultdict(set)
    for locked in locks:
        binds = locked.week == week or (locked.frozen and locked.club not in gone)
        for member in members[locked.club, locked.roster]:
            for club in clubs_of.get(member, set()) - {locked.club}:
                # A roster that is used again gives up the members whom another club has locked since.
                if club in versions and (binds or locked.position > reused.get(club, _NOW)):
                    held[club].add(member)
    # Within this lock too, a member stays with the roster that was locked last, and is not free for a new one.
    involved: set[str] = set().union(*clubs_of.values())
    for holder in sorted(involved & reused.keys(), key=lambda club: (-reused[club], club)):
        for member in set(members[holder, versions[holder]]) - held[holder]:
            for club in clubs_of.get(member, set()) - {holder}:
                held[club].add(member)
    return {
        club: barred
        for club, barred in sorted(held.items())
        if club in versions and not barred.isdisjoint(members[club, versions[club]])
    }
