"""A week of a million players: one score and one cohort beside a small league, and the close beside the floor."""

import random
import sys
from math import ceil
from time import process_time

import season
from benchmarks import floor
from benchmarks.leagues import SEED, copy
from benchmarks.live import (
    BATCH,
    COHORT,
    FEW,
    MANY,
    MONDAY,
    NEXT_MONDAY,
    RULES,
    player,
    score,
    stored,
    submit,
)
from benchmarks.report import Figure, at_most, seconds, size, times, verdict
from benchmarks.timing import Stopwatch, apart, in_turns, require

MOST_BYTES = 2**30
GOING_UP, PAID = 7, 3
_AT_ONCE = 100_000


def fill(path, players):
    dice = random.Random(path.name)
    with season.create(path, rules=RULES, seed=SEED, manual_clock=MONDAY) as league:
        league.start()
        for first in range(0, players, _AT_ONCE):
            submit(league, [score(number, dice) for number in range(first, min(first + _AT_ONCE, players))])


def scoring(league, players, rounds, dice):
    rows = [score(dice.randrange(players), dice) for _ in range(rounds + 1)]

    def work(number):
        row = rows[number]
        require(league.submit_score(row.club, row.score, key=row.key).counted, "a score was not counted")

    return work


def reading(league, players, rounds, dice):
    clubs = [player(dice.randrange(players - players % COHORT)) for _ in range(rounds + 1)]
    return lambda number: require(len(league.standings(around=clubs[number])) == COHORT, "that is no cohort")


def batching(league, players, rounds, dice):
    batches = [[score(dice.randrange(players), dice) for _ in range(BATCH)] for _ in range(rounds + 1)]
    return lambda number: submit(league, batches[number])


def in_the_week(bench, paths, sizes):
    dice, rounds, (many, few) = random.Random(SEED), bench.scaled(1_000, 100), sizes
    with season.open(paths[0]) as first, season.open(paths[1]) as second:

        def timed(prepare, rounds):
            return in_turns(rounds, prepare(first, many, rounds, dice), prepare(second, few, rounds, dice))

        before = stored(paths[1])
        for work, prepare in (("one score", scoring), ("a player's cohort", reading)):
            big, small = timed(prepare, rounds)
            yield at_most(
                2, big / small, f"{work}, at {many:,} players", seconds(big), f"at {few:,}: {seconds(small)}"
            )
        yield Figure(
            "stored for a later score, one to a commit", size((stored(paths[1]) - before) // (rounds + 1))
        )
        big, small = timed(batching, bench.scaled(20, 5))
    yield Figure(
        f"{BATCH:,} scores to a call, at {many:,} players",
        f"{seconds(big)}, or {BATCH / big:,.0f} a second",
        f"at {few:,}: {seconds(small)}",
        times(big / small),
    )


def close(path):
    """Its seconds by the wall clock, and of CPU."""
    watch = Stopwatch()
    with season.open(path) as league:
        # The first command loads the engine's modules, which is no part of a close.
        league.advance()
        began = process_time()
        with watch:
            league.advance(NEXT_MONDAY)
            league.close()
    return watch.seconds, process_time() - began


def the_close(path, players):
    eve = copy(path, path.with_name("eve.db"))
    (ours, cpu), peak = apart(close, path)
    full, rest = divmod(players, COHORT)
    moves = full * GOING_UP + ceil(rest * GOING_UP / COHORT)
    grants = moves + full * PAID + min(rest, PAID)
    raw, written = floor.catch_up(eve, path)
    require(written["clubs"] == moves, f"{written['clubs']:,} players moved, and {moves:,} should")
    require(written["grants"] == grants, f"{written['grants']:,} grants were made, and {grants:,} are owed")
    eve.unlink()
    yield at_most(
        4,
        ours / raw.seconds,
        f"the close for {players:,} players, with {moves:,} moves and {grants:,} grants",
        f"{seconds(ours)} ({seconds(cpu)} of CPU)",
        f"the floor, {raw.rows:,} rows: {seconds(raw.seconds)}",
    )
    yield Figure(
        "its peak memory",
        size(peak),
        "1 GiB",
        times(peak / MOST_BYTES),
        "under 1 GiB",
        verdict(peak < MOST_BYTES),
    )


def measure(bench):
    sizes = bench.scaled(MANY, 300), bench.scaled(FEW, 300)
    paths = bench.folder / "many-players.db", bench.folder / "few-players.db"
    for path, players in zip(paths, sizes, strict=True):
        print(f"Taking the first scores of {players:,} players", file=sys.stderr)
        apart(fill, path, players)
    yield Figure("stored for a first score, which registers its player", size(stored(paths[0]) // sizes[0]))
    yield from in_the_week(bench, paths, sizes)
    yield from the_close(paths[0], sizes[0])
    for path in paths:
        path.unlink()
