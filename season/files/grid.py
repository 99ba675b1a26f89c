"""What every format is reduced to, numbered rows of text, and the limits on its size."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from domain.errors import BadInput, Problem
from domain.phrases import phrase

MAX_BYTES = 512 * 2**20
MAX_UNPACKED_BYTES = 512 * 2**20
MAX_ROWS = 5_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 50_000_000
MAX_CELL_LENGTH = 32_767  # Excel's own.
MAX_LINE_LENGTH = 2**20
EXCEL_ROWS = 1_048_576


class Exact(str):
    """A cell that the file itself types as a number, so its point is a decimal point."""

    __slots__ = ()


class Rounded(Exact):
    """A workbook's number of more than 15 digits, of which a spreadsheet keeps only the first 15."""

    __slots__ = ()


class Broken(str):
    """A cell with no usable value. The text says why."""

    __slots__ = ()


class Unreadable(list[str]):
    """A row that could not be split into cells. Its one entry says why."""


class BadCell(Exception):
    """Why a cell cannot be read, worded to follow its column and value."""


Row = tuple[int, list[str]]


@dataclass(frozen=True, slots=True)
class Grid:
    """A sheet, a JSON array, or a text file as split by one delimiter. `rows` can be called again."""

    place: str
    unit: str
    rows: Callable[[], Iterator[Row]]
    sheet: str | None = None
    hidden: bool = False
    delimiter: str | None = None
    from_1904: bool = False
    """Whether its day numbers count from 1904, as in workbooks from older Macs."""

    @property
    def keyed(self) -> bool:
        """Whether the rows are JSON objects, whose keys are row 0 and which have no titles or totals."""
        return self.unit == "item"

    def where(self, number: int) -> str:
        return f"{self.place}, {self.unit} {number}" if number else self.place


def over_limit(where: str, limit: int, things: str) -> BadInput:
    return BadInput(
        Problem(
            where,
            phrase(
                "there are more than {limit:,} {things}, which is the limit",
                limit=limit,
                things=phrase(things),
            ),
        )
    )


def quoted(text: str) -> str:
    """A value as messages show it: short, and with control characters spelled out."""
    return repr(text if len(text) <= 60 else text[:57] + "...")
