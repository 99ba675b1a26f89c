import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import season
from season.operations import projecting
from tests.cli.shell import ROOT, run
from tests.plugins.studio import example, failures, install, source
from tests.tournaments.books import started, win

PLAYERS = ["ada", "bo", "marguerite", "cy"]


def wins():
    with closing(sqlite3.connect("wins.db")) as db:
        return dict(db.execute("SELECT club, wins FROM wins WHERE wins"))


@pytest.fixture
def league(tmp_path):
    example("studio.wins")
    with started(tmp_path, "swiss", PLAYERS) as league:
        win(league, ("marguerite", "ada"), ("bo", "cy"))
        yield league


def test_the_manuals_projection_follows_the_log_and_is_rebuilt(location):
    example("studio.wins")
    with started(location, "swiss", PLAYERS) as league:
        win(league, ("marguerite", "ada"))
        # Two draws and a result.
        assert league.project("studio.wins").changed == 3 and wins() == {"marguerite": 1}
        assert league.project("studio.wins").changed == 0
        league.amend([season.MatchInput("ada", "marguerite", 1, 0)], reason="swapped")
    with season.open(location) as league:
        assert league.project("studio.wins").changed == 1 and wins() == {"ada": 1}
        assert league.project("studio.wins", rebuild=True).changed == 4 and wins() == {"ada": 1}


def test_an_erasure_rebuilds_it_without_the_person(league):
    league.project("studio.wins")
    assert b"marguerite" in Path("wins.db").read_bytes()
    stand_in = league.erase_member("marguerite").stand_in
    assert league.project("studio.wins").summary.startswith("rebuilt")
    assert wins() == {stand_in: 1, "bo": 1} and b"marguerite" not in Path("wins.db").read_bytes()


def test_a_restore_that_lost_events_rebuilds_it(league):
    league.backup("before.db")
    win(league, ("bo", "marguerite"))
    league.project("studio.wins")
    with season.open("before.db") as restored:
        win(restored, ("marguerite", "bo"))
        restored.project("studio.wins")
    assert wins() == {"marguerite": 2, "bo": 1}


def test_followers_at_once_count_each_event_once(league, monkeypatch):
    monkeypatch.setattr(projecting, "BATCH", 1)
    with ThreadPoolExecutor(3) as threads:
        given = list(threads.map(lambda _: league.project("studio.wins").changed, range(3)))
    assert sum(given) == len(league.history(types=["battlefield"])) and wins() == {"marguerite": 1, "bo": 1}


def test_a_fault_is_reported_holds_up_nothing_and_loses_nothing(league, monkeypatch):
    monkeypatch.setattr(projecting, "BATCH", 3)
    sound = example("studio.wins")["Wins"]

    class Brittle(sound):
        def apply(self, events, cursor):
            if self.cursor():
                raise OSError("secret")
            super().apply(events, cursor)

    faults = {
        "raised OSError": Brittle,
        "made 7, not a season.Projection": lambda: 7,
        "did not store the cursor": type("Idle", (sound,), {"apply": lambda *_: None}),
        "returned 7 as its cursor": type("Odd", (sound,), {"cursor": lambda _: 7}),
        "still has a cursor after": type(
            "Stuck", (sound,), {"cursor": lambda _: "x", "reset": lambda _: None}
        ),
        "has the `types` 7": type("Vague", (sound,), {"types": 7}),
        "no event has the type 'battlefeld'": type("Misspelt", (sound,), {"types": ["battlefeld"]}),
    }
    for cause, make in faults.items():
        season.register_projection("studio.wins")(make)
        with pytest.raises(season.Refusal, match=cause):
            league.project("studio.wins")
        assert cause in failures(league)["studio.wins"] and "secret" not in str(failures(league))
    win(league, ("bo", "marguerite"))
    season.register_projection("studio.wins")(sound)
    league.project("studio.wins")
    assert (wins(), failures(league)) == ({"marguerite": 1, "bo": 2}, {})


def test_the_turn_of_a_follower_that_died_runs_out(league):
    with league._handle.runner.writing() as tx:
        tx.set_setting("projecting/studio.wins", (tx.wall_clock() - 2 * projecting.TURN).isoformat())
        tx.commit()
    league.project("studio.wins")
    assert wins() == {"marguerite": 1, "bo": 1}


def test_the_command_runs_an_installed_one(league, tmp_path):
    install(tmp_path, "studio", "season.projections", "studio.wins", "Wins", source("studio.wins"))
    done = run("project studio.wins", tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)})
    assert (done.stderr, wins()) == ("Updated studio.wins from 6 events.\n", {"marguerite": 1, "bo": 1})
    with pytest.raises(season.Refusal, match=r"no projection 'studio\.win' \(did you mean 'studio\.wins'"):
        league.project("studio.win")
