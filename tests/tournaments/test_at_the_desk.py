"""What an organiser types and reads during a tournament."""

import pytest

from season import Refusal
from tests.cli.conftest import season  # noqa: F401
from tests.tournaments.books import entered, matches, ranks, started, win


def lines(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def begin(shell, rules="cup", clubs="fixtures/evening/players.csv"):
    for command in (f"init --rules {rules}", f"import clubs {clubs}", "start"):
        shell(command)


def test_a_finalist_who_leaves_is_second_whatever_the_third_place_match_gives(tmp_path):
    with started(tmp_path, "cup", "abcd") as league:
        win(league, "ad")
        league.disband("a")
        win(league, "bc", "cd")
        assert ranks(league) == "1b 2a 3c 4d"


def test_one_who_withdrew_signs_up_into_a_free_bye(tmp_path):
    with entered(tmp_path, "cup", "abcde") as league:
        league.withdraw("d", "e")
        league.start()
        assert [row.state for row in league.sign_up("d")] == ["drawn"]
        assert matches(league) == ["ad", "bc"]
        with pytest.raises(Refusal, match="e is too late"):
            league.sign_up("e")
        with pytest.raises(Refusal, match="takes a no-show"):
            league.withdraw("a")
        win(league, "ad", "bc", "ab", "dc")
        assert ranks(league) == "1a 2b 3d 4c 5e"


def test_a_bracket_has_a_line_for_each_match_and_names_those_with_a_bye(season):  # noqa: F811
    begin(season)
    season("report Inlet 2 Harbour 2 --penalties 5-4")
    season("report Eddy - Lagoon no-show")
    assert lines(season("bracket")) == [
        "Cup 杯赛, season 1: Knockout",
        "match home score away then",
        "W1-2 Harbour 2–2 (4–5 pens) Inlet Inlet to W2-1",
        "W1-4 Eddy - / no-show Lagoon Eddy to W2-2",
        "W1-6 Gale v Jetty",
        "W1-8 Fathom v Keel",
        "W2-1 Anchor v Inlet",
        "W2-2 Driftwood v Eddy",
        "Waiting for a first opponent: Beacon, Compass",
    ]
    assert lines(season("standings"))[1] == "rank player played wins draws losses score against"


def test_a_bracket_with_dates_shows_its_byes_and_weeks(season):  # noqa: F811
    season("init --rules double-elimination --manual-clock 2027-01-01")
    for command in (
        "club add a",
        "club add b",
        "club add c",
        "schedule 2027-02",
        "advance --to 2027-02-06T20:00",
    ):
        season(command)
    home, away = season.json("fixtures --open")[0]["clubs"]
    (resting,) = set("abc") - {home, away}
    assert lines(season("bracket"))[2:] == [f"W1-2 {home} v {away}", f"week 1 {resting} bye"]


def test_nothing_speaks_of_dates_or_clubs_that_a_cup_does_not_have(season):  # noqa: F811
    season("init --rules cup")
    season("import clubs fixtures/evening/players.csv")
    season("withdraw Keel")
    assert season.err.endswith("(knockout).\n")
    for listing in ("bracket", "fixtures"):
        season(listing)
        assert "`season start`" in season.err
    season("start")
    assert lines(season("calendar"))[0] == "round state"
    assert lines(season("fixtures"))[0] == "match state players"
    season("club disband Gale")
    assert "no-show" in season.err
    assert "void" not in season.err
    season("club ban Inlet --reason cheating")
    assert season.err.startswith("Player Inlet")
    assert lines(season("adjust Anchor 1 --reason gift"))[0] == "what player was becomes"


def test_only_the_groups_say_who_is_in_the_knockout(season):  # noqa: F811
    begin(season, "fixtures/rulebooks/groups-and-knockout.toml")
    season("report Anchor 2 Fathom 1")
    assert "in knockout" in season("standings --stage groups")
    assert "in knockout" not in season("standings")


def test_a_play_off_names_its_winner_and_no_champion(season):  # noqa: F811
    begin(season, "fixtures/rulebooks/relegation-play-off.toml", "fixtures/evening/divisions.csv")
    season("import results fixtures/evening/divisions.results.csv")
    season("report Elm 2 Birch 0")
    season("report Birch 1 Elm 0")
    assert lines(season.err)[1:] == ["Elm wins the tie"]
    assert lines(season("bracket"))[2:] == [
        "final, leg 1 Elm 2–0 Birch",
        "final, leg 2 Birch 1–0 Elm Elm wins",
    ]


def test_lots_decide_a_world_cup_group_that_is_level(tmp_path):
    with started(tmp_path, "world-cup", [f"t{n:02}" for n in range(32)]) as league:
        group = [row.club for row in league.standings(group="A")]
        league.draw_lots(*reversed(group), reason="level")
        assert [row.club for row in league.standings(group="A")] == group[::-1]
