"""How nodes and edges look. Each state has a sign of its own as well as a colour."""

from season.svg.elements import FAINT_INK, INK, PAPER, Element
from season.svg.routes import HEAD, Box, Line
from season.svg.shapes import Edge, Node

BLUE = "#1d63d8"
GREY = "#98a2b0"
RED = "#d32f2f"
PURPLE_RED = "#a3195b"
AMBER = "#b45309"

# Fill, frame and ink by state.
_BOXES = {
    "plain": (PAPER, "#b4bdc9", INK),
    "passed": ("#e3edfd", BLUE, INK),
    "current": (BLUE, "#123f8c", PAPER),
    "open": (PAPER, BLUE, INK),
    "missed": ("#f4f5f7", GREY, FAINT_INK),
    "fogged": ("#e4e7ec", "#c5ccd6", FAINT_INK),
}
_ROOMS = _BOXES | {
    "plain": ("#fbf8f0", "#b9b09a", INK),
    "passed": ("#86661a", "#5e470f", PAPER),
    "current": ("#dfab24", "#5e470f", INK),
    "open": ("#ffe566", "#c79a10", INK),
}

# Strokes about the origin, 20 pixels across. They are drawn, so they need no font.
ICONS = {
    "battle": "M-8 -8L8 8M8 -8L-8 8M2 7L7 2M-2 7L-7 2",
    "elite": "M0 -9L3 -3L9 -2L4 2L6 9L0 5L-6 9L-4 2L-9 -2L-3 -3Z",
    "boss": "M-8 7L-10 -6L-4 -1L0 -8L4 -1L10 -6L8 7Z",
    "reward": "M-5 -7H5L9 -2L0 9L-9 -2ZM-9 -2H9",
    "treasure": "M-9 8V-2Q-9 -7 -4 -7H4Q9 -7 9 -2V8ZM-9 0H9M0 -2V3",
    "recovery": "M0 8C-15 -2 -6 -13 0 -4C6 -13 15 -2 0 8Z",
    "shop": "M-7 -3H7L8 9H-8ZM-4 0V-5C-4 -11 4 -11 4 -5V0",
    "start": "M-6 9V-9H6V9M-9 9H9M2 0V1",
    "fog": "M-5 -4C-5 -11 6 -11 5 -4C5 -1 0 -1 0 3M0 8V9",
}
_SIGNS = {
    "passed": "M-3 0L-1 3L3 -3",
    "current": "M0 -2A2 2 0 1 0 0 2A2 2 0 1 0 0 -2",
    "open": "M-1 -3L2 0L-1 3",
    "ending": "M-2 -2H2V2H-2ZM0 -1V1",
    "fault": "M0 -4V0M0 4V4",
}


def _colours(node: Node, rooms: bool) -> tuple[str, str, str]:
    look = "fogged" if node.fogged and node.state == "plain" else node.state
    return (_ROOMS if rooms else _BOXES)[look]


def inks(node: Node, rooms: bool) -> tuple[str, str]:
    """The colours of a node's label and of its note."""
    ink = _colours(node, rooms)[2]
    return ink, FAINT_INK if ink == INK and not rooms else ink


def stroke(path: str, x: int, y: int, colour: str) -> Element:
    return Element(
        "path",
        d=path,
        transform=f"translate({x} {y})",
        fill="none",
        stroke=colour,
        stroke_width=2,
        stroke_linecap="round",
        stroke_linejoin="round",
    )


def frame(node: Node, box: Box, rooms: bool) -> list[Element]:
    """A node's box, with its signs on the corners."""
    fill, own, _ = _colours(node, rooms)
    colour = PURPLE_RED if node.boss else RED if node.ending else own
    outline = Element(
        "rect",
        x=box.x,
        y=box.y,
        width=box.width,
        height=box.height,
        rx=5 if rooms else 7,
        fill=fill,
        stroke=colour,
        stroke_width=3 if node.boss or node.state == "current" else 2 if node.ending or rooms else 1,
        stroke_dasharray="4 3" if node.state == "missed" else None,
    )
    parts = [outline]
    if node.boss:
        inner = f"M{box.x + 4} {box.y + 4}h{box.width - 8}v{box.height - 8}h{8 - box.width}Z"
        parts.append(Element("path", d=inner, fill="none", stroke=colour))
    x = box.x + box.width - (3 if box.width == box.height else 14)
    for sign, shown, paint in (
        (node.state, node.state in _SIGNS, "#5e470f" if rooms else BLUE),
        ("ending", node.ending and not node.boss, RED),
        ("fault", node.fault, AMBER),
    ):
        if shown:
            parts.append(Element("circle", cx=x, cy=box.y + 1, r=8, fill=paint, stroke=PAPER))
            parts.append(stroke(_SIGNS[sign], x, box.y + 1, PAPER))
            x -= 18
    return parts


def arrow(edge: Edge, line: Line, directed: bool) -> list[Element]:
    """An edge's line and its head. The more it is taken, the darker and the thicker."""
    colour, width, dashes = (BLUE, 3, None) if edge.walked else (GREY, 1, "5 4")
    if edge.heat:
        # The root keeps rare edges apart from each other.
        heat = min(edge.heat, 1) ** 0.5
        shade = (round(cold + (hot - cold) * heat) for cold, hot in ((160, 8), (200, 48), (250, 150)))
        colour, width, dashes = "#" + bytes(shade).hex(), 1 + round(4 * heat), None
    parts = [
        Element("path", d=line.path, fill="none", stroke=colour, stroke_width=width, stroke_dasharray=dashes)
    ]
    if directed:
        (x, y), (dx, dy) = line.tip, line.heading
        back, half = HEAD + 1, 3 + (width + 1) // 2
        corners = (f"{x - back * dx + side * dy},{y - back * dy + side * dx}" for side in (half, -half))
        parts.append(Element("polygon", points=" ".join([f"{x},{y}", *corners]), fill=colour))
    return parts
