"""Sets of clubs, and orders of them, that are known only between two limits."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from decimal import Decimal
from math import inf
from typing import NamedTuple

from season.odds.rows import Verdict

Key = tuple[float | Decimal, ...]
LOWEST: Key = (-inf, -inf, -inf, -inf, -inf)
HIGHEST: Key = (inf, inf, inf, inf, inf)


class Between(NamedTuple):
    """The clubs that something is sure to hold for, and those that it may."""

    sure: set[str]
    maybe: set[str]

    def verdict(self, club: str) -> Verdict | None:
        return "clinched" if club in self.sure else None if club in self.maybe else "out-of-reach"


def either(parts: Iterable[Between]) -> Between:
    found = Between(set(), set())
    for part in parts:
        found.sure.update(part.sure)
        found.maybe.update(part.maybe)
    return found


class Range(NamedTuple):
    """How high each club can stand. The greater key is the higher, and a club with none may stand anywhere."""

    worst: dict[str, Key]
    best: dict[str, Key]

    def upside_down(self) -> "Range":
        return Range(*({c: tuple(-n for n in key) for c, key in keys.items()} for keys in self[::-1]))

    def above(self, among: Between) -> dict[str, tuple[int, int]]:
        """The fewest and the most of some clubs that can stand above each."""
        floors = sorted(self.worst.get(club, LOWEST) for club in among.sure)
        ceilings = sorted(self.best.get(club, HIGHEST) for club in among.maybe)
        return {
            club: (
                len(floors) - bisect_right(floors, self.best.get(club, HIGHEST)),
                len(ceilings) - bisect_left(ceilings, self.worst.get(club, LOWEST)) - 1,
            )
            for club in among.maybe
        }

    def take(self, among: Between, fewest: int, most: int, skip: int = 0) -> Between:
        """Who is among the first from `fewest` to `most` of some clubs, once `skip` are passed over."""
        taken = Between(set(), set())
        for club, (surely_above, maybe_above) in self.above(among).items():
            if surely_above < skip + most and maybe_above >= skip:
                taken.maybe.add(club)
            if club in among.sure and surely_above >= skip and maybe_above < skip + fewest:
                taken.sure.add(club)
        return taken
