"""A level's map: nodes, the edges between them, and how far in each node lies."""

from collections import deque
from functools import cached_property
from graphlib import TopologicalSorter
from typing import Annotated

from pydantic import AfterValidator, Field

from domain.events import Value
from domain.text import printable

MAX_NODES = 20_000
MAX_EDGES = 100_000


def _one_line(name: str) -> str:
    if not name.isprintable() and printable(name) != name:
        raise ValueError(f"{name!r} holds a control character or a line break")
    return name


Name = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_one_line)]
Count = Annotated[int, Field(ge=0, le=100_000, strict=True)]
Positive = Annotated[int, Field(ge=1, le=100_000, strict=True)]
Share = Annotated[float, Field(ge=0, le=1, strict=True)]


class Node(Value):
    id: Name
    type: Name
    boss: Name | None = None
    elite: bool = False
    sells: Annotated[tuple[Name, ...], Field(max_length=100)] | None = None
    """A shop's fixed list, in place of the pool."""

    @property
    def boss_name(self) -> str | None:
        return (self.boss or self.id) if self.type == "boss" else None


class NodeMap(Value):
    """A map as written or generated. `depths` and `layers` need one in which `faults_of` finds nothing."""

    id: Name
    nodes: Annotated[tuple[Node, ...], Field(max_length=MAX_NODES)]
    edges: Annotated[tuple[tuple[Name, Name], ...], Field(max_length=MAX_EDGES)]
    recovery: Share = 0.3
    """The share of maximum health that a recovery node heals."""
    sight: Positive = 2
    """How many layers ahead the player sees."""

    @cached_property
    def by_id(self) -> dict[str, Node]:
        return {node.id: node for node in self.nodes}

    @cached_property
    def ways_on(self) -> dict[str, list[str]]:
        return self._joined(self.edges)

    @cached_property
    def ways_in(self) -> dict[str, list[str]]:
        return self._joined(tuple((target, source) for source, target in self.edges))

    @cached_property
    def entrances(self) -> list[str]:
        return [node for node, sources in self.ways_in.items() if not sources]

    @cached_property
    def depths(self) -> dict[str, int]:
        """The longest path from any entrance."""
        depths: dict[str, int] = {}
        for node in TopologicalSorter(self.ways_in).static_order():
            depths[node] = max((depths[source] + 1 for source in self.ways_in[node]), default=0)
        return depths

    @cached_property
    def layers(self) -> dict[str, int]:
        """The shortest path from any entrance."""
        layers = dict.fromkeys(self.entrances, 0)
        waiting = deque(layers)
        while waiting:
            node = waiting.popleft()
            for target in self.ways_on[node]:
                if target not in layers:
                    layers[target] = layers[node] + 1
                    waiting.append(target)
        return layers

    def exits(self, node: str | None, both_ways: bool = False) -> list[str]:
        """Where one move leads from a node, or from before the first move. Doors work both ways."""
        if node is None:
            return self.entrances
        return self.ways_on[node] + self.ways_in[node] if both_ways else self.ways_on[node]

    def _joined(self, pairs: tuple[tuple[str, str], ...]) -> dict[str, list[str]]:
        joined: dict[str, list[str]] = {node: [] for node in self.by_id}
        for one, other in dict.fromkeys(pairs):
            if one in joined and other in joined:
                joined[one].append(other)
        return joined
