"""Finding the header row, and which of its cells is which column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import islice
from typing import Generic, TypeVar

from domain.errors import BadInput, Problem, did_you_mean
from domain.phrases import phrase
from season.files.cells import fold
from season.files.columns import Column, Layout
from season.files.grid import Grid, Row, Unreadable, quoted
from season.files.numbers import UNITS

T = TypeVar("T", covariant=True)
HEADER_WITHIN = 50
_BRACKETS = re.compile(r"(.+?)\s*[(（\[【/\n](.+?)[)）\]】]?[\s*:：]*", re.DOTALL)
_HEADER_UNITS = {
    **UNITS,
    **dict.fromkeys(("thousand", "thousands", "000", "000s", "1000", "1000s", "x1000"), 3),
    **dict.fromkeys(("million", "millions", "mn"), 6),
    **dict.fromkeys(("billion", "billions"), 9),
}
# Words in their own right, some from our own listings, that are one slip away from a column's name.
_NO_SLIPS = (
    "starts stats state data religion plate palace played players store scorer members clubs county "
    "speed seen send sends seeds seeded seat poll groups grouped seeking sending seating"
)


@dataclass(frozen=True)
class Header(Generic[T]):
    """One row of a grid, taken as the header of one layout."""

    grid: Grid
    number: int
    cells: list[str]
    layout: Layout[T]
    positions: dict[str, int]

    @cached_property
    def missing(self) -> list[Column]:
        absent = [column for column in self.layout.columns if column.name not in self.positions]
        wanted = self.layout.one_of[:1] if self.positions.keys().isdisjoint(self.layout.one_of) else []
        return [column for column in absent if column.needed or column.name in wanted]

    @cached_property
    def width(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())

    @property
    def merit(self) -> tuple[bool, int, bool]:
        return not self.missing, len(set(self.positions.values())), self.width > 1

    def power(self, column: Column) -> int:
        """The power of ten in a header such as 战力(万)."""
        parts = _BRACKETS.fullmatch(self.cells[self.positions[column.name]][:200])
        return _HEADER_UNITS.get(re.sub("^(单位|in)", "", fold(parts[2])), 0) if parts else 0

    def check(self) -> list[Problem]:
        """Refuses a header that cannot be used; returns the slips in one that can."""
        where = self.grid.where(self.number)
        taken = set(self.positions.values())
        spare = [cell.strip() for i, cell in enumerate(self.cells) if cell.strip() and i not in taken]
        faults = [Problem(where, self._lack(column, spare)) for column in self.missing]
        for name, position in self.positions.items():
            if fold(self.cells[position]) in map(fold, spare):
                cause = phrase(
                    "two columns are called {cell}; keep one as {name}",
                    cell=quoted(self.cells[position]),
                    name=name,
                )
                faults.append(Problem(where, cause))
        known = {word for column in self.layout.columns for word in column.spellings}
        known.update(_NO_SLIPS.split())
        slips = [
            Problem(
                where,
                phrase(
                    "the column {cell} is not known (did you mean {column!r}?)",
                    cell=quoted(cell),
                    column=column.name,
                ),
            )
            for cell in spare
            if fold(cell) not in known
            for column in self.layout.columns
            if column not in self.missing and any(_slip(fold(cell), word) for word in self._wanted(column))
        ]
        if faults:
            raise BadInput(*faults, *slips)
        return slips

    def _wanted(self, column: Column) -> list[str]:
        """The spellings that, if present, would have been read as this column."""
        if column.exact:
            return []
        if column.name not in self.positions:
            return column.spellings
        return (
            []
            if fold(self.cells[self.positions[column.name]]) == column.spellings[0]
            else column.spellings[:1]
        )

    def _lack(self, column: Column, spare: list[str]) -> str:
        near = [cell for cell in spare if any(_slip(fold(cell), word) for word in column.spellings)]
        near = near or [cell for cell in spare if did_you_mean(cell, [column.name])]
        if near:
            return phrase(
                "the column {cell} is not known (did you mean {column!r}?)",
                cell=quoted(near[0]),
                column=column.name,
            )
        found = ", ".join([quoted(cell.strip()) for cell in self.cells if cell.strip()][:12]) or phrase(
            "none"
        )
        return phrase(
            "there is no {column!r} column; needed: {needs}; found: {found}",
            column=column.name,
            needs=self.layout.needs,
            found=found,
        )


def find_header(grid: Grid, layouts: Sequence[Layout[T]]) -> Header[T] | None:
    """The likeliest header near the top, whether or not it has all that is needed; None in an empty grid."""
    filled = (row for row in grid.rows() if grid.keyed or "".join(row[1]).strip())
    best: Header[T] | None = None
    previous = None
    for row in islice(filled, 1 if grid.keyed else HEADER_WITHIN):
        if isinstance(row[1], Unreadable):
            header = Header(grid, row[0], row[1], layouts[0], {})
        else:
            header = max((match(grid, row, layout) for layout in layouts), key=lambda one: one.merit)
        if best is None or header.merit > best.merit or (best is previous and _is_title_of(best, header)):
            best = header
        previous = header
    return best


def match(grid: Grid, row: Row, layout: Layout[T]) -> Header[T]:
    number, cells = row
    offers: dict[str, list[int]] = {}
    for position, cell in enumerate(cells):
        offers.setdefault(fold(cell), []).append(position)
    # "Score (final)" and "俱乐部 / Club" count too, after the plain spellings.
    parted: dict[str, list[int]] = {}
    for position, cell in enumerate(cells):
        if parts := _BRACKETS.fullmatch(cell[:200]):
            bilingual = parts[1].isascii() != parts[2].isascii()
            if bilingual or "/" not in cell:
                for part in parts.groups() if bilingual else parts.groups()[:1]:
                    parted.setdefault(fold(part), []).append(position)
    positions: dict[str, int] = {}
    for column in layout.columns:
        found = (i for word in column.spellings for source in (offers, parted) for i in source.get(word, ()))
        free = next((i for i in found if i not in positions.values()), None)
        if free is not None:
            positions[column.name] = free
    for first, second in layout.pairs:
        found = (
            i
            for word in first.pair.split()
            for source in (offers, parted)
            for i in source.get(fold(word), ())
        )
        free = next((i for i in found if i not in positions.values()), None)
        if free is not None and positions.keys().isdisjoint((first.name, second.name)):
            positions[first.name] = positions[second.name] = free
    return Header(grid, number, cells, layout, positions)


def _is_title_of(title: Header[T], below: Header[T]) -> bool:
    """Whether a lone "Clubs" stands above the true header of a one-column list."""
    plural = fold("".join(title.cells)).endswith("s")
    return title.width == 1 and plural and bool(below.positions) and below.merit == title.merit


def _slip(typed: str, word: str) -> bool:
    """Whether one is the other with a letter lost, added, changed or swapped, or two in a long word."""
    if len(word) < 4 or len(typed) < 3 or abs(len(typed) - len(word)) > 2:
        return False
    if sorted(typed) == sorted(word) and sum(a != b for a, b in zip(typed, word, strict=True)) == 2:
        return True
    same = sum(block.size for block in SequenceMatcher(None, typed, word).get_matching_blocks())
    return typed[0] == word[0] and max(len(typed), len(word)) - same <= (2 if len(word) > 8 else 1)
