"""A Swiss that balances sides, and one whose field changes."""

from collections import Counter
from decimal import Decimal
from itertools import combinations
from random import Random

import pytest

from domain.league.pairing import PastRound, Played, format_named
from tests.conftest import SWEEP
from tests.pairing.stage import Stage, by_chance


def balanced(rounds=None):
    return format_named("swiss", rounds=rounds, balance_sides=True)


def sides_of(club, matches):
    return "".join("HA"[m.clubs.index(club)] for m in matches if len(m.clubs) == 2 and club in m.clubs)


def is_lopsided(sides, side):
    """Whether having `side` next breaks the rule."""
    sides += side
    return sides.endswith(side * 3) or 2 * sides.count(side) - len(sides) >= 3


def every_pairing(clubs):
    """With either club at home. None stands for the bye."""
    if not clubs:
        yield []
    for other in clubs[1:]:
        for rest in every_pairing([club for club in clubs[1:] if club != other]):
            yield [(clubs[0], other), *rest]


class Judge:
    def __init__(self, clubs, matches):
        self.clubs = [*clubs, *[None] * (len(clubs) % 2)]
        self.met = {frozenset(match.clubs) for match in matches}
        self.byes = Counter(match.clubs[0] for match in matches if len(match.clubs) == 1)
        self.sides = {club: sides_of(club, matches) for club in clubs}

    def wrong(self, home, away):
        return is_lopsided(self.sides[home], "H") + is_lopsided(self.sides[away], "A")

    def faults(self, pairs):
        """Repeats, earlier byes of the club that has the bye, and wrong sides."""
        games = [pair for pair in pairs if len(pair) == 2]
        byes = sum(self.byes[pair[0]] for pair in pairs if len(pair) == 1)
        return sum(frozenset(g) in self.met for g in games), byes, sum(self.wrong(*g) for g in games)

    def fewest(self):
        def best_way_round(pair):
            return pair[:1] if pair[1] is None else min(pair, pair[::-1], key=lambda way: self.wrong(*way))

        return min(self.faults(list(map(best_way_round, pairs))) for pairs in every_pairing(self.clubs))


def test_sides_alternate_down_the_first_round():
    assert Stage(balanced(), 9).play().story()[0] == "1v5, 6v2, 3v7, 8v4, 9"


def test_two_clubs_that_must_both_be_away_do_not_meet():
    table = {club: Decimal(club < "c") for club in "abcd"}
    past = [
        PastRound(frozenset(), (Played("", ("a", other), None), Played("", ("b", other), None)))
        for other in "xy"
    ]
    assert format_named("swiss", rounds=3).pair(list(table), past, table)[0].clubs == ("a", "b")
    assert [p.clubs for p in balanced(3).pair(list(table), past, table)] == [("c", "a"), ("d", "b")]


def test_after_any_history_the_faults_are_the_fewest_that_brute_force_finds():
    forced = Counter()
    for seed in range(400):
        dice = Random(seed)
        clubs = [str(club) for club in range(dice.randint(2, 9))]
        points = sorted((Decimal(dice.randrange(4)) for _ in clubs), reverse=True)
        density = dice.choice([0.3, 0.5, 0.7])
        games = [
            tuple(dice.sample(pair, 2))
            for pair in combinations([*clubs, "gone"], 2)
            if dice.random() < density
        ]
        games += [(club,) for club in dice.choices(clubs, k=dice.randrange(6))]
        matches = tuple(Played("", sides, None) for sides in dice.sample(games, len(games)))
        table = dict(zip(clubs, points, strict=True))
        pairings = balanced(2).pair([*clubs, "gone"], [PastRound(frozenset(clubs), matches)], table)
        judge = Judge(clubs, matches)
        if any(judge.wrong(club, club) == 2 for club in clubs):
            continue  # As after HHHHAA, either side is wrong.
        fewest = judge.fewest()
        assert judge.faults([pairing.clubs for pairing in pairings]) == fewest, seed
        forced[fewest[2] > 0] += 1
    assert min(forced.values()) > 30


@pytest.mark.parametrize("entrants", [*range(10, 40), 130, 1001])
def test_in_a_stage_of_the_usual_length_nobody_is_lopsided_and_nothing_repeats(entrants):
    stage = Stage(balanced(), entrants).play(by_chance(entrants, no_winner=0.2))
    assert len({frozenset(match.clubs) for match in stage.matches}) == len(stage.matches)
    for club in stage.seeded[:130]:
        sides = sides_of(club, stage.matches)
        assert not any(is_lopsided(sides[:at], side) for at, side in enumerate(sides))


@pytest.mark.parametrize("balance", [False, True])
def test_with_late_entrants_and_absences_all_present_are_paired_with_the_fewest_repeats(balance):
    for seed in range(150 if SWEEP else 40):
        dice = Random(seed)
        form = format_named("swiss", rounds=dice.randint(2, 5), balance_sides=balance)
        everyone = [str(club) for club in range(9)]
        seeded, past, points = everyone[: dice.randint(3, 7)], [], Counter()
        for date in range(form.rounds(len(seeded))):
            here = [club for club in everyone[: len(seeded) + date] if not date or dice.random() < 0.75]
            table = {club: Decimal(points[club]) for club in sorted(here, key=lambda club: -points[club])}
            pairs = [pairing.clubs for pairing in form.pair(seeded, past, table)]
            assert sorted(club for pair in pairs for club in pair) == here
            judge = Judge(here, [match for earlier in past for match in earlier.matches])
            assert judge.faults(pairs)[:2] == judge.fewest()[:2], seed
            past.append(PastRound(frozenset(here), tuple(Played("", p, dice.choice(p)) for p in pairs)))
            points.update(match.winner for match in past[-1].matches)
            assert form.survivors(seeded, past) >= {*seeded, *here}
