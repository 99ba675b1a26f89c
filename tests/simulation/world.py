"""One seed's league, played by a clock that we turn."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from random import Random
from unittest.mock import patch

import season
from tests.simulation import checks, setups
from tests.simulation.battles import Battles
from tests.simulation.client import Client
from tests.simulation.clubs import Clubs
from tests.simulation.disk import INJECTED, Disk
from tests.simulation.game import Game
from tests.simulation.incidents import Incidents
from tests.simulation.notebook import Notebook, expect, same
from tests.simulation.organiser import Organiser

# After this many turns for each season the clock keeps time and results come at once, so seasons must close.
STORMY_TURNS, CALM_TURNS = 30, 120


class World:
    def __init__(self, seed: int, location: str, setup: setups.Setup | None = None) -> None:
        self.seed, self.dice, self.tally = seed, Random(seed), Counter[str]()
        self.setup = setup = setup or setups.pick(self.dice)
        self.notes = Notebook([(None, setup.book)])
        self.disk = Disk(Random(f"disk {seed}"), self.tally)
        start = datetime(setup.year, setup.month, 1, tzinfo=UTC) - timedelta(days=self.dice.randint(7, 12))
        self.client = Client(location, start, self.dice, self.notes, self.tally)
        self.clubs, self.game = Clubs(self.client), Game(self.client)
        self.battles, self.incidents = Battles(self.client, self.game), Incidents(self.client)
        self.organiser = Organiser(self.client, self.game, self.battles)
        self._true_time = start

    def run(self) -> None:
        """Play every season and check the league. A failure names its seed."""
        # A stand-in is drawn from the system's chance, and its id breaks ties.
        chance = patch("secrets.randbits", Random(f"system {self.seed}").getrandbits)
        try:
            with chance, steps_must_not_fail(), self.disk.mounted(), closing(self.client):
                self._found()
                self._play()
            checks.check(self.client.location, self.notes)
        except Exception as failure:
            failure.add_note(f"seed {self.seed}: see it with `python -m tests.simulation --seed {self.seed}`")
            raise

    def _found(self) -> None:
        setup, client = self.setup, self.client
        options = {"timezone": setup.timezone, "first_season": setup.first_season, "seed": self.seed}
        season.create(
            client.location, rules=setups.as_file(setup.book), clock=lambda: client.wall, **options
        ).close()
        self.disk.failing = setup.failing
        self.clubs.register(setup.islands)
        client.send("schedule", f"{setup.year}-{setup.month:02}", months=setup.seasons)

    def _play(self) -> None:
        client, setup = self.client, self.setup
        doings, weights = zip(*self._doings().items(), strict=True)
        afterthoughts = self.dice.randint(0, 2)
        for turn in range((STORMY_TURNS + CALM_TURNS) * setup.seasons):
            stormy = turn < STORMY_TURNS * setup.seasons
            self.notes.walls.append(client.wall)
            # Commands must not count on a scheduler having run before them.
            if self.dice.random() < 0.2:
                self.dice.choice((self.clubs.answer, self.clubs.transfer))()
            state = self._advance()
            head = client.note_log()
            self.game.report(state.now, setup.lateness if stormy else 0)
            for fixture in self.game.waiting:
                if fixture.state == "interrupted" and self.dice.random() < 0.6:
                    self.organiser.judge(fixture)
            while stormy and self.dice.random() < setup.meddling:
                self.dice.choices(doings, weights)[0]()
            if client.note_log() > head:
                state = self._advance()
            if late := [item.subject for item in state.waiting if item.state == "late"]:
                self.tally["late rounds"] += 1
                self.organiser.rescue(late)
                state = self._advance()
            if self.dice.random() < 0.15:
                self._read()
            while afterthoughts and self._over(state):
                self.organiser.correct()
                afterthoughts, state = afterthoughts - 1, self._advance()
            if self._over(state):
                break
            self._turn_clock(state, stormy)
        left = [row.season for row in client.league.seasons() if row.state != "closed"]
        expect(not left, f"seasons {left} never close: {state.waiting}")
        # A roster hides its banned members, and the checkers need to see them.
        self.incidents.lift(everyone=True)
        while self.game.collect(1_000):
            pass
        self.tally.update(seasons=setup.seasons, events=client.note_log())

    def _over(self, state: season.Advance) -> bool:
        league = self.client.league
        resting = not state.next_due or state.next_step.startswith("unban")
        # A season stays closed while one of its rounds is fought again.
        return resting and all(row.state == "settled" for row in league.calendar())

    def _doings(self) -> dict:
        clubs, organiser, incidents = self.clubs, self.organiser, self.incidents
        return {
            clubs.answer: 12,
            clubs.transfer: 8,
            clubs.pick_roster: 3,
            clubs.join: 2,
            clubs.disband: 1,
            organiser.correct: 16,
            organiser.postpone: 3,
            organiser.revise_rules: 0.7,
            incidents.ban: 9,
            incidents.lift: 3,
            incidents.grant: 5,
            incidents.take_back: 2,
            incidents.multiply: 2,
            incidents.erase: 2.5,
            incidents.merge: 1.5,
            incidents.place: 4,
            incidents.restore: 3,
            self.game.collect: 6,
            self.game.send_figures: 4,
            self.game.resend: 3,
            self.client.repeat_an_old_command: 3,
            self._rebuild: 0.2,
        }

    def _advance(self) -> season.Advance:
        state = self.client.insist(lambda league: league.advance())
        self.client.trace += [f"  {d.at:%F %T} {d.action} {d.subject}: {d.detail}" for d in state.done]
        expect(all(item.state != "failed" for item in state.waiting), f"a step failed: {state.waiting}")
        expect(not state.next_due or state.next_due > state.now, f"{state.next_step} is due and is not done")
        return state

    def _turn_clock(self, state: season.Advance, stormy: bool) -> None:
        dice, now = self.dice, max(self._true_time, state.now.astimezone(UTC))
        moments = [state.next_due, *(fixture.starts for fixture in self.game.waiting if fixture.starts > now)]
        if state.waiting or not state.next_due:
            moments.append(now + timedelta(hours=dice.randint(8, 23)))
        wake = max(now, min(moment.astimezone(UTC) for moment in moments if moment))
        starting = [
            f for f in self.game.waiting if f.starts.astimezone(UTC) == wake > now and len(f.clubs) > 1
        ]
        if stormy and starting and dice.random() < self.setup.fighting and self._fight(dice.choice(starting)):
            self._true_time = self.client.wall
            return
        self._true_time = self.client.wall = wake + timedelta(
            seconds=dice.choice((0, 1, 7_200, 7_200, 10_000))
        )
        if stormy and dice.random() < self.setup.jumping:
            jump = timedelta(hours=dice.choice((1, 5, 21, 30, 100, 200, 900)))
            if dice.random() < 0.5:
                self._true_time = self.client.wall = wake + jump
            else:
                self.client.wall -= jump
            self.tally["jumps back" if self.client.wall < wake else "jumps forward"] += 1

    def _fight(self, fixture: season.FixtureRow) -> bool:
        """Unless it has been put off or withdrawn since it was listed."""
        if stands := fixture in self.client.league.fixtures(season=fixture.season, open=True):
            self.battles.fight(
                fixture, self.setup.book["battle"]["outage_percent"], partial(self._upset, fixture)
            )
        return stands

    def _upset(self, fixture: season.FixtureRow, suspects: list[str]) -> None:
        if self.dice.random() < 0.7:
            self.incidents.ban(suspects)
        else:
            self.organiser.refight(fixture)

    def _read(self) -> None:
        league, club = self.client.league, self.dice.choice(list(self.notes.clubs))
        status, number = league.status(club), league.about().season
        if status.battlefield:
            expect(
                club in league.fixture(status.battlefield).clubs, f"{club} is sent to {status.battlefield}"
            )
        if number:
            rows = league.standings(season=number)
            same(league.standings(season=number, limit=2), _top_two(rows), "the top of the tables")
            tables = [(row.island, row.rank, row.club, row.points) for row in rows]
            self.notes.believed.append((self.client.note_log(), number, tables))

    def _rebuild(self) -> None:
        same(self.client.league.check_replay(), [], "the rebuild")
        self.client.insist(lambda league: league.replay())
        self.tally["replay"] += 1


def _top_two(rows: list[season.Standing]) -> list[season.Standing]:
    return [row for index, row in enumerate(rows) if index < 2 or rows[index - 2].island != row.island]


@contextmanager
def steps_must_not_fail() -> Iterator[None]:
    """A step that fails ahead of a command is only logged, so the log is where to catch it."""

    def inspect(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.ERROR and INJECTED not in record.getMessage():
            raise AssertionError(f"a step failed: {record.getMessage()}")
        return False

    loggers = [logging.getLogger(name) for name in ("season.steps", "season.scheduler")]
    for logger in loggers:
        logger.addFilter(inspect)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeFilter(inspect)
