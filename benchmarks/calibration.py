"""Whether odds mean what they say. Every figure comes from `League.odds` on a real database.

    python benchmarks/calibration.py [simulated|real]

`simulated` plays grand-line leagues with the demo's results, which are not made as the odds assume they are.
`real` needs the folder of real seasons that SEASON_REFERENCE_DATA names. Exits 1 if a band is off by more than
5 points, if a proved claim turns out false, or if the table as it stands has the better Brier score.
"""

import csv
import os
import sys
from collections import defaultdict
from decimal import Decimal
from itertools import pairwise
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

import season
from season import ClubInput, MemberInput, ResultInput
from season.api.demo import play_week

LEAGUES, SEASONS, SIZES = 6, 3, {"grey": 240, "bronze": 120, "blue": 80, "moon": 40, "golden": 20}
EDGES = (0, 0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95, 1)
ZONES = {"tier1": (1, 4, -3), "tier2": (2, 6, -3), "grand-prix": (1, 3, 10)}
"""The questions asked of each club: will it finish among the first so many or, if negative, the last?"""


def brier(pairs):
    given, happened = np.array(pairs, float).T
    return float(np.mean((given - happened) ** 2))


def forecasts(location, number):
    """Before every week: a chance of promotion, its verdict, whether the club is in the zone, and what happened."""
    dice = Random(number)
    homes = [(island, level) for level, (island, size) in enumerate(SIZES.items()) for _ in range(size)]
    clubs = {f"c{at:03}": home for at, home in enumerate(dice.sample(homes, len(homes)))}
    strengths = {club: 1.2**level * dice.lognormvariate(0, 0.22) for club, (_, level) in clubs.items()}
    with season.create(location, seed=number, manual_clock="2025-12-28") as league:
        league.import_clubs(
            ClubInput(club, None, dice.choice("ns"), home, True) for club, (home, _) in clubs.items()
        )
        # Every other league tracks no power, and in the rest it is a rough guide.
        league.import_members(
            MemberInput(club, f"{club}-1", None, round(1000 * strength * dice.lognormvariate(0, 0.2)))
            for club, strength in strengths.items()
            if number % 2
        )
        league.schedule("2026-01", months=SEASONS)
        for current in [row.season for row in league.seasons()]:
            said = []
            for week in range(1, 6):
                zone = {row.club for row in league.standings(season=current) if row.zone == "promotion"}
                rows = league.odds(futures=500, seed=week)
                said += [(row, row.club in zone, week) for row in rows if row.promotion is not None]
                play_week(league, current, week, strengths, number)
            up = {row.club for row in league.standings(season=current) if row.zone == "promotion"}
            yield from ((row.promotion, row.promotion_verdict, z, row.club in up, w) for row, z, w in said)


def simulated(folder):
    rows = [row for number in range(LEAGUES) for row in forecasts(folder / f"{number}.db", number)]
    given, happened = np.array([(row[0], row[3]) for row in rows]).T
    band, worst = np.digitize(given, EDGES[1:-1]), 0
    print(f"{LEAGUES * SEASONS} simulated seasons\n{'given':>10}{'forecasts':>11}{'mean':>8}{'went up':>9}")
    for at, (low, high) in enumerate(pairwise(EDGES)):
        mean, share = given[band == at].mean(), happened[band == at].mean()
        worst = max(worst, abs(mean - share))
        print(f"{f'{low:.0%}-{high:.0%}':>10}{np.sum(band == at):11,}{mean:8.1%}{share:9.1%}")
    proved = [(verdict == "clinched") == went for _, verdict, _, went, _ in rows if verdict]
    later = [row for row in rows if row[4] > 1]
    scores = [brier([(row[column], row[3]) for row in later]) for column in (0, 2)]
    print(f"Brier score after a week or more: odds {scores[0]:.3f}, the table as it stands {scores[1]:.3f}")
    print(f"proved claims: {len(proved):,}, of which false: {proved.count(False)}\n")
    return worst <= 0.05 and all(proved) and scores[0] < scores[1]


def read(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines())) if path.exists() else []


def half_a_league(location, path):
    """The first half of a football season's matches by date or, where they have none, a seeded half."""
    matches = read(path)
    Random(1).shuffle(matches)
    matches.sort(key=lambda match: match.get("date", ""))
    league = begin(location, "football", {match["home"] for match in matches})
    league.advance(max(row.ends for row in league.calendar()))
    fields = {fixture.clubs: fixture.battlefield for fixture in league.fixtures()}
    league.import_results(
        ResultInput(fields[match["home"], match["away"]], match[side], int(match[f"{side}_score"]))
        for match in matches[: len(matches) // 2]
        for side in ("home", "away")
    )
    for row in read(path.with_name(path.name.replace("results", "adjustments"))):
        league.adjust(row["club"], Decimal(row["points"]), reason=row["reason"])
    return league


def half_a_championship(location, path):
    """The first half of the races, among the drivers seen in them."""
    races = defaultdict(dict)
    for row in read(path):
        races[int(row["round"])][row["club"]] = row
    first, text = [races[n] for n in sorted(races)[: len(races) // 2]], season.rulebook_text("grand-prix")
    text = text.replace(str(list(range(1, 21))), str(list(range(1, len(races) + 1))))
    league = begin(location, season.Upload("races.toml", text.encode()), set().union(*first))
    for race, date in zip(first, league.calendar(), strict=False):
        league.advance(date.ends)
        (fixture,) = league.fixtures(open=True)
        places = {club: int(row["place"]) for club, row in race.items() if row["place"].isdigit()}
        league.import_results(
            ResultInput(
                fixture.battlefield, club, None, places.get(club), None if club in places else "no-show"
            )
            for club in fixture.clubs
        )
        for club, row in race.items():
            if Decimal(row["bonus"] or 0):
                league.adjust(club, Decimal(row["bonus"]), reason=f"bonus of race {row['round']}")
    return league


def begin(location, rules, clubs):
    league = season.create(location, rules=rules, seed=1, manual_clock="2027-02-01")
    league.import_clubs(ClubInput(club) for club in sorted(clubs))
    league.schedule("2027-03")
    return league


def mid_season(location, path, futures=None):
    """For each club and question: the odds, the table as it stands, and the published table."""
    final = {
        row["club"]: int(row["rank"])
        for row in read(path.with_name(path.name.replace("results", "expected")))
    }
    racing = path.parent.name == "grand-prix"
    with (half_a_championship if racing else half_a_league)(location, path) as league:
        rows = league.odds(futures=futures)
    for zone in ZONES["grand-prix" if racing else path.name[5:10]]:
        ranks = range(1, zone + 1) if zone > 0 else range(len(rows) + zone + 1, len(rows) + 1)
        for row in rows:
            yield (
                sum(row.finishes[rank - 1] for rank in ranks),
                row.rank in ranks,
                final.get(row.club, 0) in ranks,
            )


def real(folder):
    if "SEASON_REFERENCE_DATA" not in os.environ:
        print("No real seasons: SEASON_REFERENCE_DATA is not set.")
        return "real" not in sys.argv
    paths = sorted(Path(os.environ["SEASON_REFERENCE_DATA"]).glob("*/*.results.csv"))
    names = [f"{path.parent.name} {path.name.split('.')[0]}" for path in paths]
    found = {
        name: list(mid_season(folder / f"{name}.db", path)) for name, path in zip(names, paths, strict=True)
    }
    print(f"Brier scores from mid-season\n{'':22}{'forecasts':>10}{'odds':>8}{'table':>8}")
    for name, rows in (found | {"all": [row for own in found.values() for row in own]}).items():
        odds, table = (brier([(row[column], row[2]) for row in rows]) for column in (0, 1))
        print(f"{name:22}{len(rows):10}{odds:8.3f}{table:8.3f}")
    return odds < table


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        parts = [part for part in (simulated, real) if part.__name__ in (sys.argv[1:] or [part.__name__])]
        sys.exit(not parts or False in [part(Path(scratch)) for part in parts])
