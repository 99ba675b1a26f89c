"""Who is in a round."""

from domain.league import entering, island_table
from domain.league.entries import Applicant
from domain.league.outlook import Prospects
from domain.league.rulebook import Rosters
from tests.rules.given import Given, at

WEEKLY = {"id": "weekly", "weeks": [1, 2]}
QUALIFIER = WEEKLY | {"routes": [{"to": "upper", "weeks": [1], "top": 1}]}
UPPER = {"id": "upper", "weeks": [2], "enter": "routes"}


def final(**cut):
    return {"id": "final", "weeks": [3], "enter": "table", "cut": cut}


def test_a_club_comes_by_its_last_answer_or_else_by_its_standing_order():
    season = Given("abcd", WEEKLY, idle="cd")
    season.said = {"b": False, "c": True}
    lock = entering.lock(season, season["weekly-1"])
    assert (lock.field, lock.by_standing_order) == (["a", "c"], {"a"})


def test_a_club_with_too_small_a_roster_is_left_out():
    season = Given("abc", WEEKLY, small="b")
    season.rosters = Rosters(least=1)
    assert season.field("weekly-1") == "ac"


def test_a_stage_for_all_asks_nobody():
    season = Given("abc", WEEKLY | {"enter": "all"}, idle="abc")
    assert season.field("weekly-1") == "abc"


def test_a_lock_that_is_done_again_takes_no_new_standing_order():
    season = Given("abc", WEEKLY)
    season["weekly-1"].holds, season.said = True, {"a": True, "b": True}
    assert season.field("weekly-1") == "ab"


def test_a_club_that_was_sent_on_plays_there_and_not_in_the_open_round():
    season = Given("abc", QUALIFIER, UPPER).play("weekly-1", "bac")
    assert (season.field("upper-2"), season.field("weekly-2")) == ("b", "ac")


def test_a_place_that_was_given_stays_empty_when_its_club_disbands():
    season = Given("abc", QUALIFIER, UPPER).play("weekly-1", "bac")
    season.disbanded.add("b")
    assert entering.lock(season, season["upper-2"]) == ([], set(), {"b"})


def test_a_cut_takes_the_top_of_the_table():
    season = Given("abcd", WEEKLY, final(top=2)).play("weekly-1", "dcba").play("weekly-2", "dcba")
    assert season.field("final-3") == "cd"


def test_a_cut_may_skip_the_top():
    season = Given("abcd", WEEKLY, final(top=2, skip=1)).play("weekly-1", "dcba").play("weekly-2", "dcba")
    assert season.field("final-3") == "bc"


def test_a_share_is_of_the_clubs_that_played():
    season = Given("abcd", WEEKLY, final(top="50%"), idle="cd").play("weekly-1", "ba").play("weekly-2", "ba")
    assert season.field("final-3") == "b"


def test_a_club_that_disbands_before_a_cut_passes_its_place_on():
    season = Given("abcd", WEEKLY, final(top=2)).play("weekly-1", "abcd").play("weekly-2", "abcd")
    season.disbanded.add("a")
    assert season.field("final-3") == "bc"


def test_a_head_to_head_stage_is_seeded_by_the_table():
    cup = {"id": "cup", "enter": "all", "format": "single-elimination"}
    season = Given("abcd", WEEKLY, cup).play("weekly-1", "cadb").play("weekly-2", "cadb")
    assert season.field("cup-3") == "cadb"


def outlook(season, club):
    entries = season.entries_of(season.island.rounds, club)
    found = Prospects(
        season, Applicant(club), entries, lambda: [row.tally for row in island_table.of_island(season)], at(0)
    ).outlook()
    return found.state, found.round.id if found.round else found.reason


def test_a_club_is_told_of_the_round_that_will_take_it():
    season = Given("abc", QUALIFIER, UPPER).play("weekly-1", "bac")
    assert outlook(season, "b") == ("qualified", "S1-i-upper-2")


def test_a_club_waits_while_a_result_decides_where_it_plays():
    season = Given("abc", QUALIFIER, UPPER)
    season.drawn("weekly-1")
    assert outlook(season, "b") == ("waiting", "waiting for the results of S1-i-weekly-1")


def test_a_club_below_the_cut_is_out():
    season = Given("abc", WEEKLY, final(top=2)).play("weekly-1", "abc").play("weekly-2", "abc")
    assert [outlook(season, club)[0] for club in "abc"] == ["qualified", "qualified", "out"]
