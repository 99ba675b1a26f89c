"""Telling the rows of data from what surrounds them: titles, repeated headers, totals and notes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import takewhile

from domain.phrases import phrase
from season.files import cells as kinds
from season.files.cells import NOTHING, fold
from season.files.grid import BadCell, Row, Unreadable, quoted
from season.files.headers import Header, match
from season.files.numbers import read_number

# A club may well be called Total, but not Grand total or 总计.
_TOTAL = re.compile(
    r"\s*(?:(?P<name>(?:totals?|sum)(?: ?\(.*)?)\s*"
    r"|(?:(?:grand ?|sub-? ?)?totals?|sum|summe|gesamt|[总總合小共]\s*[计計]|汇总)\s*(?:[:：(（].*)?"
    r"|(?:[总總合小共][计計]|共)\s*\d+\s*[家个個支人名条條队隊].{0,20})",
    re.IGNORECASE,
)
_NOTE = re.compile(
    r"\s*(?:[#*] |// |```|(?:notes?|sources?|注|註|备注|備註|说明|数据来源|制表人?|导出时间)\s*[:：]"
    r"|(?:generated|exported|printed|created|last updated|updated)(?::| on | by | at | from | \d)"
    r"|page \d+ of \d)",
    re.IGNORECASE,
)
_TALLY = re.compile(r"\d+(?: [a-z]+|\s*[家个個支人名条條队隊]\w{0,3})|.+[:：]\s*\d.*")
_TEXT = (kinds.text, kinds.identifier, kinds.own_id)


def data_rows(header: Header[object]) -> Iterator[Row]:
    """The rows of data, each at least as wide as the header, and an Unreadable for each doubtful row."""
    grid, width = header.grid, len(header.cells)
    named = max(i for i, cell in enumerate(header.cells) if cell.strip()) + 1
    first = min(header.positions.values())
    titles = {header.cells[first], *(word for column in header.layout.columns for word in column.spellings)}
    held: Row | None = None
    gap, lone_rows = False, set[bool]()
    for number, cells in grid.rows():
        if number <= header.number:
            if number == header.number - 1 and _is_data(cells, header):
                yield (
                    number,
                    Unreadable([phrase("this looks like data, but is above the header; move or delete it")]),
                )
            continue
        whole = "".join(cells)
        if not whole or whole.isspace():
            gap = True
            continue
        if len(cells) != width and not isinstance(cells, Unreadable):
            cells = _fitted(cells, width, named, grid.delimiter)
        if not (grid.keyed or isinstance(cells, Unreadable)):
            lead = cells[0] or next(filter(None, cells), "")
            alone = len(lead) == len(whole)
            if (alone and _NOTE.match(lead)) or (cells[first] in titles and _repeats(header, cells)):
                continue
            if (total := _TOTAL.fullmatch(lead)) and not _has_words(header, cells, lead):
                if total["name"] and _may_be_a_club(header, cells, lead):
                    if held:
                        yield held
                    held = number, cells
                gap = True
                continue
            if total and not (total["name"] and _reads_as_a_club(header, cells, lead)):
                advice = phrase("delete it if it is one, or else move another column to the front")
                cells = Unreadable(
                    [
                        phrase(
                            "{lead} begins what may be a totals row; {advice}",
                            lead=quoted(lead),
                            advice=advice,
                        )
                    ]
                )
            elif alone and gap and lone_rows == {False}:
                cells = Unreadable(
                    [
                        phrase(
                            "{lead} stands alone under the table; delete it if it is a note, or join it to the table",
                            lead=quoted(lead),
                        )
                    ]
                )
            else:
                gap = False
                lone_rows.add(alone)
        if held:
            yield held
            held = None
        yield number, cells
    if held:
        yield from _last_total(header, held)


def _fitted(cells: list[str], width: int, named: int, delimiter: str | None) -> list[str]:
    if len(cells) > width and delimiter and "".join(cells[named:]).strip():
        cause = phrase(
            "there are {count} cells, but the header has {named}; put quotes around a value",
            count=len(cells),
            named=named,
        )
        return Unreadable([phrase("{cause} that holds {delimiter!r}", cause=cause, delimiter=delimiter)])
    return cells + [""] * (width - len(cells))


def _is_data(cells: list[str], header: Header[object]) -> bool:
    """Whether a row just above the header is as full as it, as when a sort has moved the header down."""
    full = [bool(cell.strip()) for cell in cells] == [bool(cell.strip()) for cell in header.cells]
    return full and header.width > 2 and not match(header.grid, (0, cells), header.layout).positions


def _repeats(header: Header[object], cells: list[str]) -> bool:
    if len(header.positions) == 1 and header.width == 1:
        return cells == header.cells
    return header.width > 1 and all(
        fold(a) == fold(b) for a, b in zip(cells, header.cells, strict=False) if b.strip()
    )


def _has_words(header: Header[object], cells: list[str], label: str) -> bool:
    """Whether a column that is read holds something that no sum could be."""
    values = [cells[position].strip() for position in header.positions.values()]
    if label.strip() in values:
        values.remove(label.strip())
    return any(value and value.lower() not in NOTHING and not _values(value) for value in values)


def _reads_as_a_club(header: Header[object], cells: list[str], label: str) -> bool:
    """Whether a Total with words beside it is where names go, and none of the words is a count such as 3家."""
    return cells.index(label) in _text_positions(header) and not any(
        _TALLY.fullmatch(c.strip()) for c in cells
    )


def _text_positions(header: Header[object]) -> set[int | None]:
    return {header.positions.get(column.name) for column in header.layout.columns if column.kind in _TEXT}


def _lacks_needed(header: Header[object], cells: list[str]) -> bool:
    needed = (column for column in header.layout.columns if column.must_be_filled)
    return any(cells[header.positions[column.name]].strip() in ("", *NOTHING) for column in needed)


def _may_be_a_club(header: Header[object], cells: list[str], label: str) -> bool:
    names = (header.positions.get(name) for name in ("club", "home", "away", "member"))
    if not _lacks_needed(header, cells):
        return True
    return cells.index(label) in names and any(map(_values, cells))


def _last_total(header: Header[object], row: Row) -> Iterator[Row]:
    """A last row that could be a club called Total is a totals row only if its figures add up."""
    number, cells = row
    figures = {position: values for position, cell in enumerate(cells) if (values := _values(cell))}
    sums = {(position, mark): Decimal(0) for position in figures for mark in ("point", "comma")}
    rows = 0
    for above, others in takewhile(lambda other: other[0] < number, header.grid.rows()):
        if above > header.number and "".join(others).strip():
            rows += 1
            for position in figures.keys() & range(len(others)):
                for mark, value in _values(others[position]).items():
                    sums[position, mark] += value
    # A whole row that equals the one row above it is no proof; a row with gaps may show a rounded sum.
    partial = _lacks_needed(header, cells)
    adding_up = {
        position
        for position, values in figures.items()
        for mark, value in values.items()
        if (rows > 1 and value in (sums[position, mark], rows))
        or (partial and abs(value - sums[position, mark]) <= abs(value) / 100)
    }
    if (figures.keys() - adding_up) & _text_positions(header):
        yield row
    elif not adding_up:
        advice = phrase("delete a totals row, or fill in the club's row or move it up")
        yield (
            number,
            Unreadable(
                [
                    phrase(
                        "{cell} may be a club or a total; {advice}",
                        cell=quoted(next(filter(None, cells))),
                        advice=advice,
                    )
                ]
            ),
        )


def _values(cell: str) -> dict[str, Decimal]:
    values = {}
    for mark in ("point", "comma"):
        with suppress(BadCell):
            values[mark] = read_number(cell.strip(), mark)
    return values
