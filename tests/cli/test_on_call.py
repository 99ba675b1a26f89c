"""The commands of the on-call page, word for word, each after the incident that it is for."""

import re
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from functools import partial

import pytest

import season as api
from tests.battle.drawn import START, join
from tests.cli.test_manual import page

MONTH = "fixtures/month/{}.csv"


class OnCall:
    """The month's league, on a real clock that the test turns."""

    def __init__(self, shell):
        self.season, self.now = shell, START - timedelta(days=6)
        self.league = api.create("season.db", seed=1, clock=self.clock)
        self.league.import_clubs(MONTH.format("clubs"))
        self.league.import_members(MONTH.format("members"))
        self.league.schedule("2027-03")
        self.turn(days=-4).sign_up("herons")
        self.turn(hours=-20).advance()

    def clock(self):
        return self.now

    def turn(self, **since_the_first_battle):
        self.now = START + timedelta(**since_the_first_battle)
        return self.league

    def play(self, *weeks):
        for week in weeks:
            day = 22 if week == 5 else 7 * (week - 1)
            self.turn(days=day, hours=-20).advance()
            figures = MONTH.format("week-1-figures") if week == 1 else None
            self.turn(days=day, hours=2).import_results(MONTH.format(f"week-{week}"), figures=figures)

    def follow(self, heading, block=0):
        """What each command printed. GRANT and VERSION stand for what the one before said."""
        section = page("incidents.md").split(f"\n## {heading}\n")[1].split("\n## ")[0]
        printed = [""]
        for command in re.findall(r"^\$ season (.*)$", section.split("```console")[1 + block], re.MULTILINE):
            for word, pattern in (("GRANT", r"G-\w+"), ("VERSION", r"(?<=--expect )\w+")):
                command = command.replace(word, "".join(re.findall(pattern, printed[-1])[:1]))
            printed.append(self.season(command, code=int(command == "health")) + self.season.err)
        return printed[1:]

    def net(self, **whose):
        return sum(row.amount for row in self.league.rewards(**whose))


@pytest.fixture
def call(season, monkeypatch):
    call = OnCall(season)
    monkeypatch.setattr(api, "open", partial(api.open, clock=call.clock))
    with call.league:
        yield call


def test_an_outage(call):
    league = call.turn()
    league.scheduler().tick()
    join(league, "herons-1")
    join(league, "cranes-1", "S7-bronze-weekly-1-001")
    call.turn(hours=2).scheduler().tick()
    assert league.rewards() == []
    assert league.calendar(island="bronze")[0].state == "interrupted"
    health, *_ = call.follow("The server was down during a battle")
    assert health.count(" interrupted  ") == 2
    assert league.status("herons").starts == datetime.fromisoformat("2027-03-07T20:00+08:00")
    assert {row.club for row in league.rewards()} == {"cranes"}


def test_a_clock_that_jumped(call):
    call.turn(days=200)
    assert "jumped" in call.season("health", code=1)
    call.follow("The clock is wrong")
    assert "jumped" not in call.season("health", code=1)


def test_a_clock_that_was_fast(call):
    events = call.league.about().events
    call.turn(days=5).advance()
    call.turn(hours=-19)
    assert "ahead" in call.season("health", code=1)
    call.follow("The clock is wrong", block=1)
    assert call.season.json("--db mended.db about")[0]["events"] == events
    call.season("--db mended.db health")


def test_a_cheat(call):
    call.play(1)
    assert call.net(member="herons-1") > 0
    *_, listed, _ = call.follow("Somebody cheats")
    assert "herons-1" in listed and "foxes" in listed
    assert call.net(member="herons-1") == 0 and [ban.member for ban in call.league.bans()] == ["herons-1"]


def test_compensation(call):
    call.play(1)
    before = call.net()
    for _ in range(2):
        call.follow("Players are owed something")
    (grant,) = call.league.grants()
    assert {row.amount for row in call.league.rewards() if row.source == grant.grant} == {50, -50}
    assert call.net() == before


def test_a_persons_data_and_a_restore(call, tmp_path):
    call.play(1)
    call.season("backup backup.db")
    shown, *_ = call.follow("A person asks for their data, or to be erased")
    assert "航海士" in shown
    call.league.close()
    with closing(sqlite3.connect("season.db")) as db, db:
        db.execute("UPDATE events SET data = replace(data, 'Otters', 'Ottars')")
    call.season("replay --check", code=1)
    assert "damaged" in call.season.err
    call.follow("The log is damaged")
    assert b"herons-2" not in (tmp_path / "backup.db").read_bytes()


def test_clubs(call, tmp_path):
    call.play(1)
    call.league.disband("anchors")
    (tmp_path / "renamed.toml").write_text(
        api.rulebook_text("grand-line").replace('"bronze"', '"copper"'), "utf-8"
    )
    call.season("rules use renamed.toml", code=1)
    call.follow("A club is in the wrong place")
    assert [call.league.club(club).island for club in ("otters", "anchors", "baiyun")] == [
        "bronze",
        "grey",
        None,
    ]
    assert len(call.league.members("canghai")) == 6


def test_a_wrong_result(call):
    call.play(1, 2, 3, 4, 5)
    preview, _ = call.follow("A result is wrong")
    assert "score 2815" in preview
    assert call.league.results(battlefield="S7-bronze-monthly-5-001")[0].club == "cranes"
