"""Waiting for the writer's lock, and what each database is told so that nothing is lost or held for ever."""

import os
import signal
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from sqlalchemy import event

import season
from season.engine.store import sqlite, waiting
from season.engine.store.database import Database
from season.engine.store.errors import LeagueBusy
from tests.league.builders import make
from tests.operations.processes import Process, command, wait_for


@pytest.mark.parametrize(
    ("words", "held_by", "status"),
    [
        ("club add new", "BEGIN IMMEDIATE", 130),
        ("scheduler", "BEGIN IMMEDIATE", 0),
        ("standings", "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE", 130),
    ],
)
def test_ctrl_c_ends_a_wait_for_sqlite_s_lock(tmp_path, words, held_by, status):
    with make(tmp_path, grey=2), closing(sqlite3.connect(path := tmp_path / "league.db")) as db:
        db.executescript("UPDATE settings SET value = '2027-03-02T00:00:00+00:00' WHERE name = 'clock'")

    def blocked():
        wait_for((tmp_path / "held").exists)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        over = waiting.Wait.over.fget
        waiting.Wait.over = property(lambda wait: (tmp_path / "waiting").touch() or over(wait))
        return command(path, *words.split())

    process = Process(blocked)
    with closing(sqlite3.connect(path)) as holder:
        holder.executescript(held_by)
        (tmp_path / "held").touch()
        wait_for((tmp_path / "waiting").exists, lambda: process.output)
        os.kill(process.pid, signal.SIGINT)
        assert process.wait() == status
    assert "Traceback" not in process.output


@pytest.mark.parametrize(
    "way",
    [lambda handle: handle.write(lambda tx: None), lambda handle: handle.share(handle.call(lambda tx: None))],
    ids=["write", "share"],
)
def test_writers_in_a_queue_have_one_deadline_each(location, monkeypatch, way):
    """The lock is held for up to 7 deadlines. If waits added up, most of the 16 would be there to get it."""
    monkeypatch.setattr(waiting, "LOCK_WAIT_SECONDS", 0.5)
    with (
        make(location, grey=2) as league,
        closing(Database(location)) as other,
        ThreadPoolExecutor(16) as pool,
    ):
        with other.writing():
            calls = [pool.submit(way, league._handle) for _ in range(16)]
            with suppress(TimeoutError):
                calls[-1].exception(timeout=3)
            time.sleep(0.5)
        assert [type(call.exception()) for call in calls] == [LeagueBusy] * 16
        league.import_clubs([season.ClubInput("new")])


def test_a_checkpoint_is_made_only_while_nobody_can_write_and_keeps_the_log_short(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "WAL_BYTES", 100_000)
    make(tmp_path, grey=2).close()
    path, could_write, sizes = tmp_path / "league.db", [], []

    def watch(statement):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(path, timeout=0)) as rival:
                could_write.append(False)
                with suppress(sqlite3.OperationalError):
                    rival.execute("BEGIN IMMEDIATE")
                    could_write[-1] = True

    with season.open(path) as league:
        database = league._handle.database
        event.listen(database.engine, "checkout", lambda driver, *_: driver.set_trace_callback(watch))
        for n in range(60):
            league.import_clubs([season.ClubInput(f"club{n}")])
            sizes.append(os.path.getsize(f"{path}-wal"))
        made = len(could_write)
        database.clear_unused_bytes(0)
        assert (len(could_write), os.path.getsize(f"{path}-wal") < 10_000) == (made + 1, True)
        with database.connected() as db:
            asked = ("wal_autocheckpoint", "synchronous", "fullfsync")
            assert [db.exec_driver_sql(f"PRAGMA {name}").scalar() for name in asked] == [0, 2, 1]
    assert set(could_write) == {False}
    assert len(could_write) < 40
    assert max(sizes) < 200_000


def test_the_log_is_emptied_among_readers_and_writers_and_nothing_is_lost(tmp_path):
    done, added = threading.Event(), []

    def read():
        while not done.is_set():
            league.standings()

    def write():
        while not done.is_set():
            other.import_clubs([season.ClubInput(name := f"new{len(added)}")])
            added.append(name)
            time.sleep(0.01)

    with (
        make(tmp_path, grey=2) as league,
        season.open(tmp_path / "league.db") as other,
        ThreadPoolExecutor(3) as pool,
    ):
        busy = [pool.submit(work) for work in (read, read, write)]
        try:
            for n in range(3):
                wait_for(lambda n=n: len(added) > n)
                league._handle.database.clear_unused_bytes(30)
        finally:
            done.set()
        assert [work.result() for work in busy] == [None] * 3
        assert (league.about().clubs, league.check_replay()) == (2 + len(added), [])


def test_both_ends_give_up_on_unacknowledged_data_after_a_minute(postgres_url):
    with closing(Database(postgres_url)) as database, database.reading() as db:
        assert db.connection.driver_connection.info.get_parameters()["tcp_user_timeout"] == "60000"
        # `SHOW` gives 0 on a Unix socket, whatever is set.
        asked = "SELECT reset_val FROM pg_settings WHERE name = 'tcp_user_timeout'"
        assert db.exec_driver_sql(asked).scalar() == "60000"


def test_the_next_write_gets_the_connection_whose_pages_are_still_cached(tmp_path):
    make(tmp_path, grey=2).close()
    with closing(Database(tmp_path / "league.db")) as database:
        with database.writing() as db, database.reading():
            first = db.connection.driver_connection
        with database.writing() as db:
            assert db.connection.driver_connection is first
