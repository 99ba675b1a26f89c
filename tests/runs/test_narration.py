import pytest
from rich.console import Console

from domain.runs.fog import view_map
from season.text import runs
from season.text.translator import Translator
from tests.runs.builders import chart

# b0 has a short cut to h7, and another straight to a boss.
LEVEL = chart("b0 b1 b2 b3 b4 b5 b6 h7 r8 r9 r10 r11 s z, b0 h7, b0 z1")


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ("b0", ["@b0", ">b1", ">h7 Recovery", ">z1", " z z"]),
        ("b0 b1 b2 b3 b4 b5 b6", ["@b6", ">h7 Recovery", " z1 z1", " z z"]),
    ],
)
def test_a_narrow_terminal_still_shows_every_way_on_and_every_boss(path, shown):
    console = Console(width=80, color_system=None)
    with console.capture() as screen:
        console.print(runs.chart(view_map(LEVEL, path.split()), Translator(), 80))
    assert [cell for cell in shown if cell not in screen.get()] == []


def test_a_name_that_comes_again_is_counted():
    assert Translator().tallied("runs.name", ["crab", "rope", "crab"]) == "crab ×2, rope"
    assert Translator("zh-CN").tallied("runs.name", ["crab", "eel"]) == "巨蟹、海鳗"
