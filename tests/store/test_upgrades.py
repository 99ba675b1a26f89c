"""The upgrade from format 1, when it is killed, raced or not allowed."""

import os
import signal
from contextlib import closing

import pytest
from sqlalchemy import MetaData, select

import season
from season.engine.store.database import Database
from season.engine.store.format import FORMAT
from tests.operations.processes import Process, command, on_every, run, wait_for
from tests.store.test_stored_leagues import holds_what_was_put_in, place


@pytest.fixture
def old(location):
    place("format-1.db", location)
    return location


def everything(location):
    with closing(Database(location)) as database, database.reading() as db:
        (tables := MetaData()).reflect(db)
        return {name: set(db.execute(select(table))) for name, table in tables.tables.items()}


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def test_an_upgrade_that_is_killed_leaves_format_1_as_it_was(old):
    before = everything(old)
    in_the_replay = Process(lambda: season.open(old, progress=die))
    assert (in_the_replay.wait(), everything(old)) == (-signal.SIGKILL, before)
    assert run(old, "about", before=lambda: on_every("commit", die))[0] == -signal.SIGKILL
    assert everything(old) == before
    with season.open(old) as league:
        holds_what_was_put_in(league)


def test_two_processes_that_open_it_at_once_upgrade_it_once(old, tmp_path):
    def about():
        def meet(wait, *_):
            # Both have found format 1 before either asks for the lock.
            (tmp_path / f"found-{os.getpid()}").touch()
            wait_for(lambda: len(list(tmp_path.glob("found-*"))) == 2)
            return writing(wait, *_)

        writing, Database.writing = Database.writing, meet
        return command(old, "about")

    both = [Process(about), Process(about)]
    assert [process.wait() for process in both] == [0, 0]
    assert sorted(f"from format 1 to {FORMAT}" in process.output for process in both) == [False, True]
    with season.open(old) as league:
        holds_what_was_put_in(league)


def test_a_reader_that_may_not_write_is_told_of_the_upgrade(postgres_url):
    place("format-1.db", postgres_url)
    before = everything(postgres_url)
    join = "&" if "?" in postgres_url else "?"
    reader = f"{postgres_url}{join}options=-c%20default_transaction_read_only%3Don"
    status, said = run(reader, "standings")
    assert (status, everything(postgres_url)) == (1, before)
    assert "is in format 1, and opens only once it is upgraded" in said
    assert "check who may write to it" in said
    season.open(postgres_url).close()
    assert run(reader, "standings")[0] == 0
