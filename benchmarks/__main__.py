"""Prints the table of docs/performance.md. Exits 1 unless every target is measured and met."""

import argparse
import sys
import traceback
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks import report
from benchmarks.leagues import Bench
from benchmarks.report import Figure
from benchmarks.surroundings import CACHE

ROWS = (
    *("season", "growth", "age", "replay", "store", "single"),
    *("around", "as_of", "bracket", "http", "status", "night"),
)


def options():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", metavar="ROW[,ROW]", default=",".join(ROWS), help=", ".join(ROWS))
    parser.add_argument("--scale", type=float, default=1, help="0.1 tries it at a tenth of the size")
    given = parser.parse_args()
    given.only = given.only.split(",")
    if unknown := [name for name in given.only if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]!r}; the rows are {', '.join(ROWS)}")
    if not 0.01 <= given.scale <= 1:
        parser.error("--scale must be from 0.01 to 1")
    return given


def figures(name, bench):
    try:
        yield from import_module(f"benchmarks.rows.{name}").measure(bench)
    except Exception as error:
        # One broken row must not cost the figures of the others.
        traceback.print_exc()
        yield Figure(f"`{name}`", verdict=f"failed: {type(error).__name__}")


def main():
    given, began, verdicts = options(), perf_counter(), []
    CACHE.mkdir(exist_ok=True)
    print(report.heading(given.scale), flush=True)
    # Not the system's temporary folder, which may be in memory, where a commit costs nothing.
    with TemporaryDirectory(prefix="run-", dir=CACHE) as folder:
        bench = Bench(Path(folder), given.scale)
        for name in (name for name in ROWS if name in given.only):
            for figure in figures(name, bench):
                print(figure.line(), flush=True)
                verdicts.append(figure.verdict)
    print(f"\nThe run took {(perf_counter() - began) / 60:.1f} minutes.")
    return any(verdict not in ("met", "reported") for verdict in verdicts)


if __name__ == "__main__":
    sys.exit(main())
