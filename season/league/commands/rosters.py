"""Which version of its roster each entrant locks."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import bindparam, select

from domain.league.club import Club
from domain.league.island import Phase, Round
from season.engine.store.query import Query, one_of
from season.engine.transaction import Writing
from season.league.commands.scope import Scope
from season.league.projections import entries
from season.league.projections.clubs import clubs, departures, disbanded, members, roster_members
from season.league.projections.entries import signups

_CURRENT = Query(select(clubs.c.club, clubs.c.roster).where(one_of(clubs.c.club, "clubs")))
_MOVED = Query(
    select(departures.c.member, departures.c.club.label("old"), members.c.club)
    .join(members, members.c.member == departures.c.member)
    .where(departures.c.at >= bindparam("since"))
)


class Hold(NamedTuple):
    """A member's place on a locked roster."""

    club: str
    week: int
    frozen: bool
    locked: int


def lock(tx: Writing, scope: Scope, round_: Round, entrants: Collection[str]) -> dict[str, int]:
    versions: dict[str, int] = dict(_CURRENT.rows(tx.db, clubs=list(entrants)))
    mode, reused = scope.stage(round_).roster, {}
    if mode != "fresh":
        locked = [r.id for r in scope.island.rounds.values() if r.phase >= Phase.LOCKED]
        for entry in entries.of_clubs(tx.db, locked, entrants):
            if mode == "last" or entry.frozen:
                versions[entry.club], reused[entry.club] = entry.roster, entry.locked
    if round_.holds:
        # A redo may send a club to another round of the week, and it brings the roster that it had locked.
        week = [r.id for r in scope.island.rounds.values() if r.plan.week == round_.plan.week]
        held = select(signups).where(signups.c.round.in_(week), signups.c.roster.is_not(None))
        for row in tx.db.execute(held.order_by(signups.c.round != round_.id, signups.c.round)):
            if row.club in versions and row.club not in reused:
                versions[row.club], reused[row.club] = row.roster, tx.head
    for name, barred in sorted(_held_elsewhere(tx, scope, round_, versions, reused).items()):
        roster = roster_members(tx.db, [(name, versions[name])])[name, versions[name]]
        if not barred.isdisjoint(roster):
            club = tx.load(Club, name)
            kept = tuple(member for member in roster if member not in barred)
            line_up = kept if name in reused else club.line_up(scope.book.rosters.size, barred)
            versions[name] = club.roster_for_one_lock(line_up, tx.now)
            tx.save(club)
    return versions


def _held_elsewhere(
    tx: Writing, scope: Scope, round_: Round, entrants: dict[str, int], reused: dict[str, int]
) -> dict[str, set[str]]:
    """For each entrant, the members that it may not lock. Only one who changed clubs this season can be such."""
    clubs_of: dict[str, set[str]] = defaultdict(set)
    for member, old, new in _MOVED.rows(tx.db, since=tx.league.seasons[scope.season].opened):
        clubs_of[member] |= {old, new} - {None}
    if not clubs_of:
        return {}
    weeks = {r.id: r.plan.week for s in Scope.all(tx, scope.season) for r in s.island.rounds.values()}
    involved: set[str] = set().union(*clubs_of.values())
    locks = entries.of_clubs(tx.db, weeks, involved)
    rosters, gone = roster_members(tx.db, {(e.club, e.roster) for e in locks}), disbanded(tx.db)
    barred: dict[str, set[str]] = defaultdict(set)
    for entry in locks:
        hold = Hold(entry.club, weeks[entry.round], entry.frozen and entry.club not in gone, entry.locked)
        for member in (member for member in rosters[entry.club, entry.roster] if member in clubs_of):
            for club in clubs_of[member] - {hold.club}:
                # A roster that is used again gives up the members whom another club has locked since.
                since = hold.locked > reused.get(club, tx.head)
                if club in entrants and (hold.week == round_.plan.week or hold.frozen or since):
                    barred[club].add(member)
    # Within this lock too, a member stays with the roster that was locked last, and is not free for a new one.
    again = sorted(involved & reused.keys(), key=lambda club: (-reused[club], club))
    rosters = roster_members(tx.db, [(club, entrants[club]) for club in again])
    for holder in again:
        for member in set(rosters[holder, entrants[holder]]) - barred[holder]:
            for club in clubs_of.get(member, set()) - {holder}:
                barred[club].add(member)
    return {club: held for club, held in barred.items() if held and club in entrants}
