"""The sheets of an xlsx workbook as grids."""

import datetime
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import chain, repeat
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from domain.errors import BadInput, Problem
from domain.phrases import phrase
from season.files.grid import MAX_UNPACKED_BYTES, Exact, Grid, Rounded, Row
from season.files.workbook_xml import Missed, WorkbookXml
from season.text.plain import size_in_words


def workbook_grids(data: bytes, name: str) -> list[Grid]:
    with _readable(name):
        archive = ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            limit = size_in_words(MAX_UNPACKED_BYTES)
            raise BadInput(
                Problem(
                    name,
                    phrase("the workbook unpacks to more than the limit of {limit}; use CSV", limit=limit),
                )
            )
        xml = WorkbookXml(archive, name)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))

    def grid(sheet: str, hidden: bool) -> Grid:
        place = f"{name}, sheet {sheet if sheet.isprintable() else repr(sheet)}"

        @cache
        def load() -> tuple[Missed, CalamineSheet]:
            return xml.missed(sheet, place), workbook.get_sheet_by_name(sheet)

        def rows() -> Iterator[Row]:
            with _readable(place):
                yield from _rows(*load())

        return Grid(place, "row", rows, sheet, hidden, from_1904=xml.from_1904)

    return [
        grid(sheet.name, sheet.visible != SheetVisibleEnum.Visible)
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    ]


@contextmanager
def _readable(place: str) -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except BaseException as error:
        # Damage surfaces from zipfile, zlib, expat and calamine alike, and a Rust panic is no Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        cause = phrase(
            "the workbook is damaged ({error!r}); open it in a spreadsheet and save it again",
            error=str(error)[:100],
        )
        raise BadInput(Problem(place, cause)) from None


def _rows(missed: Missed, sheet: CalamineSheet) -> Iterator[Row]:
    merges: dict[int, dict[int, int]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if bottom > top:
            merges.setdefault(top, {})[left] = bottom
    # Calamine's rows begin at the top of the sheet, but at the first column that has a value.
    margin = [""] * (sheet.start[1] if sheet.start else 0)
    height = sheet.end[0] + 1 if sheet.end else 0
    beyond = repeat((), max(missed.broken, default=-1) + 1 - height)
    merged: dict[int, tuple[int, str]] = {}
    for index, values in enumerate(chain(sheet.iter_rows() if height else (), beyond)):
        cells = margin + [value if isinstance(value, str) else _text(value) for value in values]
        for column, digits in missed.digits.get(index, {}).items():
            if column < len(cells) and type(cells[column]) is Exact and cells[column].isdigit():
                cells[column] = Exact(cells[column].zfill(digits))
        for column, broken in missed.broken.get(index, {}).items():
            cells += [""] * (column + 1 - len(cells))
            cells[column] = broken
        # A cell merged downwards, such as one battlefield beside its clubs, belongs to each of its rows.
        if merged and any(cells):
            for column, (bottom, cell) in merged.items():
                if index <= bottom and column < len(cells):
                    cells[column] = cell
        for column, bottom in merges.get(index, {}).items():
            if column < len(cells):
                merged[column] = bottom, cells[column]
        yield index + 1, cells


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, int | float):
        # Fifteen digits are what a spreadsheet shows: 0.1 + 0.2 is 0.3 there.
        return Exact(f"{value:.15g}") if abs(value) < 1e15 else Rounded(f"{value:.0f}")
    return value.isoformat() if isinstance(value, datetime.date) else str(value)
