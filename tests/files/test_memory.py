"""Small files that would take gigabytes. Each is read in a process of its own, which cannot take them."""

import subprocess
import sys

import pytest

from tests.files.builders import workbook

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limit on memory")
PROGRAM = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (400 * 2**20,) * 2)
from season import BadInput, ReadOptions, load_rulebook
from season.battles.maps import read_battle_map
from season.files.table import read_table
from season.league.inputs import CLUBS

def clubs(path):
    return read_table(path, CLUBS, ReadOptions()).rows

try:
    print(globals()[sys.argv[1]](sys.argv[2]))
except BadInput as refusal:
    print(refusal)
"""


def answer(tmp_path, reader, data):
    (tmp_path / "t").write_bytes(data)
    words = [sys.executable, "-c", PROGRAM, reader, tmp_path / "t"]
    done = subprocess.run(words, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 0, done.stderr[-500:]
    return done.stdout


@pytest.mark.parametrize(
    ("reader", "line"),
    [
        ("load_rulebook", "a." * 20_000 + "a = 1"),
        ("load_rulebook", "[" + "\"a\" . 'b' . " * 20_000 + "a]"),
        ("read_battle_map", "a." * 20_000 + "a = 1"),
    ],
    ids=["key", "quoted heading", "map"],
)
def test_a_key_of_thousands_of_parts_is_refused(tmp_path, reader, line):
    text = f"# it's\nname = '''\n\"\n'''\n{line}"
    assert "line 5: a key has more than 16 parts" in answer(tmp_path, reader, text.encode())


def test_a_megabyte_of_shorter_keys_is_refused(tmp_path):
    text = "".join(f"k{number}{'.a' * 15}=1\n" for number in range(26_000))
    assert "more than 50,000 dots" in answer(tmp_path, "load_rulebook", text.encode())


def with_strays(address, *sheets):
    def stray(book, _):
        for sheet in book.worksheets():
            sheet.write(address, "x")

    return workbook(stray, **{name: [["club"], ["red"]] for name in sheets}).data


def test_a_stray_cell_is_read_or_refused(tmp_path):
    assert "row 50,000 and column 1,000" in answer(tmp_path, "clubs", with_strays("ALL50000", "A"))
    assert "club='red'" in answer(tmp_path, "clubs", with_strays("ALL3900", "A"))


def test_the_stray_cells_of_several_sheets_add_up(tmp_path):
    assert "clear the far-away cells" in answer(tmp_path, "clubs", with_strays("ALL3900", *"ABCDEF"))
