"""Head-to-head formats through the whole engine. Pairings at every size are tested in tests/pairing."""

from collections import Counter
from itertools import permutations
from pathlib import Path
from random import Random

import pytest

import season
from season import MatchInput, ResultInput
from tests.league.builders import by_id, ids, in_order, make, play, play_season, rules, table, to_week

ORDER = 'table = ["points", "difference", "score", "head-to-head", "shared"]'
SINGLE = rules(
    "double-elimination", a=('format = "double-elimination"\nreset = true', 'format = "single-elimination"')
)


def cup(tmp_path, count, book="double-elimination"):
    return make(tmp_path, options={"rules": book}, cup=count)


def ranked(tmp_path, order, *scores):
    """`ranked(..., "a 2-1 b")` is the table of those matches."""
    book = rules("football", order=(ORDER, f"table = {order!r}"))
    league = season.create(tmp_path / "l.db", rules=book, manual_clock="2020-01-01")
    league.import_history(MatchInput(s[0], s[6], int(s[2]), int(s[4])) for s in scores)
    return [(row.rank, row.club, row.behind_on) for row in league.standings()]


@pytest.mark.parametrize("count", [2, 3, 5, 8, 13, 33])
def test_double_elimination_plays_2n_minus_2_matches_or_one_more_and_all_but_the_champion_lose_twice(
    tmp_path, count
):
    league, dice = cup(tmp_path, count), Random(count)
    play_season(league, lambda fixture: in_order(fixture.battlefield, dice.sample(fixture.clubs, 2)))
    fixtures, rows = league.fixtures(), league.standings()
    reset = any(fixture.label == "reset" for fixture in fixtures)
    assert len(fixtures) == 2 * count - 2 + reset
    assert [row.losses for row in rows] == [reset, *[2] * (count - 1)]
    assert [row.club for row in league.bracket() if row.next == "champion"] == [rows[0].club]
    assert league.seasons()[0].closed == fixtures[-1].ends
    assert league.check_replay() == []


def test_the_standard_seeding_and_byes_for_the_best(tmp_path):
    league = cup(tmp_path, 8, SINGLE)
    to_week(league, 1)
    assert ["".join(club[-1] for club in f.clubs) for f in league.fixtures()] == ["18", "45", "27", "36"]
    short = make(tmp_path / "six.db", options={"rules": SINGLE}, cup=6)
    to_week(short, 1, "draw")
    assert (short.status("cup001").week, short.status("cup003").week) == (2, 1)


def test_a_knockout_match_needs_a_winner(tmp_path):
    league = cup(tmp_path, 2, SINGLE)
    to_week(league, 1)
    name = league.fixtures()[0].battlefield
    with pytest.raises(season.Refusal, match="needs a winner"):
        league.import_results([ResultInput(name, "cup001", 1), ResultInput(name, "cup002", 1)])
    league.import_results([ResultInput(name, "cup001", 1, 2), ResultInput(name, "cup002", 1, 1)])
    assert table(league) == ["cup002", "cup001"]


def test_a_forfeit_loses_and_a_double_forfeit_gives_the_next_opponent_a_bye(tmp_path):
    league = cup(tmp_path, 4, SINGLE)
    absent = {"cup001", "cup002", "cup003"}
    play_season(
        league,
        lambda f: [
            ResultInput(f.battlefield, c, 0, None, "no-show" if c in absent else None) for c in f.clubs
        ],
    )
    assert (len(league.fixtures()), table(league)[0]) == (2, "cup004")


def test_a_disbanded_clubs_opponent_goes_on(tmp_path):
    league = cup(tmp_path, 4, SINGLE)
    play(league, 1)
    league.disband("cup001")
    play_season(league)
    assert table(league) == ["cup002", "cup001", "cup003", "cup004"]


@pytest.mark.parametrize(("published", "finalist"), [("keep", "cup001"), ("redo", "cup004")])
def test_a_changed_winner_does_not_corrupt_the_bracket(tmp_path, published, finalist):
    league = cup(tmp_path, 4)
    play(league, 1)
    to_week(league, 2, "draw")
    league.amend(
        in_order("S1-cup-bracket-1-001", ["cup004", "cup001"]), reason="swapped", published=published
    )
    play_season(league)
    assert [set(f.clubs) for f in league.fixtures() if f.label == "W2-1"] == [{finalist, "cup002"}]
    assert [row.rank for row in league.standings()] == [1, 2, 3, 4]


def test_a_double_round_robin_is_drawn_at_once_and_fits_clubs_that_came_after_scheduling(tmp_path):
    league = make(tmp_path, options={"rules": "football"}, league=3)
    league.import_clubs(season.ClubInput(club) for club in ids("league", 5))
    to_week(league, 1, "draw")
    assert sorted(f.clubs for f in league.fixtures()) == list(permutations(ids("league", 5), 2))
    play_season(league)
    assert [(row.wins, row.losses, row.points) for row in league.standings()] == [
        (8 - n, n, 24 - 3 * n) for n in (0, 2, 4, 6, 8)
    ]


def test_swiss_repeats_no_pairing_and_a_bye_is_a_win(tmp_path):
    swiss = ('format = "round-robin"\nlegs = 2\ndraw_at_once = true', 'format = "swiss"\nrounds = 4')
    league = make(
        tmp_path,
        options={"rules": rules("football", swiss=swiss, order=(ORDER, 'table = ["points", "buchholz"]'))},
        league=9,
    )
    play_season(league, by_id)
    assert set(Counter(frozenset(f.clubs) for f in league.fixtures()).values()) == {1}
    assert ({row.played for row in league.standings()}, sum(row.points for row in league.standings())) == (
        {4},
        60,
    )
    assert league.check_replay() == []


def test_head_to_head_is_a_mini_table_applied_again_to_those_still_level(tmp_path):
    # a, b and c have 6 points each. Among them a scored most; b and c are level at 2-2, and c beat b.
    matches = ["c 1-0 b", "b 2-1 a", "a 2-1 c", "a 1-0 d", "b 9-0 d", "c 5-0 d"]
    assert ranked(tmp_path, ["points", "head-to-head", "difference"], *matches) == [
        (1, "a", None),
        (2, "c", "head-to-head"),
        (3, "b", "head-to-head"),
        (4, "d", "points"),
    ]


@pytest.mark.parametrize(
    ("order", "expected"),
    [(["wins"], "cdab"), (["difference"], "dcba"), (["score"], "bdac"), (["points", "score"], "dcba")],
)
def test_tie_breaks_in_any_order(tmp_path, order, expected):
    rows = ranked(tmp_path, order, "c 1-0 a", "d 3-0 a", "a 2-2 b", "b 2-2 e", "e 0-0 f")
    assert "".join(club for _, club, _ in rows if club in "abcd") == expected


def test_buchholz_is_the_sum_of_the_opponents_points(tmp_path):
    rows = ranked(tmp_path, ["points", "buchholz"], "a 1-0 x", "b 1-0 y", "y 1-1 z")
    assert rows[:2] == [(1, "b", None), (2, "a", "buchholz")]


def test_a_shared_rank(tmp_path):
    rows = ranked(tmp_path, ["points", "shared"], "a 1-0 c", "b 2-0 c")
    assert rows == [(1, "a", None), (1, "b", "shared"), (3, "c", "points")]


def test_zones_by_share_and_a_zone_that_stays(tmp_path):
    zones = '[[islands.moves]]\nto = "bronze"\ntop = "25%"\n\n[[islands.moves]]\nto = "grey"\n'
    book = rules(
        up=('top = 120\nplaced_in = "monthly"\nat_most = "2/3"', 'top = "10%"'),
        stay=('[[islands.moves]]\nto = "grey"\n', zones),
    )
    league = make(tmp_path, options={"rules": book}, bronze=12)
    play(league, 1)
    marks = [row.to for row in league.standings()]
    play_season(league)
    assert [row.to for row in league.standings()] == marks == ["blue"] * 2 + [None] * 3 + ["grey"] * 7


PYRAMID = Path(__file__).parents[2] / "fixtures" / "pyramid" / "pyramid.toml"


def test_nobody_goes_up_from_a_play_off_whose_final_both_forfeit(tmp_path):
    league = make(tmp_path, options={"rules": PYRAMID}, second=6)

    def result(fixture):
        absent = [ResultInput(fixture.battlefield, club, status="no-show") for club in fixture.clubs]
        return absent if fixture.week == 7 else by_id(fixture)

    play_season(league, result)
    assert [move.club for move in league.moves()] == ["second001"]


def test_disbanding_lists_the_matches_that_it_leaves_open(tmp_path):
    league = make(tmp_path, options={"rules": "football"}, league=2)
    to_week(league, 1, "draw")
    assert league.disband("league002").notes[0].endswith(": S1-league-match-1-001 S1-league-match-2-001")
