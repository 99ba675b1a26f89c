"""The embedded scheduler, in its own thread, on a clock that the test turns."""

import threading
import time
from contextlib import contextmanager
from datetime import datetime, timedelta

import pytest
from sqlalchemy import event

import season
from schedulers import loop
from schedulers.jobs import Jobs
from season.league import steps
from season.operations import league_work, scheduler
from tests.league.builders import by_id, make
from tests.operations import sprint
from tests.operations.processes import wait_for


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(scheduler, "_CHECK_EVERY", timedelta(milliseconds=10))
    monkeypatch.setattr(league_work, "_REVIEW_SOONEST", 0)


@pytest.fixture
def clock():
    return sprint.Clock()


@pytest.fixture
def league(tmp_path, clock):
    with sprint.make(tmp_path / "league.db", clock) as league:
        yield league


def statements(league):
    sent = []
    engine = league._handle.database.engine
    event.listen(engine, "checkout", lambda driver, *_: driver.set_trace_callback(sent.append))
    return sent


def watching(league, monkeypatch, keep_scheduled=False):
    """The scheduler's looks without its thread, with the seconds of its back-off counted by the league's clock."""
    for module in (loop, league_work):
        monkeypatch.setattr(module, "monotonic", lambda: league._handle.clock.seconds)
    jobs = loop.Loop(league_work.LeagueWork(league._handle, keep_scheduled), lambda: False)

    def look(*moments):
        for league._handle.clock.seconds in moments:
            sleep = next(filter(None, (jobs.wake() or jobs.check() for _ in range(5))), None)
            assert sleep, "it spins"
        return sleep

    return look


class Chores:
    """Work that is due `times` times, each `gap` seconds after the last was done."""

    def __init__(self, times, gap=0.0, each=lambda: None):
        self.left, self.gap, self.each, self.last = times, gap, each, time.monotonic()

    def due_in(self, held):
        return timedelta(seconds=self.last + self.gap - time.monotonic()) if self.left else timedelta.max

    def do(self, held, stopping):
        self.left, self.last = self.left - 1, time.monotonic()
        self.each()
        return ()


@contextmanager
def started(work, check_every):
    jobs = Jobs(loop.Loop(work, lambda: False), timedelta(seconds=check_every))
    jobs.start()
    yield work
    jobs.stop()


@pytest.mark.parametrize("gap", [0, 0.005])
def test_work_is_done_at_its_moment_and_not_at_the_next_check(gap):
    with started(Chores(20, gap), check_every=3600) as chores:
        wait_for(lambda: not chores.left)


def test_the_jobs_outlive_an_error(monkeypatch, said):
    monkeypatch.setattr(loop, "_SLOWEST_FOR_DATABASE", 0.001)
    with started(Chores(3, each=lambda: 1 / 0), check_every=0.005):
        wait_for(lambda: said("working again"))
    assert len(said("ZeroDivisionError")) == len(said("working again")) == 1


def test_a_job_that_is_late_still_runs():
    class Slow(Chores):
        def due_in(self, held):
            self.due_in = super().due_in
            # Holds the scheduler's thread between the setting of the job and its moment.
            jobs._scheduler.add_job(time.sleep, args=[1.3], executor="season")
            return timedelta(seconds=0.1)

    chores = Slow(1)
    jobs = Jobs(loop.Loop(chores, lambda: False), timedelta(hours=1))
    jobs.start()
    wait_for(lambda: not chores.left)
    jobs.stop()


@pytest.mark.parametrize("days", [-1, 20_000])
def test_the_jobs_go_on_when_the_machines_clock_is_set(monkeypatch, days):
    class Jumped(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + timedelta(days=days)

    with started(Chores(1), check_every=0.05) as chores:
        wait_for(lambda: not chores.left)
        for module in ("schedulers.jobs", "apscheduler.schedulers.base"):
            monkeypatch.setattr(f"{module}.datetime", Jumped)
        chores.left, chores.gap = 3, 0.12
        wait_for(lambda: not chores.left)


def test_it_says_once_what_was_done_and_what_waits(league, clock, said):
    with league.scheduler() as running:
        assert running.running
        wait_for(lambda: said("next: lock S1-low-heat-1 at 2027-03-06T11:59:59+00:00"))
        clock.seconds = -0.5
        wait_for(lambda: said("draw S1-low-heat-1: "))
        clock.seconds = 10
        wait_for(lambda: said("S1-low-heat-1 is overdue: 1 battlefield without a result"))
        league.import_results(by_id(league.fixtures(open=True)[0]))
        wait_for(lambda: said("S1-low-heat-1 is no longer overdue"))
    assert not running.running
    assert len(said()) == len(set(said()))


def test_idle_it_sleeps_until_the_next_step_and_writes_nothing(league, monkeypatch):
    look, sent = watching(league, monkeypatch), statements(league)
    assert look(-60, -40, -5) == timedelta(seconds=4.2)
    assert {text.split()[0] for text in sent} - {"PRAGMA", "ROLLBACK"} == {"BEGIN", "SELECT"}
    assert "BEGIN IMMEDIATE" not in sent


def test_a_failing_step_is_tried_ever_less_often_while_the_others_go_on(league, monkeypatch, said):
    tries, draw = [], steps._ACTIONS["draw"]

    def faulty(tx, scope, round_):
        if round_.id == "S1-low-heat-1" and league._handle.clock.seconds < 100:
            tries.append(league._handle.clock.seconds)
            raise RuntimeError("a bug")
        return draw(tx, scope, round_)

    monkeypatch.setitem(steps._ACTIONS, "draw", faulty)
    league.import_clubs([season.ClubInput(club, island="high") for club in "xy"])
    look = watching(league, monkeypatch)
    look(-0.5, *(second + 0.5 for second in range(70)))
    assert [second + 0.5 for second in tries] == [0, 1, 3, 7, 15, 31, 63]
    assert len(said("a bug")) == len(said("will be tried again")) == 7
    assert len(said("start S1-high-gala-1: ")) == 1
    look(130)
    assert said("S1-low-heat-1 is late")


def test_it_keeps_the_grace_running_and_a_stop_starts_it_again(tmp_path, clock, monkeypatch):
    with sprint.make(tmp_path / "league.db", clock, grace="100s") as league:
        look = watching(league, monkeypatch)
        assert look(-60) <= timedelta(seconds=25)
        look(-40, -20, -0.5, 20, 40)
        look(*range(200, 300, 20))
        assert league.fixtures()[0].state == "overdue"
        look(300)
        assert league.fixtures()[0].state == "void"


def test_it_keeps_a_season_waiting_for_ever(tmp_path, clock, monkeypatch):
    with season.create(tmp_path / "league.db", clock=clock) as league:
        look = watching(league, monkeypatch, keep_scheduled=True)
        look(0, 1)
        assert [(row.month, row.state) for row in league.seasons()] == [
            ("2027-04", "open"), ("2027-05", "scheduled"),
        ]  # fmt: skip
        look(*(day * 86_400 for day in range(1, 56)))
        assert [(row.month, row.state) for row in league.seasons()] == [
            ("2027-04", "closed"), ("2027-05", "open"), ("2027-06", "scheduled"),
        ]  # fmt: skip


def test_a_calendar_that_has_run_out_is_reported_once(league, monkeypatch, said):
    watching(league, monkeypatch, keep_scheduled=True)(-60, -58, -50, -30)
    assert len(said("the next season cannot be scheduled: the rulebook's calendar has no dates left")) == 1


def test_a_manual_clock_is_left_alone(tmp_path, said):
    with make(tmp_path, grey=2) as league, league.scheduler():
        before = league.about()
        wait_for(lambda: said("the clock is manual"))
        assert league.about() == before


def test_stopping_finishes_the_step_in_hand_and_starting_again_does_the_rest(
    league, clock, monkeypatch, said
):
    locking, lock, running = threading.Event(), steps._ACTIONS["lock"], league.scheduler()

    def slow(*args):
        locking.set()
        running._stopping.wait(60)
        return lock(*args)

    with monkeypatch.context() as patch:
        patch.setitem(steps._ACTIONS, "lock", slow)
        clock.seconds = -0.5
        with running:
            assert locking.wait(60)
    assert (len(said(" lock S1")), len(said(" draw S1"))) == (1, 0)
    with running:
        wait_for(league.fixtures)
