"""A look at a workbook's XML before calamine loads it.

Calamine allocates the whole rectangle between a sheet's outermost cells, and ends the process if it cannot.
It also gives error values and uncalculated formulas as empty cells, and knows nothing of formats like 000.
"""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from xml.parsers import expat
from zipfile import ZipFile

from domain.errors import BadInput, Problem
from domain.phrases import phrase
from season.files.grid import EXCEL_ROWS, MAX_CELLS, MAX_COLUMNS, MAX_UNPACKED_BYTES, Broken, over_limit

_UNCALCULATED = Broken("is a formula with no saved result; open the workbook in a spreadsheet and save it")
_ERROR = Broken("holds a spreadsheet error such as #N/A; mend its formula")
# Calamine takes 32 bytes for an empty cell, and every sheet that was looked at stays loaded.
_SPARE_CELLS = 4_000_000
_EMPTY_TO_FILLED = 10
Attributes = dict[str, str]


@dataclass
class Missed:
    """What calamine would miss in one sheet, by row and then column, both counted from 0."""

    broken: dict[int, dict[int, Broken]] = field(default_factory=dict)
    digits: dict[int, dict[int, int]] = field(default_factory=dict)


class WorkbookXml:
    def __init__(self, archive: ZipFile, name: str) -> None:
        self._archive = archive
        self._parts = {part.lower().replace("\\", "/"): part for part in archive.namelist()}
        if "xl/workbook.xml" not in self._parts:
            raise BadInput(
                Problem(name, phrase("this archive is not an xlsx workbook; save it as xlsx or CSV"))
            )
        self._sheets = self._sheet_parts()
        self._lengths = self._string_lengths(name)
        self._digits = self._padded_styles()
        self._spare = _SPARE_CELLS
        settings = self._elements("xl/workbook.xml", "workbookPr")
        self.from_1904 = any(setting.get("date1904") in ("1", "true") for _, setting in settings)

    def missed(self, sheet: str, place: str) -> Missed:
        """Refuses a sheet that is too large to load."""
        walk = _SheetWalk(place, self._lengths, self._digits)
        self._scan(self._sheets[sheet], walk.start, walk.text)
        walk.end_cell()
        self._spare -= walk.height * walk.width - _EMPTY_TO_FILLED * walk.cells
        if self._spare < 0:
            cause = phrase(
                "a few filled cells reach row {height:,} and column {width:,}, which leaves more than "
                "the limit of {most:,} empty cells in the workbook; clear the far-away cells",
                height=walk.height,
                width=walk.width,
                most=_SPARE_CELLS,
            )
            raise BadInput(Problem(place, cause))
        return walk.missed

    def _scan(
        self, part: str, start: Callable[[str, Attributes], None], text: Callable[[str], None] | None = None
    ) -> None:
        if part in self._parts:
            parser = expat.ParserCreate()
            parser.buffer_text = True
            parser.StartElementHandler, parser.CharacterDataHandler = start, text
            parser.StartDoctypeDeclHandler = _no_doctype
            with self._archive.open(self._parts[part]) as file:
                while chunk := file.read(2**22):
                    parser.Parse(chunk)
            parser.Parse(b"", True)

    def _elements(self, part: str, *tags: str) -> list[tuple[str, Attributes]]:
        found = []

        def start(tag: str, attributes: Attributes) -> None:
            if _local(tag) in tags:
                found.append((_local(tag), {_local(key): value for key, value in attributes.items()}))

        self._scan(part, start)
        return found

    def _sheet_parts(self) -> dict[str, str]:
        targets = {
            link["Id"]: posixpath.normpath("xl/" + link["Target"].lstrip("/").removeprefix("xl/")).lower()
            for _, link in self._elements("xl/_rels/workbook.xml.rels", "Relationship")
        }
        sheets = reversed(self._elements("xl/workbook.xml", "sheet"))
        return {sheet["name"]: targets[sheet["id"]] for _, sheet in sheets}

    def _string_lengths(self, name: str) -> list[int]:
        lengths = [0]

        def start(tag: str, attributes: Attributes) -> None:
            if _local(tag) == "si":
                lengths.append(0)
            elif int(attributes.get("uniqueCount", 0)) > MAX_CELLS:
                raise over_limit(name, MAX_CELLS, "texts")

        def text(characters: str) -> None:
            lengths[-1] += len(characters)

        self._scan("xl/sharedstrings.xml", start, text)
        return lengths[1:]

    def _padded_styles(self) -> dict[str, int]:
        """The styles that show 7 as 007, with their number of digits."""
        elements = self._elements("xl/styles.xml", "numFmt", "cellXfs", "xf")
        padded = {
            element["numFmtId"]: len(element["formatCode"])
            for tag, element in elements
            if tag == "numFmt" and re.fullmatch("0{2,30}", element.get("formatCode", ""))
        }
        styles: list[str] = []
        for tag, element in elements:
            if tag == "cellXfs":
                styles.clear()
            elif tag == "xf":
                styles.append(element.get("numFmtId", ""))
        return {str(index): padded[style] for index, style in enumerate(styles) if style in padded}


class _SheetWalk:
    def __init__(self, place: str, lengths: list[int], digits: dict[str, int]) -> None:
        self.missed = Missed()
        self._place, self._lengths, self._digits = place, lengths, digits
        self._row = self._column = -1
        self.height = self.width = self.cells = self._characters = 0
        self._cell: Attributes = {}
        self._tag = self._value = ""
        self._formula = self._filled = False

    def start(self, tag: str, attributes: Attributes) -> None:
        self._tag = tag = _local(tag)
        if tag == "c":
            self.end_cell()
            self._cell = attributes
            if reference := attributes.get("r"):
                letters = reference.rstrip("0123456789")
                self._row, self._column = int(reference[len(letters) :]) - 1, _column_of(letters)
            else:
                self._column += 1
        elif tag == "row":
            self.end_cell()
            self._row, self._column = int(attributes.get("r", self._row + 2)) - 1, -1
        elif tag == "f":
            self._formula = True
        elif tag in ("v", "is"):
            self._filled = True

    def text(self, characters: str) -> None:
        if self._tag == "v":
            self._value += characters

    def end_cell(self) -> None:
        if not (self._filled or self._formula):
            return
        self.cells += 1
        row, column, kind, value = self._row, self._column, self._cell.get("t"), self._value.strip()
        if row >= self.height or column >= self.width:
            self._grow(row + 1, column + 1)
        if kind == "s" and value:
            self._characters += self._lengths[int(value)]
            if self._characters > MAX_UNPACKED_BYTES:
                raise over_limit(self._place, MAX_UNPACKED_BYTES, "characters of text")
        elif kind == "e":
            self.missed.broken.setdefault(row, {})[column] = _ERROR
        elif self._formula and not value and kind not in ("str", "inlineStr"):
            self.missed.broken.setdefault(row, {})[column] = _UNCALCULATED
        elif digits := self._digits.get(self._cell.get("s", "")):
            self.missed.digits.setdefault(row, {})[column] = digits
        self._value, self._formula, self._filled = "", False, False

    def _grow(self, height: int, width: int) -> None:
        self.height, self.width = max(self.height, height), max(self.width, width)
        if self.height > EXCEL_ROWS or self.width > MAX_COLUMNS or self.height * self.width > MAX_CELLS:
            cause = phrase(
                "the filled cells reach row {height:,} and column {width:,}, and the limits are "
                "{excel_rows:,} rows, {max_columns:,} columns and {max_cells:,} cells; clear the "
                "far-away cells",
                height=self.height,
                width=self.width,
                excel_rows=EXCEL_ROWS,
                max_columns=MAX_COLUMNS,
                max_cells=MAX_CELLS,
            )
            raise BadInput(Problem(f"{self._place}, row {height}", cause))


def _no_doctype(*_: object) -> None:
    raise ValueError("it declares a document type")


def _local(tag: str) -> str:
    return tag.rpartition(":")[2] if ":" in tag else tag


@cache
def _column_of(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError("a cell has no valid address")
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters.upper()[::-1])) - 1
