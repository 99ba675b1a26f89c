"""Locking the entrants' rosters."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from sqlalchemy import bindparam, select

from domain.league import rosters
from domain.league.club import Club
from domain.league.rosters import Locked
from domain.league.rounds import Round
from season.engine.store.query import Query, one_of
from season.engine.transaction import Writing
from season.league.projections import entries
from season.league.projections.clubs import clubs, departures, members, roster_members
from season.league.projections.entries import signups
from season.league.stored import StoredSeason, islands_of, league_of, rounds_of

_CURRENT = Query(select(clubs.c.club, clubs.c.roster).where(one_of(clubs.c.club, "clubs")))
_KEPT = Query(
    select(signups.c.club, signups.c.roster)
    .where(one_of(signups.c.round, "rounds"), signups.c.roster.is_not(None))
    .order_by(signups.c.round != bindparam("first"), signups.c.round)
)
_MOVED = Query(
    select(departures.c.member, departures.c.club.label("old"), members.c.club)
    .join(members, members.c.member == departures.c.member)
    .where(departures.c.at >= bindparam("since"))
)


def lock(tx: Writing, season: StoredSeason, round_: Round, entrants: Collection[str]) -> dict[str, int]:
    """The version of its roster that each entrant plays with."""
    stage, own = season.stage(round_), season.island.rounds
    week = [other.id for other in own.values() if other.week == round_.week]
    choice = rosters.choose(
        stage,
        dict(_CURRENT.each(tx.db, clubs=list(entrants))),
        _locks(tx, own, entrants) if stage.roster != "fresh" else (),
        _KEPT.rows(tx.db, rounds=week, first=round_.id) if round_.holds else (),
    )
    versions, clubs_of = choice.versions, defaultdict[str, set[str]](set)
    for member, old, new in _MOVED.rows(tx.db, since=league_of(tx).seasons[season.number].opened):
        clubs_of[member] |= {old, new} - {None}
    if involved := set[str]().union(*clubs_of.values()):
        locks = list(_locks(tx, rounds_of(islands_of(tx, season.number)), involved))
        wanted = {(club, versions[club]) for club in involved & versions.keys()}
        lists = roster_members(tx.db, wanted | {(locked.club, locked.roster) for locked in locks})
        for name, held in rosters.held_elsewhere(
            round_.week, choice, clubs_of, locks, lists, season.inactive()
        ).items():
            club, again = tx.load(Club, name), lists[name, versions[name]] if name in choice.reused else None
            versions[name] = club.roster_without(held, again, season.rosters.size, tx.now)
            tx.save(club)
    return versions


def _locks(tx: Writing, rounds: Mapping[str, Round], among: Collection[str]) -> Iterator[Locked]:
    found = entries.LOCKS.each(tx.db, rounds=list(rounds), clubs=list(among))
    return (Locked(club, roster, rounds[name].week, frozen, at) for club, roster, name, frozen, at in found)
