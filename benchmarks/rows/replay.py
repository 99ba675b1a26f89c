"""`replay` beside the floor, and its memory on two lengths of log."""

import season
from benchmarks import floor
from benchmarks.leagues import BIG, MEDIUM
from benchmarks.report import at_most, seconds, size
from benchmarks.timing import Stopwatch, apart, require

# What "does not grow" allows for ten times the log.
FLAT = 1.25


def replay(played):
    """Its seconds, and the names of the tables that it rebuilds."""
    from season.engine.projection import metadata

    watch = Stopwatch()
    with season.open(played.finished) as league:
        # The first command loads the engine's modules, which is no part of a replay.
        league.advance()
        with watch:
            outcome = league.replay()
            league.close()
    require(
        outcome.changed == played.events, f"{outcome.changed:,} of {played.events:,} events were replayed"
    )
    return watch.seconds, set(metadata.tables)


def measure(bench):
    big, medium = bench.played(BIG), bench.played(MEDIUM)
    (ours, tables), peak = apart(replay, big)
    reading, raw = floor.read_log(big.finished), floor.write(big.finished, tables)
    yield at_most(
        2.5,
        ours / (reading + raw.seconds),
        f"`replay` of {big.events:,} events",
        seconds(ours),
        f"the floor: {seconds(reading)} to read, {seconds(raw.seconds)} to write {size(raw.bytes)}",
    )
    _, less = apart(replay, medium)
    yield at_most(FLAT, peak / less, "its peak memory", size(peak), f"{medium.events:,} events: {size(less)}")
