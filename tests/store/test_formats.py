"""Upgrades, with a stand-in for format 2, and what must not be opened."""

import shutil
import sqlite3
import sys
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from sqlalchemy import inspect

import season
from domain.events import TOPICS
from domain.league.club_events import ClubRegistered
from season.engine.store import format as formats
from season.engine.store import mapper
from season.engine.store.database import Database
from season.engine.store.errors import NewerFormat, NoLeague, NotALeague
from tests.league.builders import make, play
from tests.operations.processes import log_of

NOW, NEXT = formats.FORMAT, formats.FORMAT + 1
MIGRATION = f"""
import sqlalchemy as sa
from alembic import op

revision, down_revision = "{NEXT}", "{NOW}"

def upgrade():
    op.add_column("settings", sa.Column("note", sa.Text))
"""


def sql(location, *statements):
    with closing(Database(location, create=True)) as database, database.writing() as db:
        results = [db.exec_driver_sql(statement) for statement in statements]
        rows = results[-1].all() if results[-1].returns_rows else None
        db.commit()
    return rows


def shape(location):
    with closing(Database(location)) as database, database.reading() as db:
        columns = [column["name"] for column in inspect(db).get_columns("settings")]
        return formats.stored_format(db, ""), "note" in columns


def become(format_):
    """In every module that has the number by now, since some are imported on first use."""
    for name, module in list(sys.modules.items()):
        if name.startswith("season.") and vars(module).get("FORMAT") in (NOW, NEXT):
            module.FORMAT = format_
    mapper._reader.cache_clear()


@pytest.fixture
def next_version(tmp_path, monkeypatch):
    """Becomes a version that adds a column, and whose registrations must have a region."""

    @contextmanager
    def installed(region=lambda: "at sea"):
        store = tmp_path / "store"
        shutil.copytree(
            Path(formats.__file__).parent / "migrations", store / "migrations", dirs_exist_ok=True
        )
        (store / "migrations" / "versions" / "stand_in.py").write_text(MIGRATION)
        with monkeypatch.context() as patch:
            patch.setattr(formats, "__file__", str(store / "format.py"))
            patch.setattr(formats.migrate, "__defaults__", (NEXT,))
            name, _, version = ClubRegistered.topic.rpartition(".v")
            assert TOPICS[name] is ClubRegistered
            patch.setattr(ClubRegistered, "topic", f"{name}.v{int(version) + 1}")
            upcast = classmethod(lambda _, version, data: data | {"region": data["region"] or region()})
            patch.setattr(ClubRegistered, "upcast", upcast)
            try:
                become(NEXT)
                yield
            finally:
                become(NOW)

    return installed


def test_opening_upgrades_a_league_and_the_old_version_then_refuses_it(location, next_version):
    with make(location, grey=3) as old:
        log = log_of(location)
        with next_version(), season.open(location) as league:
            assert shape(location) == (NEXT, True)
            assert log_of(location) == log
            assert [row.region for row in league.clubs()] == ["at sea"] * 3
            league.import_clubs([season.ClubInput("new", region="ashore")])
            play(league, 1)
            assert league.check_replay() == []
        with pytest.raises(NewerFormat, match=f"format {NEXT}; this one reads up to {NOW}"):
            old.import_clubs([season.ClubInput("late")])
    with pytest.raises(NewerFormat, match="upgrade grandline"):
        season.open(location)


def test_an_upgrade_that_fails_leaves_the_league_as_it_was(location, next_version):
    make(location, grey=3).close()
    with next_version(region=lambda: 1 / 0), pytest.raises(ZeroDivisionError):
        season.open(location)
    assert shape(location) == (NOW, False)
    with season.open(location) as league:
        assert [row.region for row in league.clubs()] == [None] * 3


def test_an_old_export_is_upgraded_and_a_newer_one_refused(tmp_path, next_version):
    with make(tmp_path, grey=3) as league:
        league.export_log(tmp_path / "old.jsonl")
    with next_version(), season.import_log(tmp_path / "new.db", tmp_path / "old.jsonl") as league:
        assert shape(tmp_path / "new.db") == (NEXT, True)
        assert league.club("grey001").region == "at sea"
        league.export_log(tmp_path / "new.jsonl")
    with pytest.raises(NewerFormat, match="exported by a newer version"):
        season.import_log(tmp_path / "back.db", tmp_path / "new.jsonl")


def test_another_program_s_database_is_left_alone(location):
    sql(location, "CREATE TABLE events (name TEXT)", "INSERT INTO events VALUES ('picnic')")
    for attempt in (season.open, season.create):
        with pytest.raises(NotALeague, match="is a database, but no league"):
            attempt(location)
    assert sql(location, "SELECT * FROM events") == [("picnic",)]


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    (path := tmp_path / "clubs.csv").write_text(text := "club,name\n" + "a,Anchor\n" * 200)
    for attempt in (season.open, season.create):
        with pytest.raises(NotALeague, match="is not a league"):
            attempt(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == (text, [path])


def test_reading_makes_no_league(location, tmp_path):
    with pytest.raises(NoLeague, match="season init"):
        season.open(location)
    assert not list(tmp_path.iterdir())


def test_making_a_league_waits_for_another_process_that_has_the_new_file_locked(tmp_path):
    with closing(sqlite3.connect(tmp_path / "league.db", check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        (later := threading.Timer(0.3, other.rollback)).start()
        try:
            with closing(Database(tmp_path / "league.db", create=True)) as database:
                database.prepare()
        finally:
            later.join()
    assert sql(tmp_path / "league.db", "PRAGMA journal_mode") == [("wal",)]
