"""Reads that are worked out afresh, from one server and from two on the same PostgreSQL."""

import sys
from contextlib import ExitStack
from itertools import cycle
from statistics import median

from benchmarks.battle_night import Night
from benchmarks.load import drive_each, request
from benchmarks.report import at_least, not_measured
from benchmarks.surroundings import ROOT, Absent, described, empty_database
from benchmarks.timing import require

CONNECTIONS, ROUNDS, SECONDS = 16, 3, 2


def rate(ports, requests):
    tallies = drive_each(SECONDS, [(port, CONNECTIONS // len(ports), requests) for port in ports])
    require(not any(tally.errors for tally in tallies), "a request failed")
    return sum(tally.rate for tally in tallies)


def measure(bench):
    try:
        with empty_database("PostgreSQL", bench.folder) as location, ExitStack() as servers:
            night = Night(location, bench, sys.executable, ROOT, fighting=1, waiting=1)
            ports = [servers.enter_context(night.served()) for _ in range(2)]
            requests = cycle([request("GET", f"/api/clubs/{club}/status") for club in night.signing])
            turns = [(rate(ports[:1], requests), rate(ports, requests)) for _ in range(ROUNDS)]
    except Absent as absent:
        yield not_measured("a second server", absent)
        return
    one, two = map(median, zip(*turns, strict=True))
    work = f"a club's status from two servers on {described('PostgreSQL')}"
    yield at_least(1.2, two / one, work, f"{two:,.0f} a second", f"from one: {one:,.0f} a second")
