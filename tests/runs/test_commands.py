import io
import json
import re
import shlex
from pathlib import Path

import pytest

import season
from season.cli.main import main
from season.runs.packs import SHIPPED
from tests.svg.reading import Picture

ROOT = Path(__file__).parents[2]
GATES, ILLEGAL = (
    shlex.quote(str(ROOT / "fixtures" / "maps" / name)) for name in ("twin-gates.json", "illegal.json")
)


@pytest.fixture
def say(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SEASON_DB", raising=False)

    def command(line, typed="", status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as stop:
            main(shlex.split(line))
        printed = capsys.readouterr()
        assert stop.value.code == status, printed.err
        return printed.err if status else printed.out

    return command


def test_map_check_gives_depth_and_layer_or_every_fault_and_needs_no_league(say, tmp_path):
    rows = json.loads(say(f"map check {GATES} --format json"))
    assert (len(rows), rows[7]) == (10, {"node": "pedlar", "type": "shop", "depth": 3, "layer": 2})
    faults = say(f"map check {ILLEGAL}", status=1)
    assert all(fault in faults for fault in ("'pit' is a dead end", "no node 'ends'", "cycle through 'gate'"))
    assert "grandline:inner_vault" in say(f"map check {shlex.quote(str(SHIPPED))}")
    say(f"map draw {ILLEGAL} --output x.svg", status=1)
    assert list(tmp_path.iterdir()) == []


def test_a_generated_level_can_be_drawn_and_so_can_a_story(say, tmp_path):
    say("map generate coral-maze --seed 4 --output level.json")
    say("map draw level.json --output level.svg")
    edges = json.loads((tmp_path / "level.json").read_text())["edges"]
    assert Picture((tmp_path / "level.svg").read_text("utf-8")).pairs() == sorted(map(tuple, edges))
    story = {"start": "a", "nodes": [{"id": "a", "choices": [{"to": "b"}]}, {"id": "b", "ending": True}]}
    (tmp_path / "story.json").write_text(json.dumps(story))
    assert Picture(say("map draw story.json")).pairs() == [("a", "b")]


def test_a_game_drives_a_run_one_step_at_a_time(say):
    say("init")
    say(f"run start ann --level {GATES} --combat game")
    assert json.loads(say("run choose R1 beach --format json"))["battle"]["number"] == 1
    say("run report R1 1 won --health 50 --gold 30")
    assert "already has its result" in say("run report R1 1 lost --health 0", status=1)
    for step in ("confirm R1", "choose R1 spring", "confirm R1", "choose R1 pedlar"):
        say(f"run {step}")
    assert "Health 80/100  Gold 0  Attack 10  Armour 1" in say("run buy R1 armour")
    for step in ("confirm R1", "choose R1 south", "report R1 2 won --health 1", "inventory-cleared R1 1"):
        say(f"run {step}")
    assert json.loads(say("run table --format json"))[0]["won"] == 1
    assert json.loads(say("run map R1 --at-version 3 --format json"))["path"] == ["beach"]
    assert len(Picture(say("run map R1 --whole")).pairs(walked="true")) == 3


@pytest.mark.parametrize("options", ["", "--dungeon"])
def test_a_run_is_played_left_and_taken_up_again(say, options):
    say("init --seed 1")
    assert "run play --run R1" in say(f"run play ann {options}", typed="x\n1\nq\n")
    assert re.search(r"通关 \d+  房间", say("run play ann --language zh", typed="１\n" * 200))
    (row,) = json.loads(say("run list --format json"))
    assert row["outcome"] in ("won", "fell", "extracted")
    assert "gave up" in say(f"run play ann {options}", typed="give up\n")


def test_the_python_in_the_manual_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    season.create("season.db", seed=1).close()
    names = {}
    for code in re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "runs.md").read_text("utf-8"), re.DOTALL):
        exec(code, names)
    assert names["view"].outcome == "won"
    names["league"].close()
