"""Pairs off a Swiss table with the fewest repeats: by hand where that works, or else by exact matching.

Clubs are their ranks from 0. In an odd field, the rank after the last stands for the bye.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, groupby

Pair = tuple[int, int]


@dataclass(frozen=True)
class Field:
    """For each club: its score group (0 is the top), the clubs that it has met, and its byes so far."""

    groups: list[int]
    met: list[set[int]]
    byes: list[int]
    owed: Mapping[int, int]
    """The side of each club that must have one, where sides are balanced: 1 is home, and -1 away."""

    def clashes(self, club: int, other: int) -> bool:
        return club in self.owed and self.owed[club] == self.owed.get(other)

    def may_meet(self, club: int, other: int) -> bool:
        return other not in self.met[club] and not self.clashes(club, other)

    @cached_property
    def _half_group(self) -> dict[int, int]:
        return {group: size // 2 for group, size in Counter(self.groups).items()}

    @cached_property
    def _prices(self) -> tuple[int, ...]:
        """Of the faults of `cost`, from a gap in score up: each is more than all lesser faults together."""
        size = len(self.groups)
        gap = size**3
        bye = gap * size * (self.groups[-1] + 1) ** 2
        side = bye * (size + 1)
        earlier_bye = side * size if self.owed else bye * size
        return gap, bye, side, earlier_bye, earlier_bye // size * (size + 1) * (max(self.byes) + 1)

    def cost(self, pair: Pair) -> int:
        """Worst first: a repeat, a second bye, a wrong side, the bye to a higher club, a gap in score, and a
        step off top against bottom."""
        high, low = pair
        size = len(self.groups)
        per_gap, per_bye, per_side, per_earlier_bye, per_repeat = self._prices
        if low == size:
            return self.byes[high] * per_earlier_bye + (size - high) * per_bye
        gap = self.groups[low] - self.groups[high]
        usual = 1 if gap else self._half_group[self.groups[high]]
        barred = (low in self.met[high]) * per_repeat + self.clashes(high, low) * per_side
        return barred + gap**2 * per_gap + (low - high - usual) ** 2


def pair_off(field: Field) -> list[Pair]:
    """Pairs of (higher, lower) that cover the field."""
    size = len(field.groups)
    clubs = list(range(size))
    bye = []
    if size % 2:
        bye = [(clubs.pop(min(reversed(clubs), key=field.byes.__getitem__)), size)]
    pairs, stuck = _down_the_table(field, clubs)
    return _mended(field, pairs, stuck, bye) if stuck else pairs + bye


def _down_the_table(field: Field, clubs: list[int]) -> tuple[list[Pair], list[int]]:
    """Fresh pairs group by group, and the clubs left over at the bottom."""
    pairs: list[Pair] = []
    floating: list[int] = []
    for _, level in groupby(clubs, key=field.groups.__getitem__):
        group = list(level)
        found, floating = _first_fresh(field, floating, group)
        top, bottom = group[: len(group) // 2], group[len(group) // 2 :]
        halves, unpaired = _first_fresh(field, top, bottom)
        if unpaired:
            halves, bottom = _rearranged(field, halves, unpaired + bottom)
        pairs += found + halves
        floating += bottom
    return pairs, floating


def _first_fresh(field: Field, seekers: list[int], pool: list[int]) -> tuple[list[Pair], list[int]]:
    """Each seeker takes out of `pool` the first club that it may meet. Also gives those who found none."""
    pairs, unpaired = [], []
    for club in seekers:
        other = next((other for other in pool if field.may_meet(club, other)), None)
        if other is None:
            unpaired.append(club)
        else:
            pool.remove(other)
            pairs.append((club, other))
    return pairs, unpaired


def _rearranged(field: Field, pairs: list[Pair], left: list[int]) -> tuple[list[Pair], list[int]]:
    """Keeps clubs in their score group by exchanging opponents with the lowest pair that allows it."""
    for high, low in combinations(tuple(left), 2):
        if high not in left or low not in left:
            continue
        if field.may_meet(high, low):
            pairs.append((high, low))
        else:
            for at, (top, bottom) in reversed(list(enumerate(pairs))):
                if field.may_meet(top, low) and field.may_meet(high, bottom):
                    pairs[at] = (min(top, low), max(top, low))
                    pairs.append((min(high, bottom), max(high, bottom)))
                    break
            else:
                continue
        left = [club for club in left if club not in (high, low)]
    return pairs, left


def _mended(field: Field, pairs: list[Pair], stuck: list[int], bye: list[Pair]) -> list[Pair]:
    """Pairs ever more of the bottom of the table anew until nothing repeats; in the end all, bye included."""
    undone = 2
    while True:
        kept = pairs[:-undone]
        fresh = _cheapest(field, stuck + [club for pair in pairs[-undone:] for club in pair])
        if all(field.may_meet(*pair) for pair in fresh):
            return kept + fresh + bye
        if not kept:
            return _cheapest(field, range(len(field.groups) + 1)) if bye else fresh
        undone *= 2


def _cheapest(field: Field, clubs: Iterable[int]) -> list[Pair]:
    import rustworkx

    ranks = sorted(clubs)
    costs = [(a, b, field.cost((ranks[a], ranks[b]))) for a, b in combinations(range(len(ranks)), 2)]
    ceiling = 1 + max(cost for _, _, cost in costs)
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(ranks)
    graph.add_edges_from(costs)
    chosen = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=lambda cost: ceiling - cost)
    return [(ranks[min(ends)], ranks[max(ends)]) for ends in chosen]
