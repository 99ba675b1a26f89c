"""What the rows of running scores share. Ids and keys come in no order, as a game's do, which costs an index most."""

import sqlite3
from contextlib import closing

import season
from benchmarks.timing import require

RULES, COHORT, BATCH = "weekly-cohorts", 30, 1_000
MANY, FEW = 1_000_000, 10_000
MONDAY, NEXT_MONDAY = "2027-03-01T00:00Z", "2027-03-08T00:00Z"


def player(number):
    return f"p{number * 2654435761 % 2**32:08x}"


def score(number, dice):
    return season.ScoreInput(player(number), dice.randint(1, 100), f"{dice.getrandbits(128):032x}")


def submit(league, rows):
    require(all(one.counted for one in league.submit_scores(rows)), "a score was not counted")


def stored(path):
    """The league's bytes, whether they are in its file yet or still in the WAL."""
    with closing(sqlite3.connect(path)) as db:
        return db.execute(
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        ).fetchone()[0]
