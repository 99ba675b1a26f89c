"""What ratings are worth, and what they cost.

    python -m benchmarks.ratings [draws|estimates|real|cost]

Leagues are played through the engine on a real database. `real` needs the folder of real seasons that
SEASON_REFERENCE_DATA names. Exits 1 if a draw by rating is not closer than a random one.
"""

import os
import sys
from collections import defaultdict
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import NormalDist, correlation, fmean, stdev
from tempfile import TemporaryDirectory
from time import process_time
from unittest.mock import patch

import season
from benchmarks import calibration, leagues
from benchmarks.timing import Stopwatch
from domain.league import ratings
from season import ClubInput, MemberInput, ResultInput
from season.api.demo import FIRST_MONTH, populate
from season.league.feature import LEAGUE
from season.league.projections.ratings import project
from season.odds import reading, strengths

CLUBS, SEASONS, LEAGUES, WEEKS = 400, 3, 3, 4
ESTIMATES = ("table", "rating", "odds")
RULES = """
name = "one island"
[calendar.times]
locks = "Friday 22:00"
draw = "00:00"
starts = "20:00"
ends = "21:00"
[scoring]
places = {places}
[[islands]]
id = "sea"
[[islands.stages]]
id = "weekly"
weeks = [1, 2, 3, 4]
enter = "all"
draw = "{draw}"
"""


def upload(text):
    return season.Upload("rules.toml", text.encode())


def made_up(location, draw, number, ask=lambda league: None):
    """For each week: the true strengths, each battlefield's clubs as they finished, and what `ask` said before it.

    Strengths and a day's form are standard normals, and 5% of strength is new each season. Only a draw by power is
    given power, whose logarithm is off by a normal of 0.5.
    """
    dice, rules = Random(number), upload(RULES.format(places=[*range(20, 0, -1)], draw=draw))
    true = {f"c{at:03}": dice.gauss() for at in range(CLUBS)}
    power = {club: round(10**6 * 2.718 ** dice.gauss(strength, 0.5)) for club, strength in true.items()}
    with season.create(location, rules=rules, seed=number, manual_clock="2025-12-28") as league:
        league.import_clubs(map(ClubInput, true))
        league.import_members(MemberInput(club, club, None, power[club]) for club in true if draw == "power")
        league.schedule("2026-01", months=SEASONS)
        for date in league.calendar():
            league.advance(date.ends)
            said, form = ask(league), {club: dice.gauss(strength) for club, strength in true.items()}
            fields = {f.battlefield: sorted(f.clubs, key=form.get)[::-1] for f in league.fixtures(open=True)}
            league.import_results(
                ResultInput(name, club, -at)
                for name, clubs in fields.items()
                for at, club in enumerate(clubs)
            )
            yield true, list(fields.values()), said
            if date.week == WEEKS:
                true = {club: dice.gauss(0.95**0.5 * was, 0.05**0.5) for club, was in true.items()}


def draws(folder):
    print(
        "Strongest less weakest in a battlefield, and how often the stronger of two there should come first"
    )
    spans = {"week 1": [0], "weeks 2-4": [1, 2, 3], "season 2": [4, 5, 6, 7], "season 3": [8, 9, 10, 11]}
    print(f"{'':8}" + "".join(f"{name:>16}" for name in spans))
    wins, last = NormalDist(0, 2**0.5).cdf, {}
    for draw in ("random", "power", "rating"):
        played = [list(made_up(folder / f"{draw}{n}.db", draw, n)) for n in range(LEAGUES)]
        print(end=f"{draw:8}")
        for weeks in spans.values():
            met = [
                [true[c] for c in f]
                for own in played
                for true, fs, _ in map(own.__getitem__, weeks)
                for f in fs
            ]
            last[draw] = fmean(max(field) - min(field) for field in met)
            chance = fmean(wins(abs(a - b)) for field in met for a, b in combinations(field, 2))
            print(end=f"{last[draw]:9.2f}{chance:7.1%}")
        print()
    return last["rating"] < last["random"]


def believed(league):
    """By each estimate, how strong each club is."""
    ((_, position, background, _),) = league._handle.read(reading.open_season, None)
    table = league.standings(season=position.season)
    return {
        "table": {row.club: -row.rank for row in table},
        "rating": {row.club: row.rating for row in league.ratings()},
        "odds": dict(zip(position.clubs, strengths.estimate(position, background).strength, strict=True)),
    }


def called(said, ahead, behind):
    """For each estimate: 1 if it had these two in this order, and a half if it had them level."""
    return [
        (1 + int(said[by][ahead] > said[by][behind]) - int(said[by][ahead] < said[by][behind])) / 2
        for by in ESTIMATES
    ]


def show(name, calls):
    print(
        f"{name:24}{len(calls):8,}" + "".join(f"{fmean(column):9.1%}" for column in zip(*calls, strict=True))
    )


def heading(title):
    print(f"\n{title}\n{'':24}{'pairs':>8}" + "".join(f"{by:>9}" for by in ESTIMATES))


def estimates(folder):
    heading("Made-up leagues: pairs of all clubs that are in their true order, before each week")
    for draw in ("random", "rating"):
        calls, dice = defaultdict(list), Random(1)
        for number in range(LEAGUES):
            for week, (true, _, said) in enumerate(
                made_up(folder / f"e{draw}{number}.db", draw, number, believed)
            ):
                pairs = (
                    sorted(dice.sample(sorted(true), 2), key=true.get) for _ in range(5_000 if week else 0)
                )
                calls[week // WEEKS + 1] += [called(said, better, worse) for worse, better in pairs]
        for number in (1, SEASONS):
            show(f"{draw} draws, season {number}", calls[number])


def match_days(location, path):
    """Each match from the sixth day on, with what was believed before its day. A day has a match for each club."""
    matches = calibration.read(path)
    Random(1).shuffle(matches)
    matches.sort(key=lambda match: match.get("date", ""))
    clubs, rated = {match["home"] for match in matches}, {}
    with calibration.begin(location, "football", clubs) as league:
        league.advance(max(row.ends for row in league.calendar()))
        fields, size = {fixture.clubs: fixture.battlefield for fixture in league.fixtures()}, len(clubs) // 2
        for first in range(0, len(matches), size):
            # The league's own calendar is not the real one, so its ratings would take the matches out of order.
            said, lines = believed(league) | {"rating": ratings.levels(rated, clubs)}, []
            for match in matches[first : first + size]:
                goals = {match[side]: int(match[f"{side}_score"]) for side in ("home", "away")}
                lines += [ResultInput(fields[tuple(goals)], *line) for line in goals.items()]
                rated |= ratings.rate(rated, {c: 1 + (n < max(goals.values())) for c, n in goals.items()})
                if first >= 5 * size:
                    yield said, goals
            league.import_results(lines)


def races(location, path):
    """Each pair of finishers from the sixth race on."""
    rows, text = calibration.read(path), season.rulebook_text("grand-prix")
    text = text.replace(str([*range(1, 21)]), str(sorted({int(row["round"]) for row in rows})))
    with calibration.begin(location, upload(text), {row["club"] for row in rows}) as league:
        for date in league.calendar():
            league.advance(date.ends)
            said, (fixture,) = believed(league), league.fixtures(open=True)
            own = (row for row in rows if int(row["round"]) == date.week and row["place"].isdigit())
            places = {row["club"]: int(row["place"]) for row in own}
            league.import_results(
                ResultInput(fixture.battlefield, c, None, places.get(c), None if c in places else "no-show")
                for c in fixture.clubs
            )
            if date.week > 5:
                yield from (called(said, *pair) for pair in combinations(sorted(places, key=places.get), 2))


def real(folder):
    if "SEASON_REFERENCE_DATA" not in os.environ:
        print("No real seasons: SEASON_REFERENCE_DATA is not set.")
        return "real" not in sys.argv
    data, football, margins = Path(os.environ["SEASON_REFERENCE_DATA"]), [], []
    heading("Real seasons: matches that were won, and pairs of finishers, in which the favourite came first")
    for path in sorted(data.glob("football/*.results.csv")):
        calls = []
        for said, goals in match_days(folder / f"{path.name}.db", path):
            (home, scored), (away, conceded) = goals.items()
            margins.append([*(said[by][home] - said[by][away] for by in ESTIMATES), scored - conceded])
            if scored != conceded:
                calls.append(called(said, *sorted(goals, key=goals.get, reverse=True)))
        show(f"football {path.name.split('.')[0]}", calls)
        football += calls
    show("football, all", football)
    errors = (stdev(call[at] - call[0] for call in football) / len(football) ** 0.5 for at in range(3))
    print(f"{'  standard error of its lead':32}" + "".join(f"{error:9.1%}" for error in errors))
    *gaps, margin = zip(*margins, strict=True)
    print(
        f"{'  correlation with the margin':32}" + "".join(f"{correlation(gap, margin):9.3f}" for gap in gaps)
    )
    paths = sorted(data.glob("grand-prix/*.results.csv"))
    show("racing, all", [call for path in paths for call in races(folder / f"{path.name}.db", path)])
    return None


def cost(folder):
    print(
        f"\nCPU seconds of a grand-line season of {leagues.MEDIUM:,} clubs, with the making up of its results"
    )
    for keep in ("false", "true"):
        spent = []

        def timed(out, batch, spent=spent):
            out.flush()
            start = process_time()
            project(out, batch)
            out.flush()
            spent.append(process_time() - start)

        rules = upload(f"keep_ratings = {keep}\n{season.rulebook_text('grand-line')}")
        projections = [timed if one is project else one for one in LEAGUE.projections]
        with (
            leagues.create(folder / f"{keep}.db", rules) as league,
            patch.dict(vars(LEAGUE), projections=projections),
        ):
            known, start = populate(league, leagues.MEDIUM, leagues.SEED), process_time()
            leagues.play_season(league, Stopwatch(), FIRST_MONTH, known)
            played = process_time()
            league.ratings(limit=100)
            print(
                f"keep_ratings = {keep}: {played - start:.2f}, of which ratings {sum(spent):.2f};"
                f" the first listing {process_time() - played:.2f}"
            )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        parts = [p for p in (draws, estimates, real, cost) if p.__name__ in (sys.argv[1:] or [p.__name__])]
        sys.exit(not parts or False in [part(Path(scratch)) for part in parts])
