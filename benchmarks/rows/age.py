"""A league's 24th season beside its second."""

from statistics import median

import season
from benchmarks.leagues import SEED, SMALL, copy, create, play_season
from benchmarks.report import at_most, seconds, size
from benchmarks.timing import Stopwatch, apart
from season.api.demo import FIRST_MONTH, populate

EARLY, LATE, ROUNDS = 2, 24, 3


def month(number):
    year, first = map(int, FIRST_MONTH.split("-"))
    years, index = divmod(first + number - 2, 12)
    return f"{year + years}-{index + 1:02}"


def play_copy(eve, number, strengths):
    """Seconds for the season, and the bytes that the league then has."""
    path, watch = copy(eve, eve.with_name("age-copy.db")), Stopwatch()
    with season.open(path) as league:
        play_season(league, watch, month(number), strengths)
    stored = path.stat().st_size
    path.unlink()
    return watch.seconds, stored


def grow(path, clubs):
    """The clubs' strengths, and a copy of the league on the eve of each of the two seasons."""
    eves = {}
    with create(path) as league:
        strengths = populate(league, clubs, SEED)
        for number in range(2, LATE + 1):
            play_season(league, Stopwatch(), month(number - 1), strengths)
            if number in (EARLY, LATE):
                eves[number] = copy(path, path.with_name(f"age-{number}.db"))
    return strengths, eves


def both(path, clubs):
    strengths, eves = grow(path, clubs)
    rounds = [[play_copy(eve, number, strengths) for number, eve in eves.items()] for _ in range(ROUNDS)]
    return [(median(taken for taken, _ in own), own[0][1]) for own in zip(*rounds, strict=True)]


def measure(bench):
    clubs = bench.clubs(SMALL)
    ((early, early_bytes), (late, late_bytes)), _ = apart(both, bench.folder / "age.db", clubs)
    yield at_most(
        1.3,
        late / early,
        f"season {LATE} of a league of {clubs:,}",
        f"{seconds(late)}, {size(late_bytes)}",
        f"its season {EARLY}: {seconds(early)}, {size(early_bytes)}",
    )
