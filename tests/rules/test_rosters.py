"""Which roster a club locks. Member `m` has moved from club `a` to club `b`."""

import pytest

from domain.league.rosters import Locked, choose, held_elsewhere
from domain.league.rulebook import Stage

EARLIER = [Locked("a", 1, 1, True, 10), Locked("a", 2, 2, False, 20)]
MEMBERS = {("a", 1): ["m", "x"], ("b", 1): ["m", "y"]}


@pytest.mark.parametrize(("mode", "version"), [("fresh", 3), ("frozen", 1), ("last", 2)])
def test_a_stage_takes_the_fresh_the_frozen_or_the_last_roster(mode, version):
    assert choose(Stage(id="s", roster=mode), {"a": 3}, EARLIER, ()).versions == {"a": version}


def test_a_club_that_a_redo_sends_elsewhere_brings_its_roster():
    assert choose(Stage(id="s"), {"a": 3}, (), [("a", 2)]).versions == {"a": 2}


def held(week, lock, gone=""):
    return held_elsewhere(
        week, choose(Stage(id="s"), {"b": 1}, (), ()), {"m": {"a", "b"}}, [lock], MEMBERS, gone
    )


def test_a_member_plays_for_one_club_a_week():
    first_week = Locked("a", 1, 1, False, 10)
    assert (held(1, first_week), held(2, first_week)) == ({"b": {"m"}}, {})


def test_a_frozen_roster_holds_its_members_until_its_club_disbands():
    frozen = Locked("a", 1, 1, True, 10)
    assert (held(2, frozen), held(2, frozen, gone="a")) == ({"b": {"m"}}, {})


def test_a_roster_that_is_used_again_gives_up_a_member_whom_another_club_has_locked_since():
    locks = [Locked("a", 1, 1, False, 10), Locked("b", 1, 2, False, 20)]
    choice = choose(Stage(id="s", roster="last"), {"a": 2}, locks[:1], ())
    assert held_elsewhere(3, choice, {"m": {"a", "b"}}, locks, MEMBERS, "") == {"a": {"m"}}
