import pytest

import season
from season import MemberInput
from tests.battle import drawn as battle
from tests.incidents.paid import FIELD, WEEK, amend, figures, lines, make, net, play, result, roster
from tests.league import builders
from tests.tournaments import books


@pytest.fixture
def league(tmp_path):
    with make(tmp_path) as made:
        yield made


def code_of(call, *args, **options):
    with pytest.raises(season.Refusal) as refused:
        call(*args, **options)
    return refused.value.code


def test_a_cheat_is_granted_nothing_more_by_any_source(location):
    with make(location) as league:
        play(league, 1, best="a1 b1")
        builders.to_week(league, 2, "draw")
        league.ban_member("a1", reason="speed hack")
        last = league.rewards()[-1].cursor
        play(league, 2, best="a1 b1")
        builders.play_season(league)
        league.grant("gem", 1, all=True, to="members", reason="sorry")
        assert "a1" not in {row.member for row in league.rewards(after=last)}
        assert net(league, "gem", WEEK.format(2)) == {"a2": 10, "b1": 10, "b2": 10}
        assert net(league, "medal") == {"a1": 6, "b1": 2 + 6}
        assert net(league, "gem", WEEK.format(3)) == {"a2": 10, "a3": 10, "b1": 10, "b2": 10}
        assert league.check_replay() == []


def test_the_seasons_rewards_pass_over_one_who_is_on_the_last_roster(league):
    builders.play(league, 1, 2, 3, 4)
    league.ban_member("a1", reason="cheat")
    builders.play_season(league)
    assert net(league, "gem", "S7-bronze.move") == {"a2": 40, "b1": 40, "b2": 40}
    league.unban_member("a1")
    league.adjust("c", 1, reason="late points", published="keep")
    assert net(league, "gem", "S7-bronze.move") == {"a2": 40, "b1": 40, "b2": 40}


def test_a_locked_roster_gets_smaller_and_the_next_one_is_filled(league):
    builders.to_week(league, 1, "locks")
    league.ban_member("a1", reason="cheat")
    assert (roster(league, "a", 1), roster(league, "a")) == (["a2"], ["a2", "a3"])
    league.unban_member("a1")
    assert roster(league, "a", 1) == roster(league, "a") == ["a1", "a2"]


def test_a_banned_member_joins_no_club_and_the_same_file_still_imports(league):
    league.ban_member("a1", reason="cheat")
    assert league.import_members([MemberInput("a", "a1", power=99)]).changed == 0
    assert code_of(league.import_members, [MemberInput("b", "a1")]) == "banned"
    assert code_of(league.pick_roster, "a", ["a1"]) == "banned"
    league.remove_members("a1")
    assert code_of(league.import_members, [MemberInput("a", "a1")]) == "banned"
    league.unban_member("a1")
    league.import_members([MemberInput("a", "a1")])
    assert roster(league, "a") == ["a1", "a2"]


def test_a_ban_ends_by_itself_before_a_lock_of_the_same_moment(league):
    locks = league.calendar(island="bronze")[0].locks
    league.ban_member("a1", reason="abuse", until=locks)
    done = league.advance(locks).done
    assert ("unban", "B1") in [(step.action, step.subject) for step in done]
    assert roster(league, "a", 1) == ["a1", "a2"]
    assert league.bans() == [] and [row.ended for row in league.bans(ended=True)] == [locks]


def test_banning_again_changes_only_the_terms(league):
    assert league.ban_member("a1", reason="cheat", until="2027-03-02").changed == 1
    assert league.ban_member("a1", reason="cheat", until="2027-03-02").changed == 0
    league.ban_member("a1", reason="worse than we thought")
    league.advance("2027-03-03")
    assert [(row.ban, row.until, row.reason) for row in league.bans()] == [
        ("B1", None, "worse than we thought")
    ]


def test_slips_are_refused_and_a_dry_run_bans_nobody(league):
    assert code_of(league.ban_member, "a9", reason="cheat") == "unknown-member"
    assert code_of(league.ban_member, "a1", reason="cheat", until="2027-01-01") == "bad-ban"
    assert code_of(league.ban_member, "a1", reason="cheat", season=7) == "bad-ban"
    assert league.ban_member("a1", reason="cheat", dry_run=True).changed == 1
    assert league.unban_member("a1").changed == 0 and roster(league, "a") == ["a1", "a2"]


def test_another_spelling_of_the_id_is_the_same_member(league):
    league.import_members([MemberInput("a", "Zo\u00e9")])
    league.ban_member("Zoe\u0301", reason="cheat")
    assert code_of(league.runs.start, "Zo\u00e9") == code_of(league.runs.start, "Zoe\u0301") == "banned"
    assert code_of(league.import_members, [MemberInput("b", "Zoe\u0301")]) == "banned"
    assert league.unban_member("Zoe\u0301").changed == 1


def test_the_reason_is_not_public(league):
    league.ban_member("a1", reason="a private matter")
    league.ban_club("b", reason="a private matter")
    assert "private matter" in str(league.history()) and "private matter" not in str(
        league.history(public=True)
    )


def test_a_correction_never_pays_what_a_ban_withheld(league):
    builders.to_week(league, 1, "draw")
    league.ban_member("a1", reason="cheat")
    league.ban_member("c1", reason="cheat")
    play(league, 1)
    league.unban_member("a1")
    league.unban_member("c1")
    assert [line for line in lines(amend(league, 1, "acb")) if line[1] == "gem"] == [
        ("b1", "gem", -10),
        ("b2", "gem", -10),
        ("c2", "gem", 10),
    ]
    amend(league, 1, "cba")
    amend(league, 1, "abc")
    league.import_figures(figures(1, "a1 a2"))
    assert net(league, "gem") == {"a2": 10, "b1": 10, "b2": 10} and net(league, "medal") == {"a2": 6}


def test_a_correction_during_a_ban_takes_back_but_does_not_grant(league):
    play(league, 1)
    for member in ("a1", "b1", "c1"):
        league.ban_member(member, reason="cheat")
    amend(league, 1, "acb")
    assert net(league, "gem") == {"a1": 10, "a2": 10, "c2": 10}
    for member in ("a1", "b1", "c1"):
        league.unban_member(member)
    amend(league, 1, "bca")
    assert net(league, "gem") == {"b1": 10, "b2": 10, "c2": 10}


def test_a_claw_back_moves_those_behind_up_and_leaves_teammates_alone(location):
    with make(location) as league:
        play(league, 1, best="a1 b1 a2")
        league.grant("chest", 1, club="a", to="members", reason="sorry")
        preview = league.ban_member("a1", reason="cheat", claw_back=True, dry_run=True)
        done = league.ban_member("a1", reason="cheat", claw_back=True, version=preview.version)
        assert done == preview and lines(done) == [
            ("a1", "chest", -1),
            ("a1", "gem", -10),
            ("a1", "medal", -6),
            ("b1", "medal", -2),
            ("b1", "medal", 6),
        ]
        assert [(row.rank, row.member) for row in league.rankings(FIELD.format(1))] == [(1, "b1"), (2, "a2")]
        league.unban_member("a1")
        assert league.import_figures(figures(1, "a1 b1 a2")).changed == 0
        amend(league, 1, "bca")
        amend(league, 1, "abc")
        league.take_back(league.grants()[0].grant, reason="a slip")
        assert net(league, "gem") == {"a2": 10, "b1": 10, "b2": 10} and net(league, "chest") == {}
        assert league.check_replay() == []


def test_a_claw_back_follows_a_transfer_and_stops_at_the_season(league):
    league.schedule("2027-04")
    builders.play_season(league)
    earlier = net(league, "gem")["a1"]
    builders.play(league, 1)
    league.import_members([MemberInput("b", "a1")])
    builders.play(league, 2)
    assert net(league, "gem")["a1"] > earlier
    league.ban_member("a1", reason="cheat", claw_back=True)
    assert net(league, "gem")["a1"] == earlier
    league.ban_member("a1", reason="all along", claw_back=True, season=7)
    assert "a1" not in net(league, "gem")


def test_a_battlefield_that_is_fought_again_does_not_pay_what_was_clawed_back(league):
    play(league, 1, best="a1 b1")
    league.ban_member("a1", reason="cheat", claw_back=True, until="2027-03-07")
    league.refight(FIELD.format(1), to="2027-03-08T20:00", reason="spoilt", published="keep")
    league.advance("2027-03-08T21:00")
    league.import_results(result(1, "abc"), figures=figures(1, "a1 b1"))
    assert net(league, "gem") == {"a2": 10, "b1": 10, "b2": 10} and net(league, "medal") == {"b1": 6}


def test_a_frozen_roster_is_one_short_until_the_ban_ends(tmp_path):
    with builders.make(tmp_path, golden=4) as league:
        league.import_members(MemberInput("golden001", member) for member in "mx")
        builders.play(league, 1)
        league.ban_member("m", reason="cheat")
        builders.play(league, 2)
        assert [row.member for row in league.roster("golden001", locked_for="S7-golden-winners-2")] == ["x"]
        league.unban_member("m")
        builders.play(league, 3)
        weeks = {(row.member, row.source[-1]) for row in league.rewards() if row.member}
        assert weeks == {("m", "1"), ("m", "3"), ("x", "1"), ("x", "2"), ("x", "3")}


def test_a_ban_puts_a_player_out_of_a_battle(location):
    with battle.drawn(location) as league:
        league.ban_member("c2", reason="cheat")
        assert code_of(league.battles.enter, battle.FIELD, "c2") == "banned"
        battle.join(league, "a1 a2 b1 c1")
        league.advance(battle.START)
        league.battles.march(battle.FIELD, "a1", "core")
        league.ban_member("a1", reason="cheat", until=battle.after(60))
        league.ban_member("b2", reason="cheat")
        assert code_of(league.battles.enter, battle.FIELD, "b2") == "banned"
        league.advance(battle.after(120))
        assert code_of(league.battles.march, battle.FIELD, "a1", "core") == "banned"
        assert code_of(league.battles.attack, battle.FIELD, "b1", "a1") == "not-a-player"
        assert {p.member: p.state for p in league.battles.state(battle.FIELD).players}["a1"] == "out"
        league.battles.simulate(battle.FIELD, pace=600)
        assert {row.member for row in league.rankings(battle.FIELD)} == {"a2", "b1", "c1"}
        assert league.check_replay() == []


def test_a_banned_player_starts_no_run_and_can_only_leave_one(league):
    run = league.runs.start("solo")
    league.ban_member("solo", reason="cheat")
    assert code_of(league.runs.start, "solo") == code_of(league.runs.enter, "solo") == "banned"
    assert code_of(league.runs.move, run.run, "confirm") == "banned"
    league.runs.move(run.run, "leave")
    league.unban_member("solo")
    assert league.runs.start("solo").run == "R2"


def test_a_banned_club_signs_up_for_nothing_and_is_locked_in_no_round(league):
    builders.to_week(league, 1, "signup_opens")
    league.ban_club("a", reason="win trading", until="2027-03-07")
    status = league.status("a")
    assert (status.state, status.reason) == ("banned", "the club is banned until 2027-03-07T00:00:00+08:00")
    assert code_of(league.sign_up, "a") == "banned" and league.sign_up_all().changed == 2
    builders.to_week(league, 2, "draw")
    assert [builders.entrants(league, "weekly", week) for week in (1, 2)] == [["b", "c"], ["a", "b", "c"]]


def test_a_club_that_is_banned_after_the_lock_is_not_drawn(league):
    builders.to_week(league, 1, "locks")
    league.ban_club("a", reason="win trading")
    builders.to_week(league, 1, "draw")
    assert builders.entrants(league, "weekly", 1) == ["b", "c"]


def test_a_club_that_is_banned_after_the_draw_takes_no_place(league):
    builders.to_week(league, 1, "draw")
    league.ban_club("a", reason="win trading")
    play(league, 1, best="a1 b1")
    assert [(row.club, row.place) for row in league.results()] == [("b", 1), ("c", 2), ("a", None)]
    assert {row.club for row in league.rewards()} == {"b", "c"} and net(league, "medal") == {"b1": 6}
    league.unban_club("a")
    assert league.import_results(result(1, "abc")).changed == 0
    amend(league, 1, "abc")
    assert "a" not in {row.club for row in league.rewards()}


def test_a_banned_club_passes_on_its_promotion_and_is_still_relegated(league):
    builders.play(league, 1, 2, 3, 4)
    league.ban_club("a", reason="win trading", claw_back=True)
    assert {row.club: row.relegation for row in league.odds(futures=50)} == {"a": 1, "b": 0, "c": 0}
    builders.play_season(league)
    assert {row.club: row.to for row in league.moves()} == {"a": "grey", "b": "blue", "c": "blue"}
    assert not {"a", "a1", "a2"} & {*net(league, "salt-coin"), *net(league, "gem")}


def test_a_banned_clubs_players_leave_the_battle(tmp_path):
    with battle.drawn(tmp_path / "league.db") as league:
        battle.join(league, "a1 b1")
        league.ban_club("a", reason="win trading")
        assert code_of(league.battles.enter, battle.FIELD, "a2") == "banned"
        league.advance(battle.after(3600))
        assert {row.club: row.place for row in league.results()} == {"a": None, "b": 1, "c": None}


@pytest.mark.parametrize("book", season.built_in_rulebooks())
def test_every_rulebook_plays_a_season_around_banned_clubs(tmp_path, book):
    with season.create(tmp_path / "league.db", rules=book, seed=1, manual_clock=builders.BEFORE) as league:
        league.import_clubs(season.ClubInput(club, auto_signup=True) for club in "abcdef")
        league.start()
        dates = [row.draw for row in league.calendar() if row.draw]
        league.advance(min(dates, default=None))
        league.ban_club("a", reason="win trading")
        (builders.play_season if dates else books.by_name)(league)
        assert not [row for row in league.results() if row.club == "a" and row.place]
        assert not league.rewards(club="a") and league.check_replay() == []
