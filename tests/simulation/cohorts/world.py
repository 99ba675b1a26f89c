"""One seed's league of cohorts, played by a clock that we turn, beside its model."""

from collections import Counter
from contextlib import closing
from datetime import datetime, timedelta
from random import Random
from unittest.mock import patch

import season
from tests.simulation.checks.evidence import Evidence
from tests.simulation.client import Client
from tests.simulation.clubs import Clubs
from tests.simulation.cohorts import checks, setups
from tests.simulation.cohorts.model import Model
from tests.simulation.cohorts.players import Players
from tests.simulation.disk import Disk
from tests.simulation.game import Game
from tests.simulation.incidents import Incidents
from tests.simulation.notebook import Notebook, same
from tests.simulation.setups import as_file
from tests.simulation.world import steps_must_not_fail

_SECOND = timedelta(seconds=1)


class CohortWorld:
    def __init__(self, seed: int, location: str) -> None:
        self.seed, self.dice, self.tally = seed, Random(f"cohorts {seed}"), Counter[str]()
        self.setup = setup = setups.pick(self.dice)
        self.notes, self.model = Notebook([(None, setup.book)]), Model(setup.book)
        self.disk = Disk(Random(f"disk {seed}"), self.tally)
        self.client = client = Client(location, setup.end_of(0), self.dice, self.notes, self.tally)
        self.players, self.clubs = Players(client, setup, self.model), Clubs(client)
        self.game, self.incidents = Game(client), Incidents(client)
        self._true_time, self._moments = client.wall, list[tuple[int, datetime]]()

    def run(self) -> None:
        chance = patch("secrets.randbits", Random(f"system {self.seed}").getrandbits)
        try:
            with chance, steps_must_not_fail(), self.disk.mounted(), closing(self.client):
                self._play()
                self.disk.failing = 0
                self.check()
        except Exception as failure:
            command = f"python -m tests.simulation --only cohorts --seed {self.seed}"
            failure.add_note(f"seed {self.seed}: see it with `{command}`")
            raise

    def _play(self) -> None:
        client, dice, setup = self.client, self.dice, self.setup
        season.create(client.location, rules=as_file(setup.book), clock=lambda: client.wall, seed=1).close()
        self.disk.failing = setup.failing
        self.players.register(dice.randint(6, 14))
        client.send("schedule", client.wall)
        doings, weights = zip(*self._doings().items(), strict=True)
        for _ in range(setup.turns):
            # Scores must not count on a scheduler having run before them.
            self.players.send(self._follow(client.now()))
            while dice.random() < setup.meddling:
                client.catch_up()
                dice.choices(doings, weights)[0]()
            client.note_log()
            self._turn_clock()
        client.wall = max(self._true_time, setup.end_of(self.model.season))
        self._follow(client.catch_up())
        while self.game.collect(1_000):
            pass
        self.tally.update({"periods": self.model.season - 1, "idle drops": len(self.model.dropped)})
        self.tally.update(events=client.note_log())

    def _doings(self) -> dict:
        return {
            self.players.take_back: 14,
            self.players.register: 2,
            self.clubs.transfer: 2,
            self.clubs.disband: 1.5,
            self._ban: 4,
            self.incidents.lift: 2,
            self._erase: 1,
            self._revise_rules: 1,
            self._read: 4,
            self.game.collect: 3,
            self.client.repeat_an_old_command: 2,
            lambda: self.client.insist(lambda league: league.replay()): 0.2,
        }

    def _follow(self, now: datetime) -> datetime:
        """Close the model's seasons that are over."""
        model, notes = self.model, self.notes
        while (ends := self.setup.end_of(model.season)) <= now:
            model.close(notes.disbanded, notes.banned(ends), {c: notes.members_of(c) for c in notes.clubs})
            model.book = notes.books[-1][1]
        self._moments.append((model.season, now))
        return now

    def _turn_clock(self) -> None:
        dice, length, ends = self.dice, self.setup.length, self.setup.end_of(self.model.season)
        moment = self._true_time + dice.choice((0, 1, 2, 3)) * length / 10
        if dice.random() < 0.15:
            moment = max(self._true_time, ends + dice.choice((-1, 0, 0, 1)) * _SECOND)
        self._true_time = self.client.wall = moment
        if dice.random() < self.setup.jumping:
            self.client.wall += dice.choice((-1.5, -0.2, 1, 3)) * length
            self._true_time = max(moment, self.client.wall)
            self.tally["jumps back" if self.client.wall < moment else "jumps forward"] += 1

    def _ban(self) -> None:
        known = len(self.notes.bans)
        self.incidents.ban()
        for ban in (ban for ban in self.notes.bans[known:] if ban.claws_from):
            clubs = {ban.who, *(club for member, club in self.notes.memberships if member == ban.who)}
            for cohort in self.model.cohorts:
                if cohort.season >= ban.claws_from and clubs & {*cohort.seats}:
                    cohort.claw_back(ban.who)

    def _erase(self) -> None:
        self.incidents.erase()
        for cohort in self.model.cohorts:
            cohort.held = Counter(self.notes.reworded(cohort.held))
            cohort.rosters, cohort.forfeited = self.notes.reworded((cohort.rosters, cohort.forfeited))

    def _revise_rules(self) -> None:
        book = setups.revised(self.setup.book, self.dice)
        self.notes.books.append((self.client.send("use_rules", as_file(book)).actor, book))

    def _read(self) -> None:
        league, model, club = self.client.league, self.model, self.dice.choice(self.notes.active)
        number = self.dice.randint(max(1, model.season - 1), model.season)
        checks.tables_equal_a_recount(league, model, number)
        evidence = Evidence(self.client.location, league, self.notes)
        checks.zones_are_the_moves(evidence, model, number, self.client.now())
        cohort = club not in self.notes.banned(self.client.now()) and model.cohort_of(club, model.season)
        if cohort and club in (table := cohort.table()):
            status, wanted = league.status(club), (cohort.name, list(table).index(club) + 1, table[club])
            same((status.group, status.rank, status.total), wanted, f"the status of {club}")

    def check(self) -> None:
        league, model = self.client.league, self.model
        evidence = Evidence(self.client.location, league, self.notes)
        checks.seasons_follow_the_calendar(league, model, self.setup)
        for number in range(1, model.season):
            checks.tables_equal_a_recount(league, model, number)
            checks.zones_are_the_moves(evidence, model, number, self.client.wall)
        for number, moment in self._moments[::2]:
            checks.tables_equal_a_recount(league, model, number, moment)
            checks.tables_equal_a_recount(league, model, max(1, number - 1), moment)
        for own in checks.OWN:
            own(evidence, model)
        for shared in checks.SHARED:
            shared(evidence)
