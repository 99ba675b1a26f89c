"""A whole season beside one with a tenth of the clubs."""

from benchmarks.leagues import BIG, MEDIUM
from benchmarks.report import at_most, seconds, size


def measure(bench):
    big, medium = bench.played(BIG), bench.played(MEDIUM)
    yield at_most(
        12,
        big.seconds / medium.seconds,
        f"a whole season of {big.clubs:,} clubs",
        f"{seconds(big.seconds)}, {size(big.bytes)}",
        f"{medium.clubs:,} clubs: {seconds(medium.seconds)}, {size(medium.bytes)}",
    )
