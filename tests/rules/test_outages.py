"""When a battle is interrupted, and what hangs on one that is fought again."""

from datetime import timedelta
from types import SimpleNamespace

import pytest

from domain.battle import outages
from domain.battle.outages import Watch
from domain.battle.rules import BattleRules
from domain.errors import Refusal
from domain.league import refighting
from domain.league.fixture import Fixture
from domain.league.fixture_events import Line
from domain.league.pairing import Pairing
from domain.league.rulebook import Stage
from tests.rules.given import Given, at, island_with_a_round, recorded

BATTLE = SimpleNamespace(rules=BattleRules(), starts=at(5), ends=at(6))
WEEKLY = Stage(id="s", weeks=(1,), enter="all")
KNOCKOUT = Stage(id="s", enter="all", format="single-elimination")
WON = (Line(club="a", place=1, score=1, points=1), Line(club="b", place=2, score=0, points=0))


def minute(number):
    return at(5) + timedelta(minutes=number)


def lost(*signs, seen=0, ended=60, battle=BATTLE):
    """The minutes of an outage, if a scheduler was `seen` once and the league then showed signs of life."""
    watch = Watch()
    if seen is not None:
        watch = watch.over(at(6), outages.limit(battle.rules, at(5), at(6)), minute(seen))
    for sign in signs:
        watch = watch.running(minute(sign))
    outage = watch.outage(battle, minute(ended))
    return outage and outage / timedelta(minutes=1)


def but(*gaps):
    return [n for n in range(61) if not any(since < n < until for since, until in gaps)]


def test_a_fifth_of_a_battle_interrupts_it():
    assert lost(*but((10, 21))) is None
    assert lost(*but((10, 22))) == 12


def test_the_rulebook_states_the_share():
    lenient = SimpleNamespace(**vars(BATTLE) | {"rules": BattleRules(outage_percent=50)})
    assert [lost(*but((10, until)), battle=lenient) for until in (39, 40)] == [None, 30]
    assert "outage_percent" not in BattleRules().model_dump_json()
    assert '"outage_percent":50' in lenient.rules.model_dump_json()


def test_outages_add_up_and_short_pauses_do_not():
    assert lost(*but((0, 4), (20, 24), (40, 44))) == 12
    assert lost(*range(0, 61, 3)) is None


def test_only_what_falls_within_the_battle_counts():
    assert lost(*but((55, 61)), 600) is None
    assert lost(2, 600) == 58
    assert lost(*range(11, 61), seen=-5) is None
    assert lost(*but((30, 61)), 600, ended=35) is None


def test_a_battle_that_no_scheduler_saw_has_no_outage():
    assert lost(2, 600, seen=None) is None


def test_a_silence_that_a_fast_clock_saw_is_forgotten():
    assert lost(1, 600, *range(2, 61)) is None


def fixture(*acts):
    field = Fixture("r-001")
    field.set_up(1, "i", island_with_a_round()[1], WEEKLY, Pairing("", ("a", "b")), at(3))
    for act in acts:
        ACTS[act](field)
    recorded(field)
    return field


ACTS = {
    "take": lambda f: f.take(at(5)),
    "interrupt": lambda f: f.interrupt(timedelta(minutes=30), at(6)),
    "import results": lambda f: f.report(WON, "reported", at(6)),
    "amend": lambda f: f.amend(WON[::-1], "x", at(6)),
    "void": lambda f: f.void(WEEKLY, "x", at(6)),
    "void a knockout": lambda f: f.void(KNOCKOUT, "x", at(6)),
    "postpone": lambda f: f.postpone(at(8), at(9), "x", at(6)),
    "accept": lambda f: f.accept("x", at(6)),
    "refight": lambda f: f.refight(at(8), at(9), "x", at(6)),
}
STATES = [(), ("take",), ("take", "interrupt"), ("import results",), ("void",), ("take", "interrupt", "void")]


@pytest.mark.parametrize("state", STATES)
@pytest.mark.parametrize("act", ["void a knockout", "void", "postpone", "amend"])
def test_a_refusal_points_to_commands_that_work(state, act):
    try:
        ACTS[act](fixture(*state))
    except Refusal as refusal:
        advised = [name for name in ACTS if f"`season {name}`" in str(refusal)]
        assert advised, refusal
        for name in advised:
            ACTS[name](field := fixture(*state))
            assert recorded(field)


def test_an_interrupted_battle_takes_no_result_until_it_is_accepted():
    field = fixture("take", "interrupt")
    with pytest.raises(Refusal, match="was interrupted"):
        field.report(WON, "battle", at(6))
    field.accept("fair enough", at(6))
    field.report(WON, "battle", at(6))
    field.accept("again", at(6))
    assert recorded(field) == ["battlefield.accepted", "battlefield.result_recorded"]


def test_a_battlefield_that_is_fought_again_may_end_as_before_but_not_before_its_start():
    field = fixture("import results", "refight")
    assert (field.state, field.lines) == ("open", ())
    with pytest.raises(Refusal, match="before its battle starts"):
        field.report(WON, "reported", at(7))
    field.report(WON, "reported", at(9))
    assert field.lines == WON


def test_only_what_waited_for_a_round_hangs_on_it():
    weekly = {"id": "weekly", "weeks": [1, 2], "enter": "all", "size": 4}
    given = Given("abcd", weekly, {"id": "top", "weeks": [3], "enter": "table", "cut": {"top": 2}})
    given.drawn("weekly-1")
    assert refighting.at_stake(given, given["weekly-1"]) == []
    given.ends("weekly-1", "abcd")
    given.settle(given["weekly-1"])
    given.play("weekly-2", "abcd")
    assert refighting.at_stake(given, given["weekly-1"]) == []
    given.lock(given["top-3"])
    assert refighting.at_stake(given, given["weekly-1"]) == [("cut", "S1-i-top-3")]
