"""Faults that the simulation has found, each in its plainest form."""

import sqlite3
from collections import Counter
from datetime import UTC, datetime, timedelta
from unittest.mock import Mock

import pytest

import season
from season import ClubInput, MemberInput
from tests.league.builders import by_id, entrants, in_order, make, play, play_season, rules, to_week
from tests.simulation.disk import Disk


def test_a_commit_that_fails_and_leaves_its_transaction_open_gives_up_the_lock(tmp_path):
    make(tmp_path, grey=2).close()
    disk = Disk(Mock(random=lambda: 0.5, choice=lambda _: "left open"), Counter())
    with disk.mounted(), season.open(tmp_path / "league.db") as league:
        disk.failing = 1
        with pytest.raises(season.StorageFailure):
            league.update_club("grey001", name="Lost")
        disk.failing = 0
        other = sqlite3.connect(tmp_path / "league.db")
        other.execute("BEGIN IMMEDIATE")
        other.close()
        assert league.club("grey001").name == "grey001"


def test_a_club_that_a_redo_sends_to_another_round_brings_the_roster_that_it_had_locked(tmp_path):
    league = make(tmp_path, grey=4)
    league.import_members([MemberInput("grey002", "stays"), MemberInput("grey004", "moves")])
    play(league, 1)
    to_week(league, 2, "draw")
    league.import_members([MemberInput("grey002", "moves")])
    order = ["grey001", "grey003", "grey002", "grey004"]
    league.amend(in_order("S7-grey-weekly-1-001", order), reason="miscounted", published="redo")
    locked = {club: league.roster(club, locked_for="S7-grey-weekly-2") for club in order[2:]}
    assert {club: [row.member for row in rows] for club, rows in locked.items()} == {
        "grey002": ["stays"],
        "grey004": ["moves"],
    }


def test_a_round_cannot_be_put_on_the_hour_of_a_postponed_battlefield(tmp_path):
    league = make(tmp_path, bronze=2)
    to_week(league, 1, "draw")
    league.postpone("S7-bronze-weekly-1-001", "2027-03-14T20:00", reason="an outage")
    with pytest.raises(season.Refusal, match=r"S7-bronze-weekly-1.* at the same time"):
        league.postpone("S7-bronze-weekly-2", "2027-03-14T20:30", reason="an outage")


def test_later_rounds_cannot_be_moved_on_to_the_hour_of_an_earlier_one(tmp_path):
    league = make(tmp_path, bronze=2)
    league.postpone("S7-bronze-weekly-1", "2027-03-21T20:00", reason="an outage")
    with pytest.raises(season.Refusal, match=r"S7-bronze-weekly-1.* at the same time"):
        league.postpone("S7-bronze-weekly-2", "2027-03-14T20:00", reason="an outage", with_later=True)


def test_a_round_that_was_dropped_and_is_needed_again_gets_new_battlefield_ids(tmp_path):
    league = make(tmp_path, league=3, options={"rules": rules("football", once=("legs = 2", "legs = 1"))})
    to_week(league, 1, "draw")
    old = {fixture.battlefield for fixture in league.fixtures()}
    league.disband("league003")
    league.postpone_season(1, "2027-04", reason="a club short")
    league.import_clubs([ClubInput("newcomer")])
    assert to_week(league, 1, "draw").ok
    new = {fixture.battlefield for fixture in league.fixtures()}
    assert len(old) == len(new) == 3
    assert not old & new


def test_a_later_disbanding_does_not_hide_that_a_correction_changes_a_route(tmp_path):
    league = make(tmp_path, grey=4)
    play(league, 1)
    league.disband("grey001")
    rows = in_order("S7-grey-weekly-1-001", ["grey001", "grey003", "grey002", "grey004"])
    changes = league.amend(rows, reason="miscounted", dry_run=True).published
    assert {change.club: change.after for change in changes} == {
        "grey002": "no further",
        "grey003": "on to S7-grey-advancement-2",
    }


def test_a_later_disbanding_does_not_hide_that_a_correction_changes_a_cut(tmp_path):
    league = make(tmp_path, bronze=4, options={"rules": rules(cut=("top = 200", "top = 2"))})
    play(league, 1, 2, 3, 4)
    to_week(league, 5, "draw")
    league.disband("bronze001")
    changes = league.adjust("bronze002", -5, reason="a fine", dry_run=True).published
    assert {change.club: change.after for change in changes} == {"bronze002": "not in", "bronze003": "in"}


def test_a_later_disbanding_does_not_hide_that_a_correction_changes_the_moves(tmp_path):
    league = make(tmp_path, bronze=3)
    play_season(league)
    league.disband("bronze001")
    league.adjust("bronze002", -10, reason="a fine", published="redo")
    moves = {move.club: move.to for move in league.moves()}
    assert moves == {"bronze001": "blue", "bronze003": "blue", "bronze002": "grey"}


@pytest.mark.parametrize(
    ("following", "moves", "islands"),
    [
        ("football", dict.fromkeys(("grey", "bronze", "blue"), "league"), ["league", "league", "league"]),
        (rules(lower=('"grey"', '"white"')), {"grey": "white"}, ["blue", "white", "blue"]),
    ],
)
def test_a_move_that_is_redone_strands_no_club_on_an_island_that_is_no_more(
    tmp_path, following, moves, islands
):
    league = make(tmp_path, bronze=3, months=2)
    league.use_rules(following, moves=moves)
    play_season(league)
    league.adjust("bronze002", -10, season=7, reason="a fine", published="redo")
    assert [row.island for row in league.clubs()] == islands
    assert [island for _, island in sorted((r.club, r.island) for r in league.standings(season=8))] == islands


def test_a_club_whose_walkover_is_taken_back_is_let_into_the_weekly_that_it_had_left(tmp_path):
    league = make(tmp_path, grey=2)
    play(league, 1)
    to_week(league, 3, "draw")
    league.void("S7-grey-weekly-1-001", reason="a crash", published="redo")
    league.postpone("S7-grey-weekly-2", "2027-03-20T10:00", reason="to be played again")
    league.advance("2027-03-20T11:00")
    league.import_results(in_order("S7-grey-weekly-2-r2-001", ["grey001", "grey002"]))
    assert entrants(league, "weekly", 3) == ["grey002"]


def test_a_stop_starts_the_grace_again_for_a_battlefield_that_is_fought_again_in_a_closed_season(tmp_path):
    now = [datetime(2027, 2, 28, tzinfo=UTC)]
    book = rules(grace=("first_season = 7\n\n", 'first_season = 7\ngrace = "2d"\n\n'))
    league = make(tmp_path, bronze=2, options={"rules": book, "manual_clock": None, "clock": lambda: now[0]})
    while league.seasons()[0].state != "closed":
        now[0] += timedelta(hours=12)
        league.advance()
        league.import_results(
            [row for f in league.fixtures(open=True) if f.ends < now[0] for row in by_id(f)]
        )
    name = "S7-bronze-monthly-5-001"
    league.refight(name, now[0] + timedelta(hours=3), reason="a protest", published="keep")
    now[0] += timedelta(days=5)
    league.advance()
    assert league.fixture(name).state == "overdue"


def test_a_round_that_was_dropped_and_is_needed_again_keeps_its_multiplier(tmp_path):
    prize = ("legs = 2", 'legs = 1\nrewards = [{ ranks = "1", items = { coin = 7 } }]')
    league = make(tmp_path, league=3, options={"rules": rules("football", once=prize)})
    to_week(league, 1, "draw")
    league.multiply_rewards("S1-league-match-3", 2, reason="a feast")
    league.disband("league003")
    league.postpone_season(1, "2027-04", reason="a club short")
    league.import_clubs([ClubInput("newcomer")])
    play_season(league)
    assert [row.amount for row in league.rewards()] == [7, 7, 14]


def test_the_tally_that_a_placed_club_leaves_behind_is_rebuilt_in_the_same_spelling(tmp_path):
    league = make(tmp_path, grey=1, bronze=2)
    play(league, 1)
    league.adjust("bronze001", "0.5", reason="a bonus")
    league.adjust("bronze001", "0.5", reason="another")
    league.place_club("bronze001", "grey", reason="an appeal")
    assert league.check_replay() == []


def test_a_battlefield_is_not_fought_again_on_the_hour_of_a_round_that_went_on_without_it(tmp_path):
    league = make(tmp_path, bronze=2)
    play(league, 1, 2, 3, 4)
    to_week(league, 5, "draw")
    terms = {"reason": "a protest", "published": "keep"}
    with pytest.raises(season.Refusal, match=r"S7-bronze-monthly-5 at the same time"):
        league.refight("S7-bronze-weekly-4-001", "2027-03-28T20:00", **terms)
    league.refight("S7-bronze-weekly-4-001", "2027-03-29T20:00", **terms)
    with pytest.raises(season.Refusal, match=r"S7-bronze-weekly-4 at the same time"):
        league.postpone("S7-bronze-monthly-5", "2027-03-29T20:00", reason="an outage")


def test_a_battlefield_is_not_fought_again_on_the_hour_of_the_next_season(tmp_path):
    league = make(tmp_path, bronze=2, months=2)
    play_season(league)
    with pytest.raises(season.Refusal, match=r"S8-.*-1 at the same time"):
        league.refight("S7-bronze-monthly-5-001", "2027-04-03T20:00", reason="a protest", published="keep")


def test_a_member_who_left_just_before_a_club_disbanded_does_not_come_back_with_it(tmp_path):
    league = make(tmp_path, grey=2)
    league.import_members([MemberInput("grey001", "left"), MemberInput("grey002", "stayed")])
    league.remove_members("left")
    for club in ("grey001", "grey002"):
        league.disband(club)
        league.restore_club(club, reason="an appeal")
    assert [row.member for row in league.members()] == ["stayed"]


def test_a_merged_club_that_is_restored_after_the_close_has_the_move_that_its_row_earned(tmp_path):
    league = make(tmp_path, bronze=2, months=2)
    league.merge_club("bronze002", "bronze001", reason="too few")
    play_season(league)
    league.restore_club("bronze002", reason="an appeal")
    # It took no place in Bronze's monthly, and such clubs go down.
    assert league.club("bronze002").island == "grey"
