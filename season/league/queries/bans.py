"""Who is banned."""

from collections.abc import Collection, Iterable

from sqlalchemy import select

from domain.errors import Banned
from domain.league.withholding import Receivers
from domain.phrases import phrase
from domain.text import printable, spelt
from season.engine.store.query import Query, Record, one_of
from season.engine.transaction import Reading
from season.league.projections import bans as stored
from season.league.projections.bans import IN_FORCE, bans
from season.league.projections.clubs import departures, members
from season.league.queries.lookup import find_club
from season.league.rows import BanRow

_NOW_IN = Query(
    select(members.c.club).where(one_of(members.c.member, "members"), members.c.club.is_not(None))
)
_ONCE_IN = Query(select(departures.c.club).where(one_of(departures.c.member, "members")))


def listing(tx: Reading, member: str | None, club: str | None, ended: bool) -> list[BanRow]:
    query = select(bans).order_by(bans.c.number)
    if member is not None:
        query = query.where(bans.c.member.in_(_spellings(member)))
    if club is not None:
        query = query.where(bans.c.club == find_club(tx, club).club)
    return [
        BanRow(
            *(stored.name_of(row.number), row.member, row.club, tx.local(row.since)),
            *(
                row.until and tx.local(row.until),
                row.ended and tx.local(row.ended),
                row.claw_back,
                row.reason,
            ),
        )
        for row in tx.db.execute(query if ended else query.where(IN_FORCE))
    ]


def how_long(tx: Reading, ban: Record) -> str:
    return phrase("banned until {time}", time=tx.show(ban.until)) if ban.until else phrase("banned")


def refusal(tx: Reading, ban: Record) -> Banned:
    """It leaves out the reason, which is not for everyone who holds a key."""
    who = (
        phrase("member {member!r}", member=ban.member)
        if ban.member
        else phrase("club {club!r}", club=ban.club)
    )
    return Banned("{who} is {how_long}", who=who, how_long=how_long(tx, ban))


def must_be_free(tx: Reading, member: str) -> None:
    # Not `tx.db`, which would write a shared commit's events one by one. No ban is made in such a commit.
    for ban in stored.of_members(tx.log.recorder.db, _spellings(member)).values():
        raise refusal(tx, ban)


def off_rosters(tx: Reading, ids: Iterable[str]) -> set[str]:
    """Those of a roster's members who are not on it today. A version of a roster never changes."""
    return set(stored.of_members(tx.db, ids))


def receivers(tx: Reading, people: Collection[str], clubs: Collection[str]) -> Receivers:
    asked = (_NOW_IN, _ONCE_IN) if people else ()
    homes = {club for query in asked for club in query.column(tx.db, members=list(people))}
    return Receivers(set(people), set(clubs), homes)


def _spellings(word: str) -> list[str]:
    return [printable(word), spelt(printable(word))]
