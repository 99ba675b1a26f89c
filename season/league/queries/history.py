"""The log, whole or as it concerns one season or club."""

from datetime import datetime
from typing import Any

from sqlalchemy import select

from season.engine.store.checksums import opened
from season.engine.store.tables import STORED_EVENTS, events
from season.engine.transaction import Reading
from season.league.projections import mentions
from season.league.queries.lookup import find_club, find_seasons
from season.league.rows import HistoryRow
from season.text.narrator import Narrator
from season.text.translator import Translator


def history(
    tx: Reading,
    club: str | None,
    season: int | None,
    start: int,
    before: int | None,
    limit: int | None,
    public: bool,
) -> list[HistoryRow]:
    """With `public`, secrets are left out; an event that is all secret keeps only its position and time."""
    find_seasons(tx, season)
    owner = None if club is None else find_club(tx, club).club
    whole = season is None and owner is None
    wanted = select(events.c.position) if whole else mentions.positions(season, owner)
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
