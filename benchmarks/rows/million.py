"""A season of a million clubs without members, beside one with a tenth of them."""

from benchmarks.leagues import BIG, first_season
from benchmarks.report import Figure, at_most, seconds, size, times, verdict
from benchmarks.timing import apart

MOST_BYTES = 2 * 2**30


def play(folder, clubs):
    """Its seconds, the figure to show, and its peak memory."""
    path = folder / "no-members.db"
    (taken, _, _), peak = apart(first_season, clubs, path, None, False)
    stored = path.stat().st_size
    path.unlink()
    return taken, f"{seconds(taken)}, {size(stored)}", peak


def measure(bench):
    few = bench.clubs(BIG)
    (short, beside, _), (long, measured, peak) = play(bench.folder, few), play(bench.folder, 10 * few)
    work = f"a whole season of {10 * few:,} clubs without members"
    yield at_most(12, long / short, work, measured, f"{few:,} clubs: {beside}")
    share, met = times(peak / MOST_BYTES), verdict(peak < MOST_BYTES)
    yield Figure("its peak memory", size(peak), "2 GiB", share, "under 2 GiB", met)
