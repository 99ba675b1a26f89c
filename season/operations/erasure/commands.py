"""Erasing a person, and erasing them again from a league that was restored."""

import json
import re
import secrets

from sqlalchemy import select

from domain.battle.events import Opened
from domain.erasure import Erasures, MemberErased, Wording
from domain.errors import Refusal
from domain.events import REWRITES
from domain.league.club import UnknownMember
from domain.people import Holds, is_stand_in, people_in, stand_in_for
from domain.phrases import phrase
from domain.text import checked, counted
from season.engine import failures
from season.engine.answers import Outcome
from season.engine.store.columns import Moment
from season.engine.store.tables import UNSWEPT, events, settings
from season.engine.transaction import Reading, Writing
from season.league.commands.faults import Faults
from season.league.inputs import Sheet
from season.league.projections import bans
from season.league.projections.clubs import by_id, clubs, members
from season.league.queries.spellings import stored_spelling
from season.operations.erasure import search
from season.operations.erasure.rewriting import Rewrite
from season.operations.erasure.rows import Erased, ErasureInput, ErasureRow
from season.operations.erasure.search import Found, Person
from season.operations.players import is_a_person, why_no_person
from season.runs.projections import runs

_TRACE = re.compile("([0-9]{1,18})-(c?[0-9]{1,9})-(-?[0-9]{1,18})")
_LISTED = 10


class BadErasure(Refusal):
    pass


def erase(tx: Writing, person: str, reason: str | None) -> Erased:
    if is_stand_in(checked(person, "the member")):
        return Erased(0, phrase("{person} stands in for someone who is already erased", person=person))
    who, naming = _sought(tx, person)
    ids = members.c.member, runs.c.player, clubs.c.club
    if not naming and (meant := stored_spelling(tx, [person], *ids)(person)) != person:
        who, naming = _sought(tx, meant)
    if naming:
        return _erase(tx, who, naming, stand_in_for(secrets.randbits(64)), reason)
    if tx.setting(UNSWEPT):
        return Erased(
            0, phrase("the league holds nobody of that id; this finishes an erasure that was cut short")
        )
    if by_id(tx.db, [who.id]):
        raise UnknownMember(
            why_no_person(tx, who.id)
            or phrase(
                "{who!r} has fought a battle on a map, from which only members can be erased", who=who.id
            )
        )
    raise UnknownMember(
        "the league holds nobody of the id {person!r}; `season member erasures` lists those that were made",
        person=person,
    )


def _sought(tx: Reading, person: str, *, known_club: bool = False) -> tuple[Person, list[Found]]:
    """As a club too, if they are one. A battle's map and dice go by its clubs, so those that have fought stay."""
    if known_club or is_a_person(tx, person):
        naming = search.events_naming(tx, who := Person(person, is_club=True))
        if not any(isinstance(one.event, Opened) for one in naming):
            return who, naming
    return Person(person), search.events_naming(tx, Person(person))


def erase_again(tx: Writing, sheet: Sheet[ErasureInput]) -> Outcome:
    faults = Faults(sheet)
    for row in sheet.rows:
        if not (is_stand_in(str(row.stand_in)) and _TRACE.fullmatch(str(row.trace))):
            faults.add(
                row, phrase("that is no stand-in with its trace; take them from `season member erasures`")
            )
    faults.raise_any()
    erased, already, notes = 0, 0, list[str]()
    for row in sheet.rows:
        person = _traced(tx, row.trace)
        if person is None:
            notes.append(
                phrase(
                    "{stand_in} was first named after this copy of the league was made, or in another",
                    stand_in=row.stand_in,
                )
            )
        elif is_stand_in(person):
            already += 1
        elif search.events_naming(tx, Person(row.stand_in, is_club=True)):
            raise BadErasure(
                "{stand_in} already stands in for someone else; nobody was erased", stand_in=row.stand_in
            )
        else:
            who, naming = _sought(tx, person, known_club="c" in row.trace)
            if not naming:
                raise BadErasure(
                    "{stand_in} has fought a battle on a map in this copy; nobody was erased",
                    stand_in=row.stand_in,
                )
            done = _erase(tx, who, naming, row.stand_in, "erased again")
            erased, notes = erased + 1, [*notes, *done.notes]
    absent = len(sheet.rows) - erased - already
    summary = phrase(
        "{erased:,} erased again, {already:,} already erased, {absent:,} not in this league",
        erased=erased,
        already=already,
        absent=absent,
    )
    return Outcome(erased, summary, tuple(dict.fromkeys(notes)))


def listing(tx: Reading) -> list[ErasureRow]:
    return [
        ErasureRow(event.stand_in, event.trace, tx.local(recorded.at), event.reason)
        for recorded in tx.log.stream(REWRITES)
        if isinstance(event := recorded.event, MemberErased)
    ]


def _erase(tx: Writing, person: Person, naming: list[Found], stand_in: str, reason: str | None) -> Erased:
    keys = {name: json.loads(value) for name, value in _settings(tx) if name.startswith("key/")}
    staff = [key["name"] for key in keys.values() if key["role"] != "club"]
    wording = search.wording_for(tx, person, naming, stand_in, staff)
    rewrite, trace = Rewrite(tx, person, wording), _trace(person.id, naming[0])
    changed = rewrite.everywhere(naming)
    notes = (*_what_stays(tx, rewrite), *_revoke_keys(tx, person, wording))
    tx.actor, tx.retry_key = rewrite.actor(tx.actor, True), rewrite.retry_key(tx.retry_key, True)
    erasures = Erasures("")
    erasures.note(stand_in, trace, reason and wording.relabelled(reason, theirs=True), tx.now)
    tx.save(erasures)
    tx.set_setting(UNSWEPT, stand_in)
    summary = phrase(
        "the person is erased from {events}, and {stand_in} stands in",
        events=counted(changed, "event"),
        stand_in=stand_in,
    )
    # A plug-in's failure may name them. One that lasts is noted again.
    tx.set_setting(failures.SETTING, None)
    return Erased(changed, summary, notes, stand_in, trace)


def _trace(person: str, first: Found) -> str:
    """A place in an event, and when that was written, which tells it from another league's. Unlike a digest of
    the id, it says nothing to someone who has no copy of the league from before."""
    people, sides = ([named for named, _ in people_in(first.event, role)] for role in (Holds.ID, Holds.CLUB))
    place = str(people.index(person)) if person in people else f"c{sides.index(person)}"
    return f"{first.row.position}-{place}-{Moment.encode(first.row.written)}"


def _traced(tx: Reading, trace: str) -> str | None:
    position, place, written = map(int, trace.replace("c", "").split("-", 2))
    for first in list(search.events_where(tx, events.c.position == position)):
        people = people_in(first.event, Holds.CLUB if "c" in trace else Holds.ID)
        if Moment.encode(first.row.written) == written and place < len(people):
            return people[place][0]
    return None


def _what_stays(tx: Reading, rewrite: Rewrite) -> list[str]:
    stand_in, notes = rewrite.wording.stand_in, []
    home = select(members.c.club).where(members.c.member == stand_in)
    if rewrite.who.is_club:
        notes.append(
            phrase(
                "the stand-in stays in the league; `season club disband {stand_in}` takes it out",
                stand_in=stand_in,
            )
        )
    elif by_id(tx.db, [rewrite.person]):
        notes.append(phrase("a club has the same id, and keeps it"))
    for club in tx.db.execute(select(clubs).where(clubs.c.club.in_(home), clubs.c.club != stand_in)):
        notes.append(
            phrase(
                "the stand-in keeps the place in the club; `season member remove {stand_in}` frees it",
                stand_in=stand_in,
            )
        )
        if rewrite.wording.is_in(f"{club.club} {club.name}"):
            notes.append(phrase("the club is called like the person, and keeps its id and name"))
    if bans.of_members(tx.db, [stand_in]) or bans.of_clubs(tx.db, [stand_in]):
        notes.append(
            phrase("the ban passes to the stand-in, so only the game can keep the old id from coming back")
        )
    if rewrite.reworded:
        notes.append(
            phrase(
                "the id or a name is also taken out of the reason or actor of {events}",
                events=_events(rewrite.reworded),
            )
        )
    if rewrite.left:
        notes.append(
            phrase(
                "a word that may as well mean someone else is left in the reason of {events}",
                events=_events(rewrite.left),
            )
        )
    return notes


def _events(positions: list[int]) -> str:
    more = phrase(" and {count:,} more", count=len(positions) - _LISTED) if len(positions) > _LISTED else ""
    listed = ", ".join(map(str, sorted(positions)[:_LISTED])) + more
    return phrase("events {listed}" if len(positions) > 1 else "event {listed}", listed=listed)


def _settings(tx: Reading) -> list[tuple[str, str]]:
    return [(name, value) for name, value in tx.db.execute(select(settings))]


def _revoke_keys(tx: Writing, person: Person, wording: Wording) -> list[str]:
    """A club's key that is theirs or named after them goes, with its sessions. What the game runs on stays."""
    revoked, kept = 0, set()
    for setting, value in _settings(tx):
        kind, _, name = setting.partition("/")
        if kind in ("key", "session"):
            key = json.loads(value)["caller"] if kind == "session" else json.loads(value)
            own = person.is_club and key["club"] == person.id
            if own or (key["role"] == "club" and wording.reworded(key["name"]) != key["name"]):
                tx.set_setting(setting, None)
                if kind == "key":
                    tx.set_setting(f"key-name/{key['name']}", None)
                    revoked += 1
            elif wording.is_in(key["name"]):
                kept.add(phrase("an API key"))
        elif kind in ("cursor", "webhook") and wording.is_in(name):
            kept.add(phrase("a webhook") if kind == "webhook" else phrase("a consumer"))
    notes = [
        phrase("{what} is called like the person, and is left as it is", what=what) for what in sorted(kept)
    ]
    return notes + (
        [phrase("revoked: {keys} named after the person", keys=counted(revoked, "club key"))]
        if revoked
        else []
    )
