"""Last week's table beside today's."""

from datetime import timedelta

import season
from benchmarks.leagues import BIG, BIGGEST, top_100
from benchmarks.report import at_most, seconds
from benchmarks.timing import in_turns, require


def measure(bench):
    played = bench.played(BIG)
    with season.open(played.middle) as league:
        then = league.about().now - timedelta(weeks=1)
        games = [top_100(league, as_of=moment)[0].played for moment in (then, None)]
        require(0 < games[0] < games[1], "last week's table is not an earlier one with results")

        def turns(rounds, limit):
            return in_turns(
                rounds,
                lambda _: league.standings(island=BIGGEST, limit=limit, as_of=then),
                lambda _: league.standings(island=BIGGEST, limit=limit),
            )

        for what, rounds, limit in (("the top 100", 100, 100), ("the whole table", 3, None)):
            past, today = turns(rounds, limit)
            work = f"{what} as of last week, at {played.clubs:,} clubs"
            yield at_most(10, past / today, work, seconds(past), f"today's: {seconds(today)}")
