from concurrent.futures import ProcessPoolExecutor
from decimal import Decimal
from multiprocessing import get_context

import pytest
from fastapi.testclient import TestClient

import season
from season.web.app import create_app
from tests.plugins.studio import example, failures, forget
from tests.tournaments.books import LEAGUE, entered, one, ranks, started, tick, win

ORDER = ["points", "studio.best-win", "seed"]
PLAIN = {key: value for key, value in LEAGUE.items() if key != "table"}
# Two win twice and two win once. d has beaten c, and b has beaten d, who has six points.
RESULTS = ("ca", "cb", "dc", "da", "bd", "ab")
# c has beaten only a and b, who have three points; a has beaten only b.
FINAL = [("d", 6), ("c", 3), ("b", 6), ("a", 3)]


def values(league, **which):
    return [(row.club, row.tie_breaks["studio.best-win"]) for row in league.standings(**which)]


@pytest.fixture
def league(tmp_path):
    example("studio.best-win")
    with started(tmp_path, one(PLAIN, table=ORDER), "abcd") as league:
        yield league


def test_the_manuals_tie_break_ranks_and_its_tables_are_read_without_it(location):
    example("studio.best-win")
    with started(location, one(PLAIN, table=ORDER), "abcd") as league:
        win(league, *RESULTS[:3])
        earlier = tick(league)
        win(league, *RESULTS[3:])
    forget()
    with season.open(location) as league:
        assert league.check_replay() == []
        league.replay()
        assert values(league) == FINAL and league.about().season is None
        assert values(league, as_of=earlier) == [("c", 0), ("d", 6), ("a", 0), ("b", 0)]
        assert [row.behind_on for row in league.standings()] == [None, ORDER[1], "points", ORDER[1]]
        assert all(row.text for row in league.history())
        with TestClient(create_app(league)) as web:
            assert "behind on studio.best-win" in web.get("/islands/cup").text


def test_a_stages_own_table_goes_by_it_and_its_cut_too(tmp_path):
    example("studio.best-win")
    final = {
        "id": "final",
        "format": "single-elimination",
        "enter": "table",
        "cut": {"top": 3, "of": "league"},
    }
    with started(tmp_path, one(LEAGUE | {"table": ORDER}, final), "abcd") as league:
        win(league, *RESULTS)
        forget()
        assert values(league, stage="league") == FINAL
        assert [row.clubs for row in league.fixtures(open=True)] == [("c", "b")]


def test_a_correction_reaches_its_values(league):
    win(league, *RESULTS)
    league.amend([season.MatchInput("c", "d", 1, 0)], reason="swapped", published="redo")
    assert values(league) == [("c", 3), ("a", 3), ("b", 3), ("d", 3)]
    assert league.check_replay() == []


def test_a_fault_lets_results_in_and_keeps_the_season_from_closing(league):
    win(league, *RESULTS[:5])
    season.register_tie_break("studio.best-win")(lambda club, table: 1 / 0)
    win(league, RESULTS[5])
    assert league.about().season == 1 and [row.points for row in league.standings()] == [6, 6, 3, 3]
    assert "the tie-break 'studio.best-win' raised ZeroDivisionError" in str(failures(league))
    for answer in (None, "1", True, float("nan"), Decimal("inf"), 10**40):
        season.register_tie_break("studio.best-win")(lambda club, table, answer=answer: answer)
        league.advance()
        assert league.about().season == 1 and "raised" not in str(failures(league)) and failures(league)
    example("studio.best-win")
    league.advance()
    assert (values(league), league.about().season, failures(league)) == (FINAL, None, {})


def test_a_fraction_is_rounded(league):
    season.register_tie_break("studio.best-win")(lambda club, table: club.seed / 3)
    win(league, "ab")
    assert ranks(league) == "1a 2d 3c 4b" and values(league)[0][1] == Decimal("0.333333333")


def test_a_rulebook_that_names_a_missing_one_is_refused(tmp_path):
    with pytest.raises(season.BadInput, match=r"no tie-break 'studio\.best-win'.*season\.tie_breaks"):
        entered(tmp_path, one(PLAIN, table=ORDER), "ab")
    assert not (tmp_path / "season.db").exists()


def test_the_odds_play_by_it_in_any_process(league):
    win(league, *RESULTS[:5])
    # Whatever a and b do, d has six points and has beaten c; if b wins, b is level with d and has the better seed.
    odds = league.odds(futures=60)
    assert {row.club for row in odds if row.first} == {"b", "d"}
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        assert league.odds(futures=60, executor=process) == odds


def test_as_the_first_rule_it_leaves_nothing_certain_while_matches_remain(tmp_path):
    example("studio.best-win")
    with started(tmp_path, one(PLAIN, table=ORDER[1:]), "abcd") as league:
        win(league, *RESULTS[:5])
        assert [row.first_verdict for row in league.odds(futures=20)] == [None] * 4


def test_an_erased_player_keeps_their_values_and_leaves_no_name(tmp_path):
    example("studio.best-win")
    rules = one(PLAIN, table=ORDER)
    rules = season.Upload(rules.name, rules.data + b'[words]\nclub = "player"\n')
    with started(tmp_path, rules, ["ada", "marguerite", "cy"]) as league:
        win(league, ("ada", "cy"), ("marguerite", "ada"))
        forget()
        stand_in = league.erase_member("marguerite").stand_in
        assert values(league)[0] == (stand_in, 3) and league.check_replay() == []
        assert "marguerite" not in str(league.history())
