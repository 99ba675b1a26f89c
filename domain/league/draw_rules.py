"""The draws that a stage can name. Ours and a studio's are alike: a function from a `Draw` to groups of clubs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from decimal import Decimal
from functools import partial
from heapq import heapify, heappop, heappush
from itertools import chain, islice
from math import inf
from typing import Literal, NamedTuple, Protocol, TypeVar

from domain.league.pairing.swiss import pair_up
from domain.plugins import Nonsense, Registry, is_plugin

T = TypeVar("T")


class Draw(Protocol):
    """A round that is to be drawn, as things stood before it."""

    @property
    def clubs(self) -> Sequence[str]:
        """Its entrants."""

    @property
    def size(self) -> int:
        """The most clubs in one battlefield: 2 in a Swiss."""

    @property
    def rounds(self) -> int:
        """How many its stage has."""

    @property
    def past(self) -> Sequence[Sequence[Mapping[str, int | None]]]:
        """For each earlier round of its stage or group, for each battlefield, its clubs and their places.

        The home side is first. A drawn match has two first places, and a club that did not play has None.
        """

    @property
    def seeds(self) -> Mapping[str, int]:
        """In a Swiss, from 1 for every club that has been in it. Otherwise the entrants' own, where they have one."""

    @property
    def table(self) -> Mapping[str, Decimal]:
        """The entrants' points, in the order of the table."""

    @property
    def regions(self) -> Mapping[str, str | None]: ...

    @property
    def ratings(self) -> Mapping[str, float]: ...

    @property
    def powers(self) -> Mapping[str, Decimal]:
        """Of the rosters that are locked."""

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """By the round's own dice, so that a draw which is asked again comes out the same."""


DrawFunction = Callable[[Draw], Iterable[Sequence[str]]]
Source = Literal["table", "ratings", "powers"]


class _Rule(NamedTuple):
    groups: DrawFunction
    reads: Set[Source] = frozenset(("table", "ratings", "powers"))


def reads(name: str) -> Set[Source]:
    """What the league must have ready for a draw. A plug-in may read anything, and need not be there to say so."""
    return _Rule(_random).reads if is_plugin(name) else DRAWS[name].reads


def groups_by(name: str, draw: Draw, *, byes: float = inf) -> list[tuple[str, ...]]:
    rule = DRAWS[name]
    with DRAWS.asking(name):
        answer = rule.groups(draw)
        return _checked(answer, draw, byes) if is_plugin(name) else list(map(tuple, answer))


def _checked(answer: object, draw: Draw, byes: float) -> list[tuple[str, ...]]:
    # A set's order differs from one process to the next.
    if not isinstance(answer, Iterable) or isinstance(answer, str | Set | Mapping):
        raise Nonsense(f"returned {answer!r:.60}, not a list of groups")
    groups = list(islice(answer, len(draw.clubs) + 1))
    for group in groups:
        if not isinstance(group, list | tuple) or not all(isinstance(club, str) for club in group):
            raise Nonsense(f"returned {group!r:.60} as a group, not a list of ids")
        if not 1 <= len(group) <= draw.size:
            raise Nonsense(f"returned a group of {len(group)}, where one holds from 1 to {draw.size}")
    times, entrants = Counter(club for group in groups for club in group), set(draw.clubs)
    for club, count in times.items():
        if club not in entrants or count > 1:
            raise Nonsense(
                f"drew {club!r:.60}" + (" twice" if club in entrants else ", who is not in the round")
            )
    if len(times) < len(entrants):
        raise Nonsense(f"left out {min(entrants - times.keys())!r}")
    if (alone := sum(len(group) == 1 for group in groups)) > byes:
        raise Nonsense(f"gave {alone} byes, where a round has one at most")
    return [tuple(map(str, group)) for group in groups]


def _dealt(clubs: Sequence[str], size: int) -> list[list[str]]:
    count = -(-len(clubs) // size)
    groups: list[list[str]] = [[] for _ in range(count)]
    for index, club in enumerate(clubs):
        lap, step = divmod(index, count)
        groups[count - 1 - step if lap % 2 else step].append(club)
    return groups


def _random(draw: Draw) -> list[list[str]]:
    return _dealt(draw.shuffled(sorted(draw.clubs)), draw.size)


def _by_region(draw: Draw) -> list[list[str]]:
    pools: dict[str, list[str]] = defaultdict(list)
    for club, region in draw.regions.items():
        pools[region or ""].append(club)
    smallest = [(len(pool), name) for name, pool in pools.items()]
    heapify(smallest)
    while len(smallest) > 1 and smallest[0][0] == 1:
        (_, lone), (_, host) = heappop(smallest), heappop(smallest)
        pools[host] += pools.pop(lone)
        heappush(smallest, (len(pools[host]), host))
    return [
        group for name in sorted(pools) for group in _dealt(draw.shuffled(sorted(pools[name])), draw.size)
    ]


def _bands(draw: Draw, strength: Mapping[str, float] | Mapping[str, Decimal]) -> list[list[str]]:
    """The strongest together, then the next, and so on. Equals go by seed, and those without one by lot."""
    seeds, count = draw.seeds, -(-len(draw.clubs) // draw.size)
    clubs = sorted(
        draw.shuffled(sorted(draw.clubs)), key=lambda club: (-strength[club], seeds.get(club, inf))
    )
    return [clubs[len(clubs) * n // count : len(clubs) * (n + 1) // count] for n in range(count)]


def _swiss(draw: Draw, balance_sides: bool) -> list[tuple[str, ...]]:
    return pair_up(draw.table, chain(*draw.past), draw.rounds - len(draw.past), balance_sides)


DRAWS = Registry("draw", "season.draws", _Rule)
DRAWS.built_in |= {
    "random": _Rule(_random, set()),
    "region": _Rule(_by_region, set()),
    "snake": _Rule(lambda draw: _dealt(list(draw.table), draw.size), {"table"}),
    "rating": _Rule(lambda draw: _bands(draw, draw.ratings), {"ratings"}),
    "power": _Rule(lambda draw: _bands(draw, draw.powers), {"powers"}),
}
FOR_BATTLEFIELDS = tuple(DRAWS.built_in)
"""Those of ours that a rulebook names. A Swiss has its own by its format."""
DRAWS.built_in |= {
    "swiss": _Rule(partial(_swiss, balance_sides=False), {"table"}),
    "balanced-swiss": _Rule(partial(_swiss, balance_sides=True), {"table"}),
}
