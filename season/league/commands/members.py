"""Members joining, changing clubs and leaving, and clubs picking their rosters."""

from collections import defaultdict
from dataclasses import replace

from sqlalchemy import select

from domain.amounts import ZERO, NotAnAmount, amount
from domain.league.club import Club, Disbanded, UnknownMember
from domain.league.club_events import Member
from domain.phrases import phrase
from domain.text import checked, counted, printable, spelt_as_in
from season.engine.answers import Outcome
from season.engine.store.query import Query, one_of
from season.engine.transaction import Writing
from season.league.commands.faults import Faults
from season.league.inputs import MemberInput, Sheet
from season.league.projections import bans
from season.league.projections.clubs import members
from season.league.queries.bans import refusal
from season.league.queries.lookup import Directory, Record, find_club
from season.league.queries.spellings import stored_spelling
from season.league.stored import league_of

_BY_ID = Query(select(members).where(one_of(members.c.member, "members")))


def roster_size(tx: Writing) -> int:
    league = league_of(tx)
    return league.rules(league.current_number).rosters.size


def import_members(tx: Writing, sheet: Sheet[MemberInput]) -> Outcome:
    faults, directory = Faults(sheet), Directory(tx, {row.club for row in sheet.rows})
    ids = [printable(str(row.member)) for row in sheet.rows]
    meant = stored_spelling(tx, ids, members.c.member)
    ids = list(map(meant, ids))
    known = {row.member: row for row in _BY_ID.each(tx.db, members=ids)}
    banned = bans.of_members(tx.db, bans.members(tx.db).intersection(ids))
    seen: dict[str, MemberInput] = {}
    coming: dict[str, list[Member]] = defaultdict(list)
    leaving: dict[str, list[str]] = defaultdict(list)
    for row in tx.track("Checking members", sheet.rows):
        with faults.at(row):
            club, member_id = directory.find(row.club), meant(checked(row.member, "member"))
            if member_id is not row.member:
                row = replace(row, member=member_id)
            was = known.get(member_id)
            if first := seen.get(row.member):
                if first != row:
                    faults.add(
                        row,
                        phrase(
                            "member {member!r} is given twice ({where} too)",
                            member=row.member,
                            where=first.where or phrase("earlier"),
                        ),
                    )
                continue
            seen[row.member], member = row, _member(row, was)
            if club.disbanded:
                raise Disbanded(club.club)
            if row.member in banned and not (was and was.club == club.club):
                raise refusal(tx, banned[row.member])
            if not was or (was.club, was.name, was.power) != (club.club, member.name, member.power):
                coming[club.club].append(member)
                if was and was.club not in (None, club.club):
                    leaving[was.club].append(row.member)
    faults.raise_any()
    size = roster_size(tx)
    for aggregate in tx.each(Club, list(leaving | coming), "Importing members"):
        aggregate.change_members(
            coming.get(aggregate.name, ()), leaving.get(aggregate.name, ()), size, tx.now
        )
    changed, moved = sum(map(len, coming.values())), sum(map(len, leaving.values()))
    summary = phrase(
        "{members} added or updated, {moved:,} transferred",
        members=counted(changed - moved, "member"),
        moved=moved,
    )
    return Outcome(
        changed, phrase("{summary}, {count:,} unchanged", summary=summary, count=len(seen) - changed)
    )


def _member(row: MemberInput, was: Record | None) -> Member:
    name = checked(row.name, "name") if row.name is not None else was.name if was else row.member
    power = amount(row.power, "power") if row.power is not None else was.power if was else ZERO
    if power < 0:
        raise NotAnAmount("power {power} is below 0", power=power)
    return Member(row.member, name, power)


def remove_members(tx: Writing, ids: tuple[str, ...]) -> Outcome:
    ids = tuple(map(stored_spelling(tx, ids, members.c.member), ids))
    clubs = {row.member: row.club for row in _BY_ID.rows(tx.db, members=list(map(printable, ids)))}
    leaving: dict[str, list[str]] = defaultdict(list)
    for member in dict.fromkeys(ids):
        if member not in clubs:
            raise UnknownMember(
                "there is no member {member!r}; `season members CLUB` lists a club's", member=member
            )
        if name := clubs[member]:
            leaving[name].append(member)
    for club in tx.each(Club, list(leaving), "Removing members"):
        club.change_members((), leaving[club.name], roster_size(tx), tx.now)
    left = sum(map(len, leaving.values()))
    return Outcome(left, phrase("{members} left", members=counted(left, "member")))


def pick_roster(tx: Writing, name: str, picked: tuple[str, ...]) -> Outcome:
    club = tx.load(Club, find_club(tx, name).club)
    club.pick([spelt_as_in(club.members, str(member)) for member in picked], roster_size(tx), tx.now)
    how = phrase("picked") if picked else phrase("its strongest")
    return Outcome(
        min(1, tx.save(club)),
        phrase(
            "{club}'s roster is {members}, {how}",
            club=club.name,
            members=counted(len(club.roster), "member"),
            how=how,
        ),
    )
