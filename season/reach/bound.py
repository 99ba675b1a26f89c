"""The most that a variable could reach were every `when` true, in any number of steps."""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush

from season.reach.evaluator import Evaluator, Way, moved
from season.svg.layers import columns_of


class Optimist:
    """More never leads to less, so the best value at each node is all that need be kept."""

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._rank = columns_of(len(evaluator.ids), ((way.source, way.target) for way in evaluator.ways))
        self._amounts: list[dict[Way, int]] = [{} for _ in evaluator.names]
        for way in evaluator.ways:
            for variable, amount, _, _ in way.effects:
                self._amounts[variable][way] = amount

    def most(self, variable: int, allowed: Callable[[Way], bool] = lambda _: True) -> int:
        evaluator, amounts = self._evaluator, self._amounts[variable]
        limits = evaluator.story.variables[evaluator.names[variable]]
        if all(amount <= 0 for amount in amounts.values()):
            return limits.initial
        best = {evaluator.start: limits.initial}
        came_by: dict[int, Way] = {}
        waiting, direction = {evaluator.start}, 1
        while waiting:
            # One sweep, with the graph's flow and then against it. Without cycles, the first is enough.
            queue = sorted((direction * self._rank[node], node) for node in waiting)
            queued, waiting = waiting, set()
            while queue:
                rank, node = heappop(queue)
                for way in filter(allowed, evaluator.ways_out[node]):
                    value = moved(best[node], amounts.get(way, 0), limits.min, limits.max)
                    if value == limits.max:
                        return value
                    if way.target in best and value <= best[way.target]:
                        continue
                    best[way.target], came_by[way.target] = value, way
                    if (later := direction * self._rank[way.target]) <= rank:
                        waiting.add(way.target)
                    elif way.target not in queued:
                        queued.add(way.target)
                        heappush(queue, (later, way.target))
            # A cycle that gains can be walked until the maximum stops it.
            if any(sum(amounts.get(way, 0) for way in cycle) > 0 for cycle in _cycles(came_by, waiting)):
                return limits.max
            direction = -direction
        return max(best.values())


def _cycles(came_by: dict[int, Way], ends: set[int]) -> Iterator[list[Way]]:
    """The cycles met on going back from these nodes."""
    seen: set[int] = set()
    for node in ends:
        trail: dict[int, Way] = {}
        while node in came_by and node not in seen:
            seen.add(node)
            trail[node] = came_by[node]
            node = came_by[node].source
        if node in trail:
            yield list(trail.values())[list(trail).index(node) :]
