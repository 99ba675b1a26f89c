"""Erasing one person from the biggest league, and how long another writer waits for that."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from time import perf_counter, sleep

import season
from benchmarks.leagues import BIG, copy
from benchmarks.report import Figure, seconds, size, times, verdict
from benchmarks.timing import require

MOST_SECONDS = 60


def erase(path):
    """The erasure's seconds, those for which another writer was kept out, and how many members there are."""
    with (
        season.open(path) as league,
        closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as other,
    ):
        person = league.roster(league.standings(island="golden", limit=1)[0].club)[0].member
        league.import_members([season.MemberInput(league.member(person).club, person, "Zoe Quillfeather")])
        (members,) = other.execute("SELECT count(*) FROM members").fetchone()
        with ThreadPoolExecutor(1) as pool:
            began, held = perf_counter(), 0.0
            erasing = pool.submit(league.erase_member, person)
            while not erasing.done():
                tried = perf_counter()
                sleep(0.02)
                try:
                    other.executescript("BEGIN IMMEDIATE; ROLLBACK")
                except sqlite3.OperationalError:
                    held += perf_counter() - tried
            taken = perf_counter() - began
        require(league.member(erasing.result().stand_in).rewards, "the person had been granted nothing")
    stored = path.read_bytes()
    require(
        person.encode() not in stored and b"Quillfeather" not in stored, "the person is still in the file"
    )
    return taken, held, members


def figure(path):
    taken, held, members = erase(path)
    return Figure(
        f"erasing one of {members:,} members, in {size(path.stat().st_size)}",
        f"holds the writer for {seconds(held)}",
        f"the whole command: {seconds(taken)}",
        times(held / taken),
        f"under {MOST_SECONDS} s",
        verdict(held < MOST_SECONDS),
    )


def measure(bench):
    yield figure(copy(bench.played(BIG).finished, bench.folder / "erasure.db"))
