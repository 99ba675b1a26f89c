"""What a layered picture shows: nodes, edges and the graph that holds them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

State = Literal["plain", "passed", "current", "open", "missed"]


@dataclass(frozen=True, slots=True)
class Node:
    """A box or a room. Everything given here is in the picture's text, so apply fog first."""

    id: str
    label: str = ""
    note: str = ""
    """A second, smaller line."""
    hint: str = ""
    """Shown under the pointer; by default the label and the note in full."""
    icon: str = ""
    """A name in `season.svg.marks.ICONS`. Any other draws none."""
    state: State = "plain"
    """`open` is a way on; `missed` is a branch not taken or a node never reached."""
    ending: bool = False
    boss: bool = False
    fogged: bool = False
    fault: bool = False
    column: int | None = None
    """Counts from 0, and only if every node has one; else a node stands right of all that lead to it."""
    row: int | None = None
    """With a column and a row for every node, the picture is that grid."""


@dataclass(frozen=True, slots=True)
class Edge:
    source: str
    target: str
    walked: bool = False
    heat: float | None = None
    """For a heat map: the share, from 0 to 1, of walks that take it."""
    hint: str = ""


@dataclass(frozen=True, slots=True)
class Graph:
    title: str
    nodes: Sequence[Node]
    edges: Sequence[Edge]
    subtitle: str = ""
    headings: Sequence[str] = ()
    """One for each column."""
    rooms: bool = False
    """A player's view: square rooms in gold."""
    directed: bool = True
    keep_order: bool = False
    """Nodes of a column stay in the order given, even at the cost of crossings."""
    legend: Mapping[str, str] = field(default_factory=dict)
    """Other words for entries of the legend, by the last part of their keys `picture.legend.*`."""
