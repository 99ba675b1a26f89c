"""Plays a stage the way the engine does. Clubs are named by their seeds: "1", "2", ..."""

from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from random import Random

from domain.league.pairing import Format, Pairing, PastRound, Played
from tests.conftest import SWEEP

Judge = Callable[[Pairing], str | None]
# Every small field, and those around each later power of two.
SIZES = sorted({*range(2, 301 if SWEEP else 67), 100, 127, 128, 129, 255, 256, 257})


def favourite(pairing: Pairing) -> str:
    return min(pairing.clubs, key=int)


def by_chance(seed: int, no_winner: float = 0) -> Judge:
    dice = Random(seed)
    return lambda pairing: None if dice.random() < no_winner else dice.choice(pairing.clubs)


class Stage:
    def __init__(self, form: Format, entrants: int) -> None:
        self.form = form
        self.seeded = [str(seed) for seed in range(1, entrants + 1)]
        self.points = dict.fromkeys(self.seeded, Decimal(0))
        self.left = set(self.seeded)
        self.past: list[PastRound] = []

    @property
    def matches(self) -> list[Played]:
        return [match for date in self.past for match in date.matches]

    @property
    def defeats(self) -> Counter[str]:
        return Counter(club for match in self.matches for club in match.clubs if club != match.winner)

    @property
    def table(self) -> dict[str, Decimal]:
        clubs = [club for club in self.seeded if club in self.left]
        return {club: self.points[club] for club in sorted(clubs, key=self.points.get, reverse=True)}

    def play_date(self, judge: Judge = favourite) -> list[Pairing]:
        pairings = self.form.pair(self.seeded, self.past, self.table)
        playing = [club for pairing in pairings for club in pairing.clubs]
        assert len(playing) == len(set(playing))
        assert self.left.issuperset(playing)
        matches = [Played(p.label, p.clubs, judge(p) if p.clubs[1:] else p.clubs[0]) for p in pairings]
        for match in matches:
            if match.winner:
                self.points[match.winner] += 1
        self.past.append(PastRound(frozenset(self.left), tuple(matches)))
        self.left &= self.form.survivors(self.seeded, self.past)
        return pairings

    def play(self, judge: Judge = favourite) -> "Stage":
        while len(self.past) < self.form.rounds(len(self.seeded)):
            if self.form.knockout and len(self.left) < 2:
                break
            self.play_date(judge)
        return self

    def story(self) -> list[str]:
        """A line for each date, such as `W1-1 1v4, W1-2 2v3`."""
        return [
            ", ".join(f"{match.label} {'v'.join(match.clubs)}".strip() for match in date.matches)
            for date in self.past
        ]
