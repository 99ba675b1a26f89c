"""The league's next steps, worked out from its state: catching up after a stop is the ordinary loop."""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial

from sqlalchemy import bindparam, select

from domain.league import lateness
from domain.league.rounds import Round
from season.engine.steps import Step
from season.engine.store.query import Query
from season.engine.transaction import Reading, Writing
from season.league.commands import bans, consequences, grace, rounds, seasons
from season.league.projections.entries import battlefields
from season.league.stored import StoredSeason, islands_of, league_of

_ACTIONS: dict[str, Callable[[Writing, StoredSeason, Round], str]] = {
    "open": rounds.open_signup,
    "lock": rounds.lock,
    "draw": rounds.draw,
    "start": rounds.start,
    "settle": rounds.settle,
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
    # First, so that a ban which ends at a lock or a settlement is over by then.
    yield from bans.steps(tx)
    league = league_of(tx)
    for reopened in league.reopened_seasons:
        yield from _of_season(tx, reopened.number, consequences.close_again)
    if league.open_season is None:
        for waiting in league.waiting_seasons[:1]:
            run = partial(seasons.open_season, number=waiting.number)
            yield Step(tx.last_event, "open", f"season {waiting.number}", run)
        return
    yield from _of_season(tx, league.open_season.number, seasons.close_season)


def _of_season(tx: Reading, number: int, close: Callable[[Writing, int], str]) -> Iterator[Step]:
    islands = islands_of(tx, number)
    if all(season.island.finished for season in islands):
        yield Step(tx.last_event, "close", f"season {number}", lambda tx: close(tx, number))
    for season in islands:
        for round_ in season.island.rounds.values():
            if due := _next(tx, season, round_):
                yield Step(due[1], due[0], round_.id, partial(_run, due[0], season, round_))


def _run(action: str, season: StoredSeason, round_: Round, tx: Writing) -> str:
    return _ACTIONS[action](tx, season, round_)


def _next(tx: Reading, season: StoredSeason, round_: Round) -> tuple[str, datetime] | None:
    """A round settles once it has every result. Until then, the grace of one may run out."""
    due = season.island.next_action(round_)
    if (
        due is None
        or due[0] != "settle"
        or due[1] > tx.present
        or not _FIRST_OPEN.value(tx.db, round=round_.id)
    ):
        return due
    ends = season.book.grace and _FIRST_NOT_TAKEN.value(tx.db, round=round_.id)
    deadline = ends and lateness.end_of_grace(
        season.book.grace, season.stage(round_), ends, tx.times.get("awake")
    )
    return ("expire", deadline) if deadline else None
