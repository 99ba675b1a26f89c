"""Finding a person. The database picks the rows that may hold them, and the rows' structure says which do."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, false, or_, select, true

from domain.erasure import Wording, as_words, is_too_common
from domain.events import TOPICS, Event
from domain.league.gifts import GrantMade
from domain.people import Holds, declared, holds, kinds_within, people_in
from season.engine.store.batches import among
from season.engine.store.checksums import EventRow, opened
from season.engine.store.tables import STORED_EVENTS, events
from season.engine.transaction import Reading
from season.league.projections.clubs import clubs, members
from season.league.projections.cohorts import scores
from season.league.projections.entries import figures
from season.league.projections.seasons import rulebooks
from season.runs.projections import runs

# What the league itself puts in `actor`.
_ACTORS = ("calendar", "cli", "demo", "key")


@dataclass(frozen=True)
class Person:
    id: str
    is_club: bool = False

    @property
    def roles(self) -> tuple[Holds, ...]:
        """The kinds of field in which the id means them."""
        return (Holds.ID, Holds.CLUB) if self.is_club else (Holds.ID,)

    def and_others_in(self, event: Event) -> list[tuple[str, str | None]]:
        return [named for role in self.roles for named in people_in(event, role)]


@dataclass(frozen=True)
class Found:
    row: EventRow
    event: Event
    named: bool = False
    """Whether it, or the start of its stream, names the person."""
    alone: bool = False
    """And nobody else."""


def in_json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def has_any(tx: Reading, column: ColumnElement[Any], words: Iterable[str]) -> ColumnElement[bool]:
    """In either case. SQLite's own LIKE ignores the case of ASCII alone, and is much faster than `icontains`."""
    test = column.contains if tx.db.dialect.name == "sqlite" else column.icontains
    cases = {c for w in words for c in ([w.lower()] if w.isascii() else [w, w.lower(), w.upper(), w.title()])}
    return or_(false(), *(test(case, autoescape=True) for case in cases))


def has_any_in_json(tx: Reading, column: ColumnElement[Any], words: Iterable[str]) -> ColumnElement[bool]:
    return has_any(tx, column, (in_json(word)[1:-1] for word in words))


def events_where(tx: Reading, *tests: ColumnElement[bool]) -> Iterator[Found]:
    return (_found(tx, row) for row in tx.db.execute(STORED_EVENTS.where(*tests).order_by(events.c.position)))


def _found(tx: Reading, stored: Sequence[Any]) -> Found:
    row = opened(stored)
    return Found(row, tx.log.mapper.decode(row.position, row.topic, row.data))


def events_naming(tx: Reading, person: Person) -> list[Found]:
    """In the log's order, with the whole of each stream that is theirs alone, such as a run."""
    found, streams = {}, set[str]()
    tests = [_can_hold(tx, *person.roles), has_any(tx, events.c.data, [quoted := in_json(person.id)])]
    # In a list or in a person's field: the id 7 is also thousands of scores.
    places = ["[", ",", "{", *(f'"{name}":' for name in person_fields(person))]
    for one in events_where(tx, *tests, has_any(tx, events.c.data, (place + quoted for place in places))):
        if person.id in (ids := {named for named, _ in person.and_others_in(one.event)}):
            found[one.row.position] = Found(one.row, one.event, True, len(ids) == 1)
            # Not a season's scores or a bye, though one player alone may be in the first event.
            own = people_in(one.event) or isinstance(one.event, GrantMade)
            if own and len(ids) == 1 and one.row.version == 1:
                streams.add(one.row.stream)
    for one in (_found(tx, row) for row in among(tx.db, STORED_EVENTS, events.c.stream, streams)):
        if not person.and_others_in(one.event):
            found[one.row.position] = Found(one.row, one.event, True, True)
    return [found[position] for position in sorted(found)]


def events_mentioning(tx: Reading, wording: Wording) -> Iterator[Found]:
    """In a reason, an actor or a retry key. Few must be decoded, though "Len" is in every `calendar`."""
    written = _can_hold(tx, Holds.PROSE), has_any(tx, events.c.data, ['"reason":"'])
    yield from events_where(tx, *written, has_any_in_json(tx, events.c.data, wording.sure | wording.doubtful))
    labels = events.c.actor, events.c.retry_key
    query = select(events.c.position, *labels).where(or_(*(has_any(tx, c, wording.sure) for c in labels)))
    rows = tx.db.execute(query)
    labelled = [position for position, *both in rows if any(wording.may_be_in(one) for one in both if one)]
    yield from (_found(tx, row) for row in among(tx.db, STORED_EVENTS, events.c.position, labelled))


def events_with_keys(tx: Reading, wording: Wording) -> Iterator[Found]:
    """The scores of others whose keys name the person, as that of a match between them may."""
    query = select(*scores.c["position", "club", "key"]).where(has_any(tx, scores.c.key, wording.sure))
    positions = {at for at, club, key in tx.db.execute(query) if wording.may_be_in_key_of(club, key)}
    return (_found(tx, row) for row in among(tx.db, STORED_EVENTS, events.c.position, positions))


def person_fields(person: Person) -> set[str]:
    """What events call the fields that hold people's ids."""
    kinds = (kind for event in TOPICS.values() for kind in kinds_within(event))
    return {name for kind in kinds for name, held in declared(kind).items() if held in person.roles}


def wording_for(tx: Reading, who: Person, naming: list[Found], stand_in: str, staff: list[str]) -> Wording:
    """By their id and every name that they have had. `staff` are the names of the game's own API keys."""
    person, everyone = who.id, (named for one in naming for named in who.and_others_in(one.event))
    words = {person, *(name for named, name in everyone if named == person and name)}
    sought = [word for word in words if not is_too_common(word)]
    others, within = [*_ACTORS, *staff], as_words(sought)
    for columns, whose in (
        ([clubs.c.club, clubs.c.name], clubs.c.club != person if who.is_club else true()),
        ([members.c.member, members.c.name], members.c.member != person),
        ([runs.c.player], runs.c.player != person),
        ([figures.c.member], figures.c.member != person),
    ):
        query = select(*columns).where(or_(*(has_any(tx, column, sought) for column in columns)), whose)
        others += (name for row in tx.db.execute(query) for name in row if within.search(name))
    # Islands, stages and items.
    books = "".join(tx.db.scalars(select(rulebooks.c.rulebook))).lower()
    return Wording(words, [*others, *(word for word in sought if in_json(word).lower() in books)], stand_in)


def _can_hold(tx: Reading, *what: Holds) -> ColumnElement[bool]:
    tx.wiring.features()
    newest = (kind.topic.rpartition(".v") for kind in TOPICS.values() if holds(kind).intersection(what))
    return events.c.topic.in_([f"{name}.v{n + 1}" for name, _, last in newest for n in range(int(last))])
