"""The league's next steps, worked out from its state: catching up after a stop is the ordinary loop."""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial

from sqlalchemy import func, select

from domain.league import lateness, plugged_tables, slots
from domain.league.rounds import Phase, Round
from domain.plugins import is_plugin
from domain.text import counted
from season.engine.steps import Step
from season.engine.store.query import Query, one_of
from season.engine.transaction import Reading, Writing
from season.league.commands import bans, consequences, grace, rounds, seasons
from season.league.projections.entries import battlefields
from season.league.projections.tie_values import UNVALUED
from season.league.stored import ShownSeason, StoredSeason, islands_of, league_of, season_of

_ACTIONS: dict[str, Callable[[Writing, StoredSeason, Round], str]] = {
    "open": rounds.open_signup,
    "lock": rounds.lock,
    "draw": rounds.draw,
    "start": rounds.start,
    "settle": rounds.settle,
    "expire": grace.expire,
}
_OPEN = (
    select(battlefields.c.round, func.min(battlefields.c.ends))
    .where(one_of(battlefields.c.round, "rounds"), battlefields.c.state == "open")
    .group_by(battlefields.c.round)
)
_FIRST_OPEN, _FIRST_NOT_TAKEN = Query(_OPEN), Query(_OPEN.where(~battlefields.c.taken))


def steps(tx: Reading) -> Iterator[Step]:
    # First, so that a ban which ends at a lock or a settlement is over by then.
    yield from bans.steps(tx)
    league = league_of(tx)
    if any(is_plugin(word) for book in league.rulebooks for i in book.islands for word in i.tie_breaks):
        yield from _valuing(tx)
    for reopened in league.reopened_seasons:
        yield from _of_season(tx, reopened.number, consequences.close_again)
    if league.open_season is None:
        for waiting in league.waiting_seasons[:1]:
            run = partial(seasons.open_season, number=waiting.number)
            # A period opens at its start, and any other season as soon as it can.
            moment = waiting.starts if waiting.starts and waiting.ends else tx.last_event
            yield Step(moment, "open", f"season {waiting.number}", run)
    elif ends := league.open_season.ends:
        close = partial(seasons.close_season, number=league.open_season.number)
        yield Step(ends, "close", f"season {league.open_season.number}", close)
    else:
        yield from _of_season(tx, league.open_season.number, seasons.close_season)


def _valuing(tx: Reading) -> Iterator[Step]:
    """In any season, since a correction or an import changes closed ones too."""
    league = league_of(tx)
    for row in (row for row in UNVALUED.rows(tx.db) if row.season in league.seasons):
        book = league.rules(row.season)
        if any(is_plugin(word) for i in book.islands if i.id == row.island for word in i.tie_breaks):
            season = season_of(tx, row.season, row.island)
            yield Step(row.since, "rank", season.id, partial(_value, season))


def _value(season: StoredSeason, tx: Writing) -> str:
    news = plugged_tables.news(season, ShownSeason(tx, season.number, season.book, season.rules))
    season.island.value_tables(news, tx.now)
    tx.save(season.island)
    return counted(sum(len(one.clubs) for one in news), "new value")


def _of_season(tx: Reading, number: int, close: Callable[[Writing, int], str]) -> Iterator[Step]:
    islands = islands_of(tx, number)
    if all(season.island.finished for season in islands):
        yield Step(tx.last_event, "close", f"season {number}", lambda tx: close(tx, number))
    for season in islands:
        for round_, action, moment in _next(tx, season):
            yield Step(moment, action, round_.id, partial(_run, action, season, round_))


def _run(action: str, season: StoredSeason, round_: Round, tx: Writing) -> str:
    """A round without dates is locked, drawn and started in one step."""
    done = _ACTIONS[action](tx, season, round_)
    while not round_.moments and Phase.LOCKED <= round_.phase < Phase.STARTED:
        following = season.island.next_action(round_)
        assert following
        done = _ACTIONS[following[0]](tx, season, round_)
    return done


def _next(tx: Reading, season: StoredSeason) -> Iterator[tuple[Round, str, datetime]]:
    """A round settles once it has every result. Until then, the grace of one may run out."""
    # A list may bring a result weeks after its match.
    island, wait = season.island, None if season.listed else season.book.grace
    coming = [(round_, *due) for round_ in island.rounds.values() if (due := island.next_action(round_))]
    over = [round_.id for round_, action, moment in coming if action == "settle" and moment <= tx.present]
    unfinished = dict(_FIRST_OPEN.rows(tx.db, rounds=over)) if over else {}
    unplayed = dict(_FIRST_NOT_TAKEN.rows(tx.db, rounds=over)) if wait and unfinished else {}
    for round_, action, moment in coming:
        if round_.id not in unfinished:
            if not (action == "lock" and round_.plan.slots and slots.waits_for(season, round_)):
                yield round_, action, moment
        elif (ends := unplayed.get(round_.id)) and (
            deadline := lateness.end_of_grace(wait, season.stage(round_), ends, tx.times.get("awake"))
        ):
            yield round_, "expire", deadline
