"""The layered picture of a level, a dungeon, a story or a club's voyage.

    nodes = [Node("a", "Gate"), Node("b", "Inn", ending=True)]
    graph_picture(Graph("The gate", nodes, [Edge("a", "b", walked=True)]))

A node is a group with `data-node`, `data-state` and, where they hold, `data-ending`, `data-boss`,
`data-fogged` and `data-fault`. An edge is one with `data-from`, `data-to`, `data-walked` and `data-heat`.
"""

from season.svg.elements import FAINT_INK, Element, document, shortened, text_width
from season.svg.legend import legend
from season.svg.marks import ICONS, arrow, frame, inks, stroke
from season.svg.routes import Box, Layout, Line
from season.svg.shapes import Edge, Graph, Node, State
from season.text.translator import Translator

__all__ = ["Edge", "Graph", "Node", "State", "graph_picture"]

MARGIN = 24
NARROWEST = 440
WIDEST_BOX = 220
WIDEST_ROOM = 104
ICON_ROOM = 26
NOTE_SIZE = 11


def graph_picture(graph: Graph, language: str = "en") -> str:
    """The picture as SVG text. `language` is that of the legend."""
    translator = Translator(language)
    layout = _layout(graph)
    captions = max(text_width(graph.title, 19), text_width(graph.subtitle))
    width = max(layout.width + MARGIN, min(captions, 2 * NARROWEST) + 2 * MARGIN, NARROWEST)
    room = width - 2 * MARGIN
    top = 58 + 20 * bool(graph.subtitle) + 30 * bool(graph.headings)
    body = Element("g", transform=f"translate({(width - layout.width) // 2} {top})", text_anchor="middle")
    for heading, (x, column_width) in zip(graph.headings, layout.columns, strict=False):
        body.add(*_heading(heading, x, column_width, layout.height))
    # What is walked most lies on top.
    edges = sorted(
        zip(graph.edges, layout.lines, strict=True), key=lambda pair: pair[0].heat or pair[0].walked
    )
    body.add(*(_edge(edge, line, graph.directed) for edge, line in edges))
    body.add(*(_node(node, box, graph.rooms) for node, box in zip(graph.nodes, layout.boxes, strict=True)))
    rule = top + layout.height + 28
    key, key_height = legend(graph, translator, MARGIN, rule + 12, room)
    return document(
        width,
        rule + key_height + 22,
        graph.title,
        Element("text", shortened(graph.title, room, 19), x=MARGIN, y=38, font_size=18, font_weight=600),
        Element("text", shortened(graph.subtitle, room), x=MARGIN, y=59, fill=FAINT_INK),
        body,
        Element("path", d=f"M{MARGIN} {rule}h{room}", stroke="#e4e7ec"),
        key,
        language=translator.tag,
    )


def _layout(graph: Graph) -> Layout:
    texts = [max(text_width(node.label), text_width(node.note, NOTE_SIZE)) for node in graph.nodes]
    if graph.rooms:
        height = min(max([60, *texts]) + 12, WIDEST_ROOM)
        widths, gap = [height] * len(texts), 48 if graph.directed else 36
    else:
        height, gap = 46 if any(node.note for node in graph.nodes) else 34, 64
        widths = [
            min(max(text + 16 + ICON_ROOM * bool(_icon(node)), 64), WIDEST_BOX)
            for node, text in zip(graph.nodes, texts, strict=True)
        ]
    headings = [min(text_width(heading), WIDEST_BOX) for heading in graph.headings]
    return Layout(graph, widths, height, gap, headings)


def _heading(heading: str, x: int, width: int, height: int) -> list[Element]:
    return [
        Element("rect", x=x - 12, y=-32, width=width + 24, height=height + 46, rx=8, fill="#f6f8fa"),
        Element("text", shortened(heading, width), x=x + width // 2, y=-12, fill=FAINT_INK, font_weight=600),
    ]


def _icon(node: Node) -> str | None:
    return ICONS.get("fog" if node.fogged else node.icon)


def _node(node: Node, box: Box, rooms: bool) -> Element:
    flags = {"ending": node.ending, "boss": node.boss, "fogged": node.fogged, "fault": node.fault}
    raised = {f"data_{name}": "true" for name, flag in flags.items() if flag}
    hint = node.hint or " · ".join(filter(None, (node.label, node.note)))
    group = Element(
        "g", Element("title", hint) if hint else None, data_node=node.id, data_state=node.state, **raised
    )
    group.add(*frame(node, box, rooms))
    ink, faint = inks(node, rooms)
    lines = [line for line in ((node.label, 13, ink), (node.note, NOTE_SIZE, faint)) if line[0]]
    x, y, room = box.x + box.width // 2, box.middle - 8 * len(lines), box.width - 12
    if (icon := _icon(node)) and rooms:
        group.add(stroke(icon, x, y, ink))
        y += 12
    elif icon:
        group.add(stroke(icon, box.x + 19, box.middle, faint))
        x, room = x + ICON_ROOM // 2, room - ICON_ROOM
    for number, (text, size, colour) in enumerate(lines):
        words = shortened(text, room, size)
        group.add(Element("text", words, x=x, y=y + 13 + 15 * number, font_size=size, fill=colour))
    return group


def _edge(edge: Edge, line: Line, directed: bool) -> Element:
    return Element(
        "g",
        Element("title", edge.hint) if edge.hint else None,
        *arrow(edge, line, directed),
        data_from=edge.source,
        data_to=edge.target,
        data_walked="true" if edge.walked or edge.heat else "false",
        data_heat=None if edge.heat is None else f"{edge.heat:.6g}",
    )
