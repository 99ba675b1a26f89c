"""A battle that an outage spoils decides nothing and pays nothing."""

import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest

import season
from season.engine.store import tables
from tests.battle.drawn import FIELD, after, drawn, join, rules
from tests.operations.processes import command, rows_of, wait_for
from tests.web.servers import serving


class Night:
    """The first weekly, from 0 to 3,600 s, in a league whose real clock the test turns."""

    def __init__(self, location, book=None):
        self.location, self.second = location, -6 * 86_400
        self.league = drawn(location, book, clock=self.clock)
        self.at(-20 * 3600).advance()

    def clock(self):
        return after(self.second)

    def at(self, second):
        self.second = second
        return self.league

    def drive(self, *seconds):
        for second in seconds:
            self.at(second).scheduler().tick()

    def spoil(self):
        self.drive(0)
        join(self.league, "a1")
        self.drive(4000)
        return self.league

    @property
    def state(self):
        return self.league.fixture(FIELD).state


@pytest.fixture
def night(tmp_path):
    night = Night(tmp_path / "league.db")
    with night.league:
        yield night


def waiting(league):
    return {item.subject: item.state for item in league.health().waiting}


def test_it_decides_nothing_until_it_is_accepted(location):
    night = Night(location)
    with night.spoil() as league:
        assert (night.state, league.status("b").state) == ("interrupted", "interrupted")
        assert (waiting(league), league.battles.state(FIELD).phase) == ({FIELD: "interrupted"}, "interrupted")
        assert [row.battlefield for row in league.fixtures(open=True)] == [FIELD]
        assert league.results() == league.rewards() == league.rankings(FIELD) == league.result_sheet() == []
        preview = league.accept(FIELD, dry_run=True)
        assert night.state == "interrupted"
        assert league.acting(actor="ops").accept(FIELD, version=preview.version) == preview
        assert [(row.club, row.place) for row in league.results()] == [("a", 1), ("b", None), ("c", None)]
        assert [(g.club, g.amount) for g in league.rewards() if g.item == "salt-coin"] == [("a", 100)]
        assert [row.actor for row in league.history() if row.type == "battlefield.accepted"] == ["ops"]
        assert (league.accept(FIELD).changed, waiting(league), league.check_replay()) == (0, {}, [])


def test_it_is_fought_again_and_the_first_battle_can_be_replayed(location):
    night = Night(location)
    with night.spoil() as league:
        assert league.refight("S7-grey-weekly-1", after(7200), reason="an outage").changed == 1
        assert league.refight(FIELD, after(7200), reason="an outage").changed == 0
        assert (night.state, waiting(league), league.status("b").starts) == ("open", {}, after(7200))
        assert (league.battles.state(FIELD).players, league.battles.state(FIELD).earlier) == (
            (),
            (after(4000),),
        )
        assert [player.member for player in league.battles.state(FIELD, at=after(3600)).players] == ["a1"]
        night.drive(7200)
        join(league, "b1")
        night.drive(*range(7200, 10_801, 180))
        assert {row.club: row.place for row in league.results()} == {"a": None, "b": 1, "c": None}
        assert {grant.club for grant in league.rewards()} == {"b"}
        assert [player.member for player in league.battles.state(FIELD, at=after(4000)).players] == ["a1"]
        assert league.check_replay() == []


def test_a_running_battle_is_called_off_when_it_is_fought_again(night):
    join(night.at(0), "a1")
    night.league.battles.march(FIELD, "a1", "core")
    night.league.refight(FIELD, after(7200), reason="a bug")
    with pytest.raises(season.Refusal, match="opens in"):
        join(night.league, "b1")
    night.at(4000).advance()
    assert night.league.battles.feed(FIELD)[-1].type == "battle.called_off"
    assert (night.state, night.league.results()) == ("open", [])


def test_a_quiet_battle_under_a_scheduler_counts(night):
    join(night.at(0), "a1")
    night.drive(*range(0, 3601, 180))
    assert night.state == "finished"


def test_an_outage_in_the_middle_counts(night):
    join(night.at(0), "a1")
    night.drive(*range(0, 901, 180), *range(1800, 3601, 180))
    assert night.state == "interrupted"
    assert "nothing ran for 0:15:00" in night.league.health().waiting[0].detail


def test_so_does_one_before_the_first_player_and_one_from_the_early_entry(night, tmp_path):
    night.drive(0, 3420)
    join(night.league, "a1")
    night.drive(3600)
    early = Night(tmp_path / "early.db")
    with early.league:
        join(early.at(-200), "a1")
        early.drive(-200, 4000)
        assert night.state == early.state == "interrupted"


def test_players_who_act_show_that_the_league_ran(night):
    night.drive(0)
    for second in range(0, 3600, 180):
        join(night.at(second), "a1")
    night.at(3600).advance()
    assert night.state == "finished"


def test_a_battle_that_no_scheduler_drives_counts(night):
    night.drive(-3600, -10)
    join(night.at(0), "a1")
    night.drive(4000)
    assert night.state == "finished"


def test_one_of_two_schedulers_is_enough(night):
    with season.open(night.location, clock=night.clock) as other:
        join(night.at(0), "a1")
        for night.second in range(0, 3601, 180):
            other.scheduler().tick()
            if night.second < 600:
                night.league.scheduler().tick()
    assert night.state == "finished"


def test_a_program_may_turn_its_clock_under_a_running_scheduler(night):
    join(night.at(0), "a1")
    with night.league.scheduler():
        wait_for(lambda: any(row.name == "watch" for row in rows_of(night.location, tables.settings)))
        wait_for(lambda: not night.league.steps_due())
        night.at(4000).advance()
    assert night.state == "finished"


def test_the_grace_does_not_void_it_and_the_organiser_may(tmp_path):
    night = Night(tmp_path / "league.db", season.Upload("rules.toml", b'grace = "1h"\n' + rules().data))
    with night.spoil() as league:
        night.drive(*range(4000, 12_000, 600))
        assert night.state == "interrupted"
        league.void(FIELD, reason="no time for another")
        assert (night.state, waiting(league), league.rewards()) == ("void", {}, [])


def test_between_battles_a_scheduler_writes_once_a_day(night):
    def settings():
        return [row for row in rows_of(night.location, tables.settings) if row.name != "next_due"]

    night.drive(-19 * 3600)
    before = settings()
    night.drive(-10 * 3600, -3600, -1)
    assert settings() == before


def test_the_routes_and_the_pages(night):
    with serving_without_grey(night.spoil()) as site:
        assert "An outage interrupted this battle" in site.anyone.get(f"/battlefields/{FIELD}").text
        assert "An outage interrupted its battle" in site.anyone.get("/clubs/b").text
        body = {"battlefields": [FIELD], "to": "2027-03-07", "reason": "an outage"}
        assert site.game.post("/api/corrections/refight", json=body).status_code == 403
        tried = site.admin.post("/api/corrections/accept", json={"battlefields": [FIELD], "dry_run": True})
        assert (tried.json()["changed"], night.state) == (1, "interrupted")
        assert site.admin.post("/api/corrections/refight", json=body).json()["changed"] == 1
        refused = site.admin.post("/api/corrections/accept", json={"battlefields": [FIELD]})
        assert (refused.status_code, refused.json()["code"]) == (409, "not-interrupted")
        assert night.league.fixture(FIELD).starts == after(86_400)
        now, first = (
            site.anyone.get(f"/battlefields/{FIELD}{query}").text for query in ("", "?earlier=1&at=9")
        )
        assert ("?earlier=1" in now, ">a1<" in now, ">a1<" in first) == (True, False, True)


@contextmanager
def serving_without_grey(league):
    league.import_clubs([season.ClubInput("grey001")])
    with serving(league) as site:
        yield site


SPRINT = """
name = "sprint"
scoring = {{ places = [2, 1] }}

[calendar]
kind = "dates"
dates = [{date}]
times = {{ locks = "-50s", draw = "-50s", starts = "+0s", ends = "+5s" }}

[[islands]]
id = "i"
stages = [{{ id = "s", weeks = [1], enter = "all", rewards = [{{ ranks = "1", items = {{ gem = 500 }} }}] }}]
"""


def test_a_real_scheduler_that_stops_on_the_real_clock(tmp_path, capsys):
    location, field = tmp_path / "league.db", "S1-i-s-1-001"
    # Drawn in the past, and only then given its start, however long it takes to make a league.
    past = [datetime.now(UTC) - timedelta(minutes=2)]
    date = (past[0] + timedelta(minutes=1)).replace(tzinfo=None)
    book = season.Upload("rules.toml", SPRINT.format(date=date.isoformat()).encode())
    with season.create(location, rules=book, clock=lambda: past[0]) as league:
        league.import_clubs(season.ClubInput(club) for club in "ab")
        league.import_members(season.MemberInput(club, f"{club}1") for club in "ab")
        league.schedule(f"{date:%Y-%m}")
        past[0] += timedelta(seconds=30)
        league.postpone(field, datetime.now(UTC) + timedelta(seconds=0.3), reason="a test")
        past[0] = league.fixture(field).starts
        join(league, "a1", field)
    with season.open(location) as league:
        with league.scheduler():
            wait_for(lambda: any(row.name == "watch" for row in rows_of(location, tables.settings)))
        time.sleep((league.fixture(field).ends - datetime.now(UTC)).total_seconds())
        with league.scheduler():
            wait_for(lambda: league.fixture(field).state == "interrupted", league.health)
        assert league.rewards() == []
        assert command(location, "health") == 1
        assert "interrupted" in capsys.readouterr().out
        assert command(location, "accept", field) == 0
        assert [(grant.club, grant.amount) for grant in league.rewards()] == [("a", 500)]


def test_a_player_who_is_banned_meanwhile_gets_nothing_when_it_is_accepted(night):
    night.drive(0)
    join(night.league, "a1 a2")
    night.drive(4000)
    night.league.ban_member("a1", reason="cheating")
    night.league.accept(FIELD)
    assert {grant.member for grant in night.league.rewards()} == {None, "a2"}
