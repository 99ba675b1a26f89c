import json
import subprocess
import sys
import time

import pytest

import season
from domain.battle import refusals as no
from domain.league.fixture import BeingFought
from season.battles.simulation import NoMembers
from season.cli.main import main
from season.league.commands.clock import RealClock
from tests.battle.drawn import FIELD, START, after, drawn, join, rules, whole_feed

FROM_OUTSIDE = [season.ResultInput(FIELD, club, score) for club, score in (("a", 1), ("b", 2), ("c", 3))]


@pytest.fixture
def league(tmp_path):
    with drawn(tmp_path / "league.db") as league:
        yield league


def test_a_fought_battle_gives_its_round_places_points_rankings_and_rewards(location):
    with drawn(location, rules("[battle.core]\nhit_points = 10")) as league:
        battles = league.battles
        battles.use_resolver(lambda fight: season.FightOutcome(fight.defender.member, 7))
        join(league, "a1 b1")
        league.advance(START)
        battles.march(FIELD, "a1", "core")
        battles.march(FIELD, "b1", "core")
        league.advance(after(60))
        assert [e.type for e in battles.besiege(FIELD, "b1").events] == ["battle.besieged", "battle.captured"]
        league.acting(actor="game").battles.attack(FIELD, "a1", "b1")
        league.advance(after(3600))
        results = [(row.club, row.place, row.score, row.points) for row in league.results()]
        assert results == [("b", 1, 500 + 59 * 150, 20), ("a", 2, 0, 19), ("c", None, None, 0)]
        assert [(row.member, row.score) for row in league.rankings(FIELD)] == [("b1", 11), ("a1", 1)]
        assert [row for row in league.rewards(club="b") if row.member == "b1"]
        assert not [row for row in league.history(season=7) if row.type.startswith("battle.")]
        assert not league.check_replay()


def test_a_battlefield_with_a_player_takes_no_result_from_outside(league):
    join(league, "a1")
    league.advance(START)
    with pytest.raises(BeingFought):
        league.import_results(FROM_OUTSIDE)
    with pytest.raises(BeingFought):
        league.postpone(FIELD, after(7200), reason="rain")


def test_a_battlefield_with_a_result_from_outside_takes_no_player(league):
    league.battles.enter(FIELD, "a1")
    league.advance(START)
    league.import_results(FROM_OUTSIDE)
    with pytest.raises(no.BattleOver):
        league.battles.set_team(FIELD, "a1", ["h"])
    assert league.battles.state(FIELD).phase == "called-off"
    assert not league.advance(after(3600)).waiting


def test_with_spectators_only_it_waits_for_a_result_and_can_be_held_later(league):
    league.battles.enter(FIELD, "fan")
    assert "overdue" in [item.state for item in league.advance(after(3600)).waiting]
    league.postpone(FIELD, after(7200), reason="nobody came")
    with pytest.raises(no.EntryNotOpen):
        league.battles.enter(FIELD, "a1")
    league.advance(after(6900))
    join(league, "a1")
    league.advance(after(7200 + 3600))
    assert league.results()[0].club == "a"


def test_a_postponement_under_the_spectators_moves_the_end(league):
    league.battles.enter(FIELD, "fan")
    league.postpone(FIELD, after(600), reason="late servers")
    league.advance(after(300))
    join(league, "a1")
    league.advance(after(4199))
    assert league.battles.state(FIELD).phase == "fighting"
    league.advance(after(4200))
    assert league.battles.state(FIELD).phase == "ended"


def test_a_walkover_has_no_battle(tmp_path):
    with drawn(tmp_path / "l.db", clubs="a") as league, pytest.raises(no.Walkover):
        league.battles.enter(FIELD, "a1")


def test_the_roster_is_the_locked_one(league):
    league.import_members([season.MemberInput("a", "a9", None, 999), season.MemberInput("b", "a1")])
    with pytest.raises(no.NotOnRoster):
        join(league, "a9")
    join(league, "a1")
    assert league.battles.state(FIELD).players[0].club == "a"


def test_arrivals_of_several_battles_are_logged_in_order_at_their_own_moments(tmp_path):
    with drawn(tmp_path / "l.db", clubs="abcdef") as league:
        one, two = league.fixtures()
        marches = [(one, 1, 0), (two, 1, 1), (one, 2, 2), (two, 2, 3)]
        for fixture, number, second in marches:
            league.advance(after(second))
            join(league, member := f"{fixture.clubs[0]}{number}", fixture.battlefield)
            league.battles.march(fixture.battlefield, member, "core")
        league.advance(after(86_400))
        log = [row for row in league.history() if row.type in ("battle.arrived", "battle.ended")]
        assert [row.at for row in log] == [*map(after, (10, 11, 12, 13, 3600, 3600))]


def test_the_scheduler_drives_arrivals_and_the_end(tmp_path):
    now = [after(-6 * 86_400)]
    with drawn(tmp_path / "l.db", clock=lambda: now[0]) as league:
        for now[0] in (after(-20 * 3600), START):
            league.advance()
        join(league, "a1")
        league.battles.march(FIELD, "a1", "core")
        now[0] = after(4000)
        with league.scheduler():
            deadline = time.monotonic() + 30
            while not league.results() and time.monotonic() < deadline:
                time.sleep(0.02)
        assert [(e.type, e.at) for e in whole_feed(league)[-2:]] == [
            ("battle.arrived", after(10)),
            ("battle.ended", after(3600)),
        ]


def test_any_moment_can_be_seen_again_and_no_seed_leaves(tmp_path):
    seen = {}

    def look(task, done, total):
        if (total - done) % 900 == 0:
            state = league.battles.state(FIELD)
            seen[state.at] = state

    drawn(tmp_path / "l.db", members=25).close()
    with season.open(tmp_path / "l.db", progress=look) as league:
        league.battles.simulate(FIELD, pace=60)
        feed = whole_feed(league)
        assert len(seen) > 3 and len(feed) > 1500
        for at in (*reversed(seen), *seen):
            assert league.battles.state(FIELD, at=at) == seen[at]
        assert league.battles.state(FIELD, at=after(-999)).phase == "waiting"
        assert [event.position for event in feed] == list(range(1, len(feed) + 1))
        assert "seed" not in str(feed)
        assert league.battles.simulate(FIELD).changed == 0


def test_bots_play_the_battlefields_of_one_round_in_turn(tmp_path):
    with drawn(tmp_path / "l.db", clubs="abcdef") as league:
        league.battles.enter(second := "S7-grey-weekly-1-002", "fan")
        league.battles.simulate(FIELD, pace=600)
        late = league.battles.simulate(FIELD, second, pace=600)
        assert late.changed == 1
        assert late.notes[:2] == (
            f"{FIELD} was already fought",
            f"{second} had missed its start, and was postponed to 2027-03-06T21:05:00+08:00",
        )
        assert [(f.starts, f.ends, f.state) for f in league.fixtures()] == [
            (START, after(3600), "finished"),
            (after(3900), after(7500), "finished"),
        ]
        assert len(league.rankings(second)) == 6
        assert not league.check_replay()


@pytest.mark.parametrize(
    ("book", "places"), [("football", [1, 1]), ("double-elimination", [1, 2])], ids=["league", "knockout"]
)
def test_equal_scores_are_a_draw_in_a_match_that_may_have_one(tmp_path, book, places):
    with season.create(tmp_path / "l.db", rules=book, manual_clock="2027-02-28") as league:
        league.import_clubs(season.ClubInput(club, auto_signup=True) for club in "ab")
        league.import_members(season.MemberInput(club, f"{club}1") for club in "ab")
        league.schedule("2027-03")
        league.advance(league.calendar()[0].starts)
        match = league.fixtures()[0]
        join(league, "a1 b1", match.battlefield)
        league.advance(match.ends)
        assert [(row.place, row.score) for row in league.results()] == [(place, 0) for place in places]


def test_bots_need_a_manual_clock_and_members(tmp_path):
    with drawn(tmp_path / "a.db", members=0) as league, pytest.raises(NoMembers):
        league.battles.simulate(FIELD)
    with drawn(tmp_path / "b.db", clock=lambda: after(-6 * 86_400)) as league, pytest.raises(RealClock):
        league.battles.simulate(FIELD)


def test_a_process_killed_in_mid_battle_goes_on_to_the_same_result(tmp_path):
    calm, killed = (
        drawn(tmp_path / name, rules(small=False), members=5) for name in ("calm.db", "killed.db")
    )
    command = [sys.executable, "-m", "season", "--db", tmp_path / "killed.db", "battle", "simulate", FIELD]
    with calm, killed:
        for second in (120, 900):
            with subprocess.Popen(
                [*command, "--seed", "4", "--pace", "60"], stderr=subprocess.DEVNULL
            ) as process:
                while killed.about().now < after(second) and process.poll() is None:
                    time.sleep(0.02)
                process.kill()
            assert killed.battles.state(FIELD).phase == "fighting"
        for league in (calm, killed):
            league.battles.simulate(FIELD, seed=4, pace=60)
        assert whole_feed(killed) == whole_feed(calm)
        assert (killed.results(), killed.rankings(FIELD)) == (calm.results(), calm.rankings(FIELD))


def test_the_command_line_acts_lists_and_draws(league, tmp_path, capsys):
    def run(*words, code=0):
        with pytest.raises(SystemExit) as stop:
            main(["--db", str(tmp_path / "league.db"), "battle", *words])
        assert stop.value.code == code
        return capsys.readouterr()

    run("enter", FIELD, "a1")
    run("set-team", FIELD, "a1", "luffy", "zoro")
    assert "which is in 0:05:00" in run("march", FIELD, "a1", "core", code=1).err
    league.advance(START)
    assert "arrives=2027-03-06T20:00:10+08:00" in run("march", FIELD, "a1", "core").out
    run("speed-up", FIELD, "a1")
    (player,) = json.loads(run("state", FIELD, "players", "--format", "json").out)
    assert (player["power"], player["march"]["arrives"]) == (40, "2027-03-06T20:00:05+08:00")
    feed = json.loads(run("feed", FIELD, "--after", "3", "--limit", "1", "--format", "json").out)
    assert [(event["position"], event["type"]) for event in feed] == [(4, "battle.march_started")]
    assert "主城" in run("draw", FIELD, "--language", "zh").out
    (tmp_path / "mine.toml").write_text(run("show-map", "maya").out)
    assert "20 main cities 9 steps" in run("check-map", str(tmp_path / "mine.toml")).err
    (tmp_path / "mine.toml").write_text(run("show-map", "maya").out.replace("maya", "Maya"))
    assert "is drawn like salt" in run("check-map", str(tmp_path / "mine.toml")).err
    assert "Refused" in run("draw", FIELD, "-o", str(tmp_path / "missing" / "b.svg"), code=1).err


def test_a_rulebook_that_names_no_such_map_is_refused():
    text = season.rulebook_text("grand-line").replace('18 = "maya"', '18 = "maja"')
    with pytest.raises(season.BadInput, match=r"line \d+.*did you mean 'maya'"):
        season.load_rulebook(season.Upload("rules.toml", text.encode()))
