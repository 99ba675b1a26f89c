import csv
import os
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import permutations
from pathlib import Path

import pytest

import season
from season import MatchInput, PlacingInput
from tests.league.builders import make

REFERENCE = os.environ.get("SEASON_REFERENCE_DATA")
needs_reference = pytest.mark.skipif(
    not REFERENCE, reason="SEASON_REFERENCE_DATA names no folder of real seasons"
)


def past(tmp_path, rules, clock="2000-01-01"):
    return season.create(tmp_path / "past.db", rules=rules, manual_clock=clock)


def published(path):
    with path.open(encoding="utf-8") as file:
        return [(int(row["rank"]), row["club"], Decimal(row["points"])) for row in csv.DictReader(file)]


def ours(league, **options):
    return [(row.rank, row.club, row.points) for row in league.standings(**options)]


@needs_reference
def test_three_formula_1_seasons_in_one_league_give_the_published_tables(tmp_path):
    folder, league = Path(REFERENCE, "grand-prix"), past(tmp_path, "grand-prix")
    for year, never_placed in ((2014, [(24, "andre-lotterer", 0)]), (2016, []), (2021, [])):
        league.import_history(folder / f"{year}.results.csv")
        assert ours(league) == published(folder / f"{year}.expected.csv") + never_placed
    mid_season = published(folder / "2016.after-round-10.expected.csv")
    assert ours(league, as_of="2016-07-17") == [*mid_season, (24, "esteban-ocon", 0)]
    assert league.check_replay() == []


@needs_reference
@pytest.mark.parametrize("name", ["2008-tier2", "2011-tier1", "2021-tier2", "2023-tier1"])
def test_football_seasons_give_the_published_tables(tmp_path, name):
    folder, league = Path(REFERENCE, "football"), past(tmp_path, "football")
    league.import_history(folder / f"{name}.results.csv")
    for deductions in list(folder.glob(f"{name}.adjustments.csv")) * 2:
        league.import_adjustments(deductions)
    assert ours(league) == published(folder / f"{name}.expected.csv")


RACES = [
    PlacingInput("1", date(2020, 5, 3), "a", 1),
    PlacingInput("1", date(2020, 5, 3), "b", 2, bonus=0.5),
    PlacingInput("2", date(2020, 6, 7), "b", 1),
    PlacingInput("2", date(2020, 6, 7), "a", None, bonus=3),
]


def test_a_history_is_played_at_noon_on_its_dates_and_closed(tmp_path):
    league = past(tmp_path, "grand-prix")
    league.import_history(RACES)
    assert ours(league) == [(1, "b", Decimal("43.5")), (2, "a", 28)]
    assert ours(league, as_of="2020-05-03T12:00") == [(1, "a", 25), (2, "b", Decimal("18.5"))]
    assert {points for *_, points in ours(league, as_of="2020-05-03T11:59")} == {0}
    assert [row.state for row in league.seasons()] == ["closed"]
    assert league.import_history(RACES[::-1]).changed == 0


def test_on_the_real_clock_it_is_recorded_as_of_now_and_says_so(tmp_path):
    league = past(tmp_path, "grand-prix", clock=None)
    assert "--manual-clock" in league.import_history(RACES).notes[0]
    assert ours(league)[0] == (1, "b", Decimal("43.5"))


def test_a_flat_season_of_the_grand_line_can_be_imported_and_pays_nothing_again(tmp_path):
    league = make(tmp_path, months=0, options={"first_season": 6, "manual_clock": "2020-01-01"})
    league.import_history(RACES)
    assert (league.rewards(), {row.island for row in league.clubs()}) == ([], {"grey"})


@pytest.mark.parametrize(
    ("rules", "clock", "rows", "message"),
    [
        ("grand-prix", "2021-01-01", RACES, "never goes back"),
        ("grand-prix", "2000-01-01", [*RACES, RACES[0]], "in round 1 twice"),
        ("grand-prix", "2000-01-01", RACES[1:], "nobody has place 1"),
        ("grand-prix", "2000-01-01", [], "no results"),
        ("football", "2000-01-01", RACES, "--rules grand-prix"),
        ("grand-line", "2000-01-01", [MatchInput("a", "b", 1, 0)], "--rules football"),
        ("football", "2000-01-01", [MatchInput("a", "a", 1, 0)], "cannot play itself"),
        (
            "football",
            "2000-01-01",
            [MatchInput("Hull", "b", 1, 0), MatchInput("b", "hull", 1, 0)],
            "spelt 'Hull'",
        ),
        ("football", "2000-01-01", [MatchInput("a", "b", 1, 0)] * 2, "hosts 'b' again"),
    ],
)
def test_a_history_that_does_not_fit_changes_nothing(tmp_path, rules, clock, rows, message):
    league = past(tmp_path, rules, clock)
    with pytest.raises(season.Refusal, match=message):
        league.import_history(rows)
    assert (league.clubs(), league.about().now.date().isoformat()) == ([], clock)


@pytest.mark.parametrize("clock", ["2000-01-01", None])
@pytest.mark.parametrize("day", [date(2020, 8, 1), None])
def test_a_corrected_file_does_not_become_a_second_season(tmp_path, clock, day):
    league = past(tmp_path, "football", clock)
    matches = [MatchInput(home, away, 1, 0, day) for home, away in permutations("abcd", 2)]
    league.import_history(matches)
    with pytest.raises(season.Refusal, match="to correct season 1, use `season amend`"):
        league.import_history([replace(matches[0], home_score=2), *matches[1:]])
    league.import_history(replace(match, home_score=3, date=day and date(2021, 8, 1)) for match in matches)
    assert len(league.seasons()) == 2
