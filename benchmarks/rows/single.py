"""One sign-up, one result and the top 100, in a big league beside a small one."""

from collections import defaultdict

import season
from benchmarks.leagues import BIG, BIGGEST, MIDDLE_WEEK, SEED, SMALL, copy, spread, top_100
from benchmarks.report import at_most, seconds, size
from benchmarks.timing import in_turns, require
from season.api.demo import made_up


def reading(league, _):
    return lambda _: top_100(league)


def signing_up(league, count):
    # More than are needed, since many clubs have gone on to a stage with no sign-up.
    some = spread(league.clubs(island=BIGGEST), 5 * count)
    clubs = spread([row.club for row in some if league.status(row.club).stage == "weekly"], count)
    league.withdraw(*clubs)
    return lambda number: league.sign_up(clubs[number])


def reporting(league, count):
    league.advance(max(row.ends for row in league.calendar() if row.week == MIDDLE_WEEK))
    fixtures = spread(league.fixtures(island=BIGGEST, open=True), count)
    sheets = [list(made_up(fixture, defaultdict(lambda: 1), SEED)) for fixture in fixtures]
    return lambda number: league.import_results(sheets[number])


def measure(bench):
    big, small = bench.played(BIG), bench.played(SMALL)
    paths = [copy(played.middle, bench.folder / f"single-{n}.db") for n, played in enumerate((big, small))]
    stored = [size(path.stat().st_size) for path in paths]
    with season.open(paths[0]) as first, season.open(paths[1]) as second:
        leagues = first, second
        for work, prepare, rounds in (
            ("the top 100", reading, 200),
            ("one sign-up", signing_up, bench.scaled(200, 20)),
            ("one result", reporting, bench.scaled(60, 5)),
        ):
            works = [prepare(league, rounds + 1) for league in leagues]
            before = [league.about().events for league in leagues]
            at_big, at_small = in_turns(rounds, *works)
            written = min(league.about().events - then for league, then in zip(leagues, before, strict=True))
            require(prepare is reading or written > rounds, f"{work} did not always write an event")
            yield at_most(
                2,
                at_big / at_small,
                f"{work}, at {big.clubs:,} clubs",
                f"{seconds(at_big)}, in {stored[0]}",
                f"at {small.clubs:,}: {seconds(at_small)}, in {stored[1]}",
            )
    for path in paths:
        path.unlink()
