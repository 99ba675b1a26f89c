"""A bare list of names, as people paste one: no header, and a name to a line or all on one."""

import re
from dataclasses import replace
from typing import TypeVar

from season.files.columns import Layout
from season.files.grid import Grid, Row, Unreadable
from season.files.headers import Header, match

T = TypeVar("T")
_NUMBERED = re.compile(r"\s*\d+(?:[.)]\s+|、\s*)(?=\S)")


def as_a_list(grids: list[Grid], layout: Layout[T]) -> Header[T] | None:
    """The names, under the layout's first column. None for what begins with a header, or has several columns."""
    if not grids or grids[0].keyed or (grids[0].sheet is not None and len(grids) > 1):
        return None
    readings = [(grid, rows) for grid in grids if (rows := _filled(grid))]
    if not readings or any(match(grid, rows[0], layout).positions for grid, rows in readings):
        return None
    grid, rows = max(readings, key=lambda reading: sum(len(cells) for _, cells in reading[1]))
    if len(rows) == 1 and len(rows[0][1]) == 1 and not _NUMBERED.match(rows[0][1][0]):
        rows = [(rows[0][0], rows[0][1][0].split("、"))]
    wide = sum(len(cells) > 1 for _, cells in rows)
    if len(rows) == 1 and wide:
        rows = [(rows[0][0], [name]) for name in rows[0][1]]
    elif wide and (grid.delimiter != "," or 2 * wide > len(rows)):
        return None
    elif wide:
        # A few names have a comma of their own.
        rows = [(number, [", ".join(cells)] if len(cells) > 1 else cells) for number, cells in rows]
    if all(_NUMBERED.match(cells[0]) for _, cells in rows):
        rows = [(number, [_NUMBERED.sub("", cells[0], count=1)]) for number, cells in rows]
    return match(replace(grid, rows=lambda: iter(rows)), (0, [layout.columns[0].name]), layout)


def _filled(grid: Grid) -> list[Row]:
    return [
        (number, cells if isinstance(cells, Unreadable) else [cell for cell in cells if cell.strip()])
        for number, cells in grid.rows()
        if "".join(cells).strip()
    ]
