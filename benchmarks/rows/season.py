"""A whole season beside the floor."""

from benchmarks import floor
from benchmarks.leagues import BIG
from benchmarks.report import Figure, at_most, seconds, size, times, verdict

MOST_BYTES = 600 * 2**20


def measure(bench):
    ours = bench.played(BIG)
    raw = floor.write(ours.finished)
    yield at_most(
        3.5,
        ours.seconds / raw.seconds,
        f"a whole season of {ours.clubs:,} clubs on SQLite, {ours.events:,} events",
        f"{seconds(ours.seconds)} ({seconds(ours.registering)} of it registering), {size(ours.bytes)}",
        f"the floor, {raw.rows:,} rows: {seconds(raw.seconds)}, {size(raw.bytes)}",
    )
    share, met = times(ours.peak / MOST_BYTES), verdict(ours.peak < MOST_BYTES)
    yield Figure("its peak memory", size(ours.peak), "600 MiB", share, "under 600 MiB", met)
