"""What makes a level illegal, and what only deserves a warning."""

from collections.abc import Collection, Iterable, Iterator
from itertools import count, islice

from domain.errors import did_you_mean
from domain.plugins import is_plugin
from domain.runs.generator import Level, Recipe
from domain.runs.maps import NodeMap
from domain.runs.node_types import NODE_TYPES
from domain.runs.packs import Fault

# A suggestion searches every name, so a map with thousands of bad edges gets only a few.
SUGGESTIONS = 10


def faults_of(level: Level, tokens: Collection[str] | None = None) -> list[Fault]:
    """Every fault. Fixed shop lists are checked against `tokens`, if given."""
    if isinstance(level, Recipe):
        return [*_weight_faults(level), *_unknown_tokens(("sells",), level.sells, tokens)]
    if not level.nodes:
        return [(("nodes",), "there are no nodes; a map needs at least a boss")]
    return [*_node_faults(level, tokens), *_edge_faults(level), *_cycles(level)]


def warnings_of(chart: NodeMap) -> Iterator[Fault]:
    """Breaches of "one shop on every path, just before its boss", and edges given twice."""
    for index, node in enumerate(chart.nodes):
        if node.type == "boss":
            sources = chart.ways_in[node.id]
            if not sources:
                yield ("nodes", index), f"boss {node.id!r} is an entrance, so no shop comes before it"
            if others := [source for source in sources if chart.by_id[source].type != "shop"]:
                yield ("nodes", index), f"boss {node.id!r} is reached from {_listed(others)}, not from a shop"
        elif node.type == "shop":
            others = [target for target in chart.ways_on[node.id] if chart.by_id[target].type != "boss"]
            if others:
                yield ("nodes", index), f"shop {node.id!r} leads to {_listed(others)}, not to a boss"
    first: dict[tuple[str, str], int] = {}
    for index, edge in enumerate(chart.edges):
        if first.setdefault(edge, index) != index:
            yield ("edges", index), f"{edge[0]!r} → {edge[1]!r} is given again, and counts once"


def _weight_faults(recipe: Recipe) -> Iterator[Fault]:
    unknown = _unknown_types(recipe.weights)
    for name, weight in recipe.weights.items():
        if name in unknown:
            yield ("weights", name), unknown[name]
        elif weight and not is_plugin(name) and not NODE_TYPES[name].weighted:
            yield ("weights", name), f"a {name} takes no weight: the generator ends every path with one"
    if not any(recipe.weights.values()):
        yield ("weights",), "at least one type needs a weight above 0"


def _node_faults(chart: NodeMap, tokens: Collection[str] | None) -> Iterator[Fault]:
    # An edge to an unknown node is its own fault, and does not make its source a dead end as well.
    has_way_on = {source for source, _ in chart.edges}
    first: dict[str, int] = {}
    unknown = _unknown_types(node.type for node in chart.nodes)
    for index, node in enumerate(chart.nodes):
        place = ("nodes", index)
        if first.setdefault(node.id, index) != index:
            yield place, f"the id {node.id!r} is already used by nodes[{first[node.id]}]"
            continue
        if node.type in unknown:
            yield (*place, "type"), f"node {node.id!r}: {unknown[node.type]}"
            continue
        for key, given in (("boss", node.boss), ("elite", node.elite), ("sells", node.sells is not None)):
            if given and (is_plugin(node.type) or key not in NODE_TYPES[node.type].keys):
                yield (*place, key), f"{node.id!r} is a {node.type} node, which takes no {key!r}"
        yield from _unknown_tokens((*place, "sells"), node.sells, tokens)
        if node.type == "boss" and chart.ways_on[node.id]:
            yield place, f"boss {node.id!r} has a way out, to {_listed(chart.ways_on[node.id])}"
        elif node.type != "boss" and node.id not in has_way_on:
            yield place, f"{node.id!r} is a dead end: every path must end at a boss"


def _edge_faults(chart: NodeMap) -> Iterator[Fault]:
    suggested = count()
    for index, edge in enumerate(chart.edges):
        for end in dict.fromkeys(edge):
            if end not in chart.by_id:
                hint = did_you_mean(end, chart.by_id) if next(suggested) < SUGGESTIONS else ""
                yield ("edges", index), f"{edge[0]!r} → {edge[1]!r}: there is no node {end!r}{hint}"


def _cycles(chart: NodeMap) -> Iterator[Fault]:
    """Kosaraju's two passes, without recursion: a chain may be thousands of nodes long."""
    order = {node: index for index, node in enumerate(chart.by_id)}
    seen: set[str] = set()
    finished = [node for root in chart.by_id for node in _finishing(root, chart.ways_on, seen)]
    seen.clear()
    for root in reversed(finished):
        knot = sorted(_finishing(root, chart.ways_in, seen), key=order.__getitem__)
        if len(knot) > 1 or (knot and root in chart.ways_on[root]):
            yield ("edges",), f"there is a cycle through {_listed(knot)}"


def _finishing(root: str, ways: dict[str, list[str]], seen: set[str]) -> Iterator[str]:
    """The unseen nodes that `root` leads to, each after all that it leads to."""
    stack = [] if root in seen else [(root, iter(ways[root]))]
    seen.add(root)
    while stack:
        target = next((target for target in stack[-1][1] if target not in seen), None)
        if target is None:
            yield stack.pop()[0]
        else:
            seen.add(target)
            stack.append((target, iter(ways[target])))


def _unknown_tokens(
    place: tuple[str | int, ...], sells: Iterable[str] | None, tokens: Collection[str] | None
) -> Iterator[Fault]:
    for index, token in enumerate(sells or ()):
        if tokens is not None and token not in tokens:
            yield (*place, index), f"there is no token {token!r}; the tokens are {_listed(list(tokens))}"


def _unknown_types(names: Iterable[str]) -> dict[str, str]:
    """Each with its fault. A search for a plug-in reads every installed package, so only a few may fail."""
    others, ours = (
        dict.fromkeys(n for n in names if n not in NODE_TYPES.built_in),
        ", ".join(NODE_TYPES.built_in),
    )
    missing = ((name, cause) for name in filter(is_plugin, others) if (cause := NODE_TYPES.fault(name)))
    misspelt = {
        name: f"there is no type {name!r}; the types are {ours}" for name in others if not is_plugin(name)
    }
    return misspelt | dict(islice(missing, SUGGESTIONS))


def _listed(names: list[str], most: int = 20) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(repr, names[:most])) + more
