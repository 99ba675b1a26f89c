"""An island lets a round make each move only in its turn."""

import pytest

from domain.league import lateness
from domain.league.entries import Applicant, Entry
from domain.league.island import NotInSeason, OutOfTurn, RosterTooSmall, SignupClosed
from domain.league.pairing import Pairing
from domain.league.rounds import CannotPostpone, Phase
from domain.league.rulebook import Rosters, Stage
from tests.rules.given import HOURS, at, island_with_a_round, recorded

STAGE, ANY = Stage(id="s"), Rosters()
A = Applicant("a")


def given(phase):
    island, round_ = island_with_a_round()
    steps = [
        lambda: island.open_signup(round_, at(1)),
        lambda: island.lock(round_, STAGE, [Entry(club="a", seat=1, roster=0)], at(2)),
        lambda: island.draw(round_, STAGE, [Pairing("", ("a",))], at(3)),
        lambda: island.start(round_, at(5)),
        lambda: island.settle(round_, STAGE, [], at(6)),
    ]
    for step in steps[:phase]:
        step()
    recorded(island)
    return island, round_, steps


@pytest.mark.parametrize("phase", Phase)
def test_only_the_next_step_can_be_taken(phase):
    island, round_, steps = given(phase)
    for step in steps[:phase] + steps[phase + 1 :]:
        with pytest.raises(OutOfTurn):
            step()
    assert (round_.phase, recorded(island)) == (phase, [])


def test_a_sign_up_is_recorded_beside_the_island_and_only_once():
    island, round_, _ = given(Phase.OPEN)
    version = island.version
    island.sign_up(round_, A, None, ANY, at(1))
    island.sign_up(round_, A, True, ANY, at(1))
    assert ([item.originator_id for item in island.pending], island.version) == (["round/r"], version)


@pytest.mark.parametrize(("phase", "hour"), [(Phase.PLANNED, 1), (Phase.OPEN, 2), (Phase.LOCKED, 1)])
def test_no_answer_is_taken_before_the_opening_or_from_the_lock_on(phase, hour):
    island, round_, _ = given(phase)
    with pytest.raises(SignupClosed):
        island.sign_up(round_, A, None, ANY, at(hour))
    with pytest.raises(SignupClosed):
        island.withdraw(round_, A, True, at(hour))


def test_a_sign_up_needs_a_roster():
    island, round_, _ = given(Phase.OPEN)
    with pytest.raises(RosterTooSmall, match="needs 5"):
        island.sign_up(round_, Applicant("a", roster_size=4), None, Rosters(least=5), at(1))


@pytest.mark.parametrize(("standing_order", "events"), [(True, ["club.withdrew"]), (False, [])])
def test_only_a_club_that_was_coming_withdraws(standing_order, events):
    island, round_, _ = given(Phase.OPEN)
    island.withdraw(round_, Applicant("a", standing_order), None, at(1))
    assert recorded(island) == events


def test_a_round_that_nobody_enters_is_over_at_its_lock():
    island, round_, _ = given(Phase.OPEN)
    island.lock(round_, STAGE, [], at(2))
    assert recorded(island) == ["round.locked", "round.settled"]


def test_a_late_round_does_nothing_until_it_is_postponed():
    island, round_, _ = given(Phase.OPEN)
    island.hold_up(round_, "why", at(5))
    assert island.next_action(round_) is None
    island.postpone(round_, HOURS.shifted(at(24) - at(0)), "why", at(5))
    assert island.next_action(round_) == ("lock", at(26))


def test_a_locked_round_that_is_postponed_past_its_lock_opens_again():
    island, round_, _ = given(Phase.LOCKED)
    island.postpone(round_, HOURS.shifted(at(24) - at(0)), "why", at(2))
    assert (recorded(island), round_.phase) == (["round.rewound", "round.postponed"], Phase.OPEN)


def test_a_round_that_is_over_cannot_be_postponed():
    island, round_, _ = given(Phase.SETTLED)
    with pytest.raises(CannotPostpone):
        island.postpone(round_, HOURS, "why", at(7))


def test_a_draw_that_is_done_again_has_new_battlefields():
    island, round_, _ = given(Phase.DRAWN)
    island.rewind(round_, "draw", "why", at(4))
    assert [f.name for f in island.draw(round_, STAGE, [Pairing("", ("a",))], at(4))] == ["r-r2-001"]


def test_there_are_no_final_ranks_while_a_round_is_unsettled():
    island, *_ = given(Phase.STARTED)
    with pytest.raises(OutOfTurn):
        island.finish([], at(7))


def test_points_are_adjusted_only_in_a_table_that_goes_by_them():
    island, *_ = given(Phase.PLANNED)
    island.table = ("progress",)
    with pytest.raises(NotInSeason):
        island.adjust("a", 1, "why", at(1))


def test_a_round_is_late_only_if_somebody_misses_a_battle():
    _, round_, _ = given(Phase.OPEN)
    assert [bool(lateness.of_lock(round_, n, at(h))) for n, h in [(2, 4), (2, 5), (0, 5)]] == [
        False,
        True,
        False,
    ]


def test_the_grace_starts_again_after_a_stop_and_never_ends_where_clubs_go_out():
    assert lateness.end_of_grace("2h", STAGE, at(6), None) == at(8)
    assert lateness.end_of_grace("2h", STAGE, at(6), at(20)) == at(22)
    assert lateness.end_of_grace("2h", Stage(id="s", eliminates=True), at(6), None) is None
