"""The legend of a layered picture. It explains only what the picture shows."""

from collections.abc import Iterator

from season.svg.elements import FAINT_INK, Element, text_width
from season.svg.marks import ICONS, arrow, frame, stroke
from season.svg.routes import Box, Line
from season.svg.shapes import Edge, Graph, Node
from season.text.translator import Translator

ROW = 32
SAMPLE = 30

_HEATS = {"rare": 0.01, "common": 0.25, "always": 1.0}
_NODES = {
    "passed": Node("", state="passed"),
    "current": Node("", state="current"),
    "open": Node("", state="open"),
    "missed": Node("", state="missed"),
    "fogged": Node("", fogged=True),
    "boss": Node("", boss=True),
    "ending": Node("", ending=True),
    "fault": Node("", fault=True),
}


def legend(graph: Graph, translator: Translator, left: int, top: int, width: int) -> tuple[Element, int]:
    """The legend, wrapped to `width`, and its height."""
    group = Element("g", data_legend="", font_size=12)
    shown = set(_shown(graph))
    x = y = 0
    for key in filter(shown.__contains__, ("walked", "unwalked", *_HEATS, *_NODES)):
        words = graph.legend.get(key, translator.say(f"picture.legend.{key}"))
        needed = SAMPLE + 8 + text_width(words, 12)
        if x and x + needed > width:
            x, y = 0, y + ROW
        middle = top + y + ROW // 2
        group.add(*_sample(key, graph.rooms, left + x, middle))
        group.add(Element("text", words, x=left + x + SAMPLE + 8, y=middle + 4, fill=FAINT_INK))
        x += needed + 14
    return group, y + ROW


def _shown(graph: Graph) -> Iterator[str]:
    for edge in graph.edges:
        yield from _HEATS if edge.heat else ["walked" if edge.walked else "unwalked"]
    for node in graph.nodes:
        yield node.state
        flags = {"fogged": node.fogged, "boss": node.boss, "ending": node.ending and not node.boss}
        yield from (key for key, raised in (flags | {"fault": node.fault}).items() if raised)


def _sample(key: str, rooms: bool, x: int, y: int) -> list[Element]:
    if key not in _NODES:
        line = Line(f"M{x} {y}h{SAMPLE}", (x, y), (1, 0))
        return arrow(Edge("", "", walked=key == "walked", heat=_HEATS.get(key)), line, directed=False)
    parts = frame(_NODES[key], Box(x + 4, y - 11, 22, 22), rooms)
    if key == "fogged":
        parts.append(stroke(ICONS["fog"], x + 15, y, FAINT_INK))
    return parts
