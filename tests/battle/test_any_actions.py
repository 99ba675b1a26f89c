"""Random actions through the public API, most of them illegal."""

import shutil
from collections import Counter
from copy import deepcopy
from datetime import timedelta
from fractions import Fraction

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

import season
from domain.battle.battlefield import Battlefield
from tests.battle.drawn import FIELD, START, after, drawn, join, rules, whole_feed

MEMBERS = ["a1", "a2", "b1", "b2", "c1", "c2", "fan"]
CELLS = ["core", "core", "D4", "C2", "D2", "A4", "G4", "D1", "E2", "Z9"]
KINDS = {"core": "core", "C2": "tower", "D2": "resource_1", "E6": "resource_2", "C6": "resource_3"}
# First capture, and income a minute.
WORTH = {"core": (500, 150), "tower": (50, 0), "resource_1": (50, 10), "city": (300, 20)}
BRITTLE = "free_revivals = 1\nrevival_seconds = 5\ncooldown_seconds = 2\nsiege_damage = 1000"


def any_action(random):
    member, kind = random.choice(MEMBERS), random.randrange(12)
    if kind < 3:
        return season.Attack(member=member, target=random.choice(MEMBERS))
    if kind < 5:
        return season.March(member=member, to=random.choice(CELLS))
    if kind < 6:
        return season.SetTeam(member=member, heroes=random.choices("hijklmn", k=random.randrange(7)))
    return [season.Enter, season.SpeedUp, season.Revive, *[season.Besiege] * 3][kind - 6](member=member)


def recount(feed, now):
    """Club and personal scores from the events alone, the slow and plain way."""
    cities, clubs, people, holds, taken = feed[0].data["cities"], Counter(), Counter(), {}, set()

    def release(building, at):
        club, since = holds.pop(building)
        minutes = Fraction((at - since) // timedelta(microseconds=1), 60_000_000)
        clubs[club] += WORTH[KINDS.get(building, "city")][1] * minutes

    for event in feed:
        data = event.data
        if event.type == "battle.fought":
            for member in (data["attacker"], data["defender"]):
                people[member] += 10 if member == data["winner"] else 1
        elif event.type == "battle.besieged":
            people[data["member"]] += 1
        elif event.type == "battle.captured":
            building = data["building"]
            if building in holds:
                release(building, event.at)
            clubs[data["club"]] += 0 if building in taken else WORTH[KINDS.get(building, "city")][0]
            taken.add(building)
            holds[building] = data["club"], event.at
        elif event.type == "battle.city_fell":
            for building in [building for building in holds if holds[building][0] == data["club"]]:
                release(building, event.at)
        elif event.type == "battle.ended":
            now = event.at
    core = holds.get("core", [None])[0]
    for building in list(holds):
        release(building, now)
    return {club: int(clubs[club]) for club in cities}, people, core


def test_the_rules_hold_whatever_is_tried(tmp_path):
    drawn(tmp_path / "drawn.db", rules(BRITTLE)).close()
    tally = Counter()

    class Battle(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            tally["battles"] += 1
            self.league = season.open(shutil.copy(tmp_path / "drawn.db", tmp_path / f"{tally['battles']}.db"))
            self.battles, self.now, self.feed = self.league.battles, START, []

        @initialize(
            random=st.randoms(use_true_random=True), players=st.sampled_from(["a1 a2 b1 b2 c1", "a1 b1 c1"])
        )
        def begin(self, random, players):
            self.random = random
            join(self.league, players)
            self.league.advance(START)

        @rule(waits=st.lists(st.integers(2_000, 15_000), min_size=6, max_size=10))
        def try_many_actions(self, waits):
            for milliseconds in waits:
                self.try_actions_and_wait(milliseconds)

        def try_actions_and_wait(self, milliseconds):
            actions = [(FIELD, any_action(self.random)) for _ in range(30)]
            before = self.battles.state(FIELD).position
            answers = self.battles.act_all(actions)
            caused = [event for answer in answers for event in getattr(answer, "events", ())]
            assert self.battles.feed(FIELD, after=before) == caused
            tally.update(type(answer).__name__ for answer in answers)
            tally.update(event.type for event in caused)
            self.now += timedelta(milliseconds=milliseconds)
            self.league.advance(self.now)

        @rule()
        def try_one_action(self):
            before = self.battles.state(FIELD), self.league.about().events
            try:
                self.battles.act(FIELD, any_action(self.random))
            except season.Refusal:
                assert (self.battles.state(FIELD), self.league.about().events) == before
            # The writer's own copy, which refusals have been tried on, against the one read from the log.
            assert self.league._handle.try_out(kept) == self.league._handle.read(kept)

        @invariant()
        def everything_adds_up(self):
            state = self.battles.state(FIELD)
            self.feed += self.battles.feed(FIELD, after=len(self.feed))
            out = {club.club for club in state.clubs if club.out}
            for player in state.players:
                assert sum(map(bool, (player.cell, player.march, player.revives, player.club in out))) == 1
            assert sum(p.kills for p in state.players) == sum(p.deaths for p in state.players)
            clubs, people, core = recount(self.feed, state.at)
            assert [building.owner for building in state.buildings if building.kind == "core"] == [core]
            assert {club.club: club.score for club in state.clubs} == clubs
            assert Counter({player.member: player.score for player in state.players}) == people

        def teardown(self):
            with self.league as league:
                if self.feed:
                    league.advance(after(7200))
                    feed = whole_feed(league)
                    types = [row.type for row in league.history()]
                    assert (types.count("battle.ended"), types.count("battlefield.result_recorded")) == (1, 1)
                    scores = {row.club: row.score or 0 for row in league.results()}
                    assert scores == recount(feed, after(3600))[0]
                    assert not league.check_replay()

    run_state_machine_as_test(
        Battle, settings=settings(max_examples=3, stateful_step_count=8, phases=[Phase.generate])
    )
    assert tally["Refused"] > 2 * tally["Acted"]
    assert all(tally[f"battle.{kind}"] for kind in ("fought", "captured", "city_fell", "march_sped_up")), (
        tally
    )


def kept(tx):
    return deepcopy(tx.load(Battlefield, FIELD))
