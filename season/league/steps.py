"""The league's next steps, worked out from its state: catching up after a stop is the ordinary loop."""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial

from sqlalchemy import bindparam, select

from domain.league.island import Round
from season.engine.steps import Step
from season.engine.store.query import Query
from season.engine.transaction import Reading, Writing
from season.league.commands import drawing, grace, locking, seasons, settling
from season.league.commands.scope import Scope
from season.league.projections.entries import battlefields

_ACTIONS: dict[str, Callable[[Writing, Scope, Round], str]] = {
    "open": locking.open_signup,
    "lock": locking.lock,
    "draw": drawing.draw,
    "start": drawing.start,
    "settle": settling.settle,
    "expire": grace.expire,
}
_OPEN = (
    select(battlefields.c.ends)
    .where(battlefields.c.round == bindparam("round"), battlefields.c.state == "open")
    .order_by(battlefields.c.ends)
    .limit(1)
)
_FIRST_OPEN, _FIRST_NOT_TAKEN = Query(_OPEN), Query(_OPEN.where(~battlefields.c.taken))


def steps(tx: Reading) -> Iterator[Step]:
    season = tx.league.open_season
    if season is None:
        for waiting in tx.league.waiting_seasons[:1]:
            run = partial(seasons.open_season, season=waiting.number)
            yield Step(tx.last_event, "open", f"season {waiting.number}", run)
        return
    scopes = Scope.all(tx, season.number)
    if all(scope.island.finished for scope in scopes):
        run = partial(seasons.close_season, season=season.number)
        yield Step(tx.last_event, "close", f"season {season.number}", run)
    for scope in scopes:
        for round_ in scope.island.rounds.values():
            if due := _next(scope, round_):
                yield Step(due[1], due[0], round_.id, partial(_run, due[0], scope, round_))


def _run(action: str, scope: Scope, round_: Round, tx: Writing) -> str:
    return _ACTIONS[action](tx, scope, round_)


def _next(scope: Scope, round_: Round) -> tuple[str, datetime] | None:
    due = scope.island.next_action(round_)
    if due is None or due[0] != "settle" or due[1] > scope.tx.present:
        return due
    db = scope.tx.db
    if _FIRST_OPEN.value(db, round=round_.id) is None:
        return due
    if scope.book.grace is None:
        return None
    ends = _FIRST_NOT_TAKEN.value(db, round=round_.id)
    deadline = ends and grace.deadline(scope, round_, ends)
    return ("expire", deadline) if deadline else None
