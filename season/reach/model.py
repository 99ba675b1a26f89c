"""A graph with state, as its file gives it."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from domain.errors import PROBLEMS_SHOWN, did_you_mean
from domain.events import Value

MAX_NODES = 20_000
MAX_VARIABLES = 1_000
MAX_THRESHOLDS = 100
LARGEST = 10**12
# Stands for a missing bound: 200 of the largest effects do not get there.
ENDLESS = 10**15

Whole = Annotated[int, Field(ge=-LARGEST, le=LARGEST)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Place = tuple[str | int, ...]


class Bounds(Value):
    """Inclusive at both ends."""

    min: Whole = -ENDLESS
    max: Whole = ENDLESS

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.min > self.max:
            raise ValueError(f"min ({self.min}) is above max ({self.max})")
        return self


class Threshold(Value):
    value: Whole
    by: Name | None = None
    """The node, or else the scene, by which it is meant to be met."""


class Variable(Bounds):
    initial: Whole = 0
    thresholds: tuple[
        Annotated[Threshold, BeforeValidator(lambda it: it if isinstance(it, dict) else {"value": it})], ...
    ] = Field((), max_length=MAX_THRESHOLDS)

    @model_validator(mode="after")
    def _starts_in_range(self) -> Self:
        if not self.min <= self.initial <= self.max:
            side = f"below min ({self.min})" if self.initial < self.min else f"above max ({self.max})"
            raise ValueError(f"initial ({self.initial}) is {side}")
        return self


def _amount(given: object) -> object:
    # Read as 0, `false` would leave a flag set and say nothing.
    if isinstance(given, bool):
        raise ValueError("an effect is a number to add: 1 sets a flag, and -1 clears it")
    return given


class Choice(Value):
    to: Name
    text: str = ""
    when: dict[str, Bounds] = Field(default_factory=dict)
    effects: dict[str, Annotated[Whole, BeforeValidator(_amount)]] = Field(default_factory=dict)


class Passage(Value):
    """A node of a story."""

    id: Name
    title: str = ""
    text: str = ""
    scene: Name | None = None
    ending: bool = False
    choices: tuple[Choice, ...] = ()


class Story(Value):
    id: str = ""
    title: str = ""
    start: Name
    variables: dict[Name, Variable] = Field(default_factory=dict, max_length=MAX_VARIABLES)
    nodes: tuple[Passage, ...] = Field(min_length=1, max_length=MAX_NODES)

    def pairs(self) -> list[tuple[str, str]]:
        """The edges: each distinct (from, to), in file order."""
        return list(dict.fromkeys((node.id, choice.to) for node in self.nodes for choice in node.choices))

    def wrong_names(self) -> Iterator[tuple[Place, str]]:
        """Each name that is given twice or stands for nothing, with its place in the file."""
        first: dict[str, int] = {}
        for number, node in enumerate(self.nodes):
            if first.setdefault(node.id, number) != number:
                yield ("nodes", number, "id"), f"{node.id!r} is already the id of nodes[{first[node.id]}]"
        scenes = {node.scene: 0 for node in self.nodes if node.scene}
        known = {"node": first, "variable": dict.fromkeys(self.variables, 0), "node or scene": first | scenes}
        unknown = ((place, kind, name) for place, kind, name in self._names_used() if name not in known[kind])
        for number, (place, kind, name) in enumerate(unknown):
            hint = did_you_mean(name, known[kind]) if number < PROBLEMS_SHOWN // 5 else ""
            yield place, f"there is no {kind} {name[:200]!r}{hint}"

    def _names_used(self) -> Iterator[tuple[Place, str, str]]:
        yield ("start",), "node", self.start
        for name, variable in self.variables.items():
            for number, threshold in enumerate(variable.thresholds):
                if threshold.by:
                    yield ("variables", name, "thresholds", number, "by"), "node or scene", threshold.by
        for number, node in enumerate(self.nodes):
            for option, choice in enumerate(node.choices):
                place = ("nodes", number, "choices", option)
                yield (*place, "to"), "node", choice.to
                yield from (((*place, "when"), "variable", name) for name in choice.when)
                yield from (((*place, "effects"), "variable", name) for name in choice.effects)
