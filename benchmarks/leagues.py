"""The leagues that rows share. Each size is played once, in a process of its own, through the public API."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import season
from benchmarks.timing import Stopwatch, apart, require
from season.api.demo import FIRST_MONTH, made_up, populate

BIG, MEDIUM, SMALL = 100_000, 10_000, 3_000
SEED = 1
# The lowest island, which holds all but 600 of the clubs.
BIGGEST = "grey"
MIDDLE_WEEK = 3


class Timed:
    """A league whose calls are timed. Their rows are made up before the clock starts."""

    def __init__(self, league, watch):
        self._league, self._watch = league, watch

    def __getattr__(self, name):
        def call(*args, **kwargs):
            ready = [list(arg) if isinstance(arg, Iterator) else arg for arg in args]
            with self._watch:
                return getattr(self._league, name)(*ready, **kwargs)

        return call


@dataclass(frozen=True)
class Played:
    clubs: int
    finished: Path
    middle: Path
    """A copy from the moment that the sign-up of `MIDDLE_WEEK` opened."""
    seconds: float
    registering: float
    """The part of `seconds` before the season."""
    events: int
    bytes: int
    peak: int


@dataclass
class Bench:
    folder: Path
    scale: float
    _played: dict[int, Played] = field(default_factory=dict)

    def scaled(self, count, least):
        return max(least, round(count * self.scale))

    def clubs(self, count):
        # With fewer, the biggest island would have no top 100.
        return self.scaled(count, 300)

    def played(self, count):
        clubs = self.clubs(count)
        if clubs not in self._played:
            print(f"Playing a season of {clubs:,} clubs", file=sys.stderr)
            files = self.folder / f"{clubs}.db", self.folder / f"{clubs}-middle.db"
            figures, peak = apart(first_season, clubs, *files)
            self._played[clubs] = Played(clubs, *files, *figures, files[0].stat().st_size, peak)
        return self._played[clubs]


def create(path, rules="grand-line"):
    return season.create(path, rules=rules, seed=SEED, manual_clock="2025-12-28")


def copy(source, target):
    """Page for page, so that the copy is no tidier than the league, and on disk before anything is timed."""
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)
    return target


def play_season(league, watch, month, strengths, midway=lambda: None):
    """Times all that a game would call: the commands, and reading the draws. Choosing what to send is not timed."""
    timed = Timed(league, watch)
    timed.schedule(month)
    number = league.seasons()[-1].season
    calendar = league.calendar(season=number)
    by_hand = [club.club for club in league.clubs() if not club.auto_signup]
    for week in sorted({row.week for row in calendar}):
        rounds = [row for row in calendar if row.week == week]
        if opens := [row.signup_opens for row in rounds if row.signup_opens]:
            timed.advance(max(opens))
            if week == MIDDLE_WEEK:
                midway()
            timed.sign_up(*[club for club in by_hand if league.status(club).state == "signup-open"])
        timed.advance(max(row.ends for row in rounds))
        waiting = timed.fixtures(season=number, open=True)
        timed.import_results(line for fixture in waiting for line in made_up(fixture, strengths, SEED))
    require(league.seasons()[-1].state == "closed", f"season {number} did not close")
    require(league.rewards(season=number, limit=1), f"season {number} granted no reward")


def first_season(clubs, finished, middle=None, members=True):
    """Its seconds, those of them that went on registering, and how many events it makes."""
    watch = Stopwatch()
    league = create(finished)
    strengths = populate(Timed(league, watch), clubs, SEED, members=members)
    registering = watch.seconds
    play_season(league, watch, FIRST_MONTH, strengths, lambda: middle and copy(finished, middle))
    events = league.about().events
    with watch:
        league.close()
    return watch.seconds, registering, events


def top_100(league, **more):
    rows = league.standings(island=BIGGEST, limit=100, **more)
    require(len(rows) == 100, f"the top 100 has {len(rows)} rows")
    return rows


def spread(items, count):
    """`count` different items, evenly from first to last."""
    require(len(items) >= count, f"{count} are needed, and there are {len(items)}")
    return [items[index * len(items) // count] for index in range(count)]
