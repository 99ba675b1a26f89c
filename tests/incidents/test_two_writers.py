"""Bans by one writer, while another, with its own aggregates in memory, goes on."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import season
from season import ClubInput, MemberInput
from tests.battle import drawn as battle
from tests.incidents.paid import make, net, play, roster
from tests.league import builders


def test_racing_bans_and_grants_pay_nobody_who_is_banned(location):
    def ban(league):
        for member in ("a1", "b1", "c1", "a2"):
            league.ban_member(member, reason="cheat", claw_back=True)

    def pay(league):
        for week in (1, 2, 3):
            league.grant("gem", 1, all=True, to="members", reason="sorry")
            play(league, week, best="a1 b1" if week == 1 else None)

    with make(location) as league, season.open(location) as second, season.open(location) as third:
        builders.to_week(league, 1)
        with ThreadPoolExecutor() as pool:
            for work in [pool.submit(pay, league), pool.submit(ban, second), pool.submit(ban, third)]:
                work.result()
        assert [(row.ban, row.member) for row in league.bans()] == [
            ("B1", "a1"),
            ("B2", "b1"),
            ("B3", "c1"),
            ("B4", "a2"),
        ]
        assert net(league, "gem").keys() == {"a3", "b2", "b3", "c2", "c3"} and not net(league, "medal")
        assert roster(league, "a") == ["a3"] and league.check_replay() == []


def test_a_ban_holds_at_once_in_the_process_that_runs_the_battle(location):
    with battle.drawn(location) as game, season.open(location) as desk:
        battle.join(game, "a1 b1")
        game.advance(battle.after(1))
        desk.ban_member("a1", reason="cheat")
        for refused in (
            lambda: game.battles.march(battle.FIELD, "a1", "core"),
            lambda: game.import_members([MemberInput("b", "a1")]),
        ):
            with pytest.raises(season.Refusal):
                refused()
        game.advance(battle.after(3600))
        assert [row.member for row in game.rankings(battle.FIELD)] == ["b1"]
        assert game.rewards(member="a1") == []


def test_a_bans_preview_outlasts_another_ban_but_not_a_new_grant(tmp_path):
    with make(tmp_path) as league, season.open(tmp_path / "league.db") as other:
        play(league, 1)
        terms = {"reason": "cheat", "claw_back": True}
        first, second = (league.ban_member(member, **terms, dry_run=True) for member in ("a1", "b1"))
        other.ban_member("c1", reason="cheat")
        assert league.ban_member("a1", **terms, version=first.version) == first
        other.grant("gem", 5, member="b1", reason="sorry")
        with pytest.raises(season.OutOfDate):
            league.ban_member("b1", **terms, version=second.version)


@pytest.mark.parametrize("rules", ["football", "double-elimination"])
def test_a_match_whose_clubs_are_both_banned_meanwhile_gives_neither_a_place(tmp_path, rules):
    with builders.make(tmp_path, months=0, options={"rules": rules}) as league:
        league.import_clubs(map(ClubInput, "abcd"))
        league.schedule(builders.MONTH)
        builders.to_week(league, 1)
        match = league.fixtures(week=1)[0]
        with season.open(tmp_path / "league.db") as other:
            for club in match.clubs:
                other.ban_club(club, reason="match fixing")
        builders.play_season(league)
        assert [row.status for row in league.results(battlefield=match.battlefield)] == ["disqualified"] * 2
        assert set(builders.table(league)[2:]) == set(match.clubs)
