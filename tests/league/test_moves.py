from collections import Counter

import pytest

import season
from season import MemberInput, ResultInput
from tests.league.builders import (
    by_id,
    entrants,
    ids,
    in_order,
    make,
    play,
    play_season,
    rules,
    table,
    to_week,
)


def moves(league, number=7):
    return {move.club: move.to for move in league.moves(season=number)}


def test_greys_top_four_advance_keep_their_points_and_play_no_more_weeklies(tmp_path):
    league, grey = make(tmp_path, grey=13), ids("grey", 13)
    play(league, 1, 2, 3, 4)
    # Of 13 and of 9 the top four go; of 5, half rounded up.
    assert [entrants(league, "advancement", week) for week in (2, 3, 4)] == [grey[:4], grey[:8], grey[:11]]
    assert [entrants(league, "weekly", week) for week in (2, 3, 4)] == [grey[4:], grey[8:], grey[11:]]
    assert league.standings()[0].points == 20 + 3 * 2 * 20
    play(league, 5)
    assert entrants(league, "monthly", 5) == grey[:11]
    assert moves(league) == dict.fromkeys(grey[:8], "bronze")


def test_monthly_entrants_stand_above_the_rest_once_drawn_and_a_no_show_does_not_go_up(tmp_path):
    league = make(tmp_path, options={"rules": rules(cut=("top = 200", "top = 4"))}, bronze=6)
    a, b, c, d, e, f = ids("bronze", 6)
    play(league, 1, 2, 3, 4)
    assert [(row.cut, row.to) for row in league.standings()] == [
        *[("monthly", "blue")] * 3,
        ("monthly", "grey"),
        *[(None, "grey")] * 2,
    ]
    to_week(league, 5)
    league.adjust(f, 1000, reason="a gift", published="keep")
    field = "S7-bronze-monthly-5-001"
    league.import_results([ResultInput(field, a, status="no-show"), *in_order(field, [b, c, d])])
    assert table(league) == [b, c, d, a, f, e]
    assert league.standings()[4].behind_on == "qualified"
    assert moves(league) == {b: "blue", c: "blue", d: "grey", a: "grey", e: "grey", f: "grey"}


def test_a_club_that_never_played_is_not_in_the_monthly(tmp_path):
    league = make(tmp_path, moon=3)
    league.update_club("moon001", auto_signup=False)
    play_season(league)
    assert moves(league) == {"moon002": "golden", "moon003": "golden", "moon001": "blue"}


def test_a_disbanded_clubs_results_stand_and_its_place_goes_to_the_next_in_line(tmp_path):
    league = make(tmp_path, months=2, grey=10, bronze=3)
    to_week(league, 1)
    league.disband("grey001")
    play(league, 1, 2, 3, 4)
    assert entrants(league, "advancement", 2) == ids("grey", 5)[1:]
    assert [(row.place, row.week) for row in league.results(club="grey001")] == [(1, 1)]
    to_week(league, 5)
    league.disband("bronze001")
    play(league, 5)
    assert {club: to for club, to in moves(league).items() if "bronze" in club} == {
        "bronze002": "blue",
        "bronze003": "blue",
    }
    assert not {"grey001", "bronze001"} & set(table(league, season=8))


def test_an_island_on_which_nobody_took_a_place_has_no_moves(tmp_path):
    league = make(tmp_path, auto=False, bronze=3, golden=2)
    play_season(league, lambda f: [ResultInput(f.battlefield, club, status="no-show") for club in f.clubs])
    assert league.moves() == []


def test_seeds_go_by_the_island_played_on_then_by_rank(tmp_path):
    league = make(tmp_path, months=2, bronze=3, moon=3, golden=2)
    play_season(league)
    assert table(league, "blue", season=8) == ["golden001", "golden002", "moon003", "bronze001", "bronze002"]


def test_the_flat_seasons_have_no_moves_and_from_season_7_everyone_starts_on_grey(tmp_path):
    league = make(tmp_path, months=2, options={"first_season": 6}, salt=5)
    assert {(r.island, r.client_name, r.type, r.map) for r in league.calendar(season=6)} == {
        ("salt", "WEEK", 15, 7)
    }
    play_season(league, lambda fixture: in_order(fixture.battlefield, sorted(fixture.clubs, reverse=True)))
    assert league.moves() == []
    assert [row.played for row in league.standings(season=6)] == [4] * 5
    assert table(league, "grey", season=7) == ids("salt", 5)[::-1]


def test_with_everyone_playing_the_islands_stay_at_280_200_80_and_40(tmp_path):
    """That they get there from Grey is in tests/odds/test_balance.py."""
    sizes = {"grey": 600, "bronze": 280, "blue": 200, "moon": 80, "golden": 40}
    league = make(tmp_path, options={"rules": rules(no_rewards=('to = "members", ', ""))}, **sizes)
    play_season(league)
    assert Counter((move.from_, move.to) for move in league.moves()) == {
        ("grey", "bronze"): 160, ("bronze", "grey"): 160, ("bronze", "blue"): 120, ("blue", "bronze"): 120,
        ("blue", "moon"): 80, ("moon", "blue"): 40, ("moon", "golden"): 40, ("golden", "blue"): 40,
    }  # fmt: skip
    assert {row.island: row.clubs for row in league.islands()} == sizes


def test_rewards_go_to_the_club_or_its_locked_roster_when_the_round_or_season_settles(tmp_path):
    league = make(tmp_path, bronze=3)
    league.import_members([MemberInput("bronze001", "a"), MemberInput("bronze001", "b/c")])
    to_week(league, 1, "starts")
    league.remove_members("a")
    league.import_results(by_id(league.fixtures()[0]))
    assert league.rewards() == []
    to_week(league, 1)
    assert [(r.key, r.member, r.amount) for r in league.rewards(club="bronze001")] == [
        ("S7-bronze-weekly-1/bronze001//salt-coin/1", None, 200),
        ("S7-bronze-weekly-1/bronze001/a/gem/1", "a", 10),
        ("S7-bronze-weekly-1/bronze001/b%2Fc/gem/1", "b/c", 10),
    ]
    play_season(league)
    totals = Counter()
    for row in league.rewards(club="bronze001"):
        totals[row.member, row.item] += row.amount
    assert totals == {
        (None, "salt-coin"): 4 * 200 + 600 + 2000 + 600,
        (None, "bronze-trophy"): 1,
        ("a", "gem"): 10,
        ("b/c", "gem"): 4 * 10 + 30 + 40,
    }


def test_a_game_collects_each_grant_until_it_acknowledges_it(tmp_path):
    league = make(tmp_path, bronze=3)
    league.import_members(MemberInput("bronze001", f"m{n}") for n in range(5))
    play(league, 1, 2)
    paid = []
    while batch := league.collect("mail", limit=4):
        assert league.collect("mail", limit=4) == batch
        paid += batch
        league.acknowledge("mail", batch[-1].cursor)
    assert paid == league.rewards() == league.collect("audit")
    assert len(paid) == 2 * (3 + 5)
    assert league.acknowledge("mail", paid[0].cursor).changed == 0
    league.replay()
    assert league.collect("mail") == []
    with pytest.raises(season.Refusal, match="no grant has the cursor"):
        league.acknowledge("mail", "999999-0-0")


def test_a_clubs_history_reads_as_sentences(tmp_path):
    league = make(tmp_path, auto=False, grey=2)
    league.advance("2027-03-01")
    league.sign_up_all()
    play_season(league)
    told = iter(row.text for row in league.history(club="grey001"))
    for sentence in (
        "grey001: Joined the league as grey001, on grey",
        "grey001: Signed up for S7-grey-weekly-1",
        "grey001: Entered in S7-grey-weekly-1",
        "grey001: Drawn in S7-grey-weekly-1-001, in a battlefield of 2 (starting 2027-03-06T20:00:00+08:00)",
        "grey001: Came 1st of 2 in S7-grey-weekly-1-001 (points +20, score 1,000)",
        "grey001: Went on to S7-grey-advancement-2",
        "grey001: Finished season 7 1st on grey",
        "grey001: Promoted from grey to bronze",
    ):
        assert sentence in told
    assert "seed" not in league.history(public=True)[0].data


def test_disbanding_later_does_not_change_the_zones_as_of_before(tmp_path):
    league = make(tmp_path, bronze=3)
    play(league, 1)
    then = league.standings(as_of="2027-03-07")
    league.advance("2027-03-08")
    league.disband("bronze001")
    assert league.standings(as_of="2027-03-07") == then
    assert [row.zone for row in then] == ["promotion", "promotion", "relegation"]
    assert [row.zone for row in league.standings(as_of="2027-03-08")] == [
        "disbanded",
        "promotion",
        "promotion",
    ]
