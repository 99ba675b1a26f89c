"""The grace after which a missing result is void, where a rulebook sets one."""

from datetime import datetime

from sqlalchemy import select

from domain.league.fixture import Fixture
from domain.league.island import Round
from domain.league.notation import length
from domain.text import counted
from season.engine.transaction import Writing
from season.league.commands.scope import Scope
from season.league.projections.entries import battlefields


def note_awake(tx: Writing) -> None:
    """Nobody can hand in a result while the league is stopped, so the grace then starts again.

    A stop is a silence of more than half the grace, on the real clock.
    """
    season = tx.league.open_season
    grace = season and tx.league.rules(season.number).grace
    if grace and not tx.league.manual_clock:
        seen = tx.times.get("seen")
        if seen is None or tx.present - seen > length(grace) / 2:
            tx.set_time("awake", tx.present)
        if seen is None or tx.present - seen > length(grace) / 10:
            tx.set_time("seen", tx.present)


def deadline(scope: Scope, round_: Round, ends: datetime) -> datetime | None:
    if scope.book.grace is None or scope.stage(round_).puts_out:
        return None
    return max(ends, scope.tx.times.get("awake") or ends) + length(scope.book.grace)


def expire(tx: Writing, scope: Scope, round_: Round) -> str:
    waiting = (battlefields.c.round == round_.id, battlefields.c.state == "open", ~battlefields.c.taken)
    fields = tx.db.execute(select(battlefields).where(*waiting).order_by(battlefields.c.drawn)).all()
    names = [f.battlefield for f in fields if (deadline(scope, round_, f.ends) or tx.now) <= tx.now]
    for fixture in tx.each(Fixture, names, "Voiding"):
        fixture.void(f"no result within the grace of {scope.book.grace}", tx.now)
    return f"{counted(len(names), 'battlefield')} void for want of a result"
