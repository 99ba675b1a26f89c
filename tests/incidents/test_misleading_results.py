"""Ranks in knockouts, cuts after a disbanding, and the status of a club whose result is overdue."""

import pytest

import season
from season import ClubInput
from tests.league.builders import MONTH, in_order, make, play, play_season, table, to_week

CUP = """
name = "Cup"
[calendar]
kind = "weekly"
times = { locks = "17:00", draw = "18:00", starts = "20:00", ends = "21:00" }
[[islands]]
id = "cup"
table = ["progress", "seed"]
rewards = [{ ranks = "1", items = { gold = 1 } }, { ranks = "2", items = { silver = 1 } }]
[[islands.stages]]
id = "main"
enter = "all"
format = "single-elimination"
"""
PLAY_OFF = """
[[islands.stages]]
id = "places-{first}"
enter = "table"
cut = {{ top = {top}, skip = {skip} }}
format = "single-elimination"
"""


def cup(folder, clubs, *play_offs):
    text = CUP + "".join(PLAY_OFF.format(first=skip + 1, top=top, skip=skip) for skip, top in play_offs)
    league = make(folder, months=0, options={"rules": season.Upload("cup.toml", text.encode())})
    league.import_clubs(map(ClubInput, clubs))
    league.schedule(MONTH)
    return league


def held(league):
    net = {}
    for row in league.rewards():
        net[row.club, row.item] = net.get((row.club, row.item), 0) + row.amount
    return {key for key, amount in net.items() if amount}


@pytest.mark.parametrize("choice", ["redo-unplayed", "keep"])
def test_a_disqualified_champion_is_last_and_the_others_move_up_with_their_prizes(tmp_path, choice):
    league = cup(tmp_path, "abcd")
    play_season(league)
    assert held(league) == {("a", "gold"), ("b", "silver")}
    league.disqualify("a", reason="a ringer", published=choice)
    assert table(league) == list("bcda") and held(league) == {("b", "gold"), ("c", "silver")}
    assert league.check_replay() == []


def upsets_in_play_offs(fixture):
    return in_order(fixture.battlefield, sorted(fixture.clubs, reverse=fixture.stage != "main"))


@pytest.mark.parametrize(
    ("clubs", "play_offs", "order"),
    [
        ("abcd", [(2, 2)], "abdc"),
        ("abcdefgh", [(2, 2)], "abdcefgh"),
        ("abcdefgh", [(4, 4), (2, 2)], "abdchgef"),
    ],
)
def test_a_play_off_for_lower_places_orders_only_those(tmp_path, clubs, play_offs, order):
    league = cup(tmp_path, clubs, *play_offs)
    play_season(league, upsets_in_play_offs)
    assert table(league) == list(order) and league.check_replay() == []


def test_the_odds_keep_the_finalists_above_a_play_off_for_third(tmp_path):
    league = cup(tmp_path, "abcd", (2, 2))
    play(league, 1, 2)
    assert {
        row.club: [rank for rank, p in enumerate(row.finishes, 1) if p] for row in league.odds(futures=100)
    } == {
        "a": [1],
        "b": [2],
        "c": [3, 4],
        "d": [3, 4],
    }


def test_a_club_that_disbands_between_a_cuts_lock_and_its_draw_hides_no_change(tmp_path):
    league = make(tmp_path, moon=62)
    play(league, 1, 2, 3, 4)
    ranked = table(league)
    to_week(league, 5, "locks")
    league.disband(ranked[0])
    to_week(league, 5, "draw")
    drawn = {club for f in league.fixtures(week=5) for club in f.clubs}
    next_in_line = next(club for club in ranked[1:] if club not in drawn)
    changes = league.adjust(next_in_line, 99, reason="why", dry_run=True).published
    assert (next_in_line, "not in", "in") in [(c.club, c.before, c.after) for c in changes]


def test_status_gives_both_an_overdue_result_and_the_open_sign_up(tmp_path):
    league = make(tmp_path, moon=2, auto=False)
    to_week(league, 1, "signup_opens")
    league.sign_up_all()
    to_week(league, 2, "signup_opens")
    status = league.status("moon001")
    assert (status.round, status.overdue) == ("S7-moon-weekly-1", True)
    assert (status.next_round, status.next_state) == ("S7-moon-weekly-2", "signup-open")
    assert "overdue" in status.reason and "S7-moon-weekly-2 is open" in status.reason


def test_an_overdue_result_does_not_hide_the_next_battle(tmp_path):
    league = make(tmp_path, moon=2)
    to_week(league, 2, "draw")
    status = league.status("moon001")
    assert (status.round, status.overdue) == ("S7-moon-weekly-1", True)
    assert (status.next_round, status.next_state) == ("S7-moon-weekly-2", "drawn")
    assert "S7-moon-weekly-2-001, at 2027-03-13T20:00" in status.reason


def test_status_gives_no_opening_that_has_passed(tmp_path):
    league = make(tmp_path, grey=3, auto=False)
    to_week(league, 1, "signup_opens")
    league.sign_up("grey001", "grey002")
    to_week(league, 2, "signup_opens")
    status = league.status("grey003")
    assert (status.state, status.signup_opens) == ("signup-later", None)
    with pytest.raises(season.Refusal, match=r"opens once S7-grey-.*-1 has all its results"):
        league.sign_up("grey003")


def test_a_ban_that_is_lifted_after_a_cut_hides_no_change(tmp_path):
    league = make(tmp_path, moon=62)
    play(league, 1, 2, 3, 4)
    ranked = table(league)
    league.ban_club(ranked[0], reason="under inquiry")
    to_week(league, 5, "draw")
    league.unban_club(ranked[0], reason="cleared")
    # The 61st had the banned club's place. A fine puts it behind the 62nd.
    changes = league.adjust(ranked[60], -99, reason="why", dry_run=True).published
    assert {(c.club, c.after) for c in changes if c.what.endswith("cut")} == {
        (ranked[60], "not in"),
        (ranked[61], "in"),
    }


def test_a_ban_that_is_lifted_after_the_close_neither_promotes_nor_saves_the_club(tmp_path):
    league = make(tmp_path, bronze=4)
    play(league, 1, 2, 3, 4)
    to_week(league, 5)
    league.ban_club("bronze001", reason="under inquiry")
    play_season(league)
    league.advance("2027-03-30")
    league.unban_club("bronze001", reason="cleared")
    was = {club.club: club.island for club in league.clubs()}
    assert was["bronze001"] != "blue"
    league.adjust("bronze001", 500, reason="a bonus", published="redo")
    assert league.club("bronze001").island != "blue"
    league.adjust("bronze001", -999, reason="a fine", published="redo")
    assert league.club("bronze001").island == "grey"
