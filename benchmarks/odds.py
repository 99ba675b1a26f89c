"""20,000 futures of a 280-club island, beside a loop over the engine's rules in memory.

    python benchmarks/odds.py [FUTURES_TO_LOOP]

The loop takes minutes for all 20,000, so by default it plays 200 and its time is scaled. Exits 1 if the two end
those futures differently, if the fast path is not 30 times as fast in CPU time, or if it takes over 1 GiB.
"""

import resource
import sys
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter, process_time

import numpy as np

import season
from domain.league.table import Tally
from season.odds import futures, real
from season.odds.luck import Luck
from season.odds.position import Position
from season.odds.strengths import Background, estimate

CLUBS, FUTURES, TARGET, MOST_MIB = 280, 20_000, 30, 1024


def timed(work):
    wall, cpu = perf_counter(), process_time()
    answer = work()
    return answer, perf_counter() - wall, process_time() - cpu


def main(looped=200):
    book, names = season.load_rulebook("grand-line"), [f"c{number:03}" for number in range(CLUBS)]
    position = Position(7, book.island("bronze"), book.scoring, [Tally(club, "bronze") for club in names])
    powers = dict(zip(names, np.random.default_rng(1).lognormal(size=CLUBS), strict=True))
    model = estimate(position, Background(powers, standing_orders=frozenset(names)))
    way = futures.player(position, model)

    with ThreadPoolExecutor(1) as one:
        alone, *one_core = timed(lambda: futures.count(position, model, way, FUTURES, 1, one))
    shared, *every_core = timed(lambda: futures.count(position, model, way, FUTURES, 1))
    mib = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    same, loop = all(map(np.array_equal, alone, shared)), np.zeros(2)
    for first in range(0, looped, 200):
        luck = Luck(model, min(200, looped - first), 1, first)
        slow, *spent = timed(lambda luck=luck: real.play(position, luck))
        quick, loop = way[0](luck), loop + np.array(spent) * FUTURES / looped
        same &= np.array_equal(slow.rank, quick.rank) and np.array_equal(slow.move, quick.move)

    print(
        f"{FUTURES:,} futures of {CLUBS} clubs, five rounds each\n{'':40}{'wall s':>8}{'CPU s':>8}{'CPU gain':>10}"
    )
    rows = {f"real rules ({looped:,} played, scaled)": loop, "arrays, one thread": one_core}
    for name, (wall, cpu) in (rows | {"arrays, every core": every_core}).items():
        print(f"{name:40}{wall:8.1f}{cpu:8.1f}{loop[1] / cpu:9.0f}×")
    print(f"peak memory {mib:.0f} MiB; the same endings: {'yes' if same else 'NO'}")
    return not (same and loop[1] / one_core[1] >= TARGET and mib <= MOST_MIB)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
