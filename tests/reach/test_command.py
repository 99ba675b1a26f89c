import csv
import json
from typing import get_args

import pytest
from typer.testing import CliRunner

from season.cli.reach import FailOn, app
from season.files.exports import CannotExport
from season.reach.rows import FaultKind
from tests.reach.plain import plain_loop
from tests.reach.stories import FOLDER, story, to
from tests.svg.reading import Picture

FERRY = FOLDER / "ferry.json"


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_json_has_the_promised_keys():
    found = json.loads(run(FERRY, "--walks", 500, "--seed", 7, "--format", "json").stdout)
    plain = plain_loop(json.loads(FERRY.read_bytes()), 500, 7)
    assert (found["walks"], found["dead"], found["endings"]) == (500, 0, plain["endings"])
    promised = {"variable": "coin", "threshold": 6, "verdict": "reached", "exact": 0.5}
    assert found["thresholds"][0].items() >= (promised | {"count": plain["met"]["coin", 6]}).items()
    assert found["exact"]["endings"] == {"across": 0.25, "home": 0.75}


def test_csv_lists_the_thresholds():
    rows = csv.DictReader(run(FERRY, "--threshold", "coin=7", "--format", "csv").stdout.splitlines())
    assert [(row["threshold"], row["verdict"]) for row in rows] == [("6", "reached"), ("7", "unreachable")]


def test_the_table_keeps_text_as_text_and_says_when_it_only_sampled(tmp_path):
    path = tmp_path / "story.json"
    name = "[bold]结局\x1b[2J"
    path.write_text(json.dumps(story({"a": [to(name, x=1)], name: None}, x={})), encoding="utf-16")
    shown = run(path, "--exact-limit", 1, "--witness", "x=1").stdout
    assert "[bold]结局\\x1b[2J" in shown
    assert "\x1b" not in shown
    assert "sampled only" in shown
    assert "A walk on which x reaches 1" in shown


@pytest.mark.parametrize(("kind", "fails"), [("unreachable", True), ("any", True), ("dead-end", False)])
def test_a_fault_fails_the_command_only_when_asked_and_after_the_report(kind, fails):
    result = run(FERRY, "--threshold", "coin=7", "--fail-on", kind, "--format", "json")
    assert result.exit_code == fails
    assert json.loads(result.stdout)["faults"][0]["kind"] == "unreachable"


def test_every_kind_of_fault_can_fail_the_command():
    assert set(FailOn) == {"any", *get_args(FaultKind)}


def test_pictures_are_written(tmp_path):
    paths = tmp_path / "walk.svg", tmp_path / "heat.svg"
    run(FERRY, "--graph", paths[0], "--heat-map", paths[1], "--language", "zh")
    walk, heat = (Picture(path.read_text(encoding="utf-8")) for path in paths)
    assert (len(walk.pairs(walked="true")), len(heat.pairs(walked="true"))) == (3, 5)
    assert "已走路线" in walk.legend()
    assert isinstance(run(FERRY, "--graph", tmp_path / "no" / "walk.svg").exception, CannotExport)


def test_a_level_by_name():
    shown = run("first-descent", "--walks", 5, "--play", "bold").stdout
    assert "way of playing: bold. A new hero at level 1, all on the one map of --map-seed 1." in shown
    assert "warden" in shown


@pytest.mark.parametrize(
    "wrong", [("--witness", "coin"), ("--threshold", "coin=x"), ("--walks", 0), ("--graph", "walk.png")]
)
def test_wrong_usage(wrong):
    assert run(FERRY, *wrong).exit_code == 2
