"""Tie-breaks, dropped results and other ways to score, in a stored league and in its odds."""

import csv
import io
import json

import pytest

import season
from season import MatchInput, Refusal, ResultInput
from tests.cli.conftest import season as shell  # noqa: F401
from tests.league import builders
from tests.tournaments.test_reporting import begun
from tests.web.servers import serving

ORDER = '["points", "difference", "score", "head-to-head", "shared"]'


def football(*order, **edits):
    return builders.rules("football", order=(ORDER, str(list(order))), **edits)


def test_the_away_score_follows_a_correction_and_a_replay(tmp_path):
    league = begun(tmp_path, football("points", "away-score", "fair-play", "shared"))
    home, away = league.fixtures()[0].clubs
    league.report(away, 3, home, 1, fair_play=(-4, -1))
    builders.to_week(league, 2)
    league.report(home, 2, away, 0)
    assert [(row.club, row.behind_on, row.tie_breaks) for row in league.standings()] == [
        (away, None, {"points": 3, "away-score": 3, "fair-play": -4}),
        (home, "away-score", {"points": 3, "away-score": 2, "fair-play": -1}),
    ]
    second = league.fixtures()[1].battlefield
    league.amend([MatchInput(home, away, 3, 0, battlefield=second)], reason="a slip", published="redo")
    assert [(row.club, row.behind_on) for row in league.standings()] == [(home, None), (away, "fair-play")]
    assert league.check_replay() == []


def test_lots_are_previewed_recorded_once_and_shown_at_every_door(shell, tmp_path):  # noqa: F811
    with begun(tmp_path, football("points", "sonneborn-berger", "lots", "shared")) as league:
        league.report("a", 1, "b", 1)
        level = league.about().now
        builders.to_week(league, 2, "starts")
    shell("lots b a --reason 'a coin' --dry-run")
    assert [row["rank"] for row in shell.json("standings")] == [1, 1]
    shell("lots b a --reason 'a coin'")
    shell("lots b a --reason 'a coin'")
    assert shell("history").count("Lots were drawn on league: b, a") == 1
    shell("adjust a -1 --reason late")
    shell("adjust b -1 --reason late")
    rows = csv.DictReader(io.StringIO(shell("standings --format csv")))
    assert [(row["club"], row["adjusted"], json.loads(row["tie_breaks"])["lots"]) for row in rows] == [
        ("b", "-1", 1),
        ("a", "-1", 2),
    ]
    assert "adjusted  sonneborn-berger  lots" in shell("standings")
    shell("club add grey001")
    with serving(season.open(tmp_path / "season.db")) as site:
        site.admin.post("/api/corrections/lots", json={"clubs": ["a", "b"], "reason": "it was heads"})
        first = site.anyone.get("/api/standings").json()["items"][0]
        assert (first["club"], first["tie_breaks"]) == ("a", {"points": 0, "sonneborn-berger": 0, "lots": 1})
        assert [row.rank for row in site.league.standings(as_of=level)] == [1, 1]
        assert site.league.check_replay() == []


def test_lots_that_would_decide_nothing_are_refused(tmp_path):
    with pytest.raises(Refusal, match="no table of league goes by lots"):
        begun(tmp_path).draw_lots("a", "b", reason="a coin")


def test_a_series_drops_its_worst_race_and_shares_places(tmp_path):
    rules = builders.rules(
        "grand-prix",
        share=("[scoring]", "[scoring]\nshare_places = true"),
        drop=("table =", "drop_worst = 1\ntable ="),
        weeks=(str(list(range(1, 21))), "[1, 2, 3]"),
    )
    league = begun(tmp_path, rules, "abc")
    for week, scores in enumerate([(9, 9, 1), (3, 2, 1), (1, 2, 3)], 1):
        builders.to_week(league, week)
        odds = league.odds(futures=40)
        name = league.fixtures(week=week)[0].battlefield
        league.import_results(ResultInput(name, *line) for line in zip("abc", scores, strict=True))
    assert [(row.club, row.points, row.dropped) for row in league.standings()] == [
        ("a", 25 + 21.5, 15),
        ("c", 25 + 15, 15),
        ("b", 21.5 + 18, 18),
    ]
    # Before the last race C could reach 40 at best, and A already had 46.5.
    assert [row.first for row in odds if row.club == "c"] == [0]
    league.void(league.fixtures(week=2)[0].battlefield, reason="rain", published="redo")
    assert [(row.club, row.points) for row in league.standings()] == [("c", 40), ("b", 39.5), ("a", 36.5)]
    assert league.check_replay() == []


def test_nothing_is_certain_that_a_shoot_out_could_undo(tmp_path):
    league = begun(tmp_path, football("points", "seed", pay=("loss = 0", "loss = 0\nshoot_out_win = 9")))
    league.report("a", 0, "b", 0, penalties=(5, 4))
    behind = league.odds(futures=200)[1]
    assert (behind.club, behind.first_verdict) == ("b", None)
    assert behind.fallback and sum(row.first for row in league.odds(futures=200)) == pytest.approx(1)
    league.adjust("b", 1, reason="goodwill")
    assert league.odds(futures=200)[1].first > 0


def test_the_odds_of_a_best_of_three_play_scores_that_it_can_produce(tmp_path):
    league = begun(tmp_path, football("points", "seed", games=("legs = 2", "legs = 2\nbest_of = 3")), "abcd")
    home, away = league.fixtures()[0].clubs
    with pytest.raises(Refusal, match="best of 3 cannot end 7–0"):
        league.report(home, 7, away, 0)
    assert sum(row.first for row in league.odds(futures=40)) == pytest.approx(1)
