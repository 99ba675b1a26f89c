from collections import Counter
from math import ceil, log2
from random import Random

import pytest

from domain.league.pairing import format_named
from domain.league.pairing.bracket import bracket
from tests.pairing.stage import SIZES, Stage, by_chance, favourite

SINGLE = format_named("single-elimination")
DOUBLE = format_named("double-elimination")
NO_RESET = format_named("double-elimination", reset=False)


def except_for(results):
    return lambda pairing: results.get(pairing.label, favourite(pairing))


def test_eight_clubs_play_the_standard_bracket():
    assert Stage(DOUBLE, 8).play(except_for({"final": "2"})).story() == [
        "W1-1 1v8, W1-2 4v5, W1-3 2v7, W1-4 3v6",
        "W2-1 1v4, W2-2 2v3, L1-1 5v8, L1-2 6v7",
        "W3-1 1v2, L2-1 3v5, L2-2 4v6",
        "L3-1 3v4",
        "L4-1 2v3",
        "final 1v2",
        "reset 1v2",
    ]


def test_the_best_seeds_have_the_byes():
    assert Stage(SINGLE, 6).play().story() == ["W1-2 4v5, W1-4 3v6", "W2-1 1v4, W2-2 2v3", "final 1v2"]


def test_a_match_is_brought_forward_where_that_saves_a_date():
    assert Stage(DOUBLE, 5).play().story() == [
        "W1-2 4v5, W2-2 2v3",
        "W2-1 1v4, L2-1 3v5",
        "W3-1 1v2, L3-1 3v4",
        "L4-1 2v3",
        "final 1v2",
    ]


def test_the_winners_side_is_at_home_in_the_final():
    assert Stage(DOUBLE, 2).play(except_for({"W1-1": "2"})).story() == ["W1-1 1v2", "final 2v1", "reset 2v1"]


def test_single_elimination_puts_out_all_but_one():
    for entrants in (*SIZES, 1024):
        stage = Stage(SINGLE, entrants).play(by_chance(entrants))
        (champion,) = stage.left
        assert stage.defeats == {club: 1 for club in stage.seeded if club != champion}
        assert len(stage.past) == SINGLE.rounds(entrants) == ceil(log2(entrants))


def test_in_double_elimination_all_but_the_champion_lose_twice():
    resets = set()
    for entrants in (*SIZES, 1024):
        stage = Stage(DOUBLE, entrants).play(by_chance(entrants))
        (champion,) = stage.left
        reset = stage.matches[-1].label == "reset"
        resets.add(reset)
        assert len({match.label for match in stage.matches}) == len(stage.matches) == 2 * entrants - 2 + reset
        assert stage.defeats == Counter(dict.fromkeys(stage.seeded, 2) | {champion: int(reset)})
        assert len(stage.past) == DOUBLE.rounds(entrants) - 1 + reset <= 2 * ceil(log2(entrants)) + reset
    assert resets == {True, False}


def test_without_a_reset_the_final_decides():
    stage = Stage(NO_RESET, 4).play(except_for({"final": "2"}))
    assert stage.left == {"2"}
    assert len(stage.past) == NO_RESET.rounds(4) == 4
    assert stage.play_date() == []


def first_possible_rematch(entrants):
    """The earliest losers' round that two clubs can reach on opposite sides after meeting as winners."""
    ties = [tie for date in bracket(entrants, double=True).dates for tie in date]
    won_on_the_way, dropped_from = {}, {}
    rounds = []
    for tie in ties:
        if tie.label[0] == "W":
            before = won_on_the_way.get(tie.first, set()) | won_on_the_way.get(tie.second, set())
            won_on_the_way[tie.winner] = before | {tie.label}
            dropped_from[tie.loser] = ({tie.label}, before)
        elif tie.label[0] == "L":
            (lost, won), (other_lost, other_won) = dropped_from[tie.first], dropped_from[tie.second]
            if lost & other_won or other_lost & won:
                rounds.append(int(tie.label[1:].split("-")[0]))
            dropped_from[tie.winner] = (lost | other_lost, won | other_won)
    return min(rounds)


def test_rematches_come_as_late_as_they_can():
    # Of the losers along one path through the winners' bracket, each may have beaten any earlier one.
    # So a rematch is possible once more of them have dropped than a losers' round has matches.
    for entrants in (*SIZES[1:], 1024):
        depth = ceil(log2(entrants))
        bound = next(r for r in range(1, 2 * depth) if r // 2 + 1 > 2 ** (depth - 1 - (r + 1) // 2))
        assert first_possible_rematch(entrants) == bound


def test_played_stages_have_rematches_from_that_round_and_no_sooner():
    rounds = set()
    for seed in range(60):
        met = set()
        for match in Stage(DOUBLE, 32).play(by_chance(seed)).matches:
            if match.label[0] == "L" and frozenset(match.clubs) in met:
                rounds.add(int(match.label[1]))
            met.add(frozenset(match.clubs))
    assert min(rounds) == 5


def test_a_double_forfeit_gives_the_next_opponent_a_bye():
    stage = Stage(SINGLE, 4).play(except_for({"W1-1": None}))
    assert stage.story() == ["W1-1 1v4, W1-2 2v3"]
    assert stage.left == {"2"}


def test_two_unbeaten_clubs_that_forfeit_both_go_on_among_the_losers():
    assert Stage(DOUBLE, 4).play(except_for({"W1-1": None})).story()[:4] == [
        "W1-1 1v4, W1-2 2v3",
        "L1-1 3v4",
        "L2-1 1v3",
        "final 2v1",
    ]


def test_a_forfeited_winners_final_leaves_a_final_without_a_reset():
    stage = Stage(DOUBLE, 4).play(except_for({"W2-1": None, "final": "2"}))
    assert stage.story()[2:] == ["L2-1 2v3", "final 1v2"]
    assert stage.left == {"2"}


@pytest.mark.parametrize(
    ("form", "results", "left"),
    [
        (SINGLE, {"final": None}, set()),
        (NO_RESET, {"final": None}, set()),
        (DOUBLE, {"final": None}, {"1"}),
        (DOUBLE, {"final": "2", "reset": None}, set()),
        (DOUBLE, {"L2-1": None}, {"1"}),
    ],
)
def test_a_double_forfeit_can_end_the_stage(form, results, left):
    stage = Stage(form, 4).play(except_for(results))
    assert stage.left == left
    assert stage.matches[-1].winner is None
    assert stage.play_date() == []


def test_the_opponent_of_a_disbanded_club_goes_on_without_a_match():
    stage = Stage(SINGLE, 8)
    stage.play_date()
    stage.left.remove("1")
    assert stage.play().story()[1:] == ["W2-2 2v3", "final 2v4"]


@pytest.mark.parametrize(("form", "lives"), [(SINGLE, 1), (DOUBLE, 2), (NO_RESET, 2)])
def test_any_forfeits_and_disbandings_end_in_time_with_nobody_stranded(form, lives):
    for seed in range(600):
        dice = Random(seed)
        stage = Stage(form, dice.randint(2, 24))
        judge = by_chance(seed, no_winner=dice.choice([0.1, 0.5, 1]))
        disbanding = dice.choice([0, 0.05, 0.2])
        while len(stage.left) > 1:
            stage.left -= {club for club in stage.seeded if dice.random() < disbanding}
            opponents = len(stage.left) > 1
            assert bool(stage.play_date(judge)) == opponents
        assert len(stage.past) <= form.rounds(len(stage.seeded))
        assert max(stage.defeats.values(), default=0) <= lives
        assert len({match.label for match in stage.matches}) == len(stage.matches)
