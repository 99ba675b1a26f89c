"""Clocks and memory gauges. Peers load this file too, so it needs only the standard library."""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from time import perf_counter


class WrongWork(Exception):
    """What was timed is not the work that the figure names."""


def require(condition, fault):
    if not condition:
        raise WrongWork(fault)


class Stopwatch:
    """Adds up the time spent inside `with`."""

    def __init__(self):
        self.seconds = 0.0

    def __enter__(self):
        self._began = perf_counter()

    def __exit__(self, *_):
        self.seconds += perf_counter() - self._began


def in_turns(rounds, *works):
    """Each work's median seconds. They take turns, so that a busy machine weighs on all alike.

    A work is given the round's number, from 0 to `rounds`. Round 0 only warms up.
    """
    taken = [[] for _ in works]
    for number in range(rounds + 1):
        for work, own in zip(works, taken, strict=True):
            began = perf_counter()
            work(number)
            own.append(perf_counter() - began)
    return [median(own[1:]) for own in taken]


def apart(work, *args):
    """The answer of `work`, run in a new process, and that process's peak resident bytes."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_with_peak, work, *args).result()


def _with_peak(work, *args):
    answer = work(*args)
    if sys.platform != "linux":
        return answer, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # On Linux, ru_maxrss starts from the parent's size.
    return answer, int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024
