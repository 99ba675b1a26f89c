"""Keeps a small Swiss field from pairing itself into a corner, as six clubs can in three rounds."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from domain.league.pairing.matching import Field, Pair

# The search explodes in larger fields. They have no need of it unless they play more rounds than
# half their number: until then a fresh pairing always exists.
LARGEST_FIELD = 12
# After a disbanding there may be no plan at all, which can take very long to prove.
SEARCH_STEPS = 200_000


def with_a_future(field: Field, pairs: list[Pair], later_dates: int) -> list[Pair]:
    """`pairs`, unless they force a repeat on a later date that another choice today avoids."""
    size = len(field.groups)
    if not 0 < size <= LARGEST_FIELD:
        return pairs
    clubs = list(range(size + size % 2))
    fresh = {
        (high, low)
        for high, low in combinations(clubs, 2)
        if not (field.byes[high] if low == size else low in field.met[high])
    }
    search = _Search(clubs)
    if not fresh.issuperset(pairs) or search.lasts(fresh.difference(pairs), later_dates):
        return pairs
    choices = sorted(search.rounds(clubs, fresh), key=lambda choice: sum(map(field.cost, choice)))
    return next((choice for choice in choices if search.lasts(fresh.difference(choice), later_dates)), pairs)


class _Search:
    def __init__(self, clubs: list[int]) -> None:
        self.clubs = clubs
        self.steps_left = SEARCH_STEPS

    def lasts(self, fresh: set[Pair], dates: int) -> bool:
        """Whether `dates` whole rounds were found among the `fresh` pairs, using none twice."""
        if not dates:
            return True
        opponents = Counter(club for pair in fresh for club in pair)
        if any(opponents[club] < dates for club in self.clubs):
            return False
        # The order of the rounds is free, so take them in the order of the top club's opponents.
        openings = sorted(pair for pair in fresh if pair[0] == 0)
        for at in range(len(openings) - dates + 1):
            rest = fresh.difference(openings[: at + 1])
            others = [club for club in self.clubs if club not in openings[at]]
            if any(self.lasts(rest.difference(pairs), dates - 1) for pairs in self.rounds(others, rest)):
                return True
        return False

    def rounds(self, clubs: list[int], fresh: set[Pair]) -> Iterator[list[Pair]]:
        """Each way to pair off `clubs` with `fresh` pairs, until the steps run out."""
        self.steps_left -= 1
        if not clubs:
            yield []
        for at in range(1, len(clubs)):
            if self.steps_left > 0 and (pair := (clubs[0], clubs[at])) in fresh:
                for rest in self.rounds(clubs[1:at] + clubs[at + 1 :], fresh):
                    yield [pair, *rest]
