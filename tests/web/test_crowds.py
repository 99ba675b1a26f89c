"""Writes that share a commit end as they would have one by one."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import season
from season import Enter, SetTeam
from season.api.doors import crowds
from season.engine.calls import Call
from season.web import limits
from tests.league import builders
from tests.web.servers import draw, eventually, make_league, refusal


def is_in(league, club):
    return league.status(club).state == "signed-up"


def outcomes(league, calls):
    crowds.do(league, calls)
    return [call.outcome.code if isinstance(call.outcome, season.Refusal) else call.outcome for call in calls]


def test_sign_ups_keep_their_order_and_their_refusals(location):
    with make_league(location) as league:
        steps = [
            ("grey001", True),
            ("nobody", True),
            ("grey002", True),
            ("grey001", False),
            ("grey002", True),
        ]
        answers = outcomes(league, [crowds.signup(league, club, coming=coming) for club, coming in steps])
        assert answers.pop(1) == "unknown-club"
        assert [(one.club, one.state == "signed-up") for (one,) in answers] == [
            *(("grey001", True), ("grey002", True), ("grey001", False), ("grey002", True))
        ]
        assert [is_in(league, club) for club in ("grey001", "grey002")] == [False, True]
        assert league.check_replay() == []


def test_results_give_the_table_that_they_give_one_by_one(location, tmp_path):
    with make_league(location, grey=60) as league, make_league(tmp_path / "alone.db", grey=60) as alone:
        first, second, last = (builders.by_id(field) for field in draw(league))
        draw(alone)
        other = builders.in_order(first[0].battlefield, [line.club for line in reversed(first)])
        sheets = [
            first,
            other,
            [*second, season.ResultInput(second[0].battlefield, "nobody", 1)],
            second,
            last,
        ]
        expected = []
        for sheet in sheets:
            try:
                expected.append(alone.import_results(sheet))
            except season.Refusal as refused:
                expected.append(refused.code)
        assert [isinstance(one, str) for one in expected] == [False, True, True, False, False]
        assert outcomes(league, [crowds.results(league, sheet, None) for sheet in sheets]) == expected
        assert league.standings(island="grey") == alone.standings(island="grey")
        assert league.rewards() == alone.rewards()
        assert league.check_replay() == []


def test_a_retry_in_the_same_commit_is_done_once(location):
    with make_league(location) as league:
        head, once = league.about().events, league.acting(retry_key="once")
        clubs = ["grey001", "grey001", "grey002"]
        first, again, other = outcomes(league, [crowds.signup(once, club, coming=True) for club in clubs])
        assert (again, other, league.about().events) == (first, "retry-key-reused", head + 1)


def test_one_that_fails_half_way_leaves_nothing_and_stops_no_other(location):
    with make_league(location) as league:
        calls = [crowds.signup(league, club, coming=True) for club in builders.ids("grey", 7)]
        sound = calls[4]

        def broken(*arguments):
            sound.command(*arguments)
            raise ZeroDivisionError

        calls[4] = Call(broken, sound.arguments, prepare=sound.prepare)
        crowds.do(league, calls)
        with pytest.raises(ZeroDivisionError):
            calls[4].answer()
        assert [is_in(league, club) for club in builders.ids("grey", 7)] == [n != 4 for n in range(7)]


def test_the_line_is_bounded_and_exactly_those_who_were_let_in_are_signed_up(site, monkeypatch):
    monkeypatch.setattr(limits, "WAITING_WRITES", 2)
    clubs = builders.ids("grey", 8)
    with ThreadPoolExecutor(len(clubs)) as pool:
        with site.league._handle.runner.writing():
            sent = [pool.submit(site.game.post, f"/api/clubs/{club}/signup") for club in clubs]
            # Two are with the writer at most, and two wait.
            eventually(lambda: sum(one.done() for one in sent) >= len(clubs) - 4)
        answers = [one.result() for one in sent]
    assert {refusal(answer) for answer in answers if not answer.is_success} == {(503, "overloaded")}
    assert [is_in(site.league, club) for club in clubs] == [answer.is_success for answer in answers]


def test_a_server_that_is_killed_under_load_has_lost_nothing_and_does_nothing_twice(location):
    # It forks, which this process's threads would not survive.
    command = [
        sys.executable,
        "-m",
        "tests.web.kills",
        "--kills",
        "2",
        *(["--postgresql"] if "://" in location else []),
    ]
    assert subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True).startswith("2 kills: ")


def test_an_action_that_is_sent_again_after_a_refusal_keeps_its_place(site):
    league, field = site.league, draw(site.league, "starts")[0].battlefield
    first, second = (SetTeam(member="grey001-1", heroes=(hero,)) for hero in ("first", "second"))
    keyed = league.acting(retry_key="k")
    sent = (keyed, first), (league, Enter(member="grey001-1")), (keyed, first), (league, second)
    crowds.do(league, [crowds.action(sender, field, action) for sender, action in sent])
    teams = [event.data["heroes"][0] for event in league.battles.feed(field) if "heroes" in event.data]
    assert teams == ["first", "second"]
