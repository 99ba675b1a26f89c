"""A bracket that is played when ready. A club is one letter, and seeds go by the alphabet."""

from datetime import timedelta

import pytest

import season
from season import AlreadyPublished, ClubInput, MatchInput, Refusal
from tests.tournaments import books
from tests.tournaments.books import DAILY, OPEN, by_name, matches, one, ranks, started, win


def amend(league, winner, loser, published=None):
    return league.amend([MatchInput(winner, loser, 1, 0)], reason="swapped", published=published)


def test_on_the_real_clock_byes_go_to_the_best_and_a_slow_match_holds_up_only_its_own(location):
    with season.create(location, rules="cup") as league:
        league.import_clubs(ClubInput(club, seed=seed) for seed, club in enumerate("abcdefghijkl", 1))
        assert league.start().changed == 1
        assert (league.start().changed, matches(league)) == (0, ["el", "fk", "gj", "hi"])
        win(league, "hi", "el", "ah", "de", "ad")
        assert matches(league) == ["fk", "gj"]
        assert (league.status("a").state, league.health().waiting) == ("qualified", ())
        win(league, "fk", "gj", "bg", "cf", "bc")
        assert league.report("a", 1, "b", 0).champion == "a"
        assert league.report("d", 1, "c", 0).champion is None
        assert ranks(league) == "1a 2b 3d 4c 5e 5f 5g 5h 9i 9j 9k 9l"


def test_a_redo_after_the_final_reopens_only_what_depends_on_it_and_pays_the_new_champion(tmp_path):
    rules = one(OPEN, rewards=[{"ranks": "1", "items": {"cup": 1}}])
    league = started(tmp_path, rules, "abcdefgh")
    by_name(league)
    with pytest.raises(AlreadyPublished, match="--redo to do it again, which withdraws the results"):
        amend(league, "h", "a")
    amend(league, "h", "a", "redo")
    assert matches(league) == ["hd"]
    assert sorted("".join(f.clubs) for f in league.fixtures() if f.state == "finished") == [
        "ah",
        "bc",
        "bg",
        "cf",
        "de",
    ]
    win(league, "hd", "hb")
    assert ranks(league) == "1h 2b 3c 3d 5a 5e 5f 5g"
    assert [(row.club, row.amount) for row in league.rewards()] == [("a", 1), ("a", -1), ("h", 1)]
    assert not league.check_replay()


@pytest.mark.parametrize(("published", "final"), [("keep", "ab"), ("redo-unplayed", "ab"), ("redo", "dc")])
def test_only_a_whole_redo_withdraws_a_result(tmp_path, published, final):
    league = started(tmp_path, one(OPEN), "abcd")
    by_name(league)
    league.amend(
        [MatchInput("d", "a", 1, 0), MatchInput("c", "b", 1, 0)], reason="swapped", published=published
    )
    assert "".join(league.fixtures()[-1].clubs) == final


def test_withdrawal_and_reseeding_are_free_until_the_start(tmp_path):
    league = books.entered(tmp_path, "cup", "abcde")
    league.withdraw("a", "b")
    league.sign_up("b")
    league.import_clubs([ClubInput("e", seed=2), ClubInput("b", seed=5)])
    assert matches(league) == []
    league.start()
    assert matches(league) == ["cd", "eb"]
    by_name(league)
    assert ranks(league).endswith(" 5a")


def test_a_start_needs_two_entrants_and_may_be_scheduled(tmp_path):
    league = books.entered(tmp_path, "cup", "a")
    with pytest.raises(Refusal, match="nobody would have an opponent"):
        league.start()
    assert (league.schedule("2027-03-06T19:00").changed, league.schedule("2027-03-06T19:00").changed) == (
        1,
        0,
    )
    league.import_clubs([ClubInput("b")])
    league.advance("2027-03-06T18:59")
    assert matches(league) == []
    league.advance("2027-03-06T19:00")
    assert matches(league) == ["ab"]


def test_a_late_entrant_takes_a_bye_that_is_unplayed(tmp_path):
    league = started(tmp_path, "cup", "abcdef")
    win(league, "cf", "bc")
    assert league.import_clubs([ClubInput("x"), ClubInput("y")]).notes == (
        "x takes the bye of seat 8",
        "y is too late: no bye is left unplayed",
    )
    assert matches(league) == ["ax", "de"]


def test_the_unbeaten_side_must_lose_twice(tmp_path):
    league = started(tmp_path, "double-cup", "abc")
    win(league, "bc", "ab", "cb", "ca")
    assert [row.label for row in league.fixtures(open=True)] == ["reset"]
    win(league, "ca")
    assert ranks(league) == "1c 2a 3b"


@pytest.mark.parametrize(("away_goals", "champion"), [(True, "a"), (False, None)])
def test_two_legs_go_by_the_aggregate_then_away_goals_then_penalties(tmp_path, away_goals, champion):
    league = started(tmp_path, one(OPEN | {"legs": 2, "away_goals": away_goals}), "ab")
    assert matches(league) == ["ba"]
    with pytest.raises(Refusal, match="first leg has no shoot-out"):
        league.report("b", 1, "a", 1, penalties=(3, 1))
    league.report("b", 2, "a", 1)
    if champion:
        assert league.report("a", 1, "b", 0).champion == champion
    else:
        with pytest.raises(Refusal, match="level over its two legs"):
            league.report("a", 1, "b", 0)
        assert league.report("a", 1, "b", 0, penalties=(2, 4)).champion == "b"


def test_the_games_of_a_tie_may_differ_by_round(tmp_path):
    league = started(tmp_path, one(OPEN | {"best_of": 3, "ties": {"final": {"best_of": 5}}}), "abc")
    with pytest.raises(Refusal, match="best of 3"):
        league.report("b", 3, "c", 0)
    league.report("b", 2, "c", 0)
    with pytest.raises(Refusal, match="best of 5"):
        league.report("a", 2, "b", 1)
    assert league.report("a", 3, "b", 2).champion == "a"


def test_entrants_may_start_in_a_later_round(tmp_path):
    league = started(tmp_path, one(OPEN | {"slots": [1, [2, [3, 4]]]}), "abcde")
    for pair in ("cd", "bc", "ab"):
        assert matches(league) == [pair]
        win(league, pair)
    assert ranks(league) == "1a 2b 3c 4d 5e"


def test_entrants_may_start_in_the_losers_bracket(tmp_path):
    page = OPEN | {"format": "double-elimination", "reset": False, "slots": [1, 2], "lower_slots": [3, 4]}
    league = started(tmp_path, one(page), "abcd")
    assert matches(league) == ["ab", "cd"]
    win(league, "ab", "dc", "db", "da")
    assert ranks(league) == "1d 2a 3b 4c"


def test_a_match_that_has_not_begun_may_be_put_earlier_or_given_a_time(tmp_path):
    league = books.entered(tmp_path, one(OPEN | {"third_place": True}, calendar=DAILY), "abcd")
    league.schedule("2027-04")
    league.advance("2027-04-03T12:00")
    first = league.fixtures()[0]
    league.postpone(first.battlefield, first.starts - timedelta(hours=5), reason="both are here")
    with pytest.raises(Refusal, match="cannot start so soon"):
        league.postpone("S1-cup-ko-final", "2027-04-03T20:00", reason="before its semi-finals end")
    league.advance("2027-04-03T14:00")
    assert league.report("a", 1, "d", 0).changed == 1
    with pytest.raises(Refusal, match="before its battle starts"):
        league.report("b", 1, "c", 0)


def test_a_match_without_a_date_is_never_late(tmp_path):
    league = started(tmp_path, "cup", "abcd")
    league.postpone(league.fixtures()[0].battlefield, "2027-03-07T10:00", reason="agreed")
    league.advance("2027-04-30")
    assert [row.state for row in league.fixtures()] == ["overdue", "open"]


def test_too_many_entrants_are_refused_at_the_start(tmp_path):
    league = books.entered(tmp_path, "cup", [f"p{n}" for n in range(2_049)])
    with pytest.raises(Refusal, match="holds up to 2,048"):
        league.start()
    assert league.seasons() == []


def test_a_rematch_that_ends_alike_is_new_unless_its_file_has_been_seen(tmp_path):
    league = started(tmp_path, "double-cup", "abcd")
    win(league, "ad", "bc")
    second = [MatchInput("a", "b", 2, 1), MatchInput("c", "d", 2, 1)]
    league.import_results(second)
    assert league.import_results([*second, MatchInput("b", "c", 2, 0)]).changed == 1
    assert (league.import_results(second).changed, matches(league)) == (0, ["ab"])
    assert [league.import_results(second[:1]).changed for _ in range(2)] == [1, 0]
    assert ranks(league) == "1a 2b 3c 4d"


def test_the_home_side_tells_two_legs_that_end_alike_apart(tmp_path):
    league = started(tmp_path, one(OPEN | {"legs": 2}), "ab")
    league.report("b", 0, "a", 1)
    assert league.import_results([MatchInput("b", "a", 0, 1)]).changed == 0
    assert league.import_results([MatchInput("a", "b", 1, 0)]).changed == 1
