"""Which version of its roster each entrant locks."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import select

from domain.league.club import Club
from domain.league.island import Phase, Round
from season.commands.scope import Scope
from season.projections import entries
from season.projections.clubs import clubs, departures, disbanded, members, roster_members
from season.projections.entries import signups
from season.store.batches import among
from season.transaction import Writing


class Hold(NamedTuple):
    """A member's place on a locked roster."""

    club: str
    week: int
    frozen: bool
    locked: int


def lock(tx: Writing, scope: Scope, round_: Round, entrants: Collection[str]) -> dict[str, int]:
    query = select(clubs.c.club, clubs.c.roster)
    versions: dict[str, int] = dict(among(tx.db, query, clubs.c.club, entrants))
    mode, reused = scope.stage(round_).roster, {}
    if mode != "fresh":
        locked = [r.id for r in scope.island.rounds.values() if r.phase >= Phase.LOCKED]
        for entry in entries.of_clubs(tx.db, locked, entrants):
            if mode == "last" or entry.frozen:
                versions[entry.club], reused[entry.club] = entry.roster, entry.locked
    if round_.holds:
        held = select(signups).where(signups.c.round == round_.id, signups.c.roster.is_not(None))
        for row in (row for row in tx.db.execute(held) if row.club in versions):
            versions[row.club] = row.roster
            reused.setdefault(row.club, tx.head)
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
    tx: Writing, scope: Scope, round_: Round, entrants: Collection[str], reused: dict[str, int]
) -> dict[str, set[str]]:
    """For each entrant, the members that it may not lock. Only one who changed clubs this season can be such."""
    moved = select(departures.c.member, departures.c.club, members.c.club).join(
        members, members.c.member == departures.c.member
    )
    clubs_of: dict[str, set[str]] = defaultdict(set)
    for member, old, new in tx.db.execute(
        moved.where(departures.c.at >= tx.league.seasons[scope.season].opened)
    ):
        clubs_of[member] |= {old, new} - {None}
    if not clubs_of:
        return {}
    weeks = {r.id: r.plan.week for s in Scope.all(tx, scope.season) for r in s.island.rounds.values()}
    locks = entries.of_clubs(tx.db, weeks, set().union(*clubs_of.values()))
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
    return barred
