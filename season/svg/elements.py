"""SVG elements on which text always stays text, and estimates of how wide text is."""

import re
import unicodedata
from html import escape
from math import ceil

FONTS = "system-ui, 'Segoe UI', 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"
INK = "#1f2933"
FAINT_INK = "#5f6b7a"
PAPER = "#ffffff"
UP, DOWN = "#1b7f5c", "#c2571a"

# What XML forbids or rewrites, and the marks that would turn round the text after them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_NARROW = frozenset(" !'(),./:;I[]fijlrt|·")
_BROAD = frozenset("%@MWmw…→")


class Element:
    """One element. A child that is a `str` is text, never markup, and one that is `None` is left out.

    In an attribute's name `_` stands for `-`, and a last one is dropped: `class_`, `font_size`.
    """

    __slots__ = ("attributes", "children", "tag")

    def __init__(self, tag: str, /, *children: "Element | str | None", **attributes: str | float | None):
        self.tag = tag
        self.children = list(children)
        self.attributes = attributes

    def add(self, *children: "Element | str | None") -> "Element":
        self.children.extend(children)
        return self

    def __str__(self) -> str:
        attributes = "".join(
            f' {name.rstrip("_").replace("_", "-")}="{escape(printable(str(value)))}"'
            for name, value in self.attributes.items()
            if value is not None
        )
        inside = "".join(
            escape(printable(child)) if isinstance(child, str) else str(child)
            for child in self.children
            if child is not None
        )
        return f"<{self.tag}{attributes}>{inside}</{self.tag}>" if inside else f"<{self.tag}{attributes}/>"


def document(width: int, height: int, title: str, *children: Element | None, language: str = "en") -> str:
    """A whole picture on white paper, good as a file and inside a page."""
    picture = Element(
        "svg",
        Element("title", title),
        Element("rect", width=width, height=height, rx=8, fill=PAPER),
        *children,
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        role="img",
        lang=language,
        font_family=FONTS,
        font_size=13,
        fill=INK,
    )
    return f"{picture}\n"


def printable(text: str) -> str:
    """The text, with each control character shown as a sign: a line feed as ␊."""
    return _UNPRINTABLE.sub(lambda found: chr(0x2400 + ord(found[0])) if found[0] < " " else "\ufffd", text)


def text_width(text: str, size: int = 13) -> int:
    """About how many pixels the text takes. It errs on the wide side, since the reader picks the font."""
    return ceil(size * sum(map(_ems, printable(text))))


def shortened(text: str, width: int, size: int = 13) -> str:
    """The text, cut with an ellipsis if it is wider than `width`."""
    # Marks take no room, so only a count stops an endless run of them.
    head = printable(text[:width])
    if len(text) <= width and text_width(head, size) <= width:
        return head
    room = width / size - 1
    for length, character in enumerate(head):
        room -= _ems(character)
        if room < 0:
            return head[:length].rstrip() + "…"
    return head + "…"


def _ems(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    if character in _BROAD or unicodedata.east_asian_width(character) in "WF":
        return 1
    if character in _NARROW:
        return 0.38
    return 0.72 if character.isupper() else 0.63
