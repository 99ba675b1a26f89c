"""Where a bracket's ties stand on a page: in halves of columns, whose cells are all equally high."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from season.api.doors.competitions import Place, Tie
from season.text.rounds import depth_of, position

MOST_CELLS = 64
"""In one column. A larger bracket is shown in parts."""
_FEWEST_CELLS = 8
"""In the first column, unless a later round is asked for."""


@dataclass(frozen=True)
class Cell:
    tie: Tie | None = None
    bye: Place | None = None
    entered: bool = False
    """A line comes in from the left."""
    exit: str = ""
    """The line to the right: `down`, `up`, `on` or none."""


@dataclass(frozen=True)
class Column:
    label: str
    """Of a tie that it has, or might have."""
    cells: list[Cell]


@dataclass(frozen=True)
class Layout:
    halves: dict[str, list[Column]]
    """Of `upper`, `lower` and `finals`, those that it has."""
    third: Tie | None
    depth: int
    parts: int
    first: int


def lay_out(ties: Sequence[Tie], double: bool, first: int | None = 1, part: int = 1) -> Layout:
    """From the upper half's round `first` on; with None, from the earliest that is still being played."""
    by_label, depth = {tie.label: tie for tie in ties}, depth_of((tie.label for tie in ties), double)
    at = {position(tie.label): tie for tie in ties}
    if not double and "final" in by_label:
        at["W", depth, 1] = by_label["final"]
    # The lower half's rounds come in pairs, of which the second takes in those that drop.
    last = max(
        (level + level % 2 + 2 * (number - 1).bit_length() for half, level, number in at if half == "L"),
        default=0,
    )
    halves = {
        "upper": _columns("W", depth, lambda level: 1 << depth - level, at),
        "lower": _columns("L", last, lambda level: 1 << (last - level) // 2, at),
    }
    if first is None:
        every = (column for half in halves.values() for column in half)
        playing = (len(c.cells) for c in every if any(cell.tie and not cell.tie.over for cell in c.cells))
        first = max(1, depth + 1 - max([_FEWEST_CELLS, *playing]).bit_length())
    tallest = 1 << max(0, depth - first)
    parts = max(1, tallest // MOST_CELLS)
    for name, columns in halves.items():
        shown = (c for c in columns if parts <= len(c.cells) and (first == 1 or len(c.cells) <= tallest))
        halves[name] = [_part(column, min(part, parts), parts) for column in shown]
    if double and parts == 1:
        finals = [by_label[label] for label in ("final", "reset") if label in by_label]
        halves["finals"] = [
            Column(tie.label, [Cell(tie, None, tie is not finals[0], "on" * (tie is not finals[-1]))])
            for tie in finals
        ]
    return Layout(
        {name: own for name, own in halves.items() if own}, by_label.get("third"), depth, parts, first
    )


def _part(column: Column, part: int, parts: int) -> Column:
    size = len(column.cells) // parts
    return Column(column.label, column.cells[size * (part - 1) : size * part])


def _columns(
    half: str, levels: int, height: Callable[[int], int], at: dict[tuple[str, int, int], Tie]
) -> list[Column]:
    columns: list[Column] = []
    for level in range(1, levels + 1):
        cells, before = [], columns[-1].cells if columns else []
        joins = level < levels and height(level + 1) < height(level)
        for index in range(height(level)):
            tie, share = at.get((half, level, index + 1)), len(before) // height(level)
            entered = any(cell.exit for cell in before[share * index : share * (index + 1)])
            later = (
                at.get((half, level + 1, index // 2 + 1)) if half == "W" and not (tie or entered) else None
            )
            bye = later.places[index % 2] if later else None
            way = ("down", "up")[index % 2] if joins else "on"
            cells.append(Cell(tie, bye, entered, way if level < levels and (tie or bye or entered) else ""))
        if columns or any(cell.tie for cell in cells):
            own = next((cell.tie.label for cell in cells if cell.tie), f"{half}{level}-1")
            columns.append(Column(own, cells))
    return columns
