import io
import re
from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from domain.errors import Refusal
from season.files.exports import export, write_csv
from season.files.source import Upload
from season.league.inputs import ClubInput, ResultInput
from tests.files.builders import parts, read_clubs, read_results, rows

MOMENT = datetime.fromisoformat("2027-03-06T20:00+08:00")
CELLS = [
    None,
    "007",
    "=SUM(A1)",
    -3,
    Decimal("-1.50"),
    0.5,
    True,
    MOMENT,
    date(2027, 3, 6),
    ["龙", Decimal(2)],
]
COLUMNS = list("abcdefghij")
NAMES = [
    "=SUM(A1)",
    "+1",
    "-a",
    "@x",
    "'=1",
    "'t Hof",
    '="7"',
    "#N/A",
    'a,"b"\nc',
    "<r>&</r>",
    "_x0041_",
    "草帽",
]


def as_csv(columns, table) -> str:
    out = io.StringIO()
    write_csv(columns, table, out)
    return out.getvalue()


def test_csv_cells():
    assert as_csv(COLUMNS, [CELLS]) == (
        "a,b,c,d,e,f,g,h,i,j\n"
        ',007,\'=SUM(A1),-3,-1.50,0.5,true,2027-03-06T20:00:00+08:00,2027-03-06,"[""龙"", 2]"\n'
    )
    assert as_csv(["a"], [["x\r=1"], [" =1"], [Decimal("1E+3")]]) == 'a\n"x\r=1"\n\' =1\n1000\n'


def test_workbook_cells_keep_their_types(tmp_path):
    path = tmp_path / "t.xlsx"
    export([*COLUMNS, "k"], [[*CELLS, 9007199254740993]], path)
    assert CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()[1] == [
        *["", "007", "=SUM(A1)", -3, -1.5, 0.5, True, "2027-03-06T20:00:00+08:00"],
        *[date(2027, 3, 6), '["龙", 2]', "9007199254740993"],
    ]
    xml = parts(Upload("", path.read_bytes()))
    sheet = xml["xl/worksheets/sheet1.xml"].decode()
    assert "<f>" not in sheet
    assert 'state="frozen"' in sheet
    assert b"<b/>" in xml["xl/styles.xml"]
    assert float(re.search(r'<col min="8" max="8" width="([\d.]+)"', sheet)[1]) > 25


@pytest.mark.parametrize("name", ["t.csv", "t.XLSX"])
def test_listings_read_back(tmp_path, name):
    path = tmp_path / name
    export(["club", "name", "region", "auto_signup"], [["007", text, None, False] for text in NAMES], path)
    assert rows(read_clubs(path)) == [ClubInput("007", text, auto_signup=False) for text in NAMES]
    export(["battlefield", "club", "place", "score", "points"], [["b", "=a", 1, Decimal("1.234"), 25]], path)
    assert rows(read_results(path)) == [ResultInput("b", "=a", Decimal("1.234"), 1)]
    assert path.read_bytes().startswith(b"\xef\xbb\xbf" if name == "t.csv" else b"PK")


@given(st.text("'\"=+-@#,;\t\n a1龙", min_size=1).filter(lambda text: text == text.strip()))
def test_any_name_survives_csv(name):
    upload = Upload("t.csv", as_csv(["club", "name"], [["a", name]]).encode())
    assert rows(read_clubs(upload)) == [ClubInput("a", name)]


def test_a_failed_export_leaves_the_old_file(tmp_path):
    path = tmp_path / "t.xlsx"
    path.write_text("old")
    for table, cause in [([["x" * 32_768]], "32,767 characters"), ([()] * 1_048_576, "1,048,575 rows")]:
        with pytest.raises(Refusal, match=cause):
            export(["a"], table, path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


@pytest.mark.parametrize(
    ("name", "cause"), [("t.pdf", "end in .csv or .xlsx"), ("no/t.csv", "cannot be written")]
)
def test_a_path_that_cannot_be_written_is_refused(tmp_path, name, cause):
    with pytest.raises(Refusal, match=cause):
        export(["a"], [], tmp_path / name)
