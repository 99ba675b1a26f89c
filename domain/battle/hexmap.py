"""A hex map: how it is written, what makes it legal, and the ways across it."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import atan2, sqrt, tau
from string import ascii_uppercase
from typing import Annotated, Literal

from pydantic import Field, field_validator

from domain.errors import BadInput, Problem
from domain.events import Value
from domain.phrases import phrase, series

Kind = Literal["city", "tower", "resource_1", "resource_2", "resource_3", "core"]

CORE = "core"
"""The name of the one building with seven cells. Any other is named by its cell."""
LONGEST_SIDE = 52

_OUTSIDE, _BLOCKED, _GROUND = "-", "#", "."
_BUILDINGS: dict[str, Kind] = {
    "C": "city",
    "T": "tower",
    "1": "resource_1",
    "2": "resource_2",
    "3": "resource_3",
    "X": "core",
}
_SIGNS = (_OUTSIDE, _BLOCKED, _GROUND, *_BUILDINGS)
_COLUMNS = (*ascii_uppercase, *(f"A{letter}" for letter in ascii_uppercase))


class HexMap(Value):
    theme: Annotated[str, Field(min_length=1, max_length=50)]
    rows: Annotated[str, Field(max_length=20_000)]
    """One line for each row and one sign for each cell. Even rows lie half a cell to the right."""

    @field_validator("rows")
    @classmethod
    def _legal(cls, rows: str) -> str:
        try:
            grid_of(rows)
        except BadInput as faults:
            raise ValueError(series((fault.phrase for fault in faults.problems), "; ")) from None
        return rows


class Grid:
    """A legal map, measured. Cells are named as in a spreadsheet: `C7` is the third of row 7."""

    def __init__(self, signs: dict[tuple[int, int], str]) -> None:
        self.centres = {_name(*at): (at[0] + at[1] % 2 / 2, at[1] * sqrt(3) / 2) for at in signs}
        """Where each cell is on paper, in cell widths. Blocked cells are here too."""
        passable = {at for at, sign in signs.items() if sign != _BLOCKED}
        self.neighbours = {
            _name(*at): tuple(_name(*near) for near in _around(*at) if near in passable)
            for at in signs
            if at in passable
        }
        kinds = {_name(*at): _BUILDINGS[sign] for at, sign in signs.items() if sign in _BUILDINGS}
        self.middle = _only_core(kinds)
        self.core = (self.middle, *self.neighbours[self.middle])
        self.buildings = {CORE if kind == "core" else cell: kind for cell, kind in kinds.items()}
        self.cities = sorted((cell for cell, kind in kinds.items() if kind == "city"), key=self._bearing)
        """Clockwise round the core, from the top."""
        self._steps: dict[str, dict[str, int]] = {}
        if faults := list(self._faults()):
            raise BadInput(*faults)

    def site(self, cell: str) -> str:
        """The cell, or `core` for any of the core's: those who stand on one site can fight."""
        return CORE if cell in self.core else cell

    def steps_to(self, goal: str) -> dict[str, int]:
        """How far each cell is from a cell, or from the nearest of the core's."""
        if goal not in self._steps:
            steps = dict.fromkeys(self.core if goal == CORE else (goal,), 0)
            frontier = deque(steps)
            while frontier:
                cell = frontier.popleft()
                for near in self.neighbours[cell]:
                    if near not in steps:
                        steps[near] = steps[cell] + 1
                        frontier.append(near)
            self._steps[goal] = steps
        return self._steps[goal]

    def path(self, start: str, goal: str) -> tuple[str, ...]:
        """A shortest way, with both of its ends."""
        steps, way = self.steps_to(goal), [start]
        while steps[way[-1]]:
            way.append(min(self.neighbours[way[-1]], key=steps.__getitem__))
        return tuple(way)

    def spread(self, clubs: int) -> list[str]:
        """Cities for so many clubs, as evenly apart as the map allows."""
        return [self.cities[n * len(self.cities) // clubs] for n in range(clubs)]

    def _bearing(self, cell: str) -> float:
        (x, y), (core_x, core_y) = self.centres[cell], self.centres[self.middle]
        return round(atan2(x - core_x, core_y - y) % tau, 9)

    def _faults(self) -> Iterator[Problem]:
        if len(self.core) < 7:
            yield Problem(
                f"cell {self.middle}", phrase("the core covers the six cells round X: make them all '.'")
            )
        for cell in self.core:
            if cell in self.buildings:
                yield Problem(
                    f"cell {cell}", phrase("this building overlaps the core, which covers the cells round X")
                )
        if len(self.cities) < 2:
            yield Problem(
                "",
                phrase(
                    "a map needs at least 2 main cities (C), and this has {count}", count=len(self.cities)
                ),
            )
        steps = self.steps_to(CORE)
        if cut_off := [cell for cell in self.neighbours if cell not in steps]:
            yield Problem(_cells(cut_off), phrase("not connected: no way leads from here to the core"))
        elif self.cities:
            near, far = min(self.cities, key=steps.__getitem__), max(self.cities, key=steps.__getitem__)
            if steps[far] - steps[near] > 1:
                yield Problem(
                    f"cell {far}",
                    phrase(
                        "not fair: this city is {steps} steps from the core and {near} is {fewer}; they may "
                        "differ by one",
                        steps=steps[far],
                        near=near,
                        fewer=steps[near],
                    ),
                )


@lru_cache(maxsize=32)
def grid_of(rows: str) -> Grid:
    """The grid that the rows draw, or `BadInput` with all that is wrong with it."""
    lines = ["".join(line.split()) for line in rows.splitlines() if line.strip()]
    if len(lines) > LONGEST_SIDE or any(len(line) > LONGEST_SIDE for line in lines):
        raise BadInput(
            Problem(
                "",
                phrase(
                    "a map has at most {longest_side} rows of {longest_side} cells", longest_side=LONGEST_SIDE
                ),
            )
        )
    signs = {
        (column, row): sign
        for row, line in enumerate(lines)
        for column, sign in enumerate(line)
        if sign != _OUTSIDE
    }
    faults = [
        Problem(
            f"cell {_name(*at)}",
            phrase("{sign!r} is not one of the signs {signs}", sign=sign, signs=" ".join(_SIGNS)),
        )
        for at, sign in signs.items()
        if sign not in _SIGNS
    ]
    # A cell left out would move the rest of its row, and the map would still look right to its author.
    faults += [
        Problem(
            f"row {row}",
            phrase(
                "has {count} cells and row 1 has {of}; fill it up with '-'", count=len(line), of=len(lines[0])
            ),
        )
        for row, line in enumerate(lines, 1)
        if len(line) != len(lines[0])
    ]
    if faults:
        raise BadInput(*faults)
    return Grid(signs)


def _only_core(kinds: dict[str, Kind]) -> str:
    cores = [cell for cell, kind in kinds.items() if kind == "core"]
    if len(cores) != 1:
        cause = phrase("a map needs one X, at the middle of its core, and this has {count}", count=len(cores))
        raise BadInput(Problem(_cells(cores) if cores else "", cause))
    return cores[0]


def _name(column: int, row: int) -> str:
    return f"{_COLUMNS[column]}{row + 1}"


def _around(column: int, row: int) -> Iterable[tuple[int, int]]:
    left = column - 1 + row % 2
    beside = [(column - 1, row), (column + 1, row)]
    return beside + [(left + across, row + down) for down in (-1, 1) for across in (0, 1)]


def _cells(cells: list[str]) -> str:
    more = phrase(" and {count} more", count=len(cells) - 8) if len(cells) > 8 else ""
    return f"cell{'s' * (len(cells) > 1)} {', '.join(cells[:8])}{more}"
