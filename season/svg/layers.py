"""Where things stand in a layered picture: columns, then an order with few crossings, then heights."""

from bisect import bisect_right, insort
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median

SWEEPS = 8
# A swap is judged by comparing every pair of neighbours, so it is skipped for hubs.
PAIRS_COMPARED = 400


@dataclass(eq=False, slots=True)
class Slot:
    """Room in a column: for a node, or (with `node` None) for an edge that passes through."""

    node: int | None
    height: int
    y: int = 0
    place: int = 0
    left: list["Slot"] = field(default_factory=list)
    right: list["Slot"] = field(default_factory=list)


def columns_of(count: int, edges: Iterable[tuple[int, int]]) -> list[int]:
    """Each node's longest path from an entrance, leaving out the edges that close a cycle."""
    onward: list[list[int]] = [[] for _ in range(count)]
    entered = [False] * count
    for source, target in edges:
        onward[source].append(target)
        entered[target] = True
    finished = _finishing_order(onward, sorted(range(count), key=lambda node: node > 0 and entered[node]))
    when = {node: moment for moment, node in enumerate(finished)}
    columns = [0] * count
    for node in reversed(finished):
        for target in onward[node]:
            if when[target] < when[node]:
                columns[target] = max(columns[target], columns[node] + 1)
    return columns


def _finishing_order(onward: Sequence[Sequence[int]], roots: Iterable[int]) -> list[int]:
    seen: set[int] = set()
    finished = []
    stack = [(-1, iter(roots))]
    while stack:
        node, rest = stack[-1]
        target = next((target for target in rest if target not in seen), None)
        if target is None:
            finished.append(node)
            stack.pop()
        else:
            seen.add(target)
            stack.append((target, iter(onward[target])))
    return finished[:-1]


def untangle(columns: list[list[Slot]], keep_order: bool) -> None:
    """Reorder each column: sweeps that sort by the neighbours' mean place, then swaps. The best is kept."""
    for column in columns:
        _number(column)
    best, fewest = [list(column) for column in columns], _crossings(columns)
    for sweep in range(SWEEPS):
        if not fewest:
            break
        rightwards = sweep % 2 == 0
        for column in columns if rightwards else reversed(columns):
            _sort(column, rightwards, keep_order)
        for column in columns * 2:
            _swap(column, keep_order)
        if (crossings := _crossings(columns)) < fewest:
            best, fewest = [list(column) for column in columns], crossings
    columns[:] = best


def _number(column: list[Slot]) -> None:
    for place, slot in enumerate(column):
        slot.place = place


def _sort(column: list[Slot], rightwards: bool, keep_order: bool) -> None:
    pull = {
        slot: sum(other.place for other in others) / len(others)
        for slot in column
        if (others := slot.left if rightwards else slot.right)
    }
    pulled = iter(sorted(pull, key=pull.__getitem__))
    nodes = iter([slot for slot in column if slot.node is not None])
    column[:] = [next(pulled) if slot in pull else slot for slot in column]
    if keep_order:
        column[:] = [slot if slot.node is None else next(nodes) for slot in column]
    _number(column)


def _swap(column: list[Slot], keep_order: bool) -> None:
    for place in [*range(len(column) - 1), *range(len(column) - 3, -1, -1)]:
        upper, lower = column[place], column[place + 1]
        if keep_order and upper.node is not None and lower.node is not None:
            continue
        gain = sum(
            (one.place > other.place) - (one.place < other.place)
            for ours, theirs in ((upper.left, lower.left), (upper.right, lower.right))
            if len(ours) * len(theirs) <= PAIRS_COMPARED
            for one in ours
            for other in theirs
        )
        if gain > 0:
            column[place], column[place + 1] = lower, upper
            lower.place, upper.place = place, place + 1


def _crossings(columns: list[list[Slot]]) -> int:
    crossings = 0
    for column in columns:
        ends: list[int] = []
        for slot in column:
            for end in sorted(other.place for other in slot.right):
                crossings += len(ends) - bisect_right(ends, end)
                insort(ends, end)
    return crossings


def straighten(columns: list[list[Slot]]) -> None:
    """Give each slot the height of its middle, near its neighbours'. The topmost begins at 0."""
    for column in columns:
        _settle(column, [0] * len(column))
    for sweep in range(2 * SWEEPS):
        for column in reversed(columns) if sweep % 2 else columns:
            _settle(column, [_wish(slot) for slot in column])
    for column in columns:
        _level(column)
    top = min((column[0].y - column[0].height // 2 for column in columns if column), default=0)
    for column in columns:
        for slot in column:
            slot.y -= top


def stack(columns: list[list[Slot]]) -> None:
    """Give each slot the height of its middle, with every column packed from the top."""
    for column in columns:
        used = 0
        for slot in column:
            slot.y = used + slot.height // 2
            used += slot.height


def _level(column: list[Slot]) -> None:
    """Keep each passing edge at the height at which it came in, as far as its neighbours leave room."""
    for place in [*range(len(column)), *reversed(range(len(column)))]:
        slot = column[place]
        if slot.node is None and slot.left[0].node is None:
            y = slot.left[0].y
            if place:
                y = max(y, column[place - 1].y + (column[place - 1].height + slot.height) // 2)
            if place + 1 < len(column):
                y = min(y, column[place + 1].y - (column[place + 1].height + slot.height) // 2)
            slot.y = y


def _wish(slot: Slot) -> float:
    sides = [median([other.y for other in side]) for side in (slot.left, slot.right) if side]
    return sum(sides) / len(sides) if sides else slot.y


def _settle(column: list[Slot], wishes: Sequence[float]) -> None:
    """The heights nearest the wishes that keep the order: slots that collide move as one block."""
    stack([column])
    blocks: list[tuple[float, int]] = []
    for slot, wish in zip(column, wishes, strict=True):
        total, size = wish - slot.y, 1
        while blocks and blocks[-1][0] / blocks[-1][1] > total / size:
            above_total, above_size = blocks.pop()
            total, size = total + above_total, size + above_size
        blocks.append((total, size))
    shifts = (round(total / size) for total, size in blocks for _ in range(size))
    for slot, shift in zip(column, shifts, strict=True):
        slot.y += shift
