"""Splitting a round's entrants into battlefields whose sizes differ by at most one."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from heapq import heapify, heappop, heappush

from domain.chance import Dice

Regions = Mapping[str, str | None]
Draw = Callable[[Sequence[str], int, Dice, Regions], list[list[str]]]


def _snake(clubs: Sequence[str], size: int, _dice: Dice, _regions: Regions) -> list[list[str]]:
    count = -(-len(clubs) // size)
    groups: list[list[str]] = [[] for _ in range(count)]
    for index, club in enumerate(clubs):
        lap, step = divmod(index, count)
        groups[count - 1 - step if lap % 2 else step].append(club)
    return groups


def _random(clubs: Sequence[str], size: int, dice: Dice, regions: Regions) -> list[list[str]]:
    return _snake(dice.shuffled(sorted(clubs)), size, dice, regions)


def _by_region(clubs: Sequence[str], size: int, dice: Dice, regions: Regions) -> list[list[str]]:
    pools: dict[str, list[str]] = defaultdict(list)
    for club in clubs:
        pools[regions[club] or ""].append(club)
    smallest = [(len(pool), name) for name, pool in pools.items()]
    heapify(smallest)
    while len(smallest) > 1 and smallest[0][0] == 1:
        (_, lone), (_, host) = heappop(smallest), heappop(smallest)
        pools[host] += pools.pop(lone)
        heappush(smallest, (len(pools[host]), host))
    return [group for name in sorted(pools) for group in _random(pools[name], size, dice, regions)]


DRAWS: dict[str, Draw] = {"random": _random, "region": _by_region, "snake": _snake}


def battlefield_id(round_id: str, revision: int, number: int) -> str:
    return f"{round_id}-{number:03}" if revision == 1 else f"{round_id}-r{revision}-{number:03}"
