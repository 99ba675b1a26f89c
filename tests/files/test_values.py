from datetime import date
from decimal import Decimal

import pytest

from season.files.source import ReadOptions
from tests.files.builders import (
    csv,
    faults,
    read_clubs,
    read_figures,
    read_history,
    read_members,
    read_results,
    rows,
)


def powers(*cells, header="power", **options):
    lines = [f"a;m{i};{cell}" for i, cell in enumerate(cells)]
    return read_members(csv(f"club;member;{header}", *lines), ReadOptions(**options))


def dates(*cells, **options):
    lines = [f"a;b;1;0;{cell}" for cell in cells]
    return read_history(csv("home;away;home_score;away_score;date", *lines), ReadOptions(**options))


@pytest.mark.parametrize(
    ("cell", "value"),
    {
        **dict.fromkeys(
            ["1,234.5", "1.234,5", "1 234,5", "1\u202f234,5", "1'234.5", "１２３４．５"], "1234.5"
        ),
        **dict.fromkeys(["1,234,567", "1.234.567", "12,34,567", "1.234567E+06"], "1234567"),
        **dict.fromkeys(["1.2亿", "1亿2000万", "12000万", "12,000万", "120M", "1.2 億"], "120000000"),
        **dict.fromkeys(["-3", "−3", "(3)", "3-", "-3,0"], "-3"),
        "3500万": "35000000",
        "1.234亿": "123400000",
        "0,125": "0.125",
        ".5": "0.5",
        "½": "0.5",
        "2½": "2.5",
        "−1 ¾": "-1.75",
        "9007199254740993": "9007199254740993",
    }.items(),
)
def test_numbers(cell, value):
    assert rows(powers(cell))[0].power == Decimal(value)


@pytest.mark.parametrize(
    "cell",
    [
        "NaN",
        "inf",
        "1O",
        "1_000",
        "1.2.3",
        "1,23,4",
        "12,34.5",
        "10²",
        "1.5½",
        "⅓",
        "5%",
        "2-1",
        "--3",
        "1e9999",
        "万",
    ],
)
def test_what_is_no_number(cell):
    assert faults(powers(cell))[0].startswith(f"t.csv, line 2: power {cell!r} is ")


def test_an_ambiguous_number_is_settled_by_its_column_or_the_option():
    assert "1.234 (--decimal point) or 1234 (--decimal comma)" in faults(powers("1.234"))[0]
    assert rows(powers("1.234", "2,5"))[0].power == 1234
    assert rows(powers("1.234", "2.5"))[0].power == Decimal("1.234")
    assert rows(powers("1.234", decimal="comma"))[0].power == 1234
    assert len(faults(powers("1.234", "2,5", "2.5"))) == 1
    assert "which --decimal asks for" in faults(powers("2,5", decimal="point"))[0]


def test_commas_between_cells_mean_a_decimal_point():
    sheet = read_members(csv("club,member,power", "a,m,1.234", 'a,n,"1,234"'))
    assert [row.power for row in rows(sheet)] == [Decimal("1.234"), 1234]


def test_a_unit_in_the_header_scales_the_column():
    assert [row.power for row in rows(powers("350", "1.2亿", header="战力（万）"))] == [
        3_500_000,
        120_000_000,
    ]


def test_counts_are_whole():
    sheet = read_figures(csv("battlefield;member;kills", "b;m;1.234", "b;n;", "b;o;-1", "b;p;many"))
    assert [row.kills for row in sheet.rows] == [1234, 0]
    assert len(sheet.problems) == 2
    assert "not a whole number" in faults(read_figures(csv("battlefield;member;kills", "b;m;2,5")))[0]


@pytest.mark.parametrize(
    "cell",
    [
        "2027-03-13",
        "2027/3/13",
        "2027.03.13",
        "20270313",
        "2027年3月13日",
        "2027年3月13日 星期六",
        "27年3月13日",
        "13/03/2027",
        "3/13/27",
        "13.03.2027",
        "13 March 2027",
        "13-Mar-27",
        "Sat, Mar 13th, 2027",
        "2027-03-13T23:30:00+08:00",
        "3/13/2027 8:00 PM",
        "2027-03-13 00:00:00",
        "46459",
    ],
)
def test_dates(cell):
    assert rows(dates(cell))[0].date == date(2027, 3, 13)


@pytest.mark.parametrize("cell", ["2027-02-30", "13/13/2027", "March 2027", "13/03", "soon", "13/03/227"])
def test_what_is_no_date(cell):
    assert f"date {cell!r} is not a date" in faults(dates(cell))[0]


def test_a_year_of_two_digits_is_from_1950_to_2049():
    assert [row.date.year for row in rows(dates("30 Jul 66", "1 May 50", "1 May 49"))] == [1966, 1950, 2049]


def test_an_ambiguous_date_is_settled_by_its_column_or_the_option():
    assert "2027-04-03 (--dates dmy) or 2027-03-04 (--dates mdy)" in faults(dates("03/04/2027"))[0]
    assert rows(dates("03/04/2027", "25/04/2027"))[0].date == date(2027, 4, 3)
    assert rows(dates("03/04/2027", "04/25/2027"))[0].date == date(2027, 3, 4)
    assert rows(dates("03/04/2027", dates="mdy"))[0].date == date(2027, 3, 4)
    assert rows(dates("04/04/2027"))[0].date == date(2027, 4, 4)
    assert "--dates mdy" in faults(dates("25/04/2027", dates="mdy"))[0]
    assert "four digits" in faults(dates("27/03/06", "27/03/13"))[0]


def placing(cell):
    return read_history(csv("round,date,club,place", f"1,2027-03-06,a,{cell}"))


@pytest.mark.parametrize("cell", ["3", "3rd", "3.", "3.0", "=3", "T3", "第3名", "第三名", "３"])
def test_places(cell):
    assert rows(placing(cell))[0].place == 3


@pytest.mark.parametrize("cell", ["DNF", "dns", "DSQ", "NC", "DNQ", "DNP", "Ret", "Ret.", "退赛", "-", ""])
def test_letters_are_no_place(cell):
    assert rows(placing(cell))[0].place is None


@pytest.mark.parametrize("cell", ["1O", "l", "II", "first", "0", "-1", "1.5"])
def test_a_mistyped_place_is_a_fault(cell):
    assert faults(placing(cell))[0].startswith(f"t.csv, line 2: place {cell!r}")


def test_statuses():
    cells = ["No Show", "no_show", "弃权", "DQ", "取消资格", "played", "no-shwo"]
    sheet = read_results(csv("battlefield,club,score,status", *(f"b,a,,{cell}" for cell in cells)))
    assert [row.status for row in sheet.rows] == [*["no-show"] * 3, *["disqualified"] * 2, None]
    assert "did you mean 'no-show'?" in faults(sheet)[0]


def test_yes_and_no():
    cells = ["Yes", "是", "TRUE", "1.0", "✓", "no", "否", "0", "", "maybe", "-1"]
    sheet = read_clubs(csv("club,auto_signup", *(f"a,{cell}" for cell in cells)))
    assert [row.auto_signup for row in sheet.rows] == [*[True] * 5, *[False] * 3, None]
    assert len(sheet.problems) == 2


def test_ids_stay_text():
    cells = ["007", "9007199254740993", '="007"', "1e5", "NA", "Sa\u0303o\xa0Paulo\u200b", "9.0072E+15"]
    sheet = read_clubs(csv("club", *cells))
    assert [row.club for row in sheet.rows[:-1]] == ["007", "9007199254740993", "007", "1e5", "NA"]
    assert repr(sheet.rows[-1].club) == "'São Paulo'"
    assert "a spreadsheet has rounded" in faults(sheet)[0]
