"""`season scheduler` as a service runs it: a process of its own, on the real clock."""

import re
import signal
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import season
from tests.league.builders import by_id
from tests.operations import sprint
from tests.operations.processes import PATIENCE, wait_for


def now():
    return datetime.now(UTC)


class Service:
    def __init__(self, location, log, running):
        self._log = log
        with log.open("w") as out:
            words = [sys.executable, "-m", "season", "--db", location, "scheduler"]
            self._process = running.enter_context(subprocess.Popen(words, stderr=out))
        running.callback(self._process.kill)

    def said(self):
        return self._log.read_text()

    def says(self, words):
        wait_for(lambda: words in self.said(), self.said)

    def stop(self, number):
        self._process.send_signal(number)
        assert self._process.wait(PATIENCE) == 0
        assert self.said().endswith("scheduler stopped\n")


def state(league, stage):
    return next(row for row in league.calendar() if row.stage == stage)


def until(location, league, condition):
    """Wait, postponing each round that is late: after the stop, or on a machine too loaded to draw in time."""
    notice = timedelta(seconds=1.5)

    def look():
        nonlocal notice
        for row in (row for row in league.calendar() if row.state == "late"):
            with season.open(location, clock=lambda row=row: row.starts) as organiser:
                organiser.postpone(row.round, now() + notice, reason="late", with_later=True)
            notice *= 2
        return condition()

    wait_for(look, league.health)


def play(location, league, stage):
    """Give a round its result once a scheduler has started it."""
    until(
        location,
        league,
        lambda: state(league, stage).state in ("started", "overdue") and not league.steps_due(),
    )
    # This process does no step of a later round, since its clock stands still.
    starts = state(league, stage).starts
    with season.open(location, clock=lambda: starts) as game:
        game.import_results([line for fixture in game.fixtures(open=True) for line in by_id(fixture)])


def test_a_whole_season_with_a_stop_and_two_schedulers_at_once(location, tmp_path):
    with ExitStack() as running:
        league = running.enter_context(season.create(location, rules=sprint.rules(now(), 2), seed=1))
        league.import_clubs(season.ClubInput(club) for club in sprint.CLUBS)
        first = Service(location, tmp_path / "first.log", running)
        first.says("nothing is scheduled")

        # By the organiser's slow clock the first lock is ahead, however long these commands take.
        begun = now()
        with season.open(location, clock=lambda: begun) as organiser:
            heat = begun + timedelta(seconds=2.2)
            organiser.use_rules(sprint.rules(heat, 1.5))
            organiser.schedule(f"{heat:%Y-%m}")
        play(location, league, "heat")
        first.stop(signal.SIGTERM)

        wait_for(lambda: now() > state(league, "semi").ends)
        assert league.health(patience=timedelta(0)).waiting
        others = [Service(location, tmp_path / f"{name}.log", running) for name in ("second", "third")]
        for service in others:
            service.says("scheduler started")
        play(location, league, "semi")
        play(location, league, "final")
        until(location, league, lambda: league.seasons()[0].state == "closed")
        others[0].stop(signal.SIGINT)
        others[1].stop(signal.SIGTERM)

        assert [(row.club, row.points) for row in league.standings(island="low")] == [
            ("a", 12), ("b", 9), ("c", 4), ("d", 1),
        ]  # fmt: skip
        assert [(move.club, move.to) for move in league.moves()] == [("a", "high")]
        assert [(grant.club, grant.item, grant.amount) for grant in league.rewards()] == [("a", "cup", 1)]
        assert len(league.fixtures()) == 3
        assert league.check_replay() == []

    said = "".join(service.said() for service in (first, *others))
    done = Counter(re.findall(r"INFO \S+ (\w+ S1-low-\w+)-\d: ", said))
    assert [done[f"start S1-low-{stage}"] for stage in ("heat", "semi", "final")] == [1, 1, 1], said
    assert "ERROR" not in said
