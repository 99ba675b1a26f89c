"""`season odds`, `season standings --odds` and `season balance`."""

import csv
import json
from xml.etree import ElementTree

import pytest

from season import ClubInput
from season.cli.main import main
from tests.league.builders import make, play
from tests.odds.test_balance import pyramid
from tests.odds.test_odds import RACES

NAME = "<b>Salt & Co</b>"
SMALL = "--clubs 30 --start mid=10 --start high=10 --seasons 6 --leagues 1"


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, code=0):
        with pytest.raises(SystemExit) as ended:
            main(["--db", "league.db", *line.split()])
        printed = capsys.readouterr()
        assert ended.value.code == code, printed.err
        return printed

    return run


@pytest.fixture
def three_races_run(tmp_path):
    with make(tmp_path, options={"rules": RACES}, mid=3) as league:
        league.import_clubs([ClubInput("mid001", NAME)])
        play(league, 1, 2, 3)


def texts(path):
    return [node.text for node in ElementTree.parse(path).iter() if node.text]


@pytest.mark.usefixtures("three_races_run")
def test_odds_come_as_a_table_as_json_and_as_a_picture(run, tmp_path):
    printed = run("odds --futures 500 --picture odds.svg")
    assert printed.out.splitlines()[2].split()[-4:] == ["100%", "0%", "100%", "1.0"]
    assert "500 futures" in printed.err
    assert NAME in texts(tmp_path / "odds.svg")
    (row,) = json.loads(run("odds --club mid003 --format json").out)
    assert (row["relegation"], row["relegation_verdict"], row["finishes"]) == (1, "clinched", [0, 0, 1])
    assert [row["club"] for row in csv.DictReader(run("odds --top 2 --format csv").out.splitlines())] == [
        "mid001",
        "mid002",
    ]
    run("odds --picture odds.png", code=2)


@pytest.mark.usefixtures("three_races_run")
def test_standings_show_the_odds_beside_the_table(run):
    assert run("standings --odds").out.splitlines()[1].split()[5:9] == [
        "points",
        "promotion",
        "relegation",
        "first",
    ]
    rows = json.loads(run("standings --odds --top 2 --format json").out)
    assert [(row["points"], row["promotion"]) for row in rows] == [(30, 1), (18, 0)]
    run("standings --odds --as-of 2027-03-07", code=2)


def test_without_an_open_season_there_are_no_odds(run, tmp_path):
    make(tmp_path, months=0, grey=2).close()
    for line in ("odds", "standings --odds"):
        printed = run(f"{line} --format json")
        assert (printed.out, "season start" in printed.err) == ("[]\n", True)


def test_an_island_without_clubs_has_no_odds(run, tmp_path):
    make(tmp_path, grey=2).close()
    assert "an island with clubs" in run("odds --island moon").err


def test_the_slow_path_is_announced(run, tmp_path):
    make(tmp_path, options={"rules": "double-elimination"}, cup=3).close()
    assert "real rules" in run("odds --futures 20").err
    assert "real rules" in run("balance double-elimination --clubs 3 --seasons 1 --leagues 1").err


def test_two_rulebooks_are_compared_without_a_league(run, tmp_path):
    (tmp_path / "even.toml").write_bytes(pyramid().data)
    (tmp_path / "open.toml").write_bytes(pyramid(low_up=3).data)
    out = run(f"balance even.toml open.toml {SMALL} --picture flow.svg").out
    assert ["low", "mid", "2.0", "→", "3.0"] in [line.split() for line in out.splitlines()]
    assert {"even.toml", "open.toml"} <= set(texts(tmp_path / "flow.svg"))
    (report,) = json.loads(run(f"balance even.toml {SMALL} --format json --check").out)
    assert {"from": "low", "to": "mid", "clubs": 2} in report["flows"]
    rows = csv.DictReader(run(f"balance even.toml {SMALL} --format csv").out.splitlines())
    assert [(row["island"], row["clubs"]) for row in rows] == [
        ("high", "10.0"),
        ("mid", "10.0"),
        ("low", "10.0"),
    ]
    assert "low: drains" in run(f"balance open.toml {SMALL} --check", code=1).err
    run("balance even.toml --start mid", code=2)
    assert not (tmp_path / "league.db").exists()
