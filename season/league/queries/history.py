"""The log, whole or as it concerns one season or club."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Select, exists, select

from domain.errors import Refusal, did_you_mean
from domain.events import TOPICS
from season.engine.store.checksums import opened
from season.engine.store.errors import missing
from season.engine.store.tables import STORED_EVENTS, events
from season.engine.transaction import Reading
from season.league.projections import mentions
from season.league.queries.lookup import find_club, must_be_a_season
from season.league.rows import HistoryRow
from season.text.narrator import Narrator
from season.text.translator import Translator


class BadEventType(Refusal):
    pass


def topics_of(types: Sequence[str]) -> list[str]:
    """Every version of these types, or of the types of these families. The events must have been imported."""
    known = {*TOPICS, *(kind.partition(".")[0] for kind in TOPICS)}
    for unknown in (kind for kind in types if kind not in known):
        raise BadEventType(
            "no event has the type {unknown!r}{hint}",
            unknown=unknown,
            hint=did_you_mean(unknown, sorted(known)),
        )
    return [
        f"{kind}.v{version + 1}"
        for kind, event in TOPICS.items()
        if kind in types or kind.partition(".")[0] in types
        for version in range(int(event.topic.rpartition(".v")[2]))
    ]


def history(
    tx: Reading,
    club: str | None,
    season: int | None,
    start: int,
    before: int | None,
    limit: int | None,
    public: bool,
    types: Sequence[str] = (),
) -> list[HistoryRow]:
    """With `public`, secrets are left out; an event that is all secret keeps only its position and time."""
    must_be_a_season(tx, season)
    owner = None if club is None else find_club(tx, club).club
    if not types and season is None and owner is None:
        rows = _rows(tx, select(events.c.position), None, start, before, limit, public)
        first = rows[0].position if rows and before else max(start, 1)
        for gap in (due for due, row in enumerate(rows, first) if row.position != due):
            raise missing(gap)
        return rows
    if not types:
        return _rows(tx, _concerning(tx, season, owner), owner, start, before, limit, public)
    tx.wiring.features()
    wanted, found = _of_topics(tx, topics_of(types), season, owner), list[HistoryRow]()
    # A hidden event is left out, since finding it would tell its type.
    while rows := _rows(tx, wanted, owner, start, before, limit and limit - len(found), public):
        found += [row for row in rows if row.type != "hidden"]
        if limit in (None, len(found)):
            break
        start, before = (start, rows[0].position) if before else (rows[-1].position + 1, None)
    return sorted(found, key=lambda row: row.position)


def _concerning(tx: Reading, season: int | None, club: str | None) -> Select[int]:
    return (
        mentions.with_scores(season, club) if club and tx.about.cohorts else mentions.positions(season, club)
    )


def _of_topics(tx: Reading, topics: list[str], season: int | None, club: str | None) -> Select[int]:
    """A club has few events, so they are looked through. Otherwise the index of topics leads."""
    named = events.alias()
    of_type = select(named.c.position).where(named.c.topic.in_(topics))
    if club is None and season is None:
        return of_type
    concerning = _concerning(tx, season, club)
    leading, other = (concerning, of_type) if club else (of_type, concerning)
    return leading.where(exists(other.where(named.c.position == concerning.selected_columns.position)))


def _rows(
    tx: Reading,
    wanted: Select[int],
    owner: str | None,
    start: int,
    before: int | None,
    limit: int | None,
    public: bool,
) -> list[HistoryRow]:
    position = wanted.selected_columns.position
    wanted = wanted.where(position >= start).limit(limit).correlate(None)
    wanted = (
        wanted.where(position < before).order_by(position.desc()) if before else wanted.order_by(position)
    )
    query = STORED_EVENTS.where(events.c.position.in_(wanted)).order_by(events.c.position)
    rows, narrator = [], Narrator(Translator(), owner)
    for row in map(opened, tx.db.execute(query).all()):
        event, at = tx.log.mapper.decode(row.position, row.topic, row.data), tx.local(row.at)
        data = event.public() if public else event.model_dump()
        if data is None:
            rows.append(HistoryRow(row.position, at, "hidden", {}, "", None))
        else:
            kind, data = event.topic.rpartition(".v")[0], localised(tx, data)
            text, actor = narrator.line(kind, data, row.stream), None if public else row.actor
            rows.append(HistoryRow(row.position, at, kind, data, text, actor, row.stream))
    return rows


def localised(tx: Reading, data: dict[str, Any]) -> dict[str, Any]:
    def local(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: local(item) for key, item in value.items()}
        if isinstance(value, tuple | list):
            return [local(item) for item in value]
        return tx.local(value) if isinstance(value, datetime) and value.tzinfo else value

    return {key: local(value) for key, value in data.items()}
