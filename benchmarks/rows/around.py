"""The rows around one club beside the top 100."""

import season
from benchmarks.leagues import BIG, BIGGEST, spread, top_100
from benchmarks.report import at_most, seconds
from benchmarks.timing import in_turns, require

ROUNDS = 100


def measure(bench):
    with season.open(bench.played(BIG).middle) as league:
        table = [row.club for row in league.standings(island=BIGGEST)]
        clubs = spread(table, ROUNDS + 1)

        def around(club):
            rows = league.standings(island=BIGGEST, around=club)
            require(any(row.club == club for row in rows), f"{club} is not among the rows around it")

        top, anywhere, last = in_turns(
            ROUNDS, lambda _: top_100(league), lambda n: around(clubs[n]), lambda _: around(table[-1])
        )
    for which, taken in (("any", anywhere), ("the last", last)):
        work = f"the rows around {which} club of {len(table):,}"
        yield at_most(10, taken / top, work, seconds(taken), f"the top 100: {seconds(top)}")
