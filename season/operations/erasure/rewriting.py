"""Putting the stand-in in a person's place, in the log and in all that is made from it."""

import json
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from urllib.parse import quote

from sqlalchemy import Table, or_, select

from domain.erasure import Wording, as_words
from domain.people import without
from season.engine.retries import hidden
from season.engine.store.batches import Writer, among
from season.engine.store.checksums import sealed
from season.engine.store.columns import as_stored
from season.engine.store.tables import events, receipts, snapshots
from season.engine.transaction import Writing
from season.league.projections.clubs import members, rosters
from season.operations.erasure.search import (
    Found,
    events_mentioning,
    has_any,
    has_any_in_json,
    in_json,
    person_fields,
)

PERSON_COLUMNS = ("member", "player")
"""What a projection calls a column that holds a person's id."""
_KEY = "key:"


@dataclass
class Rewrite:
    tx: Writing
    person: str
    wording: Wording
    reworded: list[int] = field(default_factory=list)
    """The events of others whose reason or actor has changed."""
    left: list[int] = field(default_factory=list)
    """The events whose reason keeps a doubtful word."""

    def everywhere(self, naming: list[Found]) -> int:
        """Says how many events that changed."""
        found = {one.row.position: one for one in (*events_mentioning(self.tx, self.wording), *naming)}
        out = Writer(self.tx.db)
        changed = sum(self._event(out, one) for one in found.values())
        for table in self.tx.wiring.tables.sorted_tables:
            self._table(out, table)
        self._rosters(out)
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

    def _event(self, out: Writer, found: Found) -> bool:
        row, reword = found.row, partial(self.wording.reworded, theirs=found.alone)
        event = without(found.event, self.person, self.wording.stand_in, reword)
        new = row._replace(actor=self.actor(row.actor, found.named))
        if event != found.event:
            new = new._replace(topic=event.topic, data=event.model_dump_json())
            out.delete(snapshots, stream=row.stream)
        if new != row and not found.named:
            self.reworded.append(row.position)
        if self.wording.is_left_in(getattr(event, "reason", None) or ""):
            self.left.append(row.position)
        new = new._replace(retry_key=self.retry_key(row.retry_key, found.named))
        if new != row:
            out.update(events, {"position": row.position}, **sealed(new._asdict()))
        return new != row

    def _table(self, out: Writer, table: Table) -> None:
        """To the rows that a replay of the rewritten events would give, which would take minutes."""
        whose = [column for column in table.c if column.name in PERSON_COLUMNS]
        if "reason" in table.c:
            words = self.wording.sure | self.wording.doubtful
            for row in self.tx.db.execute(
                select(table).where(has_any(self.tx, table.c.reason, words))
            ).mappings():
                theirs = any(row[column] == self.person for column in whose)
                key = {column.name: row[column] for column in table.primary_key}
                out.update(table, key, reason=self.wording.reworded(row["reason"], theirs=theirs))
        for column in whose:
            changed = [column.name, "name"] if table is members else [column.name]
            out.update(table, {column.name: self.person}, **dict.fromkeys(changed, self.wording.stand_in))

    def _rosters(self, out: Writer) -> None:
        holding = has_any(self.tx, as_stored(rosters.c.members), [in_json(self.person)])
        for row in self.tx.db.execute(select(rosters).where(holding)):
            listed = [self.wording.stand_in if member == self.person else member for member in row.members]
            out.update(rosters, {"club": row.club, "roster": row.roster}, members=listed)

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
        places = person_fields()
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
            if value.get("member") == self.person:
                value = value | ({"name": stand_in} if "name" in value else {})
                value |= {key: self._grant_key(value[key]) for key in ("key", "reverses") if value.get(key)}
            return {key: self._answer(item, key, places, theirs) for key, item in value.items()}
        if isinstance(value, str) and name in places:
            return stand_in if value == self.person else value
        # One word alone is an id or a state, and must still be one when the answer is read back.
        is_prose = isinstance(value, str) and (" " in value or name == "reason")
        return self.wording.reworded(value, theirs=theirs) if is_prose else value

    def _grant_key(self, key: str) -> str:
        source, club, *rest = key.split("/")
        theirs = rest[0] == quote(self.person, safe="")
        return "/".join([source, club, self.wording.stand_in, *rest[1:]]) if theirs else key
