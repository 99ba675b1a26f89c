"""A level or a dungeon as a picture. It draws a view, so it cannot show what fog has taken out."""

from domain.runs.fog import MapView, NodeView, cell_of
from season.svg.graph import Edge, Graph, Node, State, graph_picture
from season.text.translator import Translator

_STATES: dict[str, State] = {"passed": "passed", "current": "current", "next": "open", "other": "plain"}


def map_picture(view: MapView, language: str = "en") -> str:
    """The map as SVG text."""
    return graph_picture(map_graph(view, language), language)


def map_graph(view: MapView, language: str = "en") -> Graph:
    words, rooms = Translator(language), view.kind == "dungeon"
    return Graph(
        words.term("runs.name", view.id),
        [_node(node, view, words) for node in view.nodes],
        [Edge(edge.source, edge.target, edge.walked) for edge in view.edges],
        subtitle=words.say("runs.whole" if view.whole else "runs.fogged"),
        rooms=rooms or not view.whole,
        directed=not rooms,
    )


def _node(node: NodeView, view: MapView, words: Translator) -> Node:
    kind = "elite" if node.elite else node.type
    row, column = cell_of(node.node) if view.kind == "dungeon" else (None, None)
    return Node(
        node.node,
        words.term("runs.name", node.boss or kind or ""),
        note=node.node,
        icon="battle" if kind == "combat" else kind or "",
        # Before any walk, the whole map is a designer's picture, in which no way is the next.
        state="plain" if view.whole and not view.path else _STATES[node.state],
        ending=node.type == "boss",
        boss=node.type == "boss" and not view.whole,
        fogged=node.type is None,
        column=column,
        row=row,
    )
