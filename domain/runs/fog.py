"""A map as a player or an organiser sees it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from domain.events import Value
from domain.runs.maps import NodeMap

Kind = Literal["node-map", "dungeon"]
NodeState = Literal["passed", "current", "next", "other"]


class NodeView(Value):
    node: str
    type: str | None
    """None under fog."""
    depth: int
    layer: int
    state: NodeState
    boss: str | None
    elite: bool | None
    sells: tuple[str, ...] | None
    """What a node holds, as `elite` is: only in the whole view."""


class EdgeView(Value):
    source: str
    target: str
    walked: bool


class MapView(Value):
    id: str
    kind: Kind
    level: int
    whole: bool
    path: tuple[str, ...]
    nodes: tuple[NodeView, ...]
    edges: tuple[EdgeView, ...]


def view_map(
    chart: NodeMap,
    path: Sequence[str] = (),
    *,
    kind: Kind = "node-map",
    level: int = 1,
    closed: bool = False,
    whole: bool = False,
) -> MapView:
    """The map after walking `path`: under fog, unless `whole`."""
    rooms = kind == "dungeon"
    here = path[-1] if path else None
    ahead = [] if closed else chart.exits(here, both_ways=rooms)
    shown = _rooms_known(chart, path) if rooms else _nodes_in_sight(chart, path) | set(ahead)

    states: dict[str, NodeState] = dict.fromkeys(ahead, "next")
    states |= {node: "current" if node == here else "passed" for node in path}
    walked = {frozenset(step) for step in pairwise(path)}

    nodes = tuple(
        NodeView(
            node=node.id,
            type=node.type if whole or node.id in shown or node.type == "boss" else None,
            depth=chart.depths[node.id],
            layer=chart.layers[node.id],
            state=states.get(node.id, "other"),
            boss=node.boss_name,
            elite=node.elite if whole else None,
            sells=node.sells if whole else None,
        )
        for node in chart.nodes
    )
    edges = tuple(
        EdgeView(source=source, target=target, walked=frozenset((source, target)) in walked)
        for source, target in dict.fromkeys(chart.edges)
    )
    return MapView(
        id=chart.id, kind=kind, level=level, whole=whole, path=tuple(path), nodes=nodes, edges=edges
    )


def _nodes_in_sight(chart: NodeMap, path: Sequence[str]) -> set[str]:
    own = chart.layers[path[-1]] if path else -1
    return {node for node, layer in chart.layers.items() if own <= layer <= own + chart.sight} - {*path[:-1]}


def _rooms_known(chart: NodeMap, path: Sequence[str]) -> set[str]:
    # A player may walk back through a dungeon, so what was once seen stays on its map.
    return {seen for room in set(path) for seen in (room, *chart.exits(room, both_ways=True))}


def cell_of(room: str) -> tuple[int, int]:
    """A dungeon's room is named by its row and column."""
    row, _, column = room.partition("-")
    return int(row), int(column)
