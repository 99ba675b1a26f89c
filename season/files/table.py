"""The one table reader: a file becomes grids, one grid gets a header, and its columns become rows."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from domain.errors import BadInput, Problem, did_you_mean
from domain.phrases import phrase, recalled, retold, series
from domain.text import PADDING
from season.files import cells as kinds
from season.files.cells import Notation, fold
from season.files.columns import Column, Sheet, Table, refusal
from season.files.data_rows import data_rows
from season.files.dates import order_shown, year_may_lead
from season.files.delimited import delimited_grids
from season.files.grid import MAX_BYTES, MAX_CELL_LENGTH, BadCell, Broken, Grid, Unreadable, quoted
from season.files.headers import Header, find_header
from season.files.json_tables import is_json, json_grids
from season.files.name_lists import as_a_list
from season.files.numbers import marks_shown
from season.files.source import ReadOptions, Source, decode, name_of, read_bytes
from season.files.times import parted

T = TypeVar("T")
Faults = list[tuple[int, str]]

_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_MIDNIGHT = re.compile(r"[0:.]*Z?|12:00(:00)? ?AM", re.IGNORECASE)
_MARKUP = re.compile(r"\s*(<(!doctype|html|table|\?xml)|%PDF)", re.IGNORECASE)


def read_table(source: Source, table: Table[T], options: ReadOptions, *, bare: bool = False) -> Sheet[T]:
    """Faults in rows come back in `Sheet.problems`; a file that cannot be read at all raises BadInput.

    With `bare`, a list of names needs no header.
    """
    name = name_of(source)
    for flag, given, known in (
        ("--dates", options.dates, ("dmy", "mdy")),
        ("--decimal", options.decimal, ("point", "comma")),
    ):
        if given not in (None, *known):
            raise BadInput(
                Problem(
                    "",
                    phrase(
                        "{flag} is {known}, not {given!r}",
                        flag=flag,
                        known=series(known, " or "),
                        given=given,
                    ),
                )
            )
    grids, encoding = _grids(read_bytes(source, MAX_BYTES), name, options)
    note = Problem(
        name,
        phrase(
            "it was read as {encoding}; if names look wrong, save it as UTF-8 or give --encoding",
            encoding=encoding,
        ),
    )
    notes = () if encoding.startswith("utf-8") else (note,)
    try:
        chosen = _named(grids, name, options.sheet)
        if header := (bare and as_a_list(chosen, table.layouts[0])) or _choose(chosen, name, table):
            sheet = _read(header, options)
            return replace(sheet, notes=(*sheet.notes, *notes))
    except BadInput as faults:
        raise refusal(faults.problems, notes) from None
    if any(grid.keyed for grid in grids):
        return Sheet([])
    needs = series((layout.needs for layout in table.layouts), "; or ")
    raise BadInput(
        Problem(name, phrase("the table is empty; it needs a header row with {needs}", needs=needs))
    )


def _grids(data: bytes, name: str, options: ReadOptions) -> tuple[list[Grid], str]:
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        from season.files.workbooks import workbook_grids

        return workbook_grids(data, name), "utf-8"
    if data.startswith(_OLD_WORKBOOK):
        cause = phrase(
            "this is an old (.xls) or password-protected workbook; save it as xlsx with no password, or CSV"
        )
        raise BadInput(Problem(name, cause))
    text, encoding = decode(data, name, options.encoding)
    if _MARKUP.match(text):
        raise BadInput(Problem(name, phrase("this is a web page, XML or PDF; save the table as xlsx or CSV")))
    return json_grids(text, name) if is_json(text, name) else delimited_grids(text, name), encoding


def _named(grids: list[Grid], name: str, wanted: str | None) -> list[Grid]:
    sheets = {grid.sheet: grid for grid in grids if grid.sheet is not None}
    if wanted is None or not sheets:
        return [grid for grid in grids if not grid.hidden]
    for sheet in (wanted, *(sheet for sheet in sheets if sheet.strip().lower() == wanted.strip().lower())):
        if sheet in sheets:
            return [sheets[sheet]]
    cause = phrase(
        "--sheet {wanted} is not among {sheets}{hint}",
        wanted=quoted(wanted),
        sheets=_listed(grids),
        hint=did_you_mean(wanted, sheets),
    )
    raise BadInput(Problem(name, cause))


def _choose(grids: list[Grid], name: str, table: Table[T]) -> Header[T] | None:
    titles, layouts = table.titles, table.layouts
    titled = [grid for title in titles for grid in grids if fold(grid.sheet or "") == title]
    for grid in titled:
        # A sheet with the import's own name is the one meant, even if its headers are wrong.
        header = find_header(grid, layouts)
        if fold(grid.sheet or "") == titles[0] or (header and not header.missing):
            return header
    headers = [header for grid in grids if (header := find_header(grid, layouts))]
    if len(headers) > 1 and headers[0].grid.sheet is not None:
        fitting = [header.grid for header in headers if not header.missing]
        if len(fitting) > 1:
            raise BadInput(
                Problem(
                    name,
                    phrase("the sheets {fitting} all fit; choose one with --sheet", fitting=_listed(fitting)),
                )
            )
        if not fitting:
            cause = phrase(
                "none of the sheets {sheets} has the columns needed; choose one with --sheet",
                sheets=_listed(grids),
            )
            try:
                max(headers, key=lambda header: header.merit).check()
            except BadInput as nearest:
                raise BadInput(Problem(name, cause), *nearest.problems) from None
    return max(headers, key=lambda header: header.merit, default=None)


def _listed(grids: list[Grid]) -> str:
    return ", ".join(quoted(grid.sheet or "") for grid in grids[:20])


def _read(header: Header[T], options: ReadOptions) -> Sheet[T]:
    grid, layout = header.grid, header.layout
    if isinstance(header.cells, Unreadable):
        raise BadInput(Problem(grid.where(header.number), header.cells[0]))
    slips = header.check()
    faults: Faults = []
    numbers: list[int] = []
    # Column by column, since one cell may settle how all the others are written.
    texts: dict[str, list[str]] = {name: [] for name in header.positions}
    collectors = [(texts[name].append, position) for name, position in header.positions.items()]
    for number, cells in data_rows(header):
        if isinstance(cells, Unreadable):
            faults.append((number, cells[0]))
            continue
        numbers.append(number)
        for collect, position in collectors:
            collect(cells[position])
    _part_pairs(header, texts, numbers, faults)
    for column in (column for column in layout.columns if column.pending and column.name in texts):
        texts[column.name] = ["" if kinds.is_pending(cell) else cell for cell in texts[column.name]]
    if "date" in texts and any(column.kind is kinds.time for column in layout.columns):
        _part_dates(texts)
    notations = _notations(header, texts, options)
    values, notes = list[list[object]](), list[Problem]()
    for column in layout.columns:
        own: Faults = []
        if column.name not in notations:
            values.append([column.default] * len(numbers))
            continue
        values.append(_column(column, texts.pop(column.name), numbers, notations[column.name], own))
        if column.foreign and own and not any(values[-1]):
            told = phrase("the column {column!r} cannot be read, so it is ignored", column=column.name)
            cause = retold(f"{own[0][1].partition(';')[0]}, so the column is ignored", told)
            notes.append(Problem(grid.where(own[0][0]), cause))
            values[-1] = [column.default] * len(numbers)
        else:
            faults += own
    build: Callable[..., T] = layout.row
    faulty = {number for number, _ in faults}
    rows = [
        build(*row, where=grid.where(number))
        for number, row in zip(numbers, zip(*values, strict=True), strict=True)
        if number not in faulty
    ]
    faults.sort(key=lambda fault: fault[0])
    return Sheet(rows, slips + [Problem(grid.where(number), cause) for number, cause in faults], tuple(notes))


def _part_pairs(header: Header[T], texts: dict[str, list[str]], numbers: list[int], faults: Faults) -> None:
    """Where two values share a column, each gets its half."""
    for first, second in header.layout.pairs:
        position = header.positions.get(first.name)
        if position is None or position != header.positions.get(second.name):
            continue
        for index, cell in enumerate(texts[first.name]):
            try:
                if type(cell) is Broken:
                    raise BadCell(cell)
                parts = kinds.halves(cell)
            except BadCell as fault:
                faults.append((numbers[index], _bad_cell(first.pair.split()[0], cell, fault)))
                parts = "0", "0"
            texts[first.name][index], texts[second.name][index] = parts


def _bad_cell(column: str, cell: str, fault: BadCell) -> str:
    subject = f"{column} {quoted(cell)}" if cell and type(cell) is not Broken else column
    return phrase("{cell} {fault}", cell=subject, fault=recalled(fault.args[0]))


def _part_dates(texts: dict[str, list[str]]) -> None:
    """A row with no time of its own has the one in its date. Programs write plain dates with midnight."""
    both = [(cell, "") if type(cell) is Broken else parted(cell.strip(PADDING)) for cell in texts["date"]]
    timed = any(not _MIDNIGHT.fullmatch(time) for _, time in both)
    own = texts.get("time") or [""] * len(both)
    texts["date"] = [date for date, _ in both]
    texts["time"] = [given or (time if timed else "") for given, (_, time) in zip(own, both, strict=True)]


def _notations(header: Header[T], texts: dict[str, list[str]], options: ReadOptions) -> dict[str, Notation]:
    columns = [column for column in header.layout.columns if column.name in texts]
    numeric = [column.name for column in columns if column.kind in (kinds.number, kinds.count)]
    shown = {name: marks_shown(texts[name]) for name in numeric}
    # Where commas part the cells, the point is the decimal mark, unless the file shows otherwise.
    in_file = set().union(*shown.values()) or ({"point"} if header.grid.delimiter == "," else set())
    notations = {}
    for column in columns:
        marks = shown.get(column.name) or in_file
        found = Notation(
            delimited=header.grid.delimiter is not None,
            decimal=options.decimal or (min(marks) if len(marks) == 1 else None),
            decimal_given=options.decimal is not None,
            dates=options.dates,
            dates_given=options.dates is not None,
            from_1904=header.grid.from_1904,
            power=header.power(column) if column.name in numeric else 0,
        )
        if column.kind is kinds.date and not options.dates:
            dates = texts[column.name]
            found = replace(found, dates=order_shown(dates), year_may_lead=year_may_lead(dates))
        notations[column.name] = found
    return notations


def _column(
    column: Column, cells: list[str], numbers: list[int], notation: Notation, faults: Faults
) -> list[object]:
    values: list[object] = []
    kind, must_be_filled = column.kind, column.must_be_filled
    # Clubs, dates and places repeat; remembering some saves time, and lets rows share one value.
    seen: dict[str, object] = {}
    for number, cell in zip(numbers, cells, strict=True):
        plain = type(cell) is str
        value = seen.get(cell) if plain else None
        if value is None:
            text = cell.strip(PADDING) if plain else cell
            try:
                if type(cell) is Broken:
                    raise BadCell(cell)
                if len(text) > MAX_CELL_LENGTH:
                    raise BadCell(
                        phrase("is longer than the limit of {most:,} characters", most=MAX_CELL_LENGTH)
                    )
                value = kind(text, notation) if text else None
                if value is None and must_be_filled:
                    raise BadCell(phrase("is no value, and one is needed") if text else phrase("is empty"))
            except BadCell as fault:
                faults.append((number, _bad_cell(column.name, text, fault)))
            if plain and len(seen) < 200_000:
                seen[cell] = value
        values.append(column.default if value is None else value)
    return values
