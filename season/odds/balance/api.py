"""`season.balance`."""

from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from functools import partial

from domain.errors import BadInput, Problem, did_you_mean
from domain.league.rulebook import Rulebook
from domain.league.schedule import lay_out
from season.engine.workers import share_out
from season.files.rulebook import load_rulebook
from season.files.source import Source
from season.odds.balance.answer import Balance
from season.odds.balance.report import report
from season.odds.balance.seasons import Population, play_league

# Clubs times seasons times leagues bounds the memory, and that times a season's rounds the time.
_MOST_CLUB_SEASONS, _MOST_WORK = 20_000_000, 500_000_000
_NOT_WORTH_PROCESSES = 60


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
    executor: Executor | None = None,
    progress: Callable[[str, int, int], None] | None = None,
) -> Balance:
    """Play `leagues` made-up leagues by a rulebook, each for `seasons`, on every core or on `executor`.

    Clubs' strengths have a standard deviation of `spread`, where a day's form has one of 1, and the share
    `drift` of their variance is drawn anew each season. `start` puts the strongest clubs on higher islands.
    """
    book = rules if isinstance(rules, Rulebook) else load_rulebook(rules)
    clubs = usual_clubs(book) if clubs is None else clubs
    members = book.rosters.size if members is None else members
    _check_ranges(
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
    _check_length(book, homes, seasons, leagues)
    # A club that cannot field the least roster never gets into a round that takes sign-ups.
    people = Population(homes, spread, drift, turnout * (members >= book.rosters.least), regions, members)
    pieces = [partial(play_league, book, people, seasons, seed, league) for league in range(leagues)]
    tell, runs = progress or (lambda task, done, total: None), []
    small = seasons * leagues <= _NOT_WORTH_PROCESSES and clubs <= usual_clubs(book)
    tell("Playing", 0, seasons * leagues)
    for run in share_out(pieces, executor, "nothing" if small else "processes"):
        runs.append(run)
        tell("Playing", seasons * len(runs), seasons * leagues)
    return report(book, runs)


def _is_a_climb(book: Rulebook) -> bool:
    """Whether its islands take any number of clubs, so that all can start on the lowest."""
    return len(book.islands) > 1 and not any(s.head_to_head for island in book.islands for s in island.stages)


def usual_clubs(book: Rulebook) -> int:
    return 3_000 if _is_a_climb(book) else 20 * len(book.islands_in(book.first_season))


def _check_ranges(**numbers: tuple[float, float, float]) -> None:
    problems = [
        Problem(name, f"must be from {least:,} to {most:,}, not {number}")
        for name, (number, least, most) in numbers.items()
        if not least <= number <= most
    ]
    if problems:
        raise BadInput(*problems)


def _homes(book: Rulebook, clubs: int, start: Mapping[str, int] | None) -> tuple[int, ...]:
    ids = [island.id for island in book.islands_in(book.first_season)]
    if start is None:
        start = {} if _is_a_climb(book) else dict.fromkeys(ids, clubs // len(ids))
    for island, count in start.items():
        if island not in ids:
            cause = f"{book.name!r} has no island {island!r} in its first season{did_you_mean(island, ids)}"
            raise BadInput(Problem("start", cause))
        _check_ranges(**{f"start, {island}": (count, 0, clubs)})
    if (placed := sum(start.values())) > clubs:
        raise BadInput(Problem("start", f"it places {placed:,} clubs, and there are only {clubs:,}"))
    homes = [book.level(island) for island in ids[::-1] for _ in range(start.get(island, 0))]
    return (*homes, *[book.level(ids[0])] * (clubs - placed))


def _check_length(book: Rulebook, homes: tuple[int, ...], seasons: int, leagues: int) -> None:
    for turn in range(seasons):
        if not book.islands_in(book.first_season + turn):
            cause = (
                f"{book.name!r} has no island in season {book.first_season + turn}; ask for {turn} or fewer"
            )
            raise BadInput(Problem("seasons", cause))
    size = len(homes) * seasons * leagues
    if size > _MOST_CLUB_SEASONS:
        cause = (
            f"clubs × seasons × leagues is {size:,}, and the limit is {_MOST_CLUB_SEASONS:,}; ask for fewer"
        )
        raise BadInput(Problem("", cause))
    for height in set(homes):
        island, here = book.islands[height], homes.count(height)
        # A round robin is as long as its field, so it is sized up before it is laid out.
        legs = sum(stage.legs for stage in island.stages if stage.format == "round-robin" and not stage.cut)
        rounds = legs * here or len(lay_out(1, island, here, {}))
        if here * rounds * seasons * leagues > _MOST_WORK:
            cause = f"{here:,} clubs would play {rounds:,} rounds a season on {island.id!r}; ask for fewer"
            raise BadInput(Problem("clubs", cause))
