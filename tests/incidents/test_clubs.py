"""Placing, restoring and merging clubs in a whole league."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import season
from season import ClubInput, MemberInput
from tests.league.builders import entrants, ids, in_order, make, play, play_season, rules, table, to_week

WHY = {"reason": "the organiser's call"}
COPPER = rules(renamed=('"bronze"', '"copper"'))
SMALL_CUT = {"rules": rules(cut=("top = 200", "top = 3"))}


def refused(code, call, *args, **options):
    with pytest.raises(season.Refusal) as raised:
        call(*args, **options)
    assert raised.value.code == code
    return str(raised.value)


def points(league, island, **options):
    return {row.club: row.points for row in league.standings(island=island, **options)}


def members(league, club):
    return sorted(row.member for row in league.members(club))


def odds(league, island):
    with ThreadPoolExecutor(1) as executor:
        return league.odds(island=island, futures=40, executor=executor)


def test_a_club_placed_in_mid_season_leaves_its_points_and_its_past_behind(location):
    league = make(location, bronze=4, blue=2)
    play(league, 1)
    then = league.about().now
    to_week(league, 2, "signup_opens")
    preview = league.place_club("bronze001", "blue", dry_run=True, **WHY)
    assert league.place_club("bronze001", "blue", version=preview.version, **WHY) == preview
    assert points(league, "bronze") == {"bronze002": 19, "bronze003": 18, "bronze004": 17}
    assert points(league, "blue") == {"blue001": 20, "blue002": 19, "bronze001": 0}
    assert points(league, "bronze", as_of=then)["bronze001"] == 20
    assert table(league, "blue", as_of=then) == ids("blue", 2)
    play(league, 2)
    league.amend(in_order("S7-bronze-weekly-1-001", ids("bronze", 4)[::-1]), **WHY)
    assert points(league, "blue")["bronze001"] == 18
    league.place_club("bronze001", "bronze", **WHY)
    assert points(league, "bronze")["bronze001"] == 17
    play_season(league)
    assert sorted(table(league, season=7)) == [row.club for row in league.clubs()]
    assert league.check_replay() == []


def test_a_placed_club_takes_its_answer_along_and_cannot_leave_a_locked_round(tmp_path):
    league = make(tmp_path, auto=False, bronze=3, blue=1)
    league.update_club("bronze002", auto_signup=True)
    to_week(league, 1, "signup_opens")
    league.sign_up("bronze001", "blue001")
    league.withdraw("bronze002")
    for club in ids("bronze", 3):
        league.place_club(club, "blue", **WHY)
    to_week(league, 1, "draw")
    assert entrants(league, "weekly", 1, "blue") == ["blue001", "bronze001"]
    assert entrants(league, "weekly", 1, "bronze") == []
    refused("in-a-round", league.place_club, "bronze001", "grey", **WHY)
    assert league.place_club("bronze001", "blue", **WHY).changed == 0


def test_a_place_in_a_cut_passes_on_and_odds_know_it(tmp_path):
    league = make(tmp_path, bronze=5, options=SMALL_CUT)
    play(league, 1, 2, 3)
    league.place_club("bronze001", "grey", **WHY)
    rows = odds(league, "bronze")
    assert [(row.rank, row.club) for row in rows] == list(enumerate(ids("bronze", 5)[1:], 1))
    assert [round(sum(getattr(r, one) for r in rows), 6) for one in ("first", "qualify", "promotion")] == [
        1,
        3,
        2,
    ]
    assert sum(row.mean_rank for row in rows) == pytest.approx(10, abs=0.05)
    play_season(league)
    assert entrants(league, "monthly", 5, "bronze") == ids("bronze", 4)[1:]
    assert not [row for row in league.rewards(club="bronze001") if row.source.startswith("S7-bronze.")]


def test_in_a_knockout_its_place_stays_empty_and_a_latecomer_is_last(tmp_path):
    league = make(tmp_path, golden=4, moon=1)
    play(league, 1)
    league.place_club("golden001", "blue", **WHY)
    assert "no round takes it" in league.place_club("moon001", "golden", **WHY).notes[-1]
    assert odds(league, "golden")[-1].first == 0
    play_season(league)
    assert entrants(league, "winners", 2) == ["golden002"]
    assert table(league, "golden", season=7) == ["golden002", "golden003", "golden004", "moon001"]
    assert league.check_replay() == []


def test_a_placing_outlasts_a_correction_of_the_season_before(tmp_path):
    league = make(tmp_path, bronze=3, months=2)
    play_season(league)
    league.place_club("bronze002", "moon", **WHY)
    league.adjust("bronze002", -50, season=7, published="redo", **WHY)
    assert [row.island for row in league.clubs()] == ["blue", "moon", "blue"]
    assert table(league, "moon", season=8) == ["bronze002"]


def test_a_restored_club_has_its_row_its_sign_up_and_its_free_members_again(location):
    league = make(location, bronze=3)
    league.import_members(MemberInput("bronze001", name, power=7) for name in "pqrs")
    play(league, 1)
    league.disband("bronze001")
    gone = league.about().now
    league.import_members([MemberInput("bronze002", "q")])
    league.ban_member("r", **WHY)
    play(league, 2)
    league.restore_club("bronze001", **WHY)
    assert [(row.member, row.power) for row in league.roster("bronze001")] == [("p", 7), ("s", 7)]
    assert league.standings(island="bronze", as_of=gone)[0].zone == "disbanded"
    play(league, 3)
    assert points(league, "bronze")["bronze001"] == 40
    assert league.restore_club("bronze001", **WHY).changed == 0
    assert league.check_replay() == []


def test_a_club_that_is_restored_has_no_claim_to_a_move_that_it_missed(tmp_path):
    league = make(tmp_path, bronze=6, months=2)
    play(league, 1, 2, 3, 4)
    to_week(league, 5, "draw")
    league.disband("bronze001")
    play_season(league)
    league.restore_club("bronze001", **WHY)
    assert table(league, "bronze", season=8) == ["bronze001"]
    done = league.adjust("bronze005", -50, season=7, published="redo", **WHY)
    assert {move.club: move.after for move in done.moves} == {"bronze005": "grey", "bronze006": "blue"}


def test_a_merge_moves_the_members_and_keeps_the_higher_island_after_both_moves(location):
    league = make(location, grey=3, bronze=3, months=3)
    league.import_members(MemberInput("bronze001", name) for name in "pq")
    league.ban_member("q", **WHY)
    play(league, 1, 2, 3, 4)
    to_week(league, 5, "draw")
    league.merge_club("bronze001", "grey003", **WHY)
    assert (members(league, "grey003"), league.club("grey003").island) == (["p"], "grey")
    assert league.standings(island="bronze")[0].to == "blue"
    assert league.merge_club("bronze001", "grey003", **WHY).changed == 0
    play_season(league)
    assert table(league, "blue", season=8) == ["bronze002", "grey003"]
    done = league.adjust("bronze001", -50, season=7, published="redo", **WHY)
    assert {move.club: move.after for move in done.moves} == {"bronze003": "blue", "grey003": "grey"}
    assert table(league, "blue", season=8) == ["bronze002", "bronze003"]
    assert "bronze001" not in table(league, season=8)
    assert "Took in bronze001" in " ".join(row.text for row in league.history(club="grey003"))
    assert league.check_replay() == []


def test_a_merge_does_not_save_an_island_from_relegation(tmp_path):
    league = make(tmp_path, grey=1, moon=2, months=2)
    league.update_club("grey001", auto_signup=False)
    league.merge_club("moon002", "grey001", **WHY)
    assert {row.club: row.relegation for row in odds(league, "moon")}["moon002"] == 1
    play_season(league)
    assert league.club("grey001").island == "blue"


def test_a_merge_between_seasons_counts_at_once_and_follows_a_correction(tmp_path):
    league = make(tmp_path, bronze=3)
    play_season(league)
    league.import_clubs([ClubInput("new")])
    league.merge_club("bronze002", "new", **WHY)
    assert league.club("new").island == "blue"
    league.adjust("bronze002", -50, published="redo", **WHY)
    assert league.club("new").island == "grey"


def test_restoring_a_merged_club_calls_the_merge_off(tmp_path):
    league = make(tmp_path, auto=False, grey=1, moon=1)
    league.import_members([MemberInput("moon001", "p"), MemberInput("grey001", "q")])
    league.merge_club("moon001", "grey001", **WHY)
    league.restore_club("moon001", **WHY)
    assert (members(league, "moon001"), members(league, "grey001")) == (["p"], ["q"])
    play_season(league)
    assert [row.island for row in league.clubs()] == ["grey", "moon"]


def test_a_banned_club_is_not_merged(tmp_path):
    league = make(tmp_path, grey=2)
    league.ban_club("grey001", **WHY)
    refused("banned", league.merge_club, "grey001", "grey002", **WHY)
    refused("banned", league.merge_club, "grey002", "grey001", **WHY)


def test_a_renamed_island_keeps_its_clubs_its_arrivals_and_their_seeds(location):
    league = make(location, grey=3, bronze=1, blue=3, months=2)
    league.disband("bronze001")
    assert "--move bronze=ISLAND" in refused("islands-lost", league.use_rules, COPPER)
    preview = league.use_rules(COPPER, moves={"bronze": "copper"}, dry_run=True)
    refused("out-of-date", league.use_rules, COPPER, moves={"bronze": "grey"}, version=preview.version)
    assert league.use_rules(COPPER, moves={"bronze": "copper"}, version=preview.version) == preview
    assert league.use_rules(COPPER).changed == 0
    play_season(league)
    assert table(league, "copper", season=8) == ["blue003", "grey001", "grey002"]
    league.adjust("blue002", -50, season=7, published="redo", **WHY)
    league.restore_club("bronze001", **WHY)
    assert table(league, "copper", season=8) == ["blue002", "bronze001", "grey001", "grey002"]
    assert league.check_replay() == []


def test_between_seasons_the_clubs_of_a_renamed_island_move_at_once(tmp_path):
    league = make(tmp_path, bronze=2, months=0)
    league.use_rules(COPPER, moves={"bronze": "copper"})
    assert [row.club for row in league.clubs(island="copper")] == ids("bronze", 2)


def test_a_disbanded_id_is_not_registered_but_the_league_s_own_list_may_be_sent_again(tmp_path):
    league = make(tmp_path, grey=2)
    league.disband("grey001")
    for rows in (
        [ClubInput("grey001")],
        [ClubInput("grey001", "grey001")],
        [ClubInput("a"), ClubInput("grey001")],
    ):
        refused("disbanded", league.import_clubs, rows)
    refused("disbanded", league.update_club, "grey001")
    again = league.import_clubs(map(ClubInput, ids("grey", 2)))
    assert (again.changed, again.notes) == (0, ("grey001 has disbanded, and stays so",))
