"""What a calendar feed must know beyond the calendar: when each entry last changed, and what was moved."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import select

from season.api.league import League
from season.battles.terms import entry_of
from season.engine.store.batches import among
from season.engine.store.tables import events
from season.engine.transaction import Reading
from season.league.projections.entries import battlefields
from season.league.projections.rounds import rounds
from season.league.queries.lookup import find_fixture


class Revision(NamedTuple):
    position: int
    written: datetime
    """By the real clock."""


def of(league: League, names: Collection[str]) -> dict[str, Revision]:
    """For the ids of rounds and of battlefields."""

    def read(tx: Reading) -> dict[str, Revision]:
        found: dict[str, Revision] = {}
        for key in (rounds.c.round, battlefields.c.battlefield):
            query = select(key, events.c.position, events.c.written)
            rows = among(tx.db, query.where(events.c.position == key.table.c.revised), key, names)
            found |= {name: Revision(position, written) for name, position, written in rows}
        return found

    return league._handle.read(read)


def moved(league: League, round_ids: Collection[str]) -> list[str]:
    """The battlefields of these rounds that have been given a time of their own."""
    query = select(battlefields.c.battlefield).where(
        battlefields.c.round == rounds.c.round,
        battlefields.c.starts != rounds.c.starts,
        battlefields.c.state != "replaced",
    )
    return league._handle.read(
        lambda tx: sorted(row[0] for row in among(tx.db, query, rounds.c.round, round_ids))
    )


def entry(league: League, battlefield: str) -> datetime:
    """When it opens to its players."""
    return league._handle.read(lambda tx: tx.local(entry_of(tx, find_fixture(tx, battlefield))))
