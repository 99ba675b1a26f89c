"""Bringing the ledger in line with what is owed. Settling and correcting are the same act."""

from collections import Counter
from collections.abc import Sequence

from sqlalchemy import bindparam, select

from domain.league.entries import Finish, pages
from domain.league.island import Round
from domain.league.rewards import Claim, Held, RewardsGranted, owe, reconcile
from season.engine.store.query import Query
from season.engine.transaction import Writing
from season.league.commands.scope import Scope
from season.league.projections import entries
from season.league.projections.entries import battlefields, figures
from season.league.projections.ledger import grants

_FINISHED = select(battlefields.c.battlefield).where(
    battlefields.c.round == bindparam("round"), battlefields.c.state == "finished"
)
_FIGURES = Query(select(figures).where(figures.c.battlefield.in_(_FINISHED)).order_by(*figures.primary_key))
_GRANTED = Query(select(grants).where(grants.c.source == bindparam("source")).order_by(*grants.primary_key))


def for_round(tx: Writing, scope: Scope, round_: Round) -> int:
    stage, owed = scope.stage(round_), Counter[Claim]()
    if not stage.rewards and not stage.personal_rewards:
        return 0
    placed = {entry.club: entry for entry in entries.of_round(tx.db, round_.id) if entry.place}
    for entry in placed.values():
        owe(owed, stage.rewards, entry.place, entry.club, entry.roster)
    for figure in _FIGURES.rows(tx.db, round=round_.id):
        if figure.club in placed:
            owe(owed, stage.personal_rewards, figure.rank, figure.club, 0, figure.member)
    return _pay(tx, scope, round_.id, owed)


def for_season(tx: Writing, scope: Scope, finishes: Sequence[Finish], placed: set[str]) -> int:
    """Rewards by final rank, for the clubs that took a place, and rewards for moves."""
    rules = scope.rules
    earning = [f for f in finishes if f.club in placed or f.zone is not None]
    to_members = [
        r for r in (*rules.rewards, *(r for m in rules.moves for r in m.rewards)) if r.to == "members"
    ]
    clubs = (f.club for f in earning if to_members)
    last = {entry.club: entry.roster for entry in entries.of_clubs(tx.db, scope.island.rounds, clubs)}
    for_rank, for_move = Counter[Claim](), Counter[Claim]()
    for finish in earning:
        if finish.club in placed:
            owe(for_rank, rules.rewards, finish.rank, finish.club, last.get(finish.club, 0))
        if finish.zone is not None:
            owe(
                for_move, rules.moves[finish.zone].rewards, finish.rank, finish.club, last.get(finish.club, 0)
            )
    return _pay(tx, scope, f"{scope.id}.rank", for_rank) + _pay(tx, scope, f"{scope.id}.move", for_move)


def _pay(tx: Writing, scope: Scope, source: str, owed: Counter[Claim]) -> int:
    if scope.is_history:
        # A past season's rewards were paid by whatever ran it.
        return 0
    held: dict[Claim, Held] = {}
    revision = 0
    for row in _GRANTED.rows(tx.db, source=source):
        claim, revision = Claim(row.club, row.member, row.roster, row.item), row.revision
        if row.reverses:
            del held[claim]
        else:
            held[claim] = Held(row.revision, row.amount)
    due = reconcile(owed, held)
    terms = {"season": scope.season, "source": source, "revision": revision + 1}
    tx.append(f"rewards/{source}", (RewardsGranted.model_validate(terms | {"grants": p}) for p in pages(due)))
    return len(due)
