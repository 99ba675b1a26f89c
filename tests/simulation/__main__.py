"""Run many seeds: `python -m tests.simulation --seeds 1000`. With `--seed N`, show what one of them did."""

import gc
import sys
import time
import traceback
from argparse import ArgumentParser
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.simulation.cohorts.world import CohortWorld
from tests.simulation.disk import database_on
from tests.simulation.world import World

# A seed commits hundreds of times, which is much quicker in memory.
SCRATCH = "/dev/shm" if Path("/dev/shm").is_dir() else None
WORLDS = {"rounds": World, "cohorts": CohortWorld}


def attempt(seed: int, kind: str, verbose: bool, server: str | None) -> Counter[str]:
    with (
        TemporaryDirectory(prefix="simulation-", dir=SCRATCH) as folder,
        database_on(server) if server else nullcontext(f"{folder}/league.db") as location,
    ):
        world, began, failure = WORLDS[kind](seed, location), time.process_time(), ""
        try:
            world.run()
        except Exception as error:
            failure = "".join(traceback.format_exception(error, limit=None if verbose else -1, chain=verbose))
    if verbose:
        print(world.setup, *world.client.trace, sep="\n")
    print(failure, end="", flush=True)
    return world.tally + Counter({"failed": int(bool(failure)), "CPU seconds": time.process_time() - began})


def main() -> int:
    parser = ArgumentParser(prog="python -m tests.simulation", description=__doc__)
    parser.add_argument("--seeds", type=int, default=20, help="how many seeds")
    parser.add_argument("--first", type=int, default=1, help="the first of them")
    parser.add_argument("--jobs", type=int, default=1, help="how many processes")
    parser.add_argument("--seed", type=int, help="one seed, with every command and step")
    parser.add_argument("--postgres", metavar="URL", help="a server on which each seed may make a database")
    parser.add_argument("--only", choices=WORLDS, help="of the two leagues that each seed plays")
    options = parser.parse_args()
    verbose = options.seed is not None
    seeds = [options.seed] if verbose else range(options.first, options.first + options.seeds)
    leagues = list(product(seeds, [options.only] if options.only else WORLDS))
    play = partial(attempt, verbose=verbose, server=options.postgres)
    with ProcessPoolExecutor(options.jobs, initializer=gc.set_threshold, initargs=(100_000,)) as pool:
        total = sum(pool.map(play, *zip(*leagues, strict=True)), Counter())
    failed = total.pop("failed", 0)
    print(", ".join(f"{name} {count:,.0f}" for name, count in sorted(total.items())))
    print(f"{len(leagues) - failed:,} of {len(leagues):,} leagues passed")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
