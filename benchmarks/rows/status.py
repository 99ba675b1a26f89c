"""The whole process of `season status CLUB` beside one that only imports SQLAlchemy."""

import os
import subprocess
import sys
from pathlib import Path

import season
from benchmarks.leagues import BIG, BIGGEST
from benchmarks.report import at_most, seconds, size
from benchmarks.timing import in_turns


def process(*command):
    # An installed package is compiled once, so the round that warms up must be able to keep its bytecode.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    return lambda _: subprocess.run(command, check=True, capture_output=True, env=environment)


def measure(bench):
    played = bench.played(BIG)
    with season.open(played.middle) as league:
        club = league.clubs(island=BIGGEST, limit=1)[0].club
    ours, bare = in_turns(
        bench.scaled(15, 5),
        process(Path(sys.executable).with_name("season"), "--db", played.middle, "status", club),
        process(sys.executable, "-c", "import sqlalchemy"),
    )
    yield at_most(
        2,
        ours / bare,
        f"`season status CLUB`, the whole process, at {played.clubs:,} clubs",
        f"{seconds(ours)}, in {size(played.middle.stat().st_size)}",
        f'`python -c "import sqlalchemy"`: {seconds(bare)}',
    )
