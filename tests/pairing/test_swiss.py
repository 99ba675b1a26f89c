from collections import Counter
from decimal import Decimal
from functools import cache
from itertools import combinations
from random import Random

import pytest

from domain.league.pairing import PastRound, Played, format_named
from tests.conftest import SWEEP
from tests.pairing.stage import SIZES, Stage, by_chance

SWISS = format_named("swiss")


def repeats(stage):
    return len(stage.matches) - len({frozenset(match.clubs) for match in stage.matches})


@pytest.mark.parametrize(
    ("wanted", "entrants", "rounds"),
    [(None, 2, 1), (None, 8, 3), (None, 9, 4), (5, 8, 5), (9, 4, 3), (9, 5, 5)],
)
def test_there_are_never_more_rounds_than_can_be_paired(wanted, entrants, rounds):
    assert format_named("swiss", rounds=wanted).rounds(entrants) == rounds


def test_the_top_half_of_a_score_group_meets_the_bottom_half():
    assert Stage(SWISS, 8).play().story()[:2] == ["1v5, 2v6, 3v7, 4v8", "1v3, 2v4, 5v7, 6v8"]


def test_the_last_of_an_odd_group_meets_the_first_of_the_next_and_the_club_owed_it_is_at_home():
    assert Stage(SWISS, 6).play().story()[:2] == ["1v4, 2v5, 3v6", "1v2, 4v3, 5v6"]


def test_the_bye_goes_to_the_lowest_club_that_has_not_had_one():
    stage = Stage(SWISS, 5)
    assert [stage.play_date()[-1].clubs for _ in range(2)] == [("5",), ("4",)]


def test_opponents_are_exchanged_before_anyone_leaves_a_score_group():
    table = {club: Decimal(club < "e") for club in "abcdefgh"}
    past = [PastRound(frozenset(table), (Played("", ("b", "d"), None),))]
    pairs = ["".join(sorted(pairing.clubs)) for pairing in SWISS.pair(list(table), past, table)]
    assert pairs == ["ad", "bc", "eg", "fh"]


def test_everyone_plays_every_round_and_nothing_repeats():
    for entrants in [*SIZES, 1024]:
        stage = Stage(SWISS, entrants).play(by_chance(entrants, no_winner=0.2))
        assert all(sum(len(match.clubs) for match in date.matches) == entrants for date in stage.past)
        assert repeats(stage) == 0


@pytest.mark.parametrize("entrants", range(3, 13))
def test_a_small_field_never_pairs_itself_into_a_corner(entrants):
    for seed in range(12):
        stage = Stage(format_named("swiss", rounds=entrants - seed % 3), entrants).play(by_chance(seed))
        assert repeats(stage) == 0


def best_by_brute_force(table, met, byes):
    """The fewest repeats, and the club that then has the bye."""

    @cache
    def fewest(clubs):
        options = (
            (frozenset((clubs[0], other)) in met) + fewest(tuple(c for c in clubs[1:] if c != other))
            for other in clubs[1:]
        )
        return min(options, default=0)

    if len(table) % 2 == 0:
        return fewest(tuple(table)), None
    without = {club: fewest(tuple(c for c in table if c != club)) for club in table}
    bye = min(reversed(table), key=lambda club: (without[club], byes[club]))
    return without[bye], bye


def outcome(pairings, met):
    again = sum(frozenset(pairing.clubs) in met for pairing in pairings if len(pairing.clubs) == 2)
    return again, next((pairing.clubs[0] for pairing in pairings if len(pairing.clubs) == 1), None)


def test_after_any_history_repeats_and_the_bye_match_brute_force():
    forced = 0
    for seed in range(500):
        dice = Random(seed)
        clubs = [str(club) for club in range(dice.randint(3, 13))]
        table = dict(
            zip(clubs, sorted((Decimal(dice.randrange(4)) for _ in clubs), reverse=True), strict=True)
        )
        density = dice.choice([0.3, 0.6, 0.8, 0.95])
        history = [pair for pair in combinations(clubs, 2) if dice.random() < density]
        byes = Counter(dice.choices(clubs, k=dice.randrange(20)))
        matches = [Played("", sides, None) for sides in history + [(club,) for club in byes.elements()]]
        past = [PastRound(frozenset(clubs), tuple(matches))]
        pairings = format_named("swiss", rounds=2).pair(clubs, past, table)
        met = set(map(frozenset, history))
        assert sorted(club for pairing in pairings for club in pairing.clubs) == sorted(clubs)
        assert outcome(pairings, met) == best_by_brute_force(clubs, met, byes)
        forced += outcome(pairings, met)[0] > 0
    assert forced > 50


@pytest.mark.parametrize("entrants", [13, 14, 15])
def test_a_nearly_complete_tournament_repeats_only_what_the_date_forces(entrants):
    for seed in range(4 if SWEEP else 1):
        stage = Stage(format_named("swiss", rounds=entrants), entrants)
        for _ in range(stage.form.rounds(entrants)):
            met = {frozenset(match.clubs) for match in stage.matches}
            byes = Counter(match.clubs[0] for match in stage.matches if len(match.clubs) == 1)
            best = best_by_brute_force(list(stage.table), met, byes)
            assert outcome(stage.play_date(by_chance(seed)), met) == best


def test_a_disbanded_club_is_paired_no_more():
    stage = Stage(SWISS, 4)
    stage.play_date()
    stage.left.remove("3")
    assert stage.play().story()[1] == "1v2, 4"


def test_long_stages_with_disbandings_still_pair_everyone_with_the_fewest_repeats():
    for seed in range(6):
        dice = Random(seed)
        entrants = dice.randint(10, 14)
        stage = Stage(format_named("swiss", rounds=entrants - dice.randrange(5)), entrants)
        for _ in range(stage.form.rounds(entrants)):
            stage.left -= {club for club in stage.seeded if dice.random() < 0.02}
            met = {frozenset(match.clubs) for match in stage.matches}
            fewest, _ = best_by_brute_force(list(stage.table), met, Counter())
            pairings = stage.play_date(by_chance(seed))
            assert {club for pairing in pairings for club in pairing.clubs} == stage.left
            assert outcome(pairings, met)[0] == fewest
