"""Listings as CSV and xlsx that a spreadsheet opens as they are, and that our reader reads back."""

import csv
import datetime
import io
import json
import math
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any, TextIO

from rich.cells import cell_len

from domain.errors import Refusal
from domain.phrases import phrase
from season.engine.scratch import scratch_file
from season.files.delimited import guard
from season.files.grid import EXCEL_ROWS, MAX_CELL_LENGTH

Rows = Iterable[Sequence[object]]
_EXCEL_DIGITS = 15
_ROWS_MEASURED = 1_000
_WIDEST = 60


class CannotExport(Refusal):
    """The listing does not fit the format, or the file cannot be written."""


def write_csv(columns: Sequence[str], rows: Rows, out: TextIO) -> None:
    """Lines end in a bare newline, which a text stream turns into its platform's own."""
    line = io.StringIO()
    # The csv module quotes only the line breaks that are in its terminator, so it is given both.
    writer = csv.writer(line, lineterminator="\r\n")
    for part in ([columns], rows):
        for row in part:
            writer.writerow([guard(cell) if isinstance(cell, str) else _text(cell) for cell in row])
            out.write(line.getvalue()[:-2] + "\n")
            line.seek(0)
            line.truncate()


def export(columns: Sequence[str], rows: Rows, path: Path) -> None:
    """Writes the .csv or .xlsx file whole, or leaves what was there."""
    write = {".csv": _csv_file, ".xlsx": _workbook}.get(path.suffix.lower())
    if write is None:
        raise CannotExport("{path}: the file's name must end in .csv or .xlsx", path=path)
    with replacing(path) as draft:
        write(columns, rows, draft)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the file's place only once it is whole."""
    try:
        target = Path(os.path.realpath(path))
        with scratch_file(target.parent, ".season-draft-") as draft:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if target.is_file():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        advice = (
            phrase("; close it if a spreadsheet has it open") if isinstance(error, PermissionError) else ""
        )
        raise CannotExport(
            "{path}: the file cannot be written: {cause}{advice}",
            path=path,
            cause=error.strerror or error,
            advice=advice,
        ) from None
    except UnicodeEncodeError:
        raise CannotExport("{path}: a cell holds a code that is no character", path=path) from None


def _csv_file(columns: Sequence[str], rows: Rows, path: Path) -> None:
    # Without the mark, Excel reads the file in the system's code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        write_csv(columns, rows, file)


def _workbook(columns: Sequence[str], rows: Rows, path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError, FileSizeError

    try:
        with Workbook(path, {"constant_memory": True, "tmpdir": path.parent}) as book:
            _fill(book, columns, rows)
    except FileCreateError as error:
        raise error.args[0] from None
    except FileSizeError:
        raise CannotExport("the listing is too large for a workbook; export it as .csv") from None


def _fill(book: Any, columns: Sequence[str], rows: Rows) -> None:
    sheet = book.add_worksheet()
    bold = book.add_format({"bold": True, "bottom": 1})
    # In the text format, 007 stays 007 even after the cell is edited.
    as_text = book.add_format({"num_format": "@"})
    as_date = book.add_format({"num_format": "yyyy-mm-dd"})
    as_whole = book.add_format({"num_format": "0"})
    widths = [cell_len(column) for column in columns]
    for index, column in enumerate(columns):
        _write_text(sheet, 0, index, column, bold)
    number = 0
    for number, row in enumerate(rows, 1):
        if number >= EXCEL_ROWS:
            raise CannotExport(
                "a sheet holds {excel_rows:,} rows under its header; export to .csv instead",
                excel_rows=EXCEL_ROWS - 1,
            )
        for index, cell in enumerate(row):
            if isinstance(cell, bool):
                sheet.write_boolean(number, index, cell)
            elif isinstance(cell, int | float | Decimal) and _excel_keeps(cell):
                # Excel's general format shows twelve digits or more as 1.2E+11.
                long_whole = abs(float(cell)) >= 1e11 and cell == int(cell)
                sheet.write_number(number, index, float(cell), as_whole if long_whole else None)
            elif type(cell) is datetime.date and cell.year > 1900:
                sheet.write_datetime(number, index, cell, as_date)
            elif cell is not None:
                _write_text(sheet, number, index, _text(cell), as_text)
            if number <= _ROWS_MEASURED:
                widths[index] = max(widths[index], cell_len(_text(cell)[:_WIDEST]))
    for index, width in enumerate(widths):
        sheet.set_column(index, index, min(width + 3, _WIDEST))
    sheet.freeze_panes(1, 0)
    if columns:
        sheet.autofilter(0, 0, number, len(columns) - 1)


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if len(text) > MAX_CELL_LENGTH:
        raise CannotExport(
            "row {row}, column {column} has more than the {most:,} characters that a workbook's cell "
            "holds; export to .csv instead",
            row=row + 1,
            column=column + 1,
            most=MAX_CELL_LENGTH,
        )
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own rich-text markup, and write it unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)


def _excel_keeps(number: int | float | Decimal) -> bool:
    if isinstance(number, float):
        return math.isfinite(number) and abs(number) < 10**_EXCEL_DIGITS
    exact = Decimal(number)
    return exact.is_finite() and abs(exact) < 10**_EXCEL_DIGITS and Decimal(f"{float(exact):.15g}") == exact


def _text(cell: object) -> str:
    if cell is None:
        return ""
    if isinstance(cell, bool):
        return "true" if cell else "false"
    if isinstance(cell, Decimal):
        return f"{cell:f}"
    if isinstance(cell, datetime.date):
        return cell.isoformat()
    if isinstance(cell, list | tuple | dict):
        return json.dumps(cell, ensure_ascii=False, default=_in_json)
    return str(cell)


def _in_json(value: object) -> object:
    if isinstance(value, Decimal) and value.is_finite():
        return int(value) if value == value.to_integral_value() else float(value)
    return _text(value)
