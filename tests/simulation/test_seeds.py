import ast
import sys
from pathlib import Path
from random import Random

import pytest

from tests.simulation import checks, setups
from tests.simulation.notebook import Complaint
from tests.simulation.world import World

INCIDENTS = {
    *("commits failed", "commits failed after writing", "previews confirmed"),
    *("battles", "battles interrupted", "accept", "refight"),
    *("ban_member", "ban_club", "unban_member", "claw-backs", "erase_member"),
    *("grant", "take_back", "multiply_rewards", "merge_club", "place_club", "restore_club"),
}


@pytest.mark.parametrize("seed", [2, 3])
def test_seasons_under_faults_leave_nothing_to_complain_of(seed, tmp_path):
    world = World(seed, f"{tmp_path}/league.db")
    world.run()
    assert world.tally["seasons"] and world.tally["import_results"]


def test_a_league_that_meets_every_incident_leaves_nothing_to_complain_of(location):
    book = setups.grand_line(Random(1), big=False) | {
        "rosters": {"size": 2},
        "battle": {"outage_percent": 70},
    }
    islands = [island["id"] for island in book["islands"][1:]] * 4
    stormy = {"failing": 0.05, "jumping": 0, "lateness": 0.1, "meddling": 0.87, "fighting": 0.9}
    world = World(1, location, setups.Setup(book, "Europe/Berlin", 7, 2, 2027, 3, islands, **stormy))
    world.run()
    assert INCIDENTS - {name for name, count in world.tally.items() if count} == set()


def test_a_failure_names_its_seed(tmp_path, monkeypatch):
    monkeypatch.setattr("tests.simulation.world.STORMY_TURNS", 0)
    monkeypatch.setattr("tests.simulation.world.CALM_TURNS", 1)
    with pytest.raises(Complaint, match=r"(?s)never close.*--seed 41"):
        World(41, f"{tmp_path}/league.db").run()


def test_the_simulation_knows_the_engine_only_by_its_public_names():
    imported = set()
    for path in Path(checks.__file__).parent.parent.rglob("*.py"):
        for node in () if path.name.startswith("test_") else ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                imported |= {getattr(node, "module", alias.name) for alias in node.names}
    own = {name for name in imported if name.startswith("tests.simulation")}
    assert {name for name in imported - own if name.split(".")[0] not in sys.stdlib_module_names} == {
        "season",
        "psycopg",
    }
