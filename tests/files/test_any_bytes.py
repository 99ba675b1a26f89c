"""Whatever the bytes, a reader gives rows and problems, or BadInput."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from domain.errors import BadInput
from season.files.source import ReadOptions, Upload
from tests.files.builders import (
    parts,
    read_adjustments,
    read_clubs,
    read_figures,
    read_history,
    read_members,
    read_results,
    repacked,
    workbook,
)

HEADERS = {
    read_clubs: "club,name,auto_signup",
    read_members: "club,member,power(万)",
    read_results: "battlefield,club,score,place,status",
    read_figures: "battlefield,member,kills",
    read_adjustments: "club,points,reason",
    read_history: "round,date,club,place,bonus",
}
PIECES = [
    *"0123456789,,;\t\n\r\"'.-/=e()[]{}: 亿万年²٣\xa0",
    "Total",
    "总计",
    "2027",
    "Mar",
    "club",
    "sep=",
    "9" * 40,
]
# The default alphabet, without the seconds that Hypothesis takes to try every character in UTF-8.
LETTERS = st.characters(exclude_categories=["Cs"])
readers = st.sampled_from(list(HEADERS))
cells = st.lists(st.sampled_from(PIECES), max_size=6).map("".join) | st.text(LETTERS, max_size=5)
options = st.builds(
    ReadOptions,
    encoding=st.sampled_from([None, None, None, "utf-16", "gbk", "utf-7", "idna"]),
    dates=st.sampled_from([None, "dmy"]),
    decimal=st.sampled_from([None, "comma"]),
)
BOOK = workbook(S=[["club", "member", "power"], ["a", 7, 1.5], ["b", True, "=1"]])


def survives(read, upload, options=None):
    try:
        sheet = read(upload, options or ReadOptions())
    except BadInput as refusal:
        assert refusal.problems
        places = [problem.where for problem in refusal.problems]
    else:
        places = [one.where for one in (*sheet.rows, *sheet.problems)]
    assert all(place.startswith(upload.name) for place in places)


@settings(max_examples=150)
@given(readers, st.sampled_from([b"", b"club\n", b"PK\x03\x04", b"\xff\xfe", b"[{"]), st.binary(), options)
def test_any_bytes(read, start, data, options):
    survives(read, Upload("t.csv", start + data), options)


@settings(max_examples=150)
@given(readers, st.lists(st.lists(cells, min_size=3, max_size=5), max_size=4), st.booleans())
def test_any_cells(read, table, as_json):
    table = [HEADERS[read].split(","), *table]
    text = json.dumps(table) if as_json else "\n".join(map(";".join, table))
    survives(read, Upload("t", text.encode()))


@given(
    st.recursive(
        st.none() | st.booleans() | st.floats() | cells,
        lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["club", "name", ""]), inner),
        max_leaves=8,
    )
)
def test_any_json(value):
    survives(read_clubs, Upload("t.json", json.dumps(value).encode()))


@given(st.sampled_from([part for part in parts(BOOK) if "xl/" in part]), st.integers(0, 900), cells)
def test_any_damage_to_a_workbook(part, back, junk):
    def damage(xml):
        cut = max(0, len(xml) - back)
        return xml[:cut] + junk.encode() + xml[cut + 1 :]

    survives(read_members, repacked(BOOK, part, damage))
