"""Who is in a round."""

from collections.abc import Iterable

from sqlalchemy import bindparam, select

from domain.league.island import Round
from domain.league.zones import make_cut
from season.engine.store.query import Query, one_of
from season.league.commands.scope import Scope
from season.league.projections.clubs import ACTIVE, clubs, disbanded
from season.league.projections.entries import entries, signups

_SENT = Query(
    select(entries.c.club, entries.c.onward).where(
        one_of(entries.c.round, "rounds"), entries.c.onward.is_not(None)
    )
)
_ENTERED = Query(select(entries.c.club).where(one_of(entries.c.round, "rounds")))
_ON_ISLAND = Query(
    select(clubs.c.club, clubs.c.auto_signup, clubs.c.roster_size).where(
        ACTIVE, clubs.c.island == bindparam("island")
    )
)
_ANSWERS = Query(select(signups.c.club, signups.c.entered).where(signups.c.round == bindparam("round")))


def sent_on(scope: Scope, round_ids: Iterable[str], to: str | None = None) -> set[str]:
    """The clubs that these rounds sent to one round, or to any."""
    return {club for club, onward in _SENT.rows(scope.tx.db, rounds=list(round_ids)) if to in (None, onward)}


def entered(scope: Scope, round_ids: Iterable[str]) -> set[str]:
    return set(_ENTERED.column(scope.tx.db, rounds=list(round_ids)))


def barring(scope: Scope, round_: Round) -> list[str]:
    """The rounds whose routes take a club out of this one."""
    return [name for name in round_.plan.after if scope.stage(scope.island.rounds[name]).routes]


def cut_for(scope: Scope, round_: Round) -> list[str]:
    cut = scope.stage(round_).cut
    assert cut is not None
    pool = entered(scope, (r.id for r in scope.island.of_stage(cut.of))) if cut.of else None
    table = scope.table_before(round_, None if pool is None else list(pool))
    # One that disbanded after the cut keeps its place in it, also when a correction asks again.
    return make_cut(cut, table, pool, disbanded(scope.tx.db) - entered(scope, [round_.id]))


def find(scope: Scope, round_: Round) -> tuple[set[str], set[str]]:
    """The clubs that a round takes, disbanded ones included, and those of them that came by a standing order."""
    plan, stage = round_.plan, scope.stage(round_)
    if plan.fed_by:
        return sent_on(scope, plan.fed_by, round_.id), set()
    if plan.follows:
        return entered(scope, [plan.follows]), set()
    if stage.enter in ("table", "routes"):
        return set(cut_for(scope, round_) if stage.cut else ()), set()
    barred = sent_on(scope, barring(scope, round_))
    able = [row for row in _ON_ISLAND.rows(scope.tx.db, island=scope.rules.id) if row.club not in barred]
    if stage.enter == "all":
        return {row.club for row in able}, set()
    said: dict[str, bool] = dict(_ANSWERS.rows(scope.tx.db, round=round_.id))
    # A lock that is done again takes no standing order that was placed after it.
    ordered = {row.club for row in able if row.auto_signup and row.club not in said and not round_.holds}
    coming = {
        row.club
        for row in able
        if (row.club in ordered or said.get(row.club))
        and (round_.holds or row.roster_size >= scope.book.rosters.least)
    }
    return coming, ordered
