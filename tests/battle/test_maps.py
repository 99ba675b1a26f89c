import pytest
from pydantic import ValidationError

from domain.battle.hexmap import grid_of
from domain.battle.rules import BattleRules
from domain.errors import BadInput
from season.battles.maps import choose, read_battle_map, shipped
from season.files.source import Upload
from tests.battle.arena import ROWS

TEXT = f'theme = "峡谷"\nrows = """{ROWS}"""\n'


@pytest.mark.parametrize("name", ["salt", "sanxingdui", "maya", "moon", "palace"])
def test_a_shipped_map_has_twenty_cities_equally_far_from_the_core(name):
    hexmap = read_battle_map(name)
    grid = grid_of(hexmap.rows)
    assert (hexmap.theme, len(grid.cities), len(grid.core)) == (name, 20, 7)
    assert 310 <= len(grid.neighbours) <= 330
    assert len({grid.steps_to("core")[city] for city in grid.cities}) == 1
    assert set(grid.buildings.values()) == {"city", "tower", "resource_1", "resource_2", "resource_3", "core"}


def test_each_theme_has_its_own_terrain():
    assert len({frozenset(grid_of(read_battle_map(name).rows).neighbours) for name in shipped()}) == 5


@pytest.mark.parametrize("clubs", range(2, 21))
def test_fewer_clubs_are_spread_evenly(clubs):
    grid = grid_of(read_battle_map("salt").rows)
    used = [grid.cities.index(city) for city in grid.spread(clubs)]
    gaps = [(after - before) % 20 for before, after in zip(used, used[1:] + used[:1], strict=True)]
    assert sum(gaps) == 20
    assert max(gaps) - min(gaps) <= 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("C . . X", "C . T X", "cell C4: this building overlaps the core"),
        ("C . . X", "C . # X", "cell D4: the core covers the six cells"),
        ("- - . C . . -", ". - . C . . -", "cell A1: not connected"),
        (". X . . C", ". X . . ?", r"cell G4: '\?' is not one of the signs"),
        ("X", ".", "needs one X"),
        ("T", "X", "cells C2, D4: a map needs one X"),
        ("C . . X . . C", ". . . X . . .", "at least 2 main cities"),
        ("- - . C . . -\n - . T 1 # . -", "- - . C . . -\n - . # # # . -", "cell D1: not fair"),
        ("- - . C . . -", "- . C . . -", "row 2: has 7 cells and row 1 has 6"),
        ("- - . C . . -", "." * 53, "at most 52 rows of 52 cells"),
        ("theme", "them", "theme: this is missing"),
        ('rows = """', "rows = ", "line 2: this is not TOML"),
    ],
)
def test_a_faulty_map_is_refused_with_its_place(old, new, message):
    with pytest.raises(BadInput, match=f"mine.toml.*{message}"):
        read_battle_map(Upload("mine.toml", TEXT.replace(old, new).encode()))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_map_saved_on_windows_reads_the_same(encoding):
    hexmap = read_battle_map(Upload("mine.toml", TEXT.replace("\n", "\r\n").encode(encoding)))
    assert (hexmap.theme, grid_of(hexmap.rows).cities) == ("峡谷", ["G4", "A4", "D1"])


def test_the_map_type_chooses_the_map_and_then_the_theme_does():
    rules = BattleRules(map_for={1: "maya", 2: "mine"}, maps={"mine": {"theme": "canyon", "rows": ROWS}})
    asked = [(1, "moon"), (2, "moon"), (3, "moon"), (None, "unheard-of")]
    assert [choose(rules, *both).theme for both in asked] == ["maya", "canyon", "moon", "salt"]


def test_a_rulebooks_maps_are_checked():
    with pytest.raises(ValidationError, match="needs one X"):
        BattleRules(maps={"mine": {"theme": "canyon", "rows": "C . C"}})
