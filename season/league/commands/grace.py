"""The grace after which a missing result is void, where a rulebook sets one."""

from domain.league import lateness
from domain.league.fixture import Fixture
from domain.league.notation import length
from domain.league.rounds import Round
from domain.phrases import phrase
from domain.text import counted
from season.engine.transaction import Writing
from season.league.stored import StoredSeason, league_of


def note_awake(tx: Writing) -> None:
    """Keep when the league last ran on the real clock, and when it last came back from a stop."""
    if grace := lateness.shortest_grace(league_of(tx)):
        seen = tx.times.get("seen")
        if lateness.was_stopped(grace, seen, tx.present):
            tx.set_time("awake", tx.present)
        if seen is None or abs(tx.present - seen) > length(grace) / 10:
            tx.set_time("seen", tx.present)


def expire(tx: Writing, season: StoredSeason, round_: Round) -> str:
    grace, stage, awake = season.book.grace, season.stage(round_), tx.times.get("awake")
    waiting = (field for field in season.battlefields(round_.id) if field.state == "open" and not field.taken)
    names = [
        f.battlefield
        for f in waiting
        if f.ends and (lateness.end_of_grace(grace, stage, f.ends, awake) or tx.now) <= tx.now
    ]
    for fixture in tx.each(Fixture, names, "Voiding"):
        fixture.void(stage, f"no result within the grace of {grace}", tx.now)
    return phrase("{battlefields} void for want of a result", battlefields=counted(len(names), "battlefield"))
