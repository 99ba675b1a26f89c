"""A full disk and a database that goes away give a clear error, and no damage."""

import resource
import signal
from datetime import timedelta

import psycopg
import pytest

import season
from schedulers import loop
from season.operations import scheduler
from tests.league.builders import make
from tests.operations import sprint
from tests.operations.processes import assert_sound, log_of, run, wait_for
from tests.operations.server import own_server


def no_file_past(size):
    """Writes fail as on a full disk, which only root could make."""

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return limit


@pytest.fixture
def many_clubs(tmp_path):
    """Over 2 MB of events."""
    path = tmp_path / "clubs.csv"
    path.write_text("club,name,region\n" + "".join(f"c{n},{'海' * 200},{'岛' * 150}\n" for n in range(2_000)))
    return path


@pytest.fixture(scope="module")
def running_server():
    with own_server() as server:
        yield server


@pytest.fixture
def server(running_server):
    with psycopg.connect(running_server.url(), autocommit=True) as db:
        db.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return running_server


def refused_for_space(location, many_clubs, before=lambda: None):
    log = log_of(location)
    code, said = run(location, "import", "clubs", many_clubs, before=before)
    assert (code, "free some disk space" in said, "Traceback" in said) == (1, True, False), said
    assert log_of(location) == log


def takes_them_now(location, many_clubs):
    assert_sound(location)
    with season.open(location) as league:
        assert league.import_clubs(many_clubs).changed == 2_000


def test_a_full_disk_under_sqlite(tmp_path, many_clubs):
    make(tmp_path, grey=4).close()
    refused_for_space(tmp_path / "league.db", many_clubs, no_file_past(1_000_000))
    takes_them_now(tmp_path / "league.db", many_clubs)


def test_a_full_disk_under_postgresql(server, many_clubs):
    make(server.url(), grey=4).close()
    server.stop()
    server.start(largest_file=1_200_000)
    try:
        refused_for_space(server.url(), many_clubs)
    finally:
        server.stop()
        server.start()
    takes_them_now(server.url(), many_clubs)


@pytest.mark.parametrize("words", [["backup"], ["export", "log"]])
def test_a_copy_that_fills_the_disk_leaves_no_file(location, tmp_path, words):
    make(location, grey=200).close()
    (copies := tmp_path / "copies").mkdir()
    code, said = run(location, *words, copies / "copy", before=no_file_past(40_000))
    assert (code, f"{copies / 'copy'} " in said, "space" in said) == (1, True, True), said
    assert "Traceback" not in said
    assert not list(copies.iterdir())


def test_a_server_that_crashes_under_a_command_refuses_it_whole(server):
    def crash(task, done, total):
        if done < total:
            server.stop("immediate", check=False)

    clubs = [season.ClubInput(f"c{n}") for n in range(600)]
    with make(server.url(), grey=4, options={"progress": crash}) as league:
        log = log_of(server.url())
        try:
            with pytest.raises(season.StorageFailure, match="Nothing is half written; try again"):
                league.import_clubs(clubs)
            with pytest.raises(season.StorageFailure, match="try again once it is back"):
                league.standings()
        finally:
            server.stop(check=False)
            server.start()
        assert log_of(server.url()) == log
        # The same open league goes on, and has kept nothing of the command in memory.
        assert league.import_clubs(clubs[:50]).changed == 50
        assert league.check_replay() == []


def test_the_scheduler_outlives_a_restart(server, monkeypatch, said):
    monkeypatch.setattr(scheduler, "_CHECK_EVERY", timedelta(milliseconds=10))
    monkeypatch.setattr(loop, "_SLOWEST_FOR_DATABASE", 0.01)
    clock = sprint.Clock()
    with sprint.make(server.url(), clock) as league, league.scheduler():
        wait_for(lambda: said("next: lock"))
        server.stop()
        try:
            clock.seconds = -0.5
            wait_for(
                lambda: said("the scheduler is held up, and keeps trying: the database at postgresql://")
            )
        finally:
            server.start()
        wait_for(lambda: said("draw S1-low-heat-1: ") and said("working again"))
        assert [fixture.clubs and sorted(fixture.clubs) for fixture in league.fixtures()] == [sprint.CLUBS]
    assert len(said("held up")) == len(set(said("held up")))
