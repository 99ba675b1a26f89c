"""What scripts outside the project rely on."""

import csv
import io
import json
import os
import re
import subprocess
import sys

import pytest
from python_calamine import CalamineWorkbook
from rich.cells import cell_len

from season import open as open_league
from season.api.doors import access
from tests.cli.shell import run

KEYS = {
    "calendar": "season island stage week signup_opens locks draw entry starts ends",
    "clubs": "club name region island",
    "status herons": "club island stage week starts battlefield client_name type map theme reason",
    "fixtures": "battlefield season island stage week starts ends state clubs",
    "results": "battlefield season island stage week club place score points",
    "rankings S7-grey-weekly-1-001": "rank member club kills deaths sieges score",
    "standings": "season island rank club points score played",
    "rewards": "key season club member item amount",
    "history": "position at type data",
}


@pytest.fixture
def week_1(season):
    season("init --manual-clock 2027-03-01 --seed 1")
    season("import clubs fixtures/month/clubs.csv")
    season("import members fixtures/month/members.csv")
    season("schedule 2027-03")
    season("signup herons")
    season("advance --to 2027-03-06T21:00")
    return season


def test_every_listing_has_its_keys_in_every_format(week_1):
    week_1("import results fixtures/month/week-1.csv --figures fixtures/month/week-1-figures.csv")
    for listing, keys in KEYS.items():
        rows = week_1.json(listing)
        assert set(keys.split()) <= rows[0].keys()
        assert [json.loads(line) for line in week_1(f"{listing} --format jsonl").splitlines()] == rows
        assert [list(row) for row in csv.DictReader(io.StringIO(week_1(f"{listing} --format csv")))] == [
            list(r) for r in rows
        ]
        week_1(f"{listing} --output out.xlsx")
        assert CalamineWorkbook.from_path("out.xlsx").get_sheet_by_index(0).height == len(rows) + 1
    assert week_1.json("calendar")[0]["starts"] == "2027-03-06T20:00:00+08:00"
    assert week_1.json("standings --island grey")[0]["points"] == 20


def test_an_empty_answer_is_valid_data_and_says_what_to_do_next(season):
    season("init")
    for listing in (
        "calendar",
        "clubs",
        "members",
        "fixtures",
        "sheet",
        "results",
        "standings",
        "bracket",
        "moves",
    ):
        assert season.json(listing) == []
        assert "`season " in season.err
    assert season("moves --format csv") == "season,club,from,to,rank\n"


def test_chinese_names_line_up_and_zones_are_marked(week_1):
    week_1("import results fixtures/month/week-1.csv")
    lines = week_1("standings --island bronze").splitlines()[2:]
    assert len({cell_len(line[: max(line.find("▲"), line.find("▼"))]) for line in lines}) == 1
    assert [line.split()[-4:-2] for line in lines] == [["▲", "blue,"], ["▲", "blue,"], ["▼", "grey,"]]


def test_the_blank_sheet_can_be_filled_in_and_imported(week_1, tmp_path):
    week_1("club update lanterns --name =SUM(A1)")
    week_1("sheet --island bronze --output sheet.csv")
    rows = list(csv.reader((tmp_path / "sheet.csv").read_text("utf-8-sig").splitlines()))
    assert not any(cell.startswith("=") for row in rows for cell in row)
    for score, row in enumerate(rows[1:]):
        row[rows[0].index("score")] = f"{score},5"
    with (tmp_path / "filled.csv").open("w", encoding="gb18030", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    week_1("import results filled.csv")
    assert [row["score"] for row in week_1.json("results")] == [2.5, 1.5, 0.5]


def test_importing_the_same_files_again_changes_nothing(week_1):
    week_1("import results fixtures/month/week-1.csv")
    before = week_1.json("history")
    for kind, name in (("clubs", "clubs"), ("members", "members"), ("results", "week-1")):
        week_1(f"import {kind} fixtures/month/{name}.csv")
    assert week_1.json("history") == before


def test_a_deduction_is_no_option_and_a_retry_key_may_follow_the_command(week_1):
    for _ in range(2):
        week_1("adjust cranes -1.5 --reason late --retry-key once")
    assert week_1.json("standings --island bronze")[-1]["points"] == -1.5


def test_refusals_exit_1_and_wrong_usage_2(week_1):
    before = week_1.json("history")
    for command, code, message in [
        ("signup anchors", 1, "sign-up"),
        ("status heron", 1, "did you mean 'herons'"),
        ("standings --island gray", 1, "did you mean 'grey'"),
        ("standings --season 99999999999999999999", 1, "no season"),
        ("standings --as-of yesterday", 1, "not a time"),
        ("schedule March", 1, "YYYY-MM"),
        ("import results missing.csv", 1, "no such file"),
        ("init", 1, "never overwritten"),
        ("demo --clubs 5", 1, "not a demo"),
        ("signup", 2, "--all"),
        ("void S7-grey-weekly-1-001 --reason x --keep --redo", 2, "only one"),
        ("standings --format xml", 2, "xml"),
    ]:
        assert week_1(command, code) == ""
        assert message in week_1.err, command
        assert week_1.json("history") == before, command


def test_reading_never_creates_a_database_and_nor_does_a_refused_init(season, tmp_path):
    season("standings", 1)
    assert "season init" in season.err
    season("init --timezone Mars/Olympus", 1)
    assert [path.name for path in tmp_path.iterdir()] == ["fixtures"]


def test_the_demo_fights_its_final_can_be_run_again_and_is_the_same_in_any_process(season, tmp_path):
    shown = season("demo --clubs 12 --seasons 1")
    assert all(part in shown for part in ("黄金天宫", "Golden Palace's final", "One club's way"))
    history = season("history --format jsonl")
    again = run(
        "demo --clubs 12 --seasons 1", tmp_path, env=os.environ | {"PYTHONHASHSEED": "7", "LC_ALL": "C"}
    )
    assert again.stdout == shown
    assert season("history --format jsonl") == history
    season("replay --check")
    with open_league(tmp_path / "season.db") as league:
        (final,) = league.fixtures(island="golden", week=5)
        assert league.battles.state(final.battlefield).phase == "ended"
        assert sum(row.kills for row in league.rankings(final.battlefield)) > 0


@pytest.mark.parametrize(
    "command", ["--help", "rules list", "map check first-descent", "battle check-map salt"]
)
def test_what_needs_no_league_does_not_load_the_database_libraries(command):
    line = [sys.executable, "-X", "importtime", "-m", "season", *command.split()]
    imports = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    loaded = {row.rpartition("|")[2].strip() for row in imports.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"sqlalchemy", "numpy", "fastapi"}


def test_a_demo_under_way_leaves_something_to_see_and_to_do(season, tmp_path):
    season("demo --clubs 12 --seasons 1 --under-way")
    with open_league(tmp_path / "season.db") as league:
        assert [row.state for row in league.seasons()] == ["closed", "open"]
        assert {row.state for row in league.fixtures(open=True)} == {"overdue"}
        assert league.battles.feed(re.search(r"/battlefields/(\S+)", season.err)[1], limit=1)
        assert access.find_caller(league, re.search(r"/sign-in\S*#(\S+)", season.err)[1]).role == "admin"
        assert league.runs.find()
