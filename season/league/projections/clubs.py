"""Clubs, members and the versions of rosters."""

from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from itertools import zip_longest

from sqlalchemy import Boolean, Column, Connection, Index, Integer, Text, bindparam, false, func, select, true

from domain.amounts import ZERO
from domain.events import Recorded
from domain.league.club_events import (
    ClubDisbanded,
    ClubMoved,
    ClubPlaced,
    ClubReassigned,
    ClubRegistered,
    ClubRestored,
    ClubSeeded,
    ClubsRegistered,
    ClubUpdated,
    MembersChanged,
    RosterSet,
)
from domain.league.cohort_ends import CohortFinished, IdleMoved
from domain.text import folded
from season.engine.projection import Handlers, index_for_queries, table
from season.engine.store.batches import Writer, among
from season.engine.store.columns import Amount, Id, Json, Moment, Position
from season.engine.store.query import Query, Record, one_of

clubs = table(
    "clubs",
    [Column("club", Id)],
    Column("name", Id),
    Column("region", Text),
    Column("island", Id),
    Column("auto_signup", Boolean),
    Column("roster", Integer),
    Column("roster_size", Integer),
    Column("disbanded", Boolean),
    Column("disbanded_at", Moment),
    Column("seed", Integer),
    Column("group", Text),
    Column("folded", Id),
    Index("clubs_by_name", "name"),
    Index("clubs_by_region", "region", "club"),
    Index("clubs_by_island", "disbanded", "island"),
)
seedings = table(
    "seedings",
    [Column("position", Position)],
    Column("club", Id),
    Column("seed", Integer),
    Column("group", Text),
    Column("counts_from", Integer),
)
# When the clubs that were restored had been disbanded.
absences = table(
    "absences",
    [Column("position", Position)],
    Column("club", Id),
    Column("since", Moment),
    Column("until", Moment),
)
# A member who has left keeps a row, with no club, for the rosters that still hold them.
members = table(
    "members",
    [Column("member", Id)],
    Column("club", Id),
    Column("name", Text),
    Column("power", Amount),
    index_for_queries("members_by_club", "club"),
)
departures = table(
    "departures",
    [Column("member", Id), Column("club", Id)],
    Column("at", Moment),
    Index("departures_by_time", "at"),
)
rosters = table(
    "rosters",
    [Column("club", Id), Column("roster", Integer)],
    Column("members", Json),
    Column("size", Integer),
)

# Written as comparisons so that both databases use the index.
ACTIVE = clubs.c.disbanded == false()
GONE = clubs.c.disbanded == true()
ISLAND_SIZES = select(clubs.c.island, func.count()).where(ACTIVE).group_by(clubs.c.island)

_GONE = Query(select(clubs.c.club, clubs.c.disbanded_at).where(GONE))
_AWAY = Query(
    select(absences.c.club, absences.c.until).where(
        absences.c.since <= bindparam("at"), absences.c.until >= bindparam("at")
    )
)
_SEEDED = Query(
    select(seedings).where(seedings.c.counts_from <= bindparam("season")).order_by(seedings.c.position)
)
_BY_ID = Query(select(clubs).where(one_of(clubs.c.club, "clubs")))
_POWERS = Query(select(members.c.member, members.c.power).where(one_of(members.c.member, "members")))
ON_ISLAND = Query(
    select(clubs.c.club, clubs.c.auto_signup, clubs.c.roster_size).where(
        ACTIVE, clubs.c.island == bindparam("island")
    )
)
NAMES = Query(select(clubs.c.club, clubs.c.name).where(one_of(clubs.c.club, "clubs")))
REGIONS = Query(select(clubs.c.club, clubs.c.region).where(one_of(clubs.c.club, "clubs")))

project = Handlers()


def _folded(club: str, name: str) -> str | None:
    """Its id and name for a search. Most need none: ILIKE, which knows the case of ASCII only, finds them."""
    both = f"{club}\n{name}"
    if both.isascii() and "  " not in both:
        return None
    return None if (plain := folded(both)) == both.encode().lower().decode() else plain


@project.on(ClubRegistered)
def _registered(out: Writer, event: ClubRegistered, _: Recorded) -> None:
    plain = _folded(event.club, event.name)
    out.insert(clubs, **vars(event), roster=0, roster_size=0, disbanded=False, folded=plain)


@project.on(ClubsRegistered)
def _registered_by_scores(out: Writer, event: ClubsRegistered, _: Recorded) -> None:
    rows = (
        (club, club, region, event.island, 0, 0, False, False, _folded(club, club))
        for club, region in zip_longest(event.clubs, event.regions)
    )
    out.insert_all(clubs, "club name region island roster roster_size auto_signup disbanded folded", rows)


@project.on(CohortFinished)
def _cohort_moved(out: Writer, event: CohortFinished, _: Recorded) -> None:
    moves = (move for move in event.moves if move.to != event.island and not event.reason)
    out.update_all(clubs, "island", "club disbanded", ((move.to, move.club, False) for move in moves))


@project.on(IdleMoved)
def _idle_moved(out: Writer, event: IdleMoved, _: Recorded) -> None:
    out.update_all(clubs, "island", "club", ((event.to, club) for club in event.clubs))


@project.on(ClubUpdated)
def _updated(out: Writer, event: ClubUpdated, _: Recorded) -> None:
    changed = {"name": event.name, "region": event.region, "auto_signup": event.auto_signup}
    out.update(clubs, {"club": event.club}, **changed, folded=_folded(event.club, event.name))


@project.on(ClubSeeded)
def _seeded(out: Writer, event: ClubSeeded, recorded: Recorded) -> None:
    out.insert(seedings, position=recorded.position, **vars(event))
    out.update(clubs, {"club": event.club}, seed=event.seed, group=event.group)


def _placed(out: Writer, event: ClubPlaced | ClubMoved | ClubReassigned, _: Recorded) -> None:
    out.update(clubs, {"club": event.club}, island=event.island)


project.on(ClubPlaced)(_placed)
project.on(ClubMoved)(_placed)
project.on(ClubReassigned)(_placed)


@project.on(ClubDisbanded)
def _disbanded(out: Writer, event: ClubDisbanded, recorded: Recorded) -> None:
    out.update(clubs, {"club": event.club}, disbanded=True, disbanded_at=recorded.at)


@project.on(ClubRestored)
def _restored(out: Writer, event: ClubRestored, recorded: Recorded) -> None:
    since = by_id(out.db, [event.club])[event.club].disbanded_at
    out.insert(absences, position=recorded.position, club=event.club, since=since, until=recorded.at)
    out.update(clubs, {"club": event.club}, disbanded=False, disbanded_at=None, island=event.island)


@project.on(MembersChanged)
def _members(out: Writer, event: MembersChanged, recorded: Recorded) -> None:
    rows = (
        (member.member, event.club, member.name, member.power) for member in (*event.joined, *event.updated)
    )
    out.insert_all(members, "member club name power", rows, upsert=True)
    for member_id in event.left:
        # In a transfer the new club may have been told first.
        out.update(members, {"member": member_id, "club": event.club}, club=None)
        out.upsert(departures, member=member_id, club=event.club, at=recorded.at)


@project.on(RosterSet)
def _roster(out: Writer, event: RosterSet, _: Recorded) -> None:
    out.insert(rosters, club=event.club, roster=event.roster, members=event.members, size=len(event.members))
    if event.current:
        out.update(clubs, {"club": event.club}, roster=event.roster, roster_size=len(event.members))


def disbanded(db: Connection, as_of: datetime | None = None) -> set[str]:
    found = {club for club, at in _GONE.rows(db) if as_of is None or at <= as_of}
    return found if as_of is None else found | {c for c, until in _AWAY.rows(db, at=as_of) if as_of < until}


def restored_since(db: Connection, moment: datetime) -> set[str]:
    """The clubs that were disbanded at a moment, or until it, and have been restored."""
    return {row.club for row in _AWAY.rows(db, at=moment)}


def seeded_for(db: Connection, season: int) -> dict[str, Record]:
    """The given seed and group that a season goes by."""
    return {row.club: row for row in _SEEDED.rows(db, season=season)}


def by_id(db: Connection, ids: Iterable[str]) -> dict[str, Record]:
    return {row.club: row for row in _BY_ID.rows(db, clubs=list(ids))}


def roster_members(db: Connection, versions: Iterable[tuple[str, int]]) -> dict[tuple[str, int], list[str]]:
    """Who is on each (club, roster). Roster 0 is the empty one."""
    found: dict[tuple[str, int], list[str]] = {version: [] for version in versions}
    by_number: dict[int, list[str]] = {}
    for club, roster in found:
        by_number.setdefault(roster, []).append(club)
    for roster, names in by_number.items():
        for row in among(db, select(rosters).where(rosters.c.roster == roster), rosters.c.club, names):
            found[row.club, roster] = row.members
    return found


def powers(db: Connection, versions: Iterable[tuple[str, int]] | None = None) -> dict[str, Decimal]:
    """The sum of the members' power on each (club, roster); by default on every club's current one."""
    current = select(clubs.c.club, clubs.c.roster).where(ACTIVE)
    lists = roster_members(db, db.execute(current) if versions is None else versions)
    each = dict(_POWERS.rows(db, members=[member for roster in lists.values() for member in roster]))
    return {club: sum((each[member] for member in roster), ZERO) for (club, _), roster in lists.items()}
