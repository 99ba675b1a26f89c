"""Bans, past and in force, and the sources that they have cost each receiver for good."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import Column, Connection, Index, Integer, Text, bindparam, select

from domain.events import Recorded
from domain.league.bans import Imposed, Lifted
from domain.league.ledger import RewardsWithheld
from season.engine.projection import Handlers, table
from season.engine.store.batches import Writer
from season.engine.store.columns import Id, Moment, Position
from season.engine.store.query import Query, Record, one_of

bans = table(
    "bans",
    [Column("number", Integer)],
    Column("member", Id),
    Column("club", Id),
    Column("since", Moment),
    Column("until", Moment),
    Column("ended", Moment),
    Column("claw_back", Integer),
    Column("reason", Text),
    Index("bans_by_member", "member", "ended"),
    Index("bans_by_club", "club", "ended"),
    Index("bans_by_end", "ended", "until"),
)
forfeits = table(
    "forfeits",
    [Column("source", Id), Column("position", Position), Column("number", Integer)],
    Column("member", Id),
    Column("club", Id),
)

IN_FORCE = bans.c.ended.is_(None)
_OF_MEMBERS = Query(select(bans).where(one_of(bans.c.member, "members"), IN_FORCE))
_OF_CLUBS = Query(select(bans).where(bans.c.club > ""))
_CLUBS_NOW = Query(select(bans).where(one_of(bans.c.club, "clubs"), IN_FORCE))
_MEMBERS = Query(select(bans.c.member).where(IN_FORCE, bans.c.member.is_not(None)))
_FORFEITS = Query(select(forfeits.c.member, forfeits.c.club).where(forfeits.c.source == bindparam("source")))

project = Handlers()


def name_of(number: int) -> str:
    return f"B{number}"


@project.on(Imposed)
def _imposed(out: Writer, event: Imposed, recorded: Recorded) -> None:
    row, number = event.model_dump(exclude={"ban"}), int(event.ban[1:])
    if recorded.originator_version == 1:
        out.insert(bans, number=number, since=recorded.at, **row)
    else:
        out.update(bans, {"number": number}, **row)


@project.on(Lifted)
def _lifted(out: Writer, event: Lifted, recorded: Recorded) -> None:
    out.update(bans, {"number": int(event.ban[1:])}, ended=recorded.at)


@project.on(RewardsWithheld)
def _withheld(out: Writer, event: RewardsWithheld, recorded: Recorded) -> None:
    who = [*((member, None) for member in event.members), *((None, club) for club in event.clubs)]
    rows = ((event.source, recorded.position, number, *one) for number, one in enumerate(who))
    out.insert_all(forfeits, "source position number member club", rows)


def of_members(db: Connection, ids: Iterable[str]) -> dict[str, Record]:
    """The bans in force on any of them."""
    return {row.member: row for row in _OF_MEMBERS.rows(db, members=list(ids))}


def of_clubs(db: Connection, ids: Iterable[str]) -> dict[str, Record]:
    return {row.club: row for row in _CLUBS_NOW.rows(db, clubs=list(ids))}


def members(db: Connection) -> set[str]:
    return set(_MEMBERS.column(db))


def clubs(db: Connection, as_of: datetime | None = None) -> set[str]:
    rows = _OF_CLUBS.rows(db)
    if as_of is None:
        return {row.club for row in rows if row.ended is None}
    return {row.club for row in rows if row.since <= as_of and (row.ended is None or as_of < row.ended)}


def forfeited(db: Connection, source: str) -> tuple[set[str], set[str]]:
    """The members and the clubs."""
    rows = _FORFEITS.rows(db, source=source)
    return {row.member for row in rows if row.member}, {row.club for row in rows if row.club}


def sources(db: Connection, season: int) -> set[str]:
    """Those of a season that somebody has forfeited."""
    of_season = (forfeits.c.source > f"S{season}-") & (forfeits.c.source < f"S{season}.")
    return set(db.scalars(select(forfeits.c.source).where(of_season)))
