"""Boxes and the lines between them, in whole pixels.

A line bends only in the gaps between columns, and crosses a column where no box stands.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from season.svg.layers import Slot, columns_of, stack, straighten, untangle
from season.svg.shapes import Graph

ROW_GAP = 26
LANE = 12
HEAD = 7
# A long edge takes a slot in every column on its way. Past this many, the longest go round below.
PASSING_SLOTS = 10_000
BYPASS_LANES = 24
SIDE_LANES = 12
CORNER = 8

Point = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Box:
    x: int
    y: int
    width: int
    height: int

    @property
    def middle(self) -> int:
        return self.y + self.height // 2


@dataclass(frozen=True, slots=True)
class Line:
    path: str
    tip: Point
    heading: Point


class Layout:
    """A box for each node, a line for each edge, and each column's left side and width."""

    def __init__(self, graph: Graph, widths: Sequence[int], height: int, gap: int, least: Sequence[int]):
        """`widths` are the nodes' own, and `least` those of the columns' headings."""
        index = {node.id: number for number, node in enumerate(graph.nodes)}
        self._edges = [(index[edge.source], index[edge.target]) for edge in graph.edges]
        self._head = HEAD if graph.directed else 0
        given = [node.column for node in graph.nodes if node.column is not None]
        rows = [node.row for node in graph.nodes if node.row is not None]
        self._column = given if len(given) == len(widths) else columns_of(len(widths), self._edges)

        self._count = max(max(self._column, default=-1) + 1, len(least))
        # For each long edge, the height at which it crosses some columns, from left to right.
        self._passes: dict[int, list[tuple[int, int]]] = {}
        if len(given) == len(rows) == len(widths):
            tops = self._on_grid(rows, height, ROW_GAP if graph.directed else gap)
        else:
            tops = self._in_layers(height, graph.keep_order)
        stacked = sorted(range(len(tops)), key=lambda node: (self._column[node], tops[node]))
        self._place = {node: number for number, node in enumerate(stacked)}
        self._lanes = self._side_lanes()

        inner = [0] * self._count
        for column, width in zip(self._column, widths, strict=True):
            inner[column] = max(inner[column], width)
        gutters = {way: [0] * self._count for way in (1, -1)}
        for (target, way), lane in self._lanes.items():
            gutters[way][self._column[target]] = max(gutters[way][self._column[target]], lane)
        self.columns: list[tuple[int, int]] = []
        lefts = []
        self.width = gap // 2
        for column, width in enumerate(inner):
            used = gutters[-1][column] + width + gutters[1][column]
            outer = max(used, least[column] if column < len(least) else 0)
            self.columns.append((self.width, outer))
            lefts.append(self.width + (outer - used) // 2 + gutters[-1][column])
            self.width += outer + gap
        self.width -= gap // 2
        self.boxes = [
            Box(lefts[column], top, inner[column], height)
            for column, top in zip(self._column, tops, strict=True)
        ]
        lowest = [y + LANE for passes in self._passes.values() for _, y in passes]
        self.height = max([top + height for top in tops] + lowest, default=0)
        self.lines = self._lines()

    def _ends(self, edge: int) -> tuple[int, int]:
        """An edge's nodes, the left one first."""
        source, target = self._edges[edge]
        return (source, target) if self._column[source] <= self._column[target] else (target, source)

    def _between(self, edge: int) -> range:
        left, right = self._ends(edge)
        return range(self._column[left] + 1, self._column[right])

    def _bypass(self, edge: int, y: int) -> None:
        if between := self._between(edge):
            self._passes[edge] = [(column, y) for column in sorted({between[0], between[-1]})]

    def _on_grid(self, rows: Sequence[int], height: int, gap: int) -> list[int]:
        tops = [ROW_GAP // 2 + row * (height + gap) for row in rows]
        for edge, (source, _) in enumerate(self._edges):
            self._bypass(edge, tops[source] + height + gap // 2)
        return tops

    def _in_layers(self, height: int, keep_order: bool) -> list[int]:
        slots = [Slot(node, height + ROW_GAP) for node in range(len(self._column))]
        columns: list[list[Slot]] = [[] for _ in range(self._count)]
        for column, slot in zip(self._column, slots, strict=True):
            columns[column].append(slot)
        passing: dict[int, list[Slot]] = {}
        bypassed = []
        spare = PASSING_SLOTS
        for edge in sorted(range(len(self._edges)), key=lambda edge: len(self._between(edge))):
            left, right = self._ends(edge)
            between = self._between(edge)
            if len(between) > spare:
                bypassed.append(edge)
            elif self._column[left] != self._column[right]:
                spare -= len(between)
                passing[edge] = [Slot(None, LANE) for _ in between]
                for column, slot in zip(between, passing[edge], strict=True):
                    columns[column].append(slot)
                for one, other in pairwise([slots[left], *passing[edge], slots[right]]):
                    one.right.append(other)
                    other.left.append(one)
        untangle(columns, keep_order)
        # Columns that are read downwards would drift into a staircase if each followed its neighbours.
        downwards = keep_order and any(self._column[one] == self._column[other] for one, other in self._edges)
        (stack if downwards else straighten)(columns)
        for edge, passed in passing.items():
            self._passes[edge] = list(zip(self._between(edge), (slot.y for slot in passed), strict=True))
        floor = max((column[-1].y + column[-1].height for column in columns if column), default=0)
        for number, edge in enumerate(bypassed):
            self._bypass(edge, floor + LANE * (number % BYPASS_LANES))
        return [slot.y - height // 2 for slot in slots]

    def _side_lanes(self) -> dict[tuple[int, int], int]:
        """How far from its boxes an edge runs that skips rows of one column: down the right, up the left.

        Edges to one node share a lane, and the short ones lie innermost.
        """
        farthest: dict[tuple[int, int], int] = {}
        for source, target in self._edges:
            rows = self._place[target] - self._place[source]
            if self._column[source] == self._column[target] and abs(rows) > 1:
                key = target, 1 if rows > 0 else -1
                farthest[key] = max(farthest.get(key, 0), abs(rows))
        lanes = {}
        # For each side and lane, a bit for each gap between rows that is in use.
        used: dict[tuple[int, int], int] = defaultdict(int)
        for (target, way), rows in sorted(farthest.items(), key=lambda item: item[1]):
            gaps = ((1 << rows) - 1) << (self._place[target] - rows * (way > 0))
            lane = next(
                (lane for lane in range(SIDE_LANES) if not used[way, lane] & gaps), target % SIDE_LANES
            )
            used[way, lane] |= gaps
            lanes[target, way] = 20 + LANE * lane
        return lanes

    def _lines(self) -> list[Line]:
        pairs = set(self._edges)
        ports = self._ports()
        lines = []
        for edge, (source, target) in enumerate(self._edges):
            one, other = self.boxes[source], self.boxes[target]
            if self._column[source] != self._column[target]:
                lines.append(self._across(edge, ports))
            elif source == target:
                lines.append(self._loop(one))
            elif abs(self._place[source] - self._place[target]) == 1:
                lines.append(self._upright(one, other, (target, source) in pairs))
            else:
                lines.append(self._beside(one, other, target))
        return lines

    def _ports(self) -> dict[tuple[int, int], int]:
        """The height at which each edge meets each of its boxes: fanned out, so that arrows stay apart."""
        sides: dict[tuple[int, bool], list[tuple[int, int]]] = defaultdict(list)
        for edge in range(len(self._edges)):
            left, right = self._ends(edge)
            if self._column[left] != self._column[right]:
                on_the_way = (y for _, y in self._passes.get(edge, ()))
                heights = [self.boxes[left].middle, *on_the_way, self.boxes[right].middle]
                sides[left, True].append((heights[1], edge))
                sides[right, False].append((heights[-2], edge))
        ports = {}
        for (node, _), edges in sides.items():
            box = self.boxes[node]
            step = min(10, (box.height - 20) / len(edges))
            for number, (_, edge) in enumerate(sorted(edges)):
                ports[edge, node] = box.middle + round(step * (number - (len(edges) - 1) / 2))
        return ports

    def _across(self, edge: int, ports: dict[tuple[int, int], int]) -> Line:
        left, right = self._ends(edge)
        one, other = self.boxes[left], self.boxes[right]
        start, end = ports[edge, left], ports[edge, right]
        points = [(one.x + one.width, start), (sum(self.columns[self._column[left]]), start)]
        for column, y in self._passes.get(edge, ()):
            x, width = self.columns[column]
            points += [(x, y), (x + width, y)]
        points += [(self.columns[self._column[right]][0], end), (other.x, end)]
        points = list(dict.fromkeys(points))
        way = 1 if self._edges[edge][0] == left else -1
        points = points[::way]
        tip = points[-1]
        points[-1] = (tip[0] - way * self._head, tip[1])
        path = [f"M{points[0][0]} {points[0][1]}"]
        for (x0, y0), (x, y) in pairwise(points):
            bend = (x0 + x) // 2
            path.append(f"L{x} {y}" if y == y0 else f"C{bend} {y0} {bend} {y} {x} {y}")
        return Line("".join(path), tip, (way, 0))

    def _upright(self, one: Box, other: Box, both_ways: bool) -> Line:
        way = 1 if other.y > one.y else -1
        x = one.x + one.width // 2 - 8 * way * both_ways
        start, end = (one.y + one.height, other.y) if way > 0 else (one.y, other.y + other.height)
        return Line(f"M{x} {start}L{x} {end - way * self._head}", (x, end), (0, way))

    def _beside(self, one: Box, other: Box, target: int) -> Line:
        way = 1 if other.y > one.y else -1
        x = one.x + one.width * (way > 0)
        inset, corner = way * (one.height // 2 - 6), way * CORNER
        start, end = one.middle + inset, other.middle - inset
        out = x + way * self._lanes[target, way]
        # Drawn from the head, so that the dashes of edges that share the lane fall together.
        path = (
            f"M{x + way * self._head} {end}L{out - corner} {end}Q{out} {end} {out} {end - corner}"
            f"L{out} {start + corner}Q{out} {start} {out - corner} {start}L{x} {start}"
        )
        return Line(path, (x, end), (-way, 0))

    def _loop(self, box: Box) -> Line:
        x, y = box.x + 10, box.y
        path = f"M{x} {y}C{x} {y - 17} {x + 18} {y - 20} {x + 18} {y - self._head}"
        return Line(path, (x + 18, y), (0, 1))
