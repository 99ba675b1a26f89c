"""Run by the release: a league whose middle week waits for its results. Prints a key, and some of those results."""

import json
import sys
from contextlib import suppress

from season.simulation.demo import FIRST_MONTH, made_up, populate
from season.web.access import add_key

from benchmarks.leagues import BIGGEST, MIDDLE_WEEK, SEED, create, play_season
from benchmarks.timing import Stopwatch

RESULTS = 100


class Midway(Exception):
    pass


def stop():
    raise Midway


def main(path, clubs):
    with create(path) as league:
        strengths = populate(league, int(clubs), SEED)
        with suppress(Midway):
            play_season(league, Stopwatch(), FIRST_MONTH, strengths, stop)
        league.advance(max(row.ends for row in league.calendar() if row.week == MIDDLE_WEEK))
        # The last of a round would settle it, which is a step of the season and not one result.
        fixtures = league.fixtures(island=BIGGEST, open=True)[1:][:RESULTS]
        names = "battlefield", "club", "score", "status"
        results = [
            [{name: getattr(line, name) for name in names} for line in made_up(fixture, strengths, SEED)]
            for fixture in fixtures
        ]
        print(json.dumps({"key": add_key(league, "game", "game", None), "results": results}))


if __name__ == "__main__":
    main(*sys.argv[1:])
