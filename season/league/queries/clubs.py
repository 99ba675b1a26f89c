"""Clubs, their members and their rosters."""

from collections.abc import Iterable

from sqlalchemy import or_, select

from domain.errors import NotFound
from domain.league.joining import find_island
from domain.text import folded, printable
from season.engine.store.batches import among
from season.engine.transaction import Reading
from season.league.projections import entries
from season.league.projections.clubs import ACTIVE, clubs, members, roster_members
from season.league.projections.entries import battlefields
from season.league.queries.bans import off_rosters
from season.league.queries.lookup import Record, find_club, rulebook
from season.league.rows import ClubRow, MemberRow


class NotInRound(NotFound):
    pass


def club_row(row: Record) -> ClubRow:
    island = None if row.disbanded else row.island
    return ClubRow(
        row.club, row.name, row.region, island, row.auto_signup, row.roster_size, row.seed, row.group
    )


def one(tx: Reading, club: str) -> ClubRow:
    return club_row(find_club(tx, club))


def listing(
    tx: Reading,
    island: str | None,
    region: str | None,
    search: str | None,
    disbanded: bool,
    after: str | None,
    limit: int | None,
) -> list[ClubRow]:
    query = select(clubs).order_by(clubs.c.club).limit(limit)
    if not disbanded:
        query = query.where(ACTIVE)
    if island is not None:
        query = query.where(clubs.c.island == find_island(rulebook(tx).islands, island).id)
    if region is not None:
        query = query.where(clubs.c.region == printable(region))
    if search:
        text = folded(printable(search)) or search
        found = (column.icontains(text, autoescape=True) for column in (clubs.c.club, clubs.c.name))
        query = query.where(or_(*found, clubs.c.folded.contains(text, autoescape=True)))
    if after is not None:
        query = query.where(clubs.c.club > printable(after))
    return [club_row(row) for row in tx.db.execute(query)]


def names(tx: Reading, ids: Iterable[str]) -> dict[str, str]:
    return dict(among(tx.db, select(clubs.c.club, clubs.c.name), clubs.c.club, set(map(printable, ids))))


def _strongest_first(rows: Iterable[MemberRow]) -> list[MemberRow]:
    return sorted(rows, key=lambda row: (row.club, -row.power, row.member))


def members_of(tx: Reading, club: str | None) -> list[MemberRow]:
    owners = [find_club(tx, club)] if club is not None else tx.db.execute(select(clubs).where(ACTIVE)).all()
    rosters = roster_members(tx.db, [(owner.club, owner.roster) for owner in owners])
    picked = {member for roster in rosters.values() for member in roster}
    rows = among(tx.db, select(members), members.c.club, [owner.club for owner in owners])
    return _strongest_first(MemberRow(m.club, m.member, m.name, m.power, m.member in picked) for m in rows)


def roster(tx: Reading, club: str, locked_for: str | None) -> list[MemberRow]:
    """Today's roster, or the one that was locked for a round or battlefield."""
    owner = find_club(tx, club)
    version = owner.roster
    if locked_for is not None:
        name = printable(locked_for)
        round_id = tx.db.execute(
            select(battlefields.c.round).where(battlefields.c.battlefield == name)
        ).scalar()
        found = entries.of_clubs(tx.db, [round_id or name], [owner.club])
        if not found:
            raise NotInRound(
                "{club} has no roster locked for {locked_for!r}; see `season history --club`",
                club=owner.club,
                locked_for=locked_for,
            )
        version = found[0].roster
    ids = roster_members(tx.db, [(owner.club, version)])[owner.club, version]
    rows = among(tx.db, select(members), members.c.member, set(ids) - off_rosters(tx, ids))
    return _strongest_first(MemberRow(owner.club, m.member, m.name, m.power, True) for m in rows)
