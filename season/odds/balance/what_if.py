"""`League.balance`: the league's own rulebook, and another beside it, played on from today."""

from collections.abc import Mapping
from concurrent.futures import Executor
from copy import deepcopy
from dataclasses import replace
from datetime import UTC, datetime

from domain.errors import BadInput, Problem
from domain.league.league import League
from domain.league.rulebook import Rulebook
from domain.league.succession import IslandsLost
from season.engine.handle import Handle
from season.files.rulebook import load_rulebook
from season.files.source import Source, name_of
from season.odds.balance import limits, reading
from season.odds.balance.answer import Balance
from season.odds.balance.api import play
from season.odds.balance.live import Live
from season.odds.balance.rows import Outset


def what_if(
    handle: Handle,
    rules: Source | Rulebook | None,
    moves: Mapping[str, str],
    rates: Mapping[str, float],
    seasons: int,
    leagues: int,
    drift: float,
    seed: int,
    seconds: float | None,
    executor: Executor | str | None,
) -> list[Balance]:
    """`rates` stand in for those of joining and leaving that were seen."""
    limits.check_ranges(
        seasons=(seasons, 1, 1_000),
        leagues=(leagues, 1, 1_000),
        drift=(drift, 0, 1),
        joining=(rates.get("joining", 0), 0, 1_000_000),
        leaving=(rates.get("leaving", 0), 0, 1),
    )
    other = rules if rules is None or isinstance(rules, Rulebook) else load_rulebook(rules)
    if moves and not other:
        raise BadInput(
            Problem("moves", "they are for the islands that another rulebook lacks, and none is given")
        )
    league, live = handle.read(reading.live, other)
    live = replace(
        live, joining=rates.get("joining", live.joining), leaving=rates.get("leaving", live.leaving)
    )
    own = league.rulebooks[-1]
    if other and other.name == own.name:
        # An edited copy usually keeps its name.
        name = own.name if isinstance(rules, Rulebook) or rules is None else name_of(rules)
        other = other.model_copy(update={"name": f"{name} (2)" if name == own.name else name})
    plans = [league, *([_with(league, other, moves, live)] if other else [])]
    homes = [_homes(plan, live, seasons, leagues) for plan in plans]
    if seconds is not None:
        limits.check_time(zip(plans, homes, strict=True), seasons, leagues, seconds)
    outset = Outset(
        league.next_to_open,
        *(round(live.joining, 2), round(live.leaving, 4), round(float(live.model.turnout.mean()), 4)),
    )
    today, reports = live.today(), []
    for plan in plans:
        report = play(plan, live, len(homes[0]), seasons, leagues, drift, seed, executor, handle.progress)
        islands = tuple(replace(island, today=today[island.island]) for island in report.islands)
        reports.append(replace(report, clubs=today.total(), islands=islands, outset=outset))
    return reports


def _with(league: League, book: Rulebook, moves: Mapping[str, str], live: Live) -> League:
    """The league as it would be after `use_rules`, and refused as that would be."""
    plan = deepcopy(league)
    try:
        plan.adopt(book, datetime.min.replace(tzinfo=UTC), moves, set(live.today()))
    except IslandsLost as lost:
        raise IslandsLost(str(lost).replace("season rules use", "season balance --live")) from None
    for season in plan.waiting_seasons:
        season.rulebook = len(plan.rulebooks)
    return plan


def _homes(plan: League, live: Live, seasons: int, leagues: int) -> list[int]:
    """About where the clubs will be, with all that ever join."""
    first, book = plan.next_to_open, plan.rulebooks[-1]
    limits.check_playable(book)
    limits.check_eras(book, first, seasons)
    levels = {island: book.level(plan.landing(first, island)) for island in {*live.islands, ""}}
    limits.check_size(live.played(seasons), seasons, leagues)
    homes = [levels[island] for island in live.homes(seasons)]
    limits.check_rounds(book, homes, seasons, leagues)
    return homes
