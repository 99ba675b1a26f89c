"""`season.balance`."""

from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from functools import partial

from domain.errors import BadInput, Problem, did_you_mean
from domain.league.league import League
from domain.league.rulebook import Rulebook
from domain.league.rulebook_check import plugins_to_lend
from season.engine.argument_types import typed
from season.engine.workers import share_out
from season.files.rulebook import load_rulebook
from season.files.source import Source
from season.odds.balance import limits
from season.odds.balance.answer import Balance
from season.odds.balance.cohorts import most_played
from season.odds.balance.population import MadeUp, Population
from season.odds.balance.report import report
from season.odds.balance.seasons import play_league

_NOT_WORTH_PROCESSES = 60


@typed
def balance(
    rules: Source | Rulebook,
    *,
    clubs: int | None = None,
    start: Mapping[str, int] | None = None,
    seasons: int = 36,
    leagues: int = 4,
    spread: float = 1.0,
    drift: float = 0.05,
    turnout: float = 1.0,
    regions: int = 4,
    members: int | None = None,
    seed: int = 1,
    executor: Executor | str | None = None,
    progress: Callable[[str, int, int], None] | None = None,
) -> Balance:
    """Play `leagues` made-up leagues by a rulebook, each for `seasons`, on every core or on `executor`.

    Clubs' strengths have a standard deviation of `spread`, where a day's form has one of 1, and the share
    `drift` of their variance is drawn anew each season. `start` puts the strongest clubs on higher islands.
    """
    book = rules if isinstance(rules, Rulebook) else load_rulebook(rules)
    clubs = usual_clubs(book) if clubs is None else clubs
    members = book.rosters.size if members is None else members
    limits.check_ranges(
        clubs=(clubs, 1, 1_000_000),
        seasons=(seasons, 1, 1_000),
        leagues=(leagues, 1, 1_000),
        spread=(spread, 0, 100),
        drift=(drift, 0, 1),
        turnout=(turnout, 0, 1),
        regions=(regions, 1, 1_000),
        members=(members, 0, book.rosters.size),
    )
    homes = _homes(book, clubs, start)
    limits.check_playable(book)
    limits.check_eras(book, book.first_season, seasons)
    if book.calendar.live and clubs > (most := most_played([book])):
        homes = tuple(homes[(2 * at + 1) * clubs // (2 * most)] for at in range(most))
    limits.check_size(len(homes), seasons, leagues)
    limits.check_rounds(book, homes, seasons, leagues)
    plan = League("", first_season=book.first_season, rulebooks=[book], successors=[{}])
    people = MadeUp(homes, spread, turnout, regions, members, clubs / len(homes))
    return play(plan, people, len(homes), seasons, leagues, drift, seed, executor, progress)


def play(
    plan: League,
    people: Population,
    clubs: int,
    seasons: int,
    leagues: int,
    drift: float,
    seed: int,
    executor: Executor | str | None,
    progress: Callable[[str, int, int], None] | None,
) -> Balance:
    """By the newest rulebook of `plan`, from its next season."""
    book, tell, runs = plan.rulebooks[-1], progress or (lambda task, done, total: None), []
    pieces = [partial(play_league, plan, people, seasons, drift, seed, league) for league in range(leagues)]
    small = (
        seasons * leagues <= _NOT_WORTH_PROCESSES and clubs <= usual_clubs(book) and not book.needs_ratings
    )
    tell("Playing", 0, seasons * leagues)
    lent = plugins_to_lend(island for rules in plan.rulebooks for island in rules.islands)
    for run in share_out(pieces, executor, "nothing" if small else "processes", lent):
        runs.append(run)
        tell("Playing", seasons * len(runs), seasons * leagues)
    return report(book, plan.next_to_open, runs)


def _is_a_climb(book: Rulebook) -> bool:
    """Whether its islands take any number of clubs, so that all can start on the lowest."""
    return len(book.islands) > 1 and not any(s.head_to_head for island in book.islands for s in island.stages)


def usual_clubs(book: Rulebook) -> int:
    return 3_000 if _is_a_climb(book) else 20 * len(book.islands_in(book.first_season))


def _homes(book: Rulebook, clubs: int, start: Mapping[str, int] | None) -> tuple[int, ...]:
    ids = [island.id for island in book.islands_in(book.first_season)]
    if start is None:
        start = {} if _is_a_climb(book) else dict.fromkeys(ids, clubs // len(ids))
    for island, count in start.items():
        if island not in ids:
            cause = f"{book.name!r} has no island {island!r} in its first season{did_you_mean(island, ids)}"
            raise BadInput(Problem("start", cause))
        limits.check_ranges(**{f"start, {island}": (count, 0, clubs)})
    if (placed := sum(start.values())) > clubs:
        raise BadInput(Problem("start", f"it places {placed:,} clubs, and there are only {clubs:,}"))
    homes = [book.level(island) for island in ids[::-1] for _ in range(start.get(island, 0))]
    return (*homes, *[book.level(ids[0])] * (clubs - placed))
