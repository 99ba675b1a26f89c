from datetime import datetime

import pytest

import season
from season import ClubInput, MemberInput
from tests.league.builders import by_id, entrants, ids, make, play, rules, to_week


def refusal(call, *args, **kwargs):
    with pytest.raises(season.Refusal) as refused:
        call(*args, **kwargs)
    return refused.value


def test_a_weekly_takes_only_clubs_that_signed_up(tmp_path):
    league = make(tmp_path, auto=False, bronze=5)
    league.update_club("bronze004", auto_signup=True)
    league.update_club("bronze005", auto_signup=True)
    league.advance("2027-03-01")
    league.sign_up("bronze001", "bronze002")
    league.withdraw("bronze002", "bronze005")
    to_week(league, 1)
    assert entrants(league, "weekly", 1) == ["bronze001", "bronze004"]


def test_signup_opens_on_monday_and_is_closed_at_22_00_on_friday(tmp_path):
    league = make(tmp_path, auto=False, bronze=2)
    assert "opens for S7-bronze-weekly-1 at 2027-03-01T00:00" in str(refusal(league.sign_up, "bronze001"))
    league.advance("2027-03-05T21:59:59")
    assert league.sign_up("bronze001")[0].state == "signed-up"
    league.advance("2027-03-05T22:00")
    assert refusal(league.sign_up, "bronze002").code == "signup-closed"
    assert refusal(league.withdraw, "bronze001").code == "signup-closed"


def test_a_stopped_scheduler_lets_no_late_signup_in_and_the_refusal_undoes_no_step(tmp_path):
    now = [datetime.fromisoformat("2027-03-02T00:00+08:00")]
    league = make(tmp_path, auto=False, options={"manual_clock": None, "clock": lambda: now[0]}, bronze=2)
    league.sign_up("bronze001")
    now[0] = datetime.fromisoformat("2027-03-05T22:00:01+08:00")
    assert league.steps_due()
    assert refusal(league.sign_up, "bronze002").code == "signup-closed"
    assert (league.status("bronze001").state, league.steps_due()) == ("locked", False)


def test_signing_up_twice_is_one_event_and_one_bad_name_stops_all(tmp_path):
    league = make(tmp_path, auto=False, bronze=2)
    league.advance("2027-03-01")
    league.sign_up("bronze001")
    events = league.about().events
    league.sign_up("bronze001")
    assert "did you mean 'bronze002'" in str(refusal(league.sign_up, "bronze002", "bronzz002"))
    assert league.about().events == events


def test_a_club_is_told_the_stage_that_its_results_put_it_in(tmp_path):
    league = make(tmp_path, auto=False, grey=10, golden=2)
    league.advance("2027-03-01")
    assert league.sign_up_all().changed == 10
    assert league.sign_up("golden001")[0].client_name == "GOLDEN_VICTOR"
    to_week(league, 1, "draw")
    drawn = league.status("grey001")
    assert (drawn.battlefield, drawn.type, drawn.map, drawn.theme) == ("S7-grey-weekly-1-001", 15, 13, "salt")
    play(league, 1)
    to_week(league, 2, "signup_opens")
    assert [(s.stage, s.week, s.client_name) for s in league.sign_up("grey004", "grey005", "golden002")] == [
        ("advancement", 2, "GREY_WEEK_HIGH"),
        ("weekly", 2, "GREY_WEEK"),
        ("losers", 2, "GOLDEN_LOOSER"),
    ]
    assert refusal(league.withdraw, "grey004").code == "signup-closed"


def test_a_club_is_told_why_it_has_no_round(tmp_path):
    league = make(tmp_path, months=0, grey=30, golden=8)
    assert league.status("grey001").state == "closed"
    league.schedule("2027-03")
    to_week(league, 1, "starts")
    league.import_results(line for fixture in league.fixtures(open=True) for line in by_id(fixture))
    waiting = league.status("golden001")
    assert (waiting.stage, waiting.reason) == (None, "waiting for the results of S7-golden-winners-1")
    play(league, 2, 3, 4)
    assert league.status("golden008").reason == "out: it went out in S7-golden-losers-2 in season 7"
    assert (league.status("grey030").state, league.status("grey001").stage) == ("out", "monthly")


def test_a_rulebook_may_set_a_least_roster(tmp_path):
    league = make(tmp_path, options={"rules": rules(least=("least = 0", "least = 1"))}, bronze=3)
    league.import_members([MemberInput("bronze001", "a"), MemberInput("bronze002", "b")])
    league.advance("2027-03-01")
    assert refusal(league.sign_up, "bronze003").code == "roster-too-small"
    to_week(league, 1)
    assert entrants(league, "weekly", 1) == ids("bronze", 2)


def test_a_new_club_joins_the_lowest_island_at_once_and_islands_are_earned_after_the_first_draw(tmp_path):
    league = make(tmp_path, bronze=2)
    league.import_clubs([ClubInput("bronze002", island="blue")])
    assert [row.club for row in league.standings(island="blue")] == ["bronze002"]
    to_week(league, 1, "draw")
    league.import_clubs([ClubInput("new")])
    assert [row.club for row in league.standings(island="grey")] == ["new"]
    assert refusal(league.import_clubs, [ClubInput("newer", island="moon")]).code == "islands-are-earned"
    assert refusal(league.import_clubs, [ClubInput("bronze001", island="moon")]).code == "islands-are-earned"


def test_a_club_may_be_given_by_a_name_that_is_unique(tmp_path):
    league = make(tmp_path)
    league.import_clubs([ClubInput("007", "沧海"), ClubInput("7", "Twins"), ClubInput("8", "Twins")])
    assert league.status("沧海").club == "007"
    assert "'7', '8'" in str(refusal(league.status, "Twins"))


@pytest.mark.parametrize("name", ["a\x1b[2J", "two\nlines", "\x00", " padded", "x" * 201, "\ud800"])
def test_names_are_one_line_of_printable_text(tmp_path, name):
    league = make(tmp_path, months=0)
    assert refusal(league.import_clubs, [ClubInput("ok", name)]).code == "bad-text"
    assert refusal(league.import_clubs, [ClubInput(name)]).code == "bad-text"
    assert refusal(league.status, name).code == "unknown-club"
