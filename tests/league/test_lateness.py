from datetime import datetime, timedelta

import pytest

import season
from tests.league.builders import by_id, entrants, ids, make, play, play_season, rules, to_week


class Clock:
    def __init__(self, time):
        self.set(time)

    def set(self, time):
        self.now = datetime.fromisoformat(f"{time}+08:00")

    def __call__(self):
        return self.now


def live(tmp_path, clock, book="grand-line", **islands):
    return make(tmp_path, options={"manual_clock": None, "clock": clock, "rules": book}, **islands)


def held_up(league):
    return {item.subject.removeprefix("S7-"): item.state for item in league.health().waiting}


def finish(league, **which):
    league.import_results(line for fixture in league.fixtures(open=True, **which) for line in by_id(fixture))


def test_what_depends_on_an_overdue_round_waits_and_everything_else_goes_on(tmp_path):
    league = make(tmp_path, grey=6, bronze=2)
    league.advance("2027-03-10")
    assert held_up(league) == {
        "grey-weekly-1": "overdue",
        "grey-weekly-2": "blocked",
        "bronze-weekly-1": "overdue",
    }
    assert (league.sign_up("bronze001")[0].week, league.status("bronze001").week) == (2, 1)
    finish(league)
    assert (held_up(league), league.status("grey006").state) == ({}, "signed-up")


def test_a_round_whose_signup_was_never_open_is_late_until_it_is_postponed(tmp_path):
    league = make(tmp_path, auto=False, grey=6)
    league.advance("2027-03-01")
    league.sign_up_all()
    league.advance("2027-03-13T09:00")
    finish(league)
    assert held_up(league) == {"grey-weekly-2": "late"}
    assert entrants(league, "advancement", 2) == ids("grey", 3)
    with pytest.raises(season.Refusal, match="needs time for its sign-up"):
        league.postpone("S7-grey-weekly-2", "2027-03-13T22:00", reason="results came late")
    league.postpone("S7-grey-weekly-2", "2027-03-16T20:00", reason="results came late")
    assert league.sign_up_all().changed == 3
    league.advance("2027-03-16")
    assert entrants(league, "weekly", 2) == ids("grey", 6)[3:]


def test_a_round_whose_battle_should_have_started_is_late_and_the_later_ones_can_move_with_it(tmp_path):
    league = make(tmp_path, golden=4)
    league.advance("2027-03-13T20:00")
    finish(league)
    assert held_up(league) == {"golden-winners-2": "late", "golden-losers-2": "late"}
    with pytest.raises(season.Refusal, match="at the same time"):
        league.postpone("S7-golden-winners-2", "2027-03-20T20:00", reason="late")
    assert (
        "will be late"
        in league.postpone("S7-golden-losers-2", "2027-03-20T21:30", reason="l", dry_run=True).notes[0]
    )
    league.postpone("S7-golden-winners-2", "2027-03-20T20:00", reason="late", with_later=True)
    league.postpone("S7-golden-losers-2", "2027-03-20T20:00", reason="late")
    play_season(league)
    assert league.fixtures(week=5)[0].starts.isoformat() == "2027-04-04T20:00:00+08:00"


def test_a_season_that_opened_too_late_moves_to_a_later_month_and_the_next_with_it(tmp_path):
    league = make(tmp_path, months=3, bronze=2)
    play(league, 1, 2, 3, 4)
    league.advance("2027-04-12")
    finish(league)
    assert held_up(league) == {"S8-blue-weekly-1": "late", "S8-blue-weekly-2": "late"}
    league.postpone_season(8, "2027-05", reason="season 7 ran over")
    assert [row.month for row in league.seasons()] == ["2027-03", "2027-05", "2027-06"]
    play_season(league)
    assert [row.played for row in league.standings(season=8)] == [5, 5]
    assert league.check_replay() == []


def test_one_battlefield_can_be_postponed_and_its_round_waits_for_it(tmp_path):
    league = make(tmp_path, bronze=21)
    to_week(league, 1, "draw")
    league.postpone("S7-bronze-weekly-1-002", "2027-03-07T20:00", reason="outage")
    to_week(league, 1)
    first, second = league.fixtures()
    league.import_results(by_id(first))
    with pytest.raises(season.Refusal, match="before its battle starts"):
        league.import_results(by_id(second))
    with pytest.raises(season.Refusal, match="has a player or a result"):
        league.postpone("S7-bronze-weekly-1", "2027-03-08T20:00", reason="too late")
    assert (league.rewards(), league.health().ok) == ([], True)
    assert league.status(second.clubs[0]).starts.day == 7
    league.advance("2027-03-07T21:00")
    finish(league)
    assert len(league.rewards()) == 21


def test_after_a_stop_each_step_is_done_as_of_its_own_moment(tmp_path):
    league = live(tmp_path, clock := Clock("2027-02-28T00:00"), bronze=2)
    clock.set("2027-03-06T19:00")
    done = [(step.action, step.at.isoformat()) for step in league.advance().done if "bronze" in step.subject]
    assert done == [
        ("open", "2027-03-01T00:00:00+08:00"),
        ("lock", "2027-03-05T22:00:00+08:00"),
        ("draw", "2027-03-06T00:00:00+08:00"),
    ]


def test_on_the_real_clock_a_draw_that_nobody_could_see_makes_the_round_late(tmp_path):
    league = live(tmp_path, clock := Clock("2027-02-28T00:00"), bronze=2)
    clock.set("2027-03-06T20:00")
    league.advance()
    assert (held_up(league), league.fixtures()) == ({"bronze-weekly-1": "late"}, [])
    league.postpone("S7-bronze-weekly-1", "2027-03-06T21:00", reason="we were down")
    assert entrants(league, "weekly", 1) == ids("bronze", 2)


def test_league_time_never_goes_back(tmp_path):
    league = live(tmp_path, clock := Clock("2027-03-02T00:00"), bronze=2)
    clock.set("2027-02-01T00:00")
    league.withdraw("bronze001")
    assert league.history()[-1].at == Clock("2027-03-02T00:00")()


GRACE = rules(grace=("first_season = 7\n\n# Weeks", 'first_season = 7\ngrace = "2h"\n\n# Weeks'))


def test_after_the_grace_a_missing_result_is_void_but_not_in_the_golden_palace(tmp_path):
    league = make(tmp_path, options={"rules": GRACE}, bronze=2, golden=2)
    league.advance("2027-03-06T22:59")
    assert [fixture.state for fixture in league.fixtures()] == ["overdue", "overdue"]
    league.advance("2027-03-06T23:00")
    assert [fixture.state for fixture in league.fixtures()] == ["void", "overdue"]


def test_the_grace_starts_again_after_a_stop(tmp_path):
    league = live(tmp_path, clock := Clock("2027-03-05T00:00"), GRACE, bronze=2)
    clock.set("2027-03-06T19:00")
    league.advance()
    clock.set("2027-03-07T09:00")
    states = []
    for _ in range(5):
        league.advance()
        states.append(league.fixtures()[0].state)
        clock.now += timedelta(minutes=30)
    assert states == ["overdue"] * 4 + ["void"]


def test_a_rehearsal_goes_live_unless_it_is_ahead_of_the_real_clock(tmp_path):
    clock = Clock("2027-02-01T00:00")
    league = make(tmp_path, options={"clock": clock}, bronze=2)
    with pytest.raises(season.Refusal, match="ahead of the real one"):
        league.go_live()
    clock.set("2027-03-06T12:00")
    league.go_live()
    assert (league.about().clock, len(league.fixtures()), league.go_live().changed) == ("real", 1, 0)


def test_a_date_alone_keeps_the_time_of_day_and_a_postponed_battlefield_is_not_overdue(tmp_path):
    league = make(tmp_path, bronze=2)
    to_week(league, 1, "draw")
    league.postpone("S7-bronze-weekly-1-001", "2027-03-08", reason="outage")
    league.advance("2027-03-07")
    assert league.fixtures()[0].starts.isoformat() == "2027-03-08T20:00:00+08:00"
    assert league.calendar(island="bronze")[0].state == "started"
    league.advance("2027-03-09")
    assert league.calendar(island="bronze")[0].state == "overdue"


def test_health_says_when_a_season_runs_into_the_next(tmp_path):
    league = make(tmp_path, months=2, bronze=2)
    league.postpone("S7-bronze-monthly-5", "2027-04-04", reason="a holiday")
    assert held_up(league) == {"season 8": "blocked"}
    league.postpone_season(8, "2027-05", reason="season 7 runs over")
    assert league.health().ok
