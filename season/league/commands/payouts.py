"""Bringing the ledger in line with what is owed. Each says how many entries that took."""

from collections.abc import Mapping, Sequence

from domain.league import rewards
from domain.league.entries import Finish
from domain.league.ledger import Owed
from domain.league.rounds import Round
from season.engine.transaction import Writing
from season.league.projections import ledger
from season.league.stored import StoredSeason


def for_round(tx: Writing, season: StoredSeason, round_: Round) -> int:
    return _pay(tx, season, rewards.for_round(season, round_))


def for_season(tx: Writing, season: StoredSeason, finishes: Sequence[Finish], placed: set[str]) -> int:
    return _pay(tx, season, rewards.for_season(season, finishes, placed))


def _pay(tx: Writing, season: StoredSeason, owed: Mapping[str, Owed]) -> int:
    island = season.island
    entries = sum(
        island.grant(source, owed[source], ledger.granted(tx.db, source), tx.now) for source in owed
    )
    tx.save(island)
    return entries
