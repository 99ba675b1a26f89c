"""A ban reaches the league, its battles and its runs at once."""

from datetime import datetime

from sqlalchemy import select

from domain.league.club import UnknownMember
from domain.phrases import phrase, spaced
from domain.text import checked
from season.battles.commands import put_out
from season.engine.transaction import Writing
from season.league.answers import Correction
from season.league.commands import bans, previews
from season.league.inputs import Terms
from season.league.projections.clubs import by_id, members
from season.league.projections.entries import figures
from season.league.queries.bans import how_long, receivers
from season.league.queries.lookup import find_club
from season.league.queries.spellings import stored_spelling
from season.league.stored import open_islands
from season.runs.projections import runs


def ban_member(
    tx: Writing, member: str, until: datetime | None, claw_back: bool, season: int | None, terms: Terms
) -> Correction:
    member = stored_spelling(tx, [checked(member, "the member")], members.c.member, runs.c.player)(member)
    # A slip in the id must not pass for a ban.
    places = members.c.member, runs.c.player, figures.c.member
    if not any(tx.db.scalar(select(column).where(column == member).limit(1)) for column in places):
        if tx.about.cohorts and by_id(tx.db, [member]):
            return ban_club(tx, member, until, claw_back, season, terms)
        raise UnknownMember(
            "there is no member or player {member!r}; `season members CLUB` lists a club's", member=member
        )
    return _ban(tx, member, None, until, bans.first_clawed(tx, claw_back, season), terms)


def ban_club(
    tx: Writing, word: str, until: datetime | None, claw_back: bool, season: int | None, terms: Terms
) -> Correction:
    club = find_club(tx, word).club
    return _ban(tx, None, club, until, bans.first_clawed(tx, claw_back, season), terms)


def _ban(
    tx: Writing, member: str | None, club: str | None, until: datetime | None, since: int | None, terms: Terms
) -> Correction:
    def do() -> Correction:
        changed = bans.impose(tx, member, club, until, since, terms.reason)
        who = phrase("member {member}", member=member) if member else phrase("club {club}", club=club)
        state = how_long(tx, bans.in_force(tx, member, club))
        if not changed:
            return Correction(0, phrase("{who} was already {state}", who=who, state=state))
        whose = receivers(tx, [member] if member else [], [club] if club else [])
        waiting = [
            entry.battlefield
            for season in open_islands(tx)
            for entry in season.entries_of(season.island.rounds, whose.homes | whose.clubs)
            if entry.battlefield and entry.points is None
        ]
        notes = [phrase("put out of the battle on {name}", name=name) for name in put_out(tx, waiting, whose)]
        if club and waiting:
            notes.append(
                phrase(
                    "already drawn, and takes no place while it is banned: {waiting}",
                    waiting=spaced(waiting),
                )
            )
        if since is not None:
            notes += bans.claw_back(tx, whose, since)
        return Correction(1, phrase("{who} is {state}", who=who, state=state), tuple(notes))

    return previews.promised(tx, (), terms, do)
