"""What a story's choices do. The checker, the sampler and the solver all ask here."""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from season.reach.model import ENDLESS, Choice, Story, When

STEPS = 200

Values = tuple[int, ...]
# Variable, amount, and the range that clamps the sum. To set a variable is to clamp it to one value.
Effect = tuple[int, int, int, int]
Ranges = tuple[tuple[int, int, int], ...]


def moved(value: int, amount: int, low: int, high: int) -> int:
    value += amount
    return low if value < low else high if value > high else value


def after(values: Values, effects: Sequence[Effect]) -> Values:
    if not effects:
        return values
    changed = list(values)
    for variable, amount, low, high in effects:
        changed[variable] = moved(changed[variable], amount, low, high)
    return tuple(changed)


class Condition(NamedTuple):
    """A `when`: variables with their least and most, and pairs of which the first may not be the larger."""

    ranges: Ranges
    pairs: tuple[tuple[int, int], ...]

    def holds(self, values: Values) -> bool:
        return all(low <= values[variable] <= high for variable, low, high in self.ranges) and all(
            values[lesser] <= values[greater] for lesser, greater in self.pairs
        )


@dataclass(frozen=True, slots=True, eq=False)
class Transition:
    """A choice, with nodes and variables as numbers."""

    number: int
    source: int
    option: int
    """Its place among its node's choices, from 0."""
    target: int
    choice: Choice
    when: Ranges
    ways: tuple[Condition, ...]
    """If there are any, one must hold as well. Most choices have none, and so are quick to try."""
    effects: tuple[Effect, ...]

    def reads(self) -> Iterator[int]:
        for ranges, pairs in ((self.when, ()), *self.ways):
            yield from (variable for variable, _, _ in ranges)
            yield from (variable for pair in pairs for variable in pair)


def tickets_of(transitions: Sequence[Transition]) -> list[int]:
    """The running totals of the open choices' weights."""
    return list(accumulate(transition.choice.weight for transition in transitions))


def drawn(tickets: Sequence[int], draw: int) -> int:
    """Which open choice a draw takes. Where no weight is given, that is the draw modulo their count."""
    return bisect(tickets, draw % tickets[-1])


class Evaluator:
    def __init__(self, story: Story) -> None:
        self.story = story
        self.ids = [node.id for node in story.nodes]
        self.names = list(story.variables)
        nodes = {name: number for number, name in enumerate(self.ids)}
        self._numbers = {name: number for number, name in enumerate(self.names)}
        self.start = nodes[story.start]
        self.initial = tuple(variable.initial for variable in story.variables.values())
        self.transitions: list[Transition] = []
        self.outgoing: list[list[Transition]] = [[] for _ in nodes]
        self.incoming: list[list[Transition]] = [[] for _ in nodes]
        for source, node in enumerate(story.nodes):
            # A walk ends at an ending, whatever choices stand there.
            for option, choice in enumerate(() if node.ending else node.choices):
                gate, effects = self._gate(choice), tuple(self._effects(choice))
                transition = Transition(
                    len(self.transitions), source, option, nodes[choice.to], choice, *gate, effects
                )
                self.transitions.append(transition)
                self.outgoing[source].append(transition)
                self.incoming[transition.target].append(transition)
        self.weighted = any(transition.choice.weight != 1 for transition in self.transitions)

    def _gate(self, choice: Choice) -> tuple[Ranges, tuple[Condition, ...]]:
        when = self._condition(choice.when)
        ways = [self._condition(way) for way in choice.when_any or ([{}] if when.pairs else [])]
        return when.ranges, tuple(Condition(way.ranges, way.pairs + when.pairs) for way in ways)

    def _condition(self, when: When) -> Condition:
        numbers, ranges, pairs = self._numbers, [], []
        for name, bounds in when.items():
            low, high = bounds.min, bounds.max
            if isinstance(low, str):
                pairs.append((numbers[low], numbers[name]))
                low = -ENDLESS
            if isinstance(high, str):
                pairs.append((numbers[name], numbers[high]))
                high = ENDLESS
            ranges.append((numbers[name], low, high))
        return Condition(tuple(ranges), tuple(pairs))

    def _effects(self, choice: Choice) -> Iterator[Effect]:
        """One for each variable, so a value that is set and then added to is never a peak by itself."""
        for name in choice.set | choice.effects:
            variable = self.story.variables[name]
            amount, low, high = choice.effects.get(name, 0), variable.min, variable.max
            if name in choice.set:
                low = high = moved(choice.set[name], amount, low, high)
                amount = 0
            yield self._numbers[name], amount, low, high

    def open(self, node: int, values: Values) -> list[Transition]:
        """The choices whose conditions hold, in file order."""
        transitions = []
        for transition in self.outgoing[node]:
            for variable, low, high in transition.when:
                if not low <= values[variable] <= high:
                    break
            else:
                if not transition.ways or _one_holds(transition.ways, values):
                    transitions.append(transition)
        return transitions

    def pair(self, transition: Transition) -> tuple[str, str]:
        return self.ids[transition.source], self.ids[transition.target]

    def ahead_of_start(self) -> set[int]:
        """The nodes to which a path leads, were every `when` true."""
        return _spread([self.start], lambda node: (transition.target for transition in self.outgoing[node]))

    def leading_to(self, nodes: Iterable[int]) -> set[int]:
        """These nodes, and those from which a path leads to one of them."""
        return _spread(nodes, lambda node: (transition.source for transition in self.incoming[node]))

    def in_time_for(self, name: str) -> Callable[[Transition], bool]:
        """Whether a choice leaves a deadline still to come: arriving at that node, or leaving that scene."""
        if name in self.ids:
            deadline = self.ids.index(name)
            before = self.leading_to([deadline])
            return lambda transition: transition.source != deadline and transition.target in before
        scene = {number for number, node in enumerate(self.story.nodes) if node.scene == name}
        before = self.leading_to(scene)
        return lambda transition: transition.target in (scene if transition.source in scene else before)


def _one_holds(ways: Iterable[Condition], values: Values) -> bool:
    return any(way.holds(values) for way in ways)


def _spread(nodes: Iterable[int], neighbours: Callable[[int], Iterable[int]]) -> set[int]:
    waiting = list(nodes)
    found = set(waiting)
    while waiting:
        new = set(neighbours(waiting.pop())) - found
        found |= new
        waiting += new
    return found
