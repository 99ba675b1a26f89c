"""A live league's odds, as a caller sees them."""

import os
import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import season
from season import MemberInput, ResultInput
from tests.league.builders import by_id, make, play, rules, to_week
from tests.odds.books import ladder, small_grand_line

RACES = ladder("""
moves = [{ to = "high", top = 1 }, { to = "low", bottom = 1 }]
[[islands.stages]]
id = "race"
weeks = [1, 2, 3, 4]
enter = "all"
scoring = { places = [10, 6, 1] }
""")


def of(rows, name):
    return {row.club: getattr(row, name) for row in rows}


@pytest.fixture(scope="module")
def mid_season(tmp_path_factory):
    with make(
        tmp_path_factory.mktemp("mid"), options={"rules": small_grand_line()}, bronze=24, golden=8
    ) as league:
        play(league, 1, 2)
        yield league


def test_chances_add_up_to_the_number_of_places(mid_season):
    rows = mid_season.odds(island="bronze", futures=2_000)
    assert [row.club for row in rows] == [row.club for row in mid_season.standings(island="bronze")]
    totals = [sum(of(rows, name).values()) for name in ("qualify", "promotion", "relegation", "first")]
    assert totals == pytest.approx([10, 6, 24 - 6, 1])
    assert (rows[0].stage, rows[0].futures, rows[0].fallback) == ("monthly", 2_000, None)
    assert rows[0].promotion > 0.8 > 0.05 > rows[-1].promotion


def test_the_golden_palace_gives_the_chance_of_each_finish(mid_season):
    rows = mid_season.odds(island="golden", futures=1_000)
    assert [sum(row.finishes) for row in rows] == pytest.approx([1] * 8)
    assert [sum(rank) for rank in zip(*(row.finishes for row in rows), strict=True)] == pytest.approx([1] * 8)
    # Two of the eight have lost twice.
    assert [(row.finishes[row.rank - 1], row.qualify_verdict) for row in rows[6:]] == [
        (1, "out-of-reach")
    ] * 2
    assert {(row.stage, row.promotion, row.relegation_verdict) for row in rows} == {
        ("final", None, "clinched")
    }


def test_the_number_of_workers_changes_nothing_and_the_seed_does(mid_season):
    asked = {"island": "bronze", "futures": 6_000}
    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(3) as three:
        rows = mid_season.odds(**asked, executor=one)
        assert rows == mid_season.odds(**asked, executor=three) == mid_season.odds(**asked)
    other = mid_season.odds(**asked, seed=2)
    assert rows != other
    for a, b in zip(rows, other, strict=True):
        assert abs(a.promotion - b.promotion) < 6 * max(a.promotion_error, b.promotion_error)


def test_equal_clubs_have_equal_chances_until_power_tells_them_apart(tmp_path):
    with make(tmp_path, options={"rules": RACES}, mid=4) as league:
        for row in league.odds(futures=10_000):
            assert row.promotion == pytest.approx(1 / 4, abs=0.02)
            assert row.promotion_error == pytest.approx((0.25 * 0.75 / 10_000) ** 0.5, rel=0.1)
        league.import_members(MemberInput(f"mid00{n}", f"m{n}", None, 10**n) for n in range(1, 5))
        chances = [row.promotion for row in league.odds(futures=10_000)]
        assert chances == sorted(chances)
        assert chances[3] > 3 * chances[0]


def test_a_place_is_clinched_only_once_no_result_can_take_it(tmp_path):
    with make(tmp_path, options={"rules": RACES}, mid=3) as league:
        play(league, 1, 2)
        # 20, 12 and 2 points, with 20 to win.
        assert set(of(league.odds(futures=100), "promotion_verdict").values()) == {None}
        play(league, 3)
        # 30, 18 and 3, with 10 to win.
        rows = league.odds(futures=100)
        assert [row.promotion_verdict for row in rows] == ["clinched", "out-of-reach", "out-of-reach"]
        assert [row.relegation_verdict for row in rows] == ["out-of-reach", "out-of-reach", "clinched"]
        league.adjust("mid002", 2, reason="appeal")
        # 30 and 20: the second can draw level, and then a tie-break decides.
        assert [row.promotion_verdict for row in league.odds(futures=100)] == [None, None, "out-of-reach"]


def test_no_lead_clinches_a_promotion_that_needs_a_place_in_the_monthly(tmp_path):
    with make(tmp_path, options={"rules": small_grand_line()}, bronze=12) as league:
        play(league, 1, 2, 3)
        league.adjust("bronze001", 500, reason="a lead")
        leader = league.odds(futures=200)[0]
        assert (leader.qualify_verdict, leader.promotion, leader.promotion_verdict) == ("clinched", 1, None)
        assert leader.promotion_error > 0
        play(league, 4)
        to_week(league, 5)
        league.import_results(by_id(league.fixtures(club="bronze001", open=True)[0]))
        rows = league.odds(futures=200)
        assert rows[0].promotion_verdict == "clinched"
        assert [(row.qualify, row.relegation_verdict) for row in rows[10:]] == [(0, "clinched")] * 2


def test_a_club_that_never_signs_up_or_never_shows_is_expected_to_go_on_so(tmp_path):
    def result(fixture):
        lines = by_id(fixture)
        return [
            ResultInput(x.battlefield, x.club, status="no-show") if x.club == "bronze002" else x
            for x in lines
        ]

    with make(tmp_path, auto=False, bronze=12) as league:
        for week in (1, 2, 3):
            to_week(league, week, "signup_opens")
            league.sign_up(*(row.club for row in league.clubs() if row.club != "bronze001"))
            play(league, week, result=result)
        chances = of(league.odds(futures=2_000), "qualify")
        assert chances["bronze001"] < 0.3 < chances["bronze002"] < 0.8
        to_week(league, 4, "signup_opens")
        league.sign_up("bronze001")
        assert of(league.odds(futures=2_000), "qualify")["bronze001"] > 0.85


def test_an_island_that_has_finished_is_certain_while_another_plays_on(tmp_path):
    races = '[[islands.stages]]\nid = "race"\nweeks = [1, 2]\nenter = "all"'
    book = ladder(races, high='moves = [{ to = "mid", bottom = 1 }]')
    with make(tmp_path, options={"rules": book}, mid=2, high=3) as league:
        play(league, 1)
        rows = league.odds(island="high")
        assert [(row.relegation, row.relegation_error, row.mean_rank) for row in rows] == [
            (0, 0, 1),
            (0, 0, 2),
            (1, 0, 3),
        ]


def test_scores_too_long_for_arrays_fall_back_on_the_real_rules(tmp_path):
    def result(fixture):
        return [
            ResultInput(fixture.battlefield, c, f"{n}00000000000000.000000001")
            for n, c in enumerate(fixture.clubs, 1)
        ]

    with make(tmp_path, options={"rules": RACES}, mid=3) as league:
        play(league, 1, result=result)
        rows = league.odds(futures=50)
        assert "too many digits" in rows[0].fallback
        assert sum(row.promotion for row in rows) == pytest.approx(1)


def test_a_script_without_a_main_guard_runs_once_and_processes_change_nothing(tmp_path):
    single = rules(
        "double-elimination", format=('format = "double-', 'format = "single-'), reset=("reset = true", "")
    )
    with make(tmp_path, options={"rules": single}, cup=16) as league, ThreadPoolExecutor(1) as one:
        rows = league.odds(futures=100, executor=one)
    assert "single-elimination" in rows[0].fallback
    assert sum(row.first for row in rows) == pytest.approx(1)
    script = tmp_path / "script.py"
    script.write_text(
        "import season, season.odds.futures as futures\n"
        "futures._REAL_ALONE = 0\n"
        "print('started')\n"
        "print([row.mean_rank for row in season.open('league.db').odds(futures=100)])\n"
    )
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout == f"started\n{[row.mean_rank for row in rows]}\n"


def test_odds_write_nothing_report_progress_and_refuse_nonsense(tmp_path):
    told = []
    with make(tmp_path, months=0, options={"progress": lambda *step: told.append(step)}, grey=5) as league:
        assert league.odds() == []
        league.schedule("2027-03")
        events = league.about().events
        league.odds(futures=300)
        assert told[-1] == ("Playing futures of grey", 300, 300)
        assert league.about().events == events
        with pytest.raises(season.NotFound, match="did you mean 'grey'"):
            league.odds(island="gray")
        with pytest.raises(season.Refusal, match="futures must be from 1"):
            league.odds(futures=0)


@pytest.mark.skipif("SEASON_REFERENCE_DATA" not in os.environ, reason="SEASON_REFERENCE_DATA is not set")
def test_from_the_middle_of_a_real_season_odds_beat_the_table_as_it_stands(tmp_path):
    bench = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "calibration.py"))
    path = Path(os.environ["SEASON_REFERENCE_DATA"], "football", "2021-tier2.results.csv")
    rows = list(bench["mid_season"](tmp_path / "league.db", path, futures=1_000))
    assert sum(row[0] for row in rows) == pytest.approx(2 + 6 + 3, abs=0.05)
    assert bench["brier"]([(row[0], row[2]) for row in rows]) < bench["brier"]([row[1:] for row in rows])
