"""Prints the table of docs/performance.md. Exits 1 unless every target is measured and met."""

import argparse
import sys
import traceback
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks import release, report
from benchmarks.leagues import Bench
from benchmarks.report import Figure
from benchmarks.surroundings import CACHE, RELEASE, Absent

ROWS = (
    *("season", "growth", "age", "replay", "store", "single"),
    *("around", "as_of", "bracket", "http", "reads", "status", "night", "erasure"),
    *("sockets", "servers", "scores", "cohorts"),
)
# These take as long as all the others, so they run only when they are named.
LONG = ("million",)
# The release has no such rows, or they run the release themselves.
NEWER = ("reads", "night", "sockets", "servers", "erasure", "scores", "cohorts", "million")


def options():
    known = ", ".join((*ROWS, *LONG))
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", metavar="ROW[,ROW]", default=",".join(ROWS), help=known)
    parser.add_argument("--scale", type=float, default=1, help="0.1 tries it at a tenth of the size")
    parser.add_argument(
        "--beside-release",
        metavar="ROUNDS",
        type=int,
        nargs="?",
        const=1,
        help=f"compare each figure with release {RELEASE}'s; with more than one round, their medians",
    )
    given = parser.parse_args()
    given.only = given.only.split(",")
    if unknown := [name for name in given.only if name not in (*ROWS, *LONG)]:
        parser.error(f"there is no row {unknown[0]!r}; the rows are {known}")
    if not 0.01 <= given.scale <= 1:
        parser.error("--scale must be from 0.01 to 1")
    if given.beside_release is not None and given.beside_release < 1:
        parser.error("--beside-release needs at least 1 round")
    if given.beside_release and set(given.only) <= set(NEWER):
        parser.error(f"--beside-release has nothing to compare: it leaves out {', '.join(NEWER)}")
    return given


def figures(name, bench):
    try:
        yield from import_module(f"benchmarks.rows.{name}").measure(bench)
    except Exception as error:
        # One broken row must not cost the figures of the others.
        traceback.print_exc()
        yield Figure(f"`{name}`", verdict=f"failed: {type(error).__name__}")


def beside_targets(names, scale):
    # Not the system's temporary folder, which may be in memory, where a commit costs nothing.
    with TemporaryDirectory(prefix="run-", dir=CACHE) as folder:
        bench = Bench(Path(folder), scale)
        for name in names:
            began = perf_counter()
            yield from figures(name, bench)
            print(f"`{name}` took {perf_counter() - began:.0f} s", file=sys.stderr)


def beside_release(names, scale, rounds):
    try:
        yield from release.measure([name for name in names if name not in NEWER], scale, rounds)
    except Absent as absent:
        yield report.not_measured(f"beside release {RELEASE}", absent)


def main():
    given, began, verdicts = options(), perf_counter(), []
    CACHE.mkdir(exist_ok=True)
    print(report.heading(given.scale), flush=True)
    names, rounds = [name for name in (*ROWS, *LONG) if name in given.only], given.beside_release
    for figure in (
        beside_release(names, given.scale, rounds) if rounds else beside_targets(names, given.scale)
    ):
        print(figure.line(), flush=True)
        verdicts.append(figure.verdict)
    print(f"\nThe run took {(perf_counter() - began) / 60:.1f} minutes.")
    return any(verdict not in ("met", "reported") for verdict in verdicts)


if __name__ == "__main__":
    sys.exit(main())
