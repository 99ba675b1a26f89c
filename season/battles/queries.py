"""A battlefield's feed, and its state at any moment."""

from bisect import bisect_right
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from functools import cache
from threading import Lock

from pydantic import TypeAdapter
from sqlalchemy import select

from domain.battle.battlefield import Battlefield
from season.battles.answers import BattleEvent, feed_row
from season.battles.rows import BattleState, view
from season.battles.terms import terms_of
from season.engine.store.tables import events
from season.engine.transaction import Reading
from season.league.queries.lookup import find_fixture

_STRIDE = 1_000
_BATTLES_KEPT = 4


@cache
def _codec() -> TypeAdapter[Battlefield]:
    return TypeAdapter(Battlefield)


class Bookmarks:
    """States along the way in the battles last looked back at, so that a replay can jump about."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, int], dict[datetime, bytes]] = {}
        self._lock = Lock()

    def before(self, name: str, rewrites: int, at: datetime) -> Battlefield:
        with self._lock:
            marks = self._kept[name, rewrites] = self._kept.pop((name, rewrites), {})
            if len(self._kept) > _BATTLES_KEPT:
                del self._kept[next(iter(self._kept))]
            moments = sorted(marks)
        index = bisect_right(moments, at)
        return _codec().validate_json(marks[moments[index - 1]]) if index else Battlefield(name)

    def keep(self, field: Battlefield, rewrites: int, at: datetime) -> None:
        data = _codec().dump_json(field)
        with self._lock:
            self._kept.get((field.name, rewrites), {})[at] = data


def feed(tx: Reading, name: str, after: int, limit: int) -> list[BattleEvent]:
    stream = Battlefield(find_fixture(tx, name).name).id
    return [feed_row(tx, recorded) for recorded in tx.log.stream(stream, after, limit)]


def feeds(
    tx: Reading, places: Collection[tuple[str, int]], limit: int
) -> dict[tuple[str, int], list[BattleEvent]]:
    streams = {name: f"{Battlefield.kind}/{name}" for name, _ in places}
    last = tx.log.recorder.versions_of(streams.values())
    return {
        (name, after): [feed_row(tx, recorded) for recorded in tx.log.stream(streams[name], after, limit)]
        for name, after in places
        if after < last[streams[name]]
    }


def state(tx: Reading, name: str, at: datetime | None, bookmarks: Bookmarks) -> BattleState:
    fixture = find_fixture(tx, name)
    set_aside = bool(at and fixture.refought and at <= fixture.refought[-1])
    at = min(at or tx.present, tx.present)
    last = select(events.c.at).where(events.c.stream == Battlefield(name).id)
    newest = tx.db.execute(last.order_by(events.c.version.desc()).limit(1)).scalar()
    in_the_past = newest is not None and at < newest
    field = _as_of(tx, name, at, bookmarks) if in_the_past else tx.load(Battlefield, name)
    position = field.version
    if not field.exists or not (in_the_past or set_aside or field.is_set_for(fixture.times)):
        # Nobody has entered yet: show what they will find.
        field = Battlefield(name)
        field.open(terms_of(tx, fixture), at)
    elsewhere = fixture.source != "battle" and (fixture.state != "open" or at >= fixture.ends)
    if elsewhere and not (in_the_past or set_aside):
        field.call_off(fixture.state, at)
    shown = view(field, at, position, tx.zone)
    spoilt = fixture.interrupted and shown.phase == "ended" and not set_aside
    earlier = tuple(map(tx.local, fixture.refought))
    return replace(shown, phase="interrupted" if spoilt else shown.phase, earlier=earlier)


def _as_of(tx: Reading, name: str, at: datetime, bookmarks: Bookmarks) -> Battlefield:
    rewrites = tx.log.rewrites()
    field = bookmarks.before(name, rewrites, at)
    while section := tx.log.stream(field.id, field.version, _STRIDE):
        for recorded in section:
            if recorded.at > at:
                return field
            field.apply(recorded.event, recorded.at)
            field.version = recorded.originator_version
        bookmarks.keep(field, rewrites, section[-1].at)
    return field
