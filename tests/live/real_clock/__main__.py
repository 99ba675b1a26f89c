"""Three seasons of `weekly-cohorts` on the real clock, with scores throughout, retries, and a kill in one close."""

from argparse import ArgumentParser
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

import season
from tests.live.real_clock.check import check
from tests.live.real_clock.play import play
from tests.simulation.disk import database_on
from tests.simulation.notebook import same

parser = ArgumentParser(prog="python -m tests.live.real_clock", description=__doc__)
parser.add_argument("--seconds", type=int, default=120, help="the length of a season")
parser.add_argument("--postgres", metavar="URL", help="run two servers, on a database that is made there")
options = parser.parse_args()
with (
    TemporaryDirectory(prefix="real-clock-") as folder,
    database_on(options.postgres) if options.postgres else nullcontext(f"{folder}/league.db") as location,
):
    record = play(location, Path(folder), options.seconds, players=400, size=30, pause=0.3)
    for name, figure in check(record).items():
        print(f"{name}: {figure}")
    with season.open(location) as league:
        same(league.check_replay(), [], "the rebuild")
print("passed")
