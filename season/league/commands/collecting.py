"""Acknowledging rewards, so that a game's cursor outlives its restarts."""

from domain.phrases import phrase
from season.engine.answers import Outcome
from season.engine.transaction import Writing
from season.league.queries import ledger


def acknowledge(tx: Writing, consumer: str, cursor: str) -> Outcome:
    ledger.must_exist(tx, cursor)
    if ledger.place_of(cursor) <= ledger.place_of(ledger.cursor_of(tx, consumer)):
        return Outcome(
            0, phrase("{consumer} had already acknowledged {cursor}", consumer=consumer, cursor=cursor)
        )
    tx.set_setting(ledger.setting_of(consumer), cursor)
    return Outcome(
        1, phrase("{consumer} has acknowledged every grant up to {cursor}", consumer=consumer, cursor=cursor)
    )
