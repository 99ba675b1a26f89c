"""What a story's choices do. The checker, the sampler and the solver all ask here."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from season.reach.model import Story

STEPS = 200

Values = tuple[int, ...]
# Variable, amount, and the range that clamps the sum.
Effect = tuple[int, int, int, int]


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


@dataclass(frozen=True, slots=True, eq=False)
class Way:
    """A choice, with nodes and variables as numbers."""

    number: int
    source: int
    option: int
    """Its place among its node's choices, from 0."""
    target: int
    when: tuple[tuple[int, int, int], ...]
    effects: tuple[Effect, ...]


class Evaluator:
    def __init__(self, story: Story) -> None:
        self.story = story
        self.ids = [node.id for node in story.nodes]
        self.names = list(story.variables)
        nodes = {name: number for number, name in enumerate(self.ids)}
        variables = {name: number for number, name in enumerate(self.names)}
        ranges = {name: (variable.min, variable.max) for name, variable in story.variables.items()}
        self.start = nodes[story.start]
        self.initial = tuple(variable.initial for variable in story.variables.values())
        self.ways: list[Way] = []
        self.ways_out: list[list[Way]] = [[] for _ in nodes]
        self.ways_in: list[list[Way]] = [[] for _ in nodes]
        for source, node in enumerate(story.nodes):
            # A walk ends at an ending, whatever choices stand there.
            for option, choice in enumerate(() if node.ending else node.choices):
                when = tuple((variables[name], it.min, it.max) for name, it in choice.when.items())
                effects = tuple((variables[name], by, *ranges[name]) for name, by in choice.effects.items())
                way = Way(len(self.ways), source, option, nodes[choice.to], when, effects)
                self.ways.append(way)
                self.ways_out[source].append(way)
                self.ways_in[way.target].append(way)

    def open(self, node: int, values: Values) -> list[Way]:
        """The choices whose every bound holds, in file order."""
        ways = []
        for way in self.ways_out[node]:
            for variable, low, high in way.when:
                if not low <= values[variable] <= high:
                    break
            else:
                ways.append(way)
        return ways

    def pair(self, way: Way) -> tuple[str, str]:
        return self.ids[way.source], self.ids[way.target]

    def ahead_of_start(self) -> set[int]:
        """The nodes to which a path leads, were every `when` true."""
        return _spread([self.start], lambda node: (way.target for way in self.ways_out[node]))

    def leading_to(self, nodes: Iterable[int]) -> set[int]:
        """These nodes, and those from which a path leads to one of them."""
        return _spread(nodes, lambda node: (way.source for way in self.ways_in[node]))

    def in_time_for(self, name: str) -> Callable[[Way], bool]:
        """Whether a choice leaves a deadline still to come: arriving at that node, or leaving that scene."""
        if name in self.ids:
            deadline = self.ids.index(name)
            before = self.leading_to([deadline])
            return lambda way: way.source != deadline and way.target in before
        scene = {number for number, node in enumerate(self.story.nodes) if node.scene == name}
        before = self.leading_to(scene)
        return lambda way: way.target in (scene if way.source in scene else before)


def _spread(nodes: Iterable[int], neighbours: Callable[[int], Iterable[int]]) -> set[int]:
    waiting = list(nodes)
    found = set(waiting)
    while waiting:
        new = set(neighbours(waiting.pop())) - found
        found |= new
        waiting += new
    return found
