"""The reward ledger, one row for each club or member that is paid, in the order of granting."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from sqlalchemy import ColumnElement, and_, func, or_, select, tuple_, union

from domain.errors import Refusal
from domain.league.entries import PAGE
from domain.league.ledger import grant_key
from domain.people import is_stand_in
from domain.text import checked, printable
from season.engine.transaction import Reading
from season.league.projections import mentions
from season.league.projections.clubs import departures, members, roster_members, rosters
from season.league.projections.ledger import gifts as made
from season.league.projections.ledger import grants
from season.league.queries.lookup import find_club, must_be_a_season
from season.league.queries.spellings import stored_spelling
from season.league.rows import GrantRow, RewardRow

_PAGE = 2_000


class BadCursor(Refusal):
    pass


def place_of(cursor: str | None) -> tuple[int, int, int]:
    """A cursor is an event's position, a grant in it, and a member of that grant's roster."""
    if cursor is None:
        return 0, 0, 0
    found = re.fullmatch(r"([0-9]{1,18})-([0-9]{1,4})-([0-9]{1,4})", cursor)
    if not found:
        raise BadCursor(
            "{cursor!r} is not a cursor; take one from the `cursor` column of `season rewards`", cursor=cursor
        )
    return int(found[1]), int(found[2]), int(found[3])


def setting_of(consumer: str) -> str:
    return f"cursor/{checked(consumer, 'the consumer')}"


def cursor_of(tx: Reading, consumer: str) -> str | None:
    return tx.setting(setting_of(consumer))


def must_exist(tx: Reading, cursor: str) -> None:
    """A mistyped cursor could pass over grants that were never collected."""
    position, number, member = place_of(cursor)
    first = next(_after(tx, None, None, (position, number, member - 1), 1), None)
    if first is None or first.cursor != cursor:
        raise BadCursor(
            "no grant has the cursor {cursor}; take one from the `cursor` column of `season rewards`",
            cursor=cursor,
        )


def rewards(
    tx: Reading,
    season: int | None,
    club: str | None,
    after: str | None,
    limit: int | None,
    member: str | None = None,
) -> list[RewardRow]:
    must_be_a_season(tx, season)
    owner = None if club is None else find_club(tx, club).club
    if member is None:
        return list(islice(_after(tx, season, owner, place_of(after), min(limit or _PAGE, _PAGE)), limit))
    member = printable(member)
    if tx.db.scalar(select(members.c.member).where(members.c.member == member)) is None:
        member = stored_spelling(tx, [member], members.c.member)(member)
    rows = _after(tx, season, owner, place_of(after), _PAGE, _may_pay(tx, season, member))
    return list(islice((row for row in rows if row.member == member), limit))


def _may_pay(tx: Reading, season: int | None, member: str) -> ColumnElement[bool]:
    """The grants to a member by name, and those to the rosters of every club that they have been in."""
    theirs = [select(table.c.club).where(table.c.member == member) for table in (members, departures)]
    clubs = [club for club in tx.db.scalars(union(*theirs)) if club]
    by_name = select(grants.c.position).where(grants.c.member == member).correlate(None)
    events = union(by_name, *(mentions.positions(season, club) for club in clubs))
    whom = or_(grants.c.member == member, and_(grants.c.club.in_(clubs), grants.c.roster > 0))
    return and_(grants.c.position.in_(events), whom)


def uncollected(tx: Reading, consumer: str, limit: int) -> list[RewardRow]:
    rows = _after(tx, None, None, place_of(cursor_of(tx, consumer)), min(limit, _PAGE))
    return list(islice(filter(_is_offered, rows), limit))


def _is_offered(row: RewardRow) -> bool:
    """An erased person's rows stay in the ledger under new keys, which a game would pay a second time."""
    return not (is_stand_in(row.member) or is_stand_in(row.club))


def since(tx: Reading, position: int) -> Iterator[RewardRow]:
    """What the events after this position have granted."""
    return _after(tx, None, None, (position + 1, 0, -1), _PAGE)


def count_since(tx: Reading, position: int) -> int:
    """How many rows `since` has. A grant to everyone has millions, which are not worth making to be counted."""
    paid = grants.outerjoin(
        rosters, (rosters.c.club == grants.c.club) & (rosters.c.roster == grants.c.roster)
    )
    query = select(func.sum(func.coalesce(rosters.c.size, 1))).select_from(paid)
    return tx.db.scalar(query.where(grants.c.position > position)) or 0


def of_event(tx: Reading, position: int) -> list[RewardRow]:
    """Those that one `rewards.granted` made."""
    rows = _after(tx, None, None, (position, 0, -1), PAGE + 1)
    return list(filter(_is_offered, takewhile(lambda row: place_of(row.cursor)[0] == position, rows)))


def gifts(tx: Reading, season: int | None) -> list[GrantRow]:
    must_be_a_season(tx, season)
    query = select(made).order_by(made.c.position)
    return [
        GrantRow(
            *(g.grant, tx.local(g.at), g.season, g.item, g.amount, g.to),
            *(g.club, g.member, g.battlefield, g.round, g.island, g.reason),
            taken_back=g.taken_back and tx.local(g.taken_back),
        )
        for g in tx.db.execute(query if season is None else query.where(made.c.season == season))
    ]


def _after(
    tx: Reading,
    season: int | None,
    club: str | None,
    after: tuple[int, int, int],
    page: int,
    *only: ColumnElement[bool],
) -> Iterator[RewardRow]:
    query = select(grants).where(*only).order_by(*grants.primary_key).limit(page)
    if season is not None and only:
        query = query.where(grants.c.season == season)
    elif season is not None or club is not None:
        query = query.where(grants.c.position.in_(mentions.positions(season, club)))
    if club is not None:
        query = query.where(grants.c.club == club)
    start = after[:2]
    while rows := tx.db.execute(query.where(tuple_(*grants.primary_key) >= start)).all():
        lists = roster_members(tx.db, {(row.club, row.roster) for row in rows if row.roster})
        for row in rows:
            for index, member in enumerate(lists[row.club, row.roster] if row.roster else [row.member]):
                if (row.position, row.number, index) > after:
                    key = grant_key(row.source, row.reverses or row.revision, row.club, member, row.item)
                    yield RewardRow(
                        *(f"{key}/reversed" if row.reverses else key, row.season, row.club, member, row.item),
                        amount=row.amount,
                        source=row.source,
                        reverses=key if row.reverses else None,
                        cursor=f"{row.position}-{row.number}-{index}",
                    )
        start = rows[-1].position, rows[-1].number + 1
