"""Single and double elimination: recorded results are walked through the bracket."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from domain.league.pairing.bracket import FINAL, RESET, bracket
from domain.league.pairing.protocol import Pairing, PastRound


class Walk(NamedTuple):
    places: list[str | None]
    """Who has come to each place of the bracket."""
    date: int
    """The first of the bracket's dates with a match to play, from 0. Past the last, if there is none."""
    due: list[Pairing]


@dataclass(frozen=True, slots=True)
class Knockout:
    double: bool
    reset: bool

    knockout = True
    independent = False

    def rounds(self, entrants: int) -> int:
        return len(bracket(entrants, self.double).dates) + self.reset if entrants > 1 else 1

    def pair(
        self, seeded: Sequence[str], past: Sequence[PastRound], present: Mapping[str, Decimal]
    ) -> list[Pairing]:
        played = {match.label: match for date in past for match in date.matches}
        if FINAL in played:
            sides = played[FINAL].clubs
            again = (_still_here(past, present) & self.survivors(seeded, past)).issuperset(sides)
            return [Pairing(RESET, sides)] if again else []
        return self.walk(seeded, past, present).due

    def walk(self, seeded: Sequence[str], past: Sequence[PastRound], present: Collection[str]) -> Walk:
        played = {match.label: match for date in past for match in date.matches}
        here = _still_here(past, present)
        shape = bracket(len(seeded), self.double)
        seed = {club: at for at, club in enumerate(seeded)}
        places: list[str | None] = [*seeded, *[None] * (shape.places - len(seeded))]
        # A double forfeit drops two clubs where there is room for one. The better seed is carried
        # up, unplayed, to the losers' place that the bye of its next opponent leaves empty.
        carried: set[str] = set()
        for number, ties in enumerate(shape.dates):
            due = []
            for label, first, second, winner, loser, drops in ties:
                if match := played.get(label):
                    home, away = match.clubs
                    if match.winner is not None:
                        places[winner], places[loser] = match.winner, away if match.winner == home else home
                    elif drops:
                        places[winner], places[loser] = home, away
                        carried.add(home)
                    continue
                clubs = [club for club in (places[first], places[second]) if club is not None]
                if not (self.double and label == FINAL):
                    clubs.sort(key=seed.__getitem__)
                if drops and (beaten := [club for club in clubs if club in carried]):
                    clubs.remove(beaten[-1])
                    places[loser] = beaten[-1]
                else:
                    clubs = [club for club in clubs if club in here]
                if len(clubs) == 2:
                    due.append(Pairing(label, tuple(clubs)))
                elif clubs:
                    places[winner] = clubs[0]
            if due:
                return Walk(places, number, due)
        return Walk(places, len(shape.dates), [])

    def survivors(self, seeded: Sequence[str], past: Sequence[PastRound]) -> set[str]:
        if not past:
            return set(seeded)
        defeats = Counter(
            [club for date in past for match in date.matches for club in match.clubs if club != match.winner]
        )
        lives = 2 if self.double else 1
        left = {club for club in past[-1].present if defeats[club] < lives}
        if not self.reset:
            for date in past:
                if date.matches and date.matches[0].label == FINAL:
                    left &= {date.matches[0].winner}
        return left


def _still_here(past: Sequence[PastRound], present: Collection[str]) -> set[str]:
    return set(present).intersection(*(date.present for date in past))
