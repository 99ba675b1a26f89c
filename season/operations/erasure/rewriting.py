"""Putting the stand-in in a person's place, in the log and in all that is made from it."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from urllib.parse import quote

from pydantic_core import from_json, to_json
from sqlalchemy import Column, Table, or_, select

from domain.erasure import Wording, as_words
from domain.events import Event
from domain.league.club import Club
from domain.league.plans import RoundPlan
from domain.league.submissions import ScoresTaken, is_hashed, key_for_a_person
from domain.people import Holds, swapped, without
from season.engine.retries import hidden
from season.engine.store.batches import Writer, among
from season.engine.store.checksums import sealed
from season.engine.store.columns import as_stored
from season.engine.store.tables import events, receipts, snapshots
from season.engine.transaction import Writing
from season.league.projections.clubs import clubs, members, rosters
from season.league.projections.cohorts import cohorts, score_keys, scores, taken_back
from season.league.projections.entries import battlefields
from season.league.projections.ratings import contests
from season.league.projections.rounds import rounds
from season.operations.erasure.search import (
    Found,
    Person,
    events_mentioning,
    events_with_keys,
    has_any,
    has_any_in_json,
    in_json,
    person_fields,
)
from season.operations.erasure.seating import Seating

PERSON_COLUMNS = ("member", "player")
"""What a projection calls a column that holds a person's id."""
CLUB_COLUMNS = ("club", "opponent", "merged")
_KEY = "key:"


def _in_ranking(text: str, club: str, stand_in: str) -> str:
    names, *figures = from_json(text)
    return to_json((swapped(names, club, stand_in), *figures)).decode()


def _in_plan(text: str, club: str, stand_in: str) -> str:
    return without(RoundPlan.model_validate_json(text), club, [Holds.CLUB], stand_in, str).model_dump_json()


_Swap = Callable[[Any, str, str], Any]
PERSON_LISTS: dict[Column[Any], _Swap] = {rosters.c.members: swapped}
"""The columns that hold ids within JSON, and how one is replaced there."""
CLUB_LISTS: dict[Column[Any], _Swap] = {
    battlefields.c.clubs: swapped,
    contests.c.places: swapped,
    cohorts.c.ranking: _in_ranking,
    rounds.c.plan: _in_plan,
}


@dataclass
class Rewrite:
    tx: Writing
    who: Person
    wording: Wording
    reworded: list[int] = field(default_factory=list)
    """The events of others whose reason or actor has changed."""
    left: list[int] = field(default_factory=list)
    """The events whose reason keeps a doubtful word."""
    _scores: set[tuple[int, int]] = field(default_factory=set)
    """The season and number of each of their own submissions."""

    @property
    def person(self) -> str:
        return self.who.id

    def everywhere(self, naming: list[Found]) -> int:
        """Says how many events that changed."""
        tx, is_club = self.tx, self.who.is_club
        seating = Seating(tx, self.person, self.wording.stand_in) if is_club else None
        others = (*events_mentioning(tx, self.wording), *events_with_keys(tx, self.wording))
        found = {one.row.position: one for one in (*(seating.events() if seating else ()), *others, *naming)}
        out = Writer(tx.db)
        changed = sum(self._event(out, one, seating) for one in found.values())
        # Before the ids by which these rows are found are replaced.
        for column, swap in (PERSON_LISTS | (CLUB_LISTS if is_club else {})).items():
            self._lists(out, column, swap)
        if seating:
            seating.rewrite(out)
        for table in tx.wiring.tables.sorted_tables:
            self._table(out, table)
        self._receipts(out, naming)
        out.flush()
        self.tx.forget()
        return changed

    def actor(self, actor: str | None, theirs: bool) -> str | None:
        if actor is None or actor == "calendar":
            return actor
        kind = _KEY if actor.startswith(_KEY) else ""
        return kind + self.wording.relabelled(actor.removeprefix(kind), theirs=theirs and not kind)

    def retry_key(self, key: str | None, theirs: bool) -> str | None:
        return hidden(key) if key and self.wording.may_be_in(key, theirs=theirs) else key

    def _event(self, out: Writer, found: Found, seating: Seating | None) -> bool:
        row, stand_in = found.row, self.wording.stand_in
        plain = self._without_keys(out, seating.ordered(found.event) if seating else found.event)
        reword = partial(self.wording.reworded, theirs=found.alone)
        event = without(plain, self.person, self.who.roles, stand_in, reword)
        new = row._replace(actor=self.actor(row.actor, found.named))
        if (new != row or event != plain) and not found.named:
            self.reworded.append(row.position)
        if event != found.event:
            new = new._replace(topic=event.topic, data=event.model_dump_json())
            out.delete(snapshots, stream=row.stream)
        if self.who.is_club and row.stream == Club(self.person).id:
            new = new._replace(stream=Club(stand_in).id)
        if self.wording.is_left_in(getattr(event, "reason", None) or ""):
            self.left.append(row.position)
        new = new._replace(retry_key=self.retry_key(row.retry_key, found.named))
        if new != row:
            out.update(events, {"position": row.position}, **sealed(new._asdict()))
        return new != row

    def _without_keys(self, out: Writer, event: Event) -> Event:
        """Their submissions' keys, and others' that name them, become hashes, by which each still counts once."""
        if not isinstance(event, ScoresTaken):
            return event
        keys = list(event.keys)
        for index, club in enumerate(event.clubs):
            season, number, key = event.season, event.first + index, keys[index] if keys else None
            if own := self.who.is_club and club == self.person:
                self._scores.add((season, number))
            if key and not is_hashed(key) and (own or self.wording.may_be_in_key_of(club, key)):
                keys[index] = key_for_a_person(key)
                out.update(scores, {"season": season, "number": number}, key=keys[index])
                out.update(score_keys, {"key": key}, key=keys[index])
        return event.model_copy(update={"keys": tuple(keys)})

    def _table(self, out: Writer, table: Table) -> None:
        """To the rows that a replay of the rewritten events would give, which would take minutes."""
        names = (*PERSON_COLUMNS, *(CLUB_COLUMNS if self.who.is_club else ()))
        whose = [column for column in table.c if column.name in names]
        if "reason" in table.c:
            words = self.wording.sure | self.wording.doubtful
            for row in self.tx.db.execute(
                select(table).where(has_any(self.tx, table.c.reason, words))
            ).mappings():
                key = {column.name: row[column] for column in table.primary_key}
                theirs = {row[column] for column in whose} - {None} == {self.person}
                theirs |= table is taken_back and tuple(key.values()) in self._scores
                out.update(table, key, reason=self.wording.reworded(row["reason"], theirs=theirs))
        for column in whose:
            named = column is members.c.member or column is clubs.c.club
            if column is clubs.c.club:
                out.update(table, {"club": self.person}, folded=None)
            changed = [column.name, "name"] if named else [column.name]
            out.update(table, {column.name: self.person}, **dict.fromkeys(changed, self.wording.stand_in))

    def _lists(self, out: Writer, column: Column[Any], swap: _Swap) -> None:
        holding, keys = has_any(self.tx, as_stored(column), [in_json(self.person)]), column.table.primary_key
        for old, *key in self.tx.db.execute(select(column, *keys).where(holding)):
            where = dict(zip((one.name for one in keys), key, strict=True))
            out.update(column.table, where, **{column.name: swap(old, self.person, self.wording.stand_in)})

    def _receipts(self, out: Writer, naming: list[Found]) -> None:
        """Each stays, so that its request is never done again."""
        tx, sure = self.tx, self.wording.sure
        named = {one.row.retry_key for one in naming if one.row.retry_key}
        alone = {one.row.retry_key for one in naming if one.alone}
        may_hold = or_(
            has_any(tx, receipts.c.answer, [in_json(self.person)]),
            has_any_in_json(tx, receipts.c.answer, sure),
            has_any(tx, receipts.c.retry_key, sure),
        )
        # "Eve" is in the `events` of every battle action's answer, and those are not worth parsing.
        whole = as_words(in_json(word)[1:-1] for word in {self.person, *sure})
        rows = tx.db.execute(select(receipts).where(may_hold))
        found = {row for row in rows if whole.search(row.answer) or self.wording.may_be_in(row.retry_key)}
        places = person_fields(self.who) | ({"champion"} if self.who.is_club else set())
        for key, _, stored in {*found, *among(tx.db, select(receipts), receipts.c.retry_key, named)}:
            old = json.loads(stored)
            new, new_key = self._answer(old, "", places, key in alone), self.retry_key(key, key in named)
            if (new, new_key) != (old, key):
                answer = json.dumps(new, ensure_ascii=False, separators=(",", ":"))
                out.update(receipts, {"retry_key": key}, retry_key=new_key, answer=answer)

    def _answer(self, value: Any, name: str, places: set[str], theirs: bool) -> Any:
        """An answer is stored without its type, but calls people's places what the events call them."""
        stand_in = self.wording.stand_in
        if isinstance(value, list):
            return [self._answer(item, name, places, theirs) for item in value]
        if isinstance(value, dict):
            about = value.get("member") or (self.who.is_club and value.get("club"))
            if about == self.person:
                value = value | ({"name": stand_in} if "name" in value else {})
            if self.person in (about, self.who.is_club and value.get("club")):
                value |= {key: self._grant_key(value[key]) for key in ("key", "reverses") if value.get(key)}
            return {key: self._answer(item, key, places, theirs) for key, item in value.items()}
        if isinstance(value, str) and name in places:
            return stand_in if value == self.person else value
        # One word alone is an id or a state, and must still be one when the answer is read back.
        is_prose = isinstance(value, str) and (" " in value or name in ("reason", "before", "after"))
        return self.wording.reworded(value, theirs=theirs) if is_prose else value

    def _grant_key(self, key: str) -> str:
        parts, whose = key.split("/"), slice(1 if self.who.is_club else 2, 3)
        parts[whose] = swapped(parts[whose], quote(self.person, safe=""), self.wording.stand_in)
        return "/".join(parts)
