"""The top 100 over HTTP beside an empty route on the same server."""

from itertools import repeat

from benchmarks.leagues import BIG, BIGGEST
from benchmarks.load import drive, request
from benchmarks.report import at_least, size
from benchmarks.server import EMPTY, serving
from benchmarks.timing import require

PATHS = f"/api/standings?island={BIGGEST}&limit=100", EMPTY
CONNECTIONS, ROUNDS = 8, 5


def measure(bench):
    played, span = bench.played(BIG), bench.scaled(2_000, 500) / 1_000
    with serving(played.middle, bench.folder) as port:
        # The first round only warms up.
        _, *rounds = [
            [drive(port, span, (CONNECTIONS, repeat(request("GET", path))))[0] for path in PATHS]
            for _ in range(ROUNDS + 1)
        ]
    require(not any(tally.errors for both in rounds for tally in both), "some requests failed")
    top, empty = (sorted(own, key=lambda tally: tally.rate)[ROUNDS // 2] for own in zip(*rounds, strict=True))
    yield at_least(
        0.2,
        top.rate / empty.rate,
        f"the top 100 over HTTP, at {played.clubs:,} clubs",
        f"{top}, {size(top.received // len(top.waits))} each",
        f"an empty route: {empty}",
    )
