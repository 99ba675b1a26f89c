import sqlite3

import pytest

import season
from tests.league.builders import make, play, play_season

KEPT = ("events", "settings", "league_format")


@pytest.fixture
def played(tmp_path):
    league = make(tmp_path, months=2, grey=9, golden=4)
    league.import_members([season.MemberInput("grey001", "a")])
    play_season(league)
    play(league, 1)
    db = sqlite3.connect(tmp_path / "league.db", isolation_level=None)
    yield league, db
    db.close()


def everything(db):
    names = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    return {name: db.execute(f"SELECT * FROM {name}").fetchall() for name in names if name != "snapshots"}


def test_dropping_every_other_table_loses_nothing(played):
    league, db = played
    before = everything(db)
    for name in before.keys() - KEPT:
        db.execute(f"DROP TABLE {name}")
    with pytest.raises(season.StorageFailure, match="season replay"):
        league.standings()
    assert "standings: the table is missing" in league.check_replay()
    league.replay()
    assert everything(db) == before


@pytest.mark.parametrize(
    ("damage", "table"),
    [
        ("UPDATE standings SET points = '99' WHERE club = 'grey003'", "standings"),
        ("DELETE FROM grants WHERE club = 'golden002'", "grants"),
        ("INSERT INTO signups VALUES ('x', 'y', 1, NULL, NULL)", "signups"),
    ],
)
def test_the_check_finds_damage_writes_nothing_and_replay_mends_it(played, damage, table):
    league, db = played
    db.execute(damage)
    damaged = everything(db)
    assert [line.split(":")[0] for line in league.check_replay()] == [table]
    assert everything(db) == damaged
    league.replay()
    assert league.check_replay() == []


def test_the_check_finds_a_hole_in_the_log(played):
    league, db = played
    db.execute("DELETE FROM events WHERE position = 50")
    assert "1 event missing" in league.check_replay()[0]


def test_events_and_projections_commit_together(played):
    league, db = played
    db.execute("CREATE TRIGGER fail BEFORE INSERT ON clubs BEGIN SELECT RAISE(ABORT, 'no room'); END")
    before = everything(db)
    with pytest.raises(season.StorageFailure, match="no room"):
        league.import_clubs([season.ClubInput("new")])
    assert everything(db) == before


def test_a_step_that_fails_holds_up_only_what_depends_on_it(tmp_path):
    league = make(tmp_path, bronze=2, moon=2)
    db = sqlite3.connect(tmp_path / "league.db", isolation_level=None)
    db.execute(
        "CREATE TRIGGER fail BEFORE INSERT ON battlefields WHEN NEW.round LIKE '%bronze%' "
        "BEGIN SELECT RAISE(ABORT, 'broken'); END"
    )
    waiting = league.advance("2027-03-06T10:00").waiting
    assert [(item.subject, item.state) for item in waiting] == [("S7-bronze-weekly-1", "failed")]
    assert [fixture.island for fixture in league.fixtures()] == ["moon"]
    db.execute("DROP TRIGGER fail")
    db.close()
    league.advance()
    assert [fixture.island for fixture in league.fixtures()] == ["bronze", "moon"]
