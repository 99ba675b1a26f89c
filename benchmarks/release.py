"""Today's rows beside those of a release. Each side runs its own benchmarks, since they reach below the API."""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from itertools import zip_longest
from statistics import median_low

from benchmarks.report import Figure, at_most, not_measured
from benchmarks.surroundings import CACHE, RELEASE, ROOT, install_release

LIMIT = 1.1
_UNITS = {"s": 1, "ms": 0.001, "MiB": 2**20, "bytes": 1}
_FIRST_AMOUNT = re.compile(r"([\d,.]+) (ms|s|MiB|bytes|a second)\b")


def cost(figure):
    """The seconds or bytes that a figure begins with. For a rate, the seconds to each."""
    number, unit = _FIRST_AMOUNT.match(figure.measured).groups()
    amount = float(number.replace(",", ""))
    return amount * _UNITS[unit] if unit in _UNITS else 1 / amount if amount else float("inf")


@contextmanager
def _side(python, tree, scale):
    """A process that keeps its leagues from one row to the next, and idles while the other side works."""
    command = [python, "-P", ROOT / "benchmarks" / "peers" / "rows.py", CACHE, str(scale)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tree, env=os.environ | {"PYTHONPATH": str(tree)}, **pipes) as process:

        def measure(name):
            print(name, file=process.stdin, flush=True)
            return [Figure(**figure) for figure in json.loads(process.stdout.readline())]

        yield measure


def compared(today, release):
    """One row. Each side is a list of rounds, and each round a list of figures."""
    for figures in zip_longest(*today, *release):
        work = next(figure.work for figure in figures if figure)
        if failed := [f.verdict for f in figures if f and not f.measured]:
            yield Figure(work, verdict=failed[0])
        elif None in figures:
            yield not_measured(work, "one side lacks this figure")
        else:
            ours, theirs = _middle(figures[: len(today)]), _middle(figures[len(today) :])
            yield at_most(
                LIMIT, cost(ours) / cost(theirs), work, ours.measured, f"{RELEASE}: {theirs.measured}"
            )


def _middle(figures):
    return next(figure for figure in figures if cost(figure) == median_low(map(cost, figures)))


def measure(names, scale, rounds):
    """The sides take turns at each row, and at going first. Every round plays its leagues afresh."""
    trees = {"today": (sys.executable, ROOT), "release": install_release()}
    taken = {name: {side: [] for side in trees} for name in names}
    for number in range(rounds):
        with ExitStack() as running:
            sides = {side: running.enter_context(_side(*tree, scale)) for side, tree in trees.items()}
            for index, name in enumerate(names):
                for side in sorted(sides, reverse=(number + index) % 2 == 1):
                    taken[name][side].append(sides[side](name))
                if number == rounds - 1:
                    yield from compared(**taken[name])
