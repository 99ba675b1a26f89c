import ast
import sys
from pathlib import Path

import pytest

from tests.simulation import checks
from tests.simulation.notebook import Complaint
from tests.simulation.world import World


@pytest.mark.parametrize("seed", [2, 4])
def test_seasons_under_faults_leave_nothing_to_complain_of(seed, tmp_path):
    world = World(seed, tmp_path)
    world.run()
    assert world.tally["seasons"] >= 2
    assert world.tally["commits failed"] and world.tally["commits failed after writing"]


def test_a_failure_names_its_seed(tmp_path, monkeypatch):
    monkeypatch.setattr("tests.simulation.world.STORMY_TURNS", 0)
    monkeypatch.setattr("tests.simulation.world.CALM_TURNS", 1)
    with pytest.raises(Complaint, match=r"(?s)never close.*--seed 41"):
        World(41, tmp_path).run()


def test_the_simulation_knows_the_engine_only_by_its_public_names():
    imported = set()
    for path in Path(checks.__file__).parent.parent.rglob("*.py"):
        for node in () if path.name.startswith("test_") else ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                imported |= {getattr(node, "module", alias.name) for alias in node.names}
    own = {name for name in imported if name.startswith("tests.simulation")}
    assert {name for name in imported - own if name.split(".")[0] not in sys.stdlib_module_names} == {
        "season"
    }
