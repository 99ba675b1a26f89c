"""What cannot be played, or is too much, found before anything is."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from domain.errors import BadInput, Problem
from domain.league.league import League
from domain.league.rulebook import IslandRules, Rulebook
from domain.league.schedule import lay_out
from domain.league.table import Tally
from season.odds.balance.cohorts import by_rating
from season.odds.known import obstacle
from season.odds.luck import Model
from season.odds.position import Position

# Clubs times seasons times leagues bounds the memory, and that times a season's rounds the time.
_MOST_CLUB_SEASONS, _MOST_WORK = 20_000_000, 500_000_000
# CPU seconds, roughly: for a round, and for each of its clubs in arrays, by the real rules, and to rate it.
_ROUND, _FAST, _REAL, _RATED = 1e-3, 2e-6, 50e-6, 40e-6
_USUAL_FIELD = 20


def check_ranges(**numbers: tuple[float, float, float]) -> None:
    problems = [
        Problem(name, f"must be from {least:,} to {most:,}, not {number}")
        for name, (number, least, most) in numbers.items()
        if not least <= number <= most
    ]
    if problems:
        raise BadInput(*problems)


def check_playable(book: Rulebook) -> None:
    for island in (island for island in book.islands if island.reads):
        cause = f"a play-off joins {island.id!r} and {min(island.reads)!r}, and a balance plays each island by itself"
        raise BadInput(Problem(book.name, cause))


def check_sampled(books: Iterable[Rulebook], most: int) -> None:
    for book in (book for book in books if not book.calendar.live):
        cause = f"a league of cohorts with over {most:,} in it is played from a sample, which needs cohorts here too"
        raise BadInput(Problem(book.name, cause))


def check_eras(book: Rulebook, first: int, seasons: int) -> None:
    for turn in range(seasons):
        if not book.islands_in(first + turn):
            advice = f"ask for {turn} or fewer" if turn else "there is nothing to play"
            raise BadInput(
                Problem("seasons", f"{book.name!r} has no island in season {first + turn}; {advice}")
            )


def check_size(clubs: int, seasons: int, leagues: int) -> None:
    if (size := clubs * seasons * leagues) > _MOST_CLUB_SEASONS:
        cause = (
            f"clubs × seasons × leagues is {size:,}, and the limit is {_MOST_CLUB_SEASONS:,}; ask for fewer"
        )
        raise BadInput(Problem("", cause))


def check_rounds(book: Rulebook, homes: Sequence[int], seasons: int, leagues: int) -> None:
    for height, here in Counter(homes).items():
        island = book.islands[height]
        if here * (rounds := _rounds(island, here)) * seasons * leagues > _MOST_WORK:
            cause = f"{here:,} clubs would play {rounds:,} rounds a season on {island.id!r}; ask for fewer"
            raise BadInput(Problem("clubs", cause))


def _rounds(island: IslandRules, clubs: int) -> int:
    # A round robin is as long as its field, so it is sized up before it is laid out.
    legs = sum(stage.legs for stage in island.stages if stage.format == "round-robin" and not stage.cut)
    return legs * clubs or len(lay_out(1, island, clubs, {}))


def check_time(
    plans: Iterable[tuple[League, Sequence[int]]], seasons: int, leagues: int, most: float
) -> None:
    seconds = seasons * leagues * sum(_seconds(plan.rulebooks[-1], homes) for plan, homes in plans)
    if seconds > most:
        cause = f"this would take about {seconds:,.0f} CPU seconds, and the limit here is {most:,.0f}"
        raise BadInput(
            Problem("", f"{cause}; ask for fewer seasons or leagues, or use `season balance --live`")
        )


def _seconds(book: Rulebook, homes: Sequence[int]) -> float:
    """For one season, if every club were on the island where it costs most."""
    if book.calendar.live:
        return len(homes) * (_FAST + _RATED * by_rating(book))
    sizes, fixed, each = Counter(homes), 0.0, 0.0
    for height, island in enumerate(book.islands):
        rounds = _rounds(island, max(sizes[height], _USUAL_FIELD))
        blank = Position(1, island, book.scoring, [Tally(str(n), island.id) for n in range(_USUAL_FIELD)])
        slow = obstacle(blank, Model(*np.ones((4, _USUAL_FIELD))))
        fixed += rounds * _ROUND
        each = max(each, rounds * ((_REAL if slow else _FAST) + _RATED * book.needs_ratings))
    return fixed + each * len(homes)
