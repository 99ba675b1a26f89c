"""The looks of a hex map: its themes, the clubs' colours and the signs for buildings."""

from dataclasses import dataclass
from math import cos, pi, sin

from domain.battle.hexmap import Kind
from season.svg.elements import INK, PAPER, Element


@dataclass(frozen=True, slots=True)
class Theme:
    backdrop: str
    ground: str
    line: str
    blocked: str
    ornament: str
    """A path round the middle of a blocked cell."""


THEMES = {
    "salt": Theme("#e9f3f6", "#fbfaf5", "#d9d6c8", "#a9d3e0", "M-9-3q4.5-5 9 0t9 0M-9 5q4.5-5 9 0t9 0"),
    "sanxingdui": Theme("#e8ede0", "#f6f1df", "#d6cca6", "#8fb09f", "M-10 0L0-6L10 0L0 6ZM0-6V6"),
    "maya": Theme("#e0f0ec", "#f1f6e6", "#c6d4b0", "#7dbcc0", "M-10 7v-4h3v-5h4v-5h6v5h4v5h3v4Z"),
    "moon": Theme("#e6e2f3", "#f5f4fa", "#d0cce2", "#a49dc7", "M3-8a8.5 8.5 0 1 0 5 12a8 8 0 0 1-5-12Z"),
    "palace": Theme("#fbf0d9", "#fffaee", "#e8d5a4", "#dfae8c", "M-11-1Q-3-2 0-8Q3-2 11-1ZM-5-1V7M5-1V7"),
}
# Dark enough for white figures. Colour is never the only sign: each club has a number too.
COLOURS = (
    *("#c62828", "#1565c0", "#2e7d32", "#8e24aa", "#d35400", "#00838f", "#d81b60", "#5d4037", "#283593"),
    *("#827717", "#455a64", "#7b1f3a", "#00695c", "#6a5acd", "#a66a00", "#0277bd", "#558b2f", "#4a148c"),
    *("#b5533c", "#212121"),
)
NEUTRAL = "#ffffff"


def hexagon(x: float, y: float, radius: float, **attributes: str | float | None) -> Element:
    return Element("polygon", points=_corners(x, y, [radius] * 6), **attributes)


def sign(kind: Kind, x: float, y: float, colour: str = NEUTRAL, label: str = "") -> Element:
    """A building, in its holder's colour and with its holder's number."""
    look: dict[str, str | float | None] = {"fill": colour, "stroke": INK, "stroke_linejoin": "round"}
    group = Element("g", transform=f"translate({x:.1f} {y:.1f})")
    if kind == "city":
        group.add(Element("path", d="M-12 11V-11h6v4h3v-4h6v4h3v-4h6V11Z", **look))
    elif kind == "tower":
        group.add(Element("path", d="M0-15L12 10H-12Z", **look))
    elif kind == "core":
        group.add(Element("polygon", points=_corners(0, 0, [17, 11] * 8), **look))
    else:
        grade = int(kind[-1])
        group.add(Element("circle", r=8 + grade, **look))
        for pip in range(grade):
            across = 6 * pip - 3 * (grade - 1)
            group.add(Element("circle", cx=across, cy=-9 - grade, r=2.7, fill="#ffc933", stroke=INK))
    if label:
        down = 7 if kind in ("city", "tower") else 4
        group.add(
            Element("text", label, y=down, text_anchor="middle", font_size=11, font_weight=700, fill=PAPER)
        )
    return group


def _corners(x: float, y: float, radii: list[float]) -> str:
    turn = 2 * pi / len(radii)
    return " ".join(f"{x + r * sin(n * turn):.1f},{y - r * cos(n * turn):.1f}" for n, r in enumerate(radii))
