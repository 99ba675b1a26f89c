"""A battle night over HTTP on both databases, beside the release: each kind of write alone, then all at once."""

import sys
from itertools import islice

import season
from benchmarks.battle_night import Night
from benchmarks.load import drive
from benchmarks.peers.night import REPORTING
from benchmarks.report import Figure, at_least, not_measured, verdict
from benchmarks.surroundings import (
    DATABASES,
    RELEASE,
    ROOT,
    Absent,
    described,
    empty_database,
    install_release,
)
from benchmarks.timing import require

ALONE = {"sign-ups": None, "results": 0.6, "battle actions": 0.35}
"""The part of its requests that each kind may use up by itself."""
TOGETHER = {"battle actions": 32, "sign-ups": 4, "results": 2, "reads": 8}
CONNECTIONS, ALONE_SECONDS, TOGETHER_SECONDS = 64, 5, 10
TARGETS = {"SQLite": 5, "PostgreSQL": 4}


def warm_up(night, port, actions):
    """A server that has just started has no battle in memory."""
    drive(port, 60, (1, islice(actions, len(night.fields))))


def play(night, bench):
    planned, alone = night.scripts(), {}
    left = {kind: iter(script) for kind, script in planned.items()}
    with night.served() as port:
        warm_up(night, port, left["battle actions"])
        for kind, part in ALONE.items():
            share = islice(left[kind], part and int(part * len(planned[kind])))
            (alone[kind],) = drive(port, bench.scaled(ALONE_SECONDS, 1), (CONNECTIONS, share))
        crowds = ((connections, left[kind]) for kind, connections in TOGETHER.items())
        together = dict(zip(TOGETHER, drive(port, bench.scaled(TOGETHER_SECONDS, 1), *crowds), strict=True))
    require(not any(tally.errors for tally in (*alone.values(), *together.values())), "a request failed")
    with season.open(night.location) as league:
        stored = sum(fixture.state == "finished" for fixture in league.fixtures(island=REPORTING))
    acknowledged = len(alone["results"].waits) + len(together["results"].waits)
    require(stored == acknowledged, f"{acknowledged} results were acknowledged, and {stored} stored")
    return alone, together


def compared(database, today, release):
    on, target = described(database), TARGETS[database]
    for kind in ALONE:
        ours, theirs = today[0][kind], release[0][kind]
        yield at_least(target, ours.rate / theirs.rate, f"{kind}, on {on}", str(ours), f"{RELEASE}: {theirs}")
    ours, theirs = (sum(tally.rate for tally in side[1].values()) for side in (today, release))
    rates = f"{ours:,.0f} a second", f"{RELEASE}: {theirs:,.0f} a second"
    yield at_least(target, ours / theirs, f"the mixed night, on {on}", *rates)
    for kind in TOGETHER:
        ours, theirs = today[1][kind], release[1][kind]
        met = verdict(ours.p99 < theirs.p99)
        yield Figure(f"… its {kind}", str(ours), f"{RELEASE}: {theirs}", "", "a lower p99", met)


def measure(bench):
    for database in DATABASES:
        try:
            sides = []
            for side in (sys.executable, ROOT), install_release():
                with empty_database(database, bench.folder) as location:
                    sides.append(play(Night(location, bench, *side), bench))
            yield from compared(database, *sides)
        except Absent as absent:
            yield not_measured(f"a battle night on {database}", absent)
