import io
import zipfile
from collections.abc import Callable

import xlsxwriter

from season.files.source import ReadOptions, Upload
from season.files.table import read_table
from season.league import inputs


def reader(table):
    return lambda source, options=None: read_table(source, table, options or ReadOptions())


read_clubs = reader(inputs.CLUBS)
read_members = reader(inputs.MEMBERS)
read_results = reader(inputs.RESULTS)
read_figures = reader(inputs.FIGURES)
read_adjustments = reader(inputs.ADJUSTMENTS)
read_history = reader(inputs.HISTORY)


def csv(*lines: str, encoding: str = "utf-8", name: str = "t.csv") -> Upload:
    return Upload(name, "\n".join(lines).encode(encoding))


def workbook(touch: Callable | None = None, **sheets: list[list]) -> Upload:
    """`touch` gets the workbook and its last sheet before they are saved."""
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True, "default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        if touch:
            touch(book, sheet)
    return Upload("t.xlsx", out.getvalue())


def parts(upload: Upload) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(upload.data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repacked(upload: Upload, part: str, change: Callable[[bytes], bytes]) -> Upload:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts(upload).items():
            archive.writestr(name, change(data) if name == part else data)
    return Upload(upload.name, out.getvalue())


def rows(sheet):
    assert sheet.problems == []
    return sheet.rows


def faults(sheet) -> list[str]:
    return [str(problem) for problem in sheet.problems]
