"""The most that a variable could reach were every `when` true, in any number of steps."""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush

from season.reach.evaluator import Effect, Evaluator, Transition, moved
from season.svg.layers import columns_of


class Optimist:
    """More never leads to less, so the best value at each node is all that need be kept."""

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._rank = columns_of(
            len(evaluator.ids),
            ((transition.source, transition.target) for transition in evaluator.transitions),
        )
        self._effects: list[dict[Transition, Effect]] = [{} for _ in evaluator.names]
        for transition in evaluator.transitions:
            for effect in transition.effects:
                self._effects[effect[0]][transition] = effect

    def most(self, variable: int, allowed: Callable[[Transition], bool] = lambda _: True) -> int:
        evaluator, effects = self._evaluator, self._effects[variable]
        limits = evaluator.story.variables[evaluator.names[variable]]
        unchanged = variable, 0, limits.min, limits.max
        if all(amount <= 0 and low <= limits.initial for _, amount, low, _ in effects.values()):
            return limits.initial
        best = {evaluator.start: limits.initial}
        came_by: dict[int, Transition] = {}
        waiting, direction = {evaluator.start}, 1
        while waiting:
            # One sweep, with the graph's flow and then against it. Without cycles, the first is enough.
            queue = sorted((direction * self._rank[node], node) for node in waiting)
            queued, waiting = waiting, set()
            while queue:
                rank, node = heappop(queue)
                for transition in filter(allowed, evaluator.outgoing[node]):
                    _, amount, low, high = effects.get(transition, unchanged)
                    value = moved(best[node], amount, low, high)
                    if value == limits.max:
                        return value
                    if transition.target in best and value <= best[transition.target]:
                        continue
                    best[transition.target], came_by[transition.target] = value, transition
                    if low == high:
                        # A cycle through a `set` gains nothing by being walked again.
                        del came_by[transition.target]
                    if (later := direction * self._rank[transition.target]) <= rank:
                        waiting.add(transition.target)
                    elif transition.target not in queued:
                        queued.add(transition.target)
                        heappush(queue, (later, transition.target))
            # A cycle that gains can be walked until the maximum stops it.
            if any(
                sum(effects.get(transition, unchanged)[1] for transition in cycle) > 0
                for cycle in _cycles(came_by, waiting)
            ):
                return limits.max
            direction = -direction
        return max(best.values())


def _cycles(came_by: dict[int, Transition], ends: set[int]) -> Iterator[list[Transition]]:
    """The cycles met on going back from these nodes."""
    seen: set[int] = set()
    for node in ends:
        trail: dict[int, Transition] = {}
        while node in came_by and node not in seen:
            seen.add(node)
            trail[node] = came_by[node]
            node = came_by[node].source
        if node in trail:
            yield list(trail.values())[list(trail).index(node) :]
