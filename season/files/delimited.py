"""CSV and its relatives, and the guard that keeps text from running as a formula."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial

from domain.phrases import phrase
from season.files.grid import (
    MAX_CELL_LENGTH,
    MAX_COLUMNS,
    MAX_LINE_LENGTH,
    MAX_ROWS,
    Grid,
    Row,
    Unreadable,
    over_limit,
)

_DELIMITERS = ",;\t|，；"
_SEP_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)
# Apostrophes count too, so that text which merely looks guarded comes back as it was.
_FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]|'*[\t\r]|'*#[A-Z/0]+[!?A]")
_NEGATIVE = re.compile(r"-[0-9]+(\.[0-9]+)?")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')


def guard(text: str) -> str:
    return "'" + text if _FORMULA.match(text) and not _NEGATIVE.fullmatch(text) else text


def unguard(text: str) -> str:
    """Undoes `guard`, and the `="007"` with which other programs protect an id."""
    if text[:1] == "'" and _FORMULA.match(text):
        return text[1:]
    wrapped = _TEXT_FORMULA.fullmatch(text)
    return wrapped[1] if wrapped else text


def delimited_grids(text: str, name: str) -> list[Grid]:
    """One reading for each delimiter that the text may have; the headers then show which is right."""
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS:
        raise over_limit(name, MAX_ROWS, "lines")
    if declared := _SEP_LINE.match(text):
        text, delimiters = text[declared.end() :], [declared[1]]
    else:
        head = text[:MAX_LINE_LENGTH]
        delimiters = [mark for mark in _DELIMITERS if mark in head] or [","]
    return [Grid(name, "line", partial(_rows, text, mark, name), delimiter=mark) for mark in delimiters]


def _rows(text: str, delimiter: str, name: str) -> Iterator[Row]:
    padded = delimiter != " "
    if padded and '" ' in text:
        # The csv module allows spaces before an opening quote, but not after a closing one.
        text = re.sub(rf'((?:^|[\r\n{re.escape(delimiter)}]) *+"(?:[^"]++|"")*+") *', r"\1", text)
    reader = csv.reader(_lines(text, name), delimiter=delimiter, skipinitialspace=padded, strict=True)
    number = 1
    while True:
        try:
            for cells in reader:
                if len(cells) > MAX_COLUMNS and any(cells[MAX_COLUMNS:]):
                    raise over_limit(f"{name}, line {number}", MAX_COLUMNS, "columns")
                yield number, cells
                number = reader.line_num + 1
            return
        except csv.Error as error:
            yield number, Unreadable([_explain(error)])
            number = reader.line_num + 1


def _lines(text: str, name: str) -> Iterator[str]:
    # StringIO would hold four bytes for each character.
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline=None)
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_LENGTH:
            raise over_limit(f"{name}, line {number}", MAX_LINE_LENGTH, "characters in the line")
        yield line


def _explain(error: csv.Error) -> str:
    if "field limit" in str(error):
        return phrase(
            'a cell is longer than the limit of {most:,} characters, or a quote (") is left open',
            most=MAX_CELL_LENGTH,
        )
    return phrase('a quote (") is left open or has text after it; inside quotes, write a quote twice')
