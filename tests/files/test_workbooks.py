from datetime import date, datetime
from decimal import Decimal

import pytest

from domain.errors import BadInput
from season.files.source import ReadOptions, Upload
from season.league.inputs import ClubInput, MatchInput
from tests.files.builders import (
    faults,
    read_clubs,
    read_history,
    read_members,
    read_results,
    repacked,
    rows,
    workbook,
)

CLUBS = [["club"], ["red"]]
MEMBERS = [["club", "member"], ["blue", "m"]]
SHEET = "xl/worksheets/sheet1.xml"


def test_the_sheet_is_chosen_by_name_by_headers_or_by_the_option():
    assert rows(read_clubs(workbook(Members=MEMBERS, Clubs=CLUBS))) == [ClubInput("red")]
    unnamed = workbook(Notes=[["hello"]], Empty=[], A=CLUBS, B=MEMBERS)
    assert rows(read_members(unnamed))[0].where == "t.xlsx, sheet B, row 2"
    assert rows(read_clubs(unnamed, ReadOptions(sheet="a"))) == [ClubInput("red")]
    with pytest.raises(BadInput, match="'A', 'B' all fit; choose one with --sheet"):
        read_clubs(unnamed)
    with pytest.raises(BadInput, match="none of the sheets"):
        read_results(unnamed)
    with pytest.raises(BadInput, match="did you mean 'Notes'"):
        read_clubs(unnamed, ReadOptions(sheet="Note"))
    assert rows(read_clubs(workbook(lambda _, sheet: sheet.hide(), A=CLUBS, B=MEMBERS))) == [ClubInput("red")]


def test_typed_cells_need_no_options():
    noon = datetime.fromisoformat("2027-04-03T12:00")
    book = workbook(
        S=[["home", "away", "home_score", "away_score", "date"], [7, "b", 1.234, 0.1 + 0.2, noon]]
    )
    assert rows(read_history(book, ReadOptions(decimal="comma", dates="mdy"))) == [
        MatchInput("7", "b", Decimal("1.234"), Decimal("0.3"), date(2027, 4, 3))
    ]


def test_ids_read_as_the_sheet_shows_them():
    def pad(book, sheet):
        sheet.write(3, 2, 7, book.add_format({"num_format": "000"}))

    book = workbook(pad, S=[[], [], [None, None, "club"], [], [None, None, 9007199254740993]])
    sheet = read_clubs(book)
    assert [(row.club, row.where) for row in sheet.rows] == [("007", "t.xlsx, sheet S, row 4")]
    assert "row 5: club '9007199254740992' is an id that a spreadsheet has rounded" in faults(sheet)[0]


def test_a_merged_cell_belongs_to_each_of_its_rows():
    table = [["battlefield", "club", "score"], [None, "a", 1], [None, "b", 2], [None, "c", 3]]
    sheet = read_results(workbook(lambda _, sheet: sheet.merge_range(1, 0, 2, 0, "b1"), S=table))
    assert [row.battlefield for row in sheet.rows] == ["b1", "b1"]
    assert faults(sheet) == ["t.xlsx, sheet S, row 4: battlefield is empty"]


def test_a_formula_gives_its_result_or_a_fault():
    def formulas(_, sheet):
        for row, result in enumerate([5, "#DIV/0!", 777], 1):
            sheet.write_row(row, 0, ["a", f"m{row}"])
            sheet.write_formula(row, 2, "=X1", None, result)

    book = workbook(formulas, S=[["club", "member", "power"]])
    sheet = read_members(repacked(book, SHEET, lambda xml: xml.replace(b"<v>777</v>", b"<v/>")))
    assert [row.power for row in sheet.rows] == [5]
    error, uncalculated = faults(sheet)
    assert "row 3: power holds a spreadsheet error" in error
    assert "row 4: power is a formula with no saved result" in uncalculated


@pytest.mark.parametrize("address", ["XFD1048576", "ZZ1000000"])
def test_a_far_away_value_is_refused_but_far_away_formatting_is_not(address):
    def far_away(write):
        """Moved there afterwards, since the writer would walk every row on the way."""
        cell, row = address.encode(), b'r="%s"' % address.lstrip("XFDZ").encode()
        return repacked(
            workbook(write, S=CLUBS), SHEET, lambda xml: xml.replace(b"C9", cell).replace(b'r="9"', row)
        )

    with pytest.raises(BadInput, match="clear the far-away cells"):
        read_clubs(far_away(lambda _, sheet: sheet.write("C9", "x")))
    shaded = far_away(lambda book, sheet: sheet.write_blank("C9", None, book.add_format({"bold": 1})))
    assert rows(read_clubs(shaded)) == [ClubInput("red")]


def test_a_workbook_that_unpacks_too_far_is_refused(monkeypatch):
    with pytest.raises(BadInput, match="characters of text"):
        read_clubs(workbook(S=[["club"], *[["x" * 32_000] * 10] * 1_700]))
    monkeypatch.setattr("season.files.workbooks.MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(BadInput, match="unpacks to more than the limit of 1 MiB"):
        read_clubs(repacked(workbook(S=CLUBS), SHEET, lambda xml: xml + b" " * 2**20))


def test_other_files_are_named_for_what_they_are():
    book = workbook(S=CLUBS)
    for upload, cause in [
        (Upload("t.xlsx", book.data[:-100]), "damaged"),
        (repacked(book, SHEET, lambda xml: xml[:-30]), "sheet S: the workbook is damaged"),
        (Upload("t.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), "old .* or password-protected"),
        (Upload("t.zip", b"PK\x05\x06" + bytes(18)), "not an xlsx workbook"),
    ]:
        with pytest.raises(BadInput, match=cause):
            read_clubs(upload)


@pytest.mark.parametrize(("from_1904", "day"), [(False, 46459), (True, 44997)])
@pytest.mark.parametrize("style", ["General", "dd/mm/yy", 'yyyy"年"m"月"d"日"', 31])
def test_a_day_number_counts_from_the_workbooks_own_first_day(from_1904, day, style):
    def write(book, sheet):
        book.date_1904 = from_1904
        sheet.write(1, 4, day, book.add_format({"num_format": style}))

    book = workbook(write, S=[["home", "away", "home_score", "away_score", "date"], ["a", "b", 1, 0]])
    assert rows(read_history(book))[0].date == date(2027, 3, 13)


@pytest.mark.parametrize("style", [31, 57, 58])
def test_the_date_formats_built_into_chinese_excel_are_dates(style):
    def write(book, sheet):
        sheet.write(1, 4, date(1920, 5, 1), book.add_format({"num_format": style}))

    book = workbook(write, S=[["home", "away", "home_score", "away_score", "date"], ["a", "b", 1, 0]])
    assert rows(read_history(book))[0].date == date(1920, 5, 1)
