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
class Transition:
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
        self.transitions: list[Transition] = []
        self.outgoing: list[list[Transition]] = [[] for _ in nodes]
        self.incoming: list[list[Transition]] = [[] for _ in nodes]
        for source, node in enumerate(story.nodes):
            # A walk ends at an ending, whatever choices stand there.
            for option, choice in enumerate(() if node.ending else node.choices):
                when = tuple((variables[name], it.min, it.max) for name, it in choice.when.items())
                effects = tuple((variables[name], by, *ranges[name]) for name, by in choice.effects.items())
                transition = Transition(
                    len(self.transitions), source, option, nodes[choice.to], when, effects
                )
                self.transitions.append(transition)
                self.outgoing[source].append(transition)
                self.incoming[transition.target].append(transition)

    def open(self, node: int, values: Values) -> list[Transition]:
        """The choices whose every bound holds, in file order."""
        transitions = []
        for transition in self.outgoing[node]:
            for variable, low, high in transition.when:
                if not low <= values[variable] <= high:
                    break
            else:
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


def _spread(nodes: Iterable[int], neighbours: Callable[[int], Iterable[int]]) -> set[int]:
    waiting = list(nodes)
    found = set(waiting)
    while waiting:
        new = set(neighbours(waiting.pop())) - found
        found |= new
        waiting += new
    return found
