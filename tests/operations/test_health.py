import json
from datetime import UTC, datetime, timedelta

import pytest

import season
from tests.league.builders import make, to_week
from tests.operations import sprint
from tests.operations.processes import run


def health(tmp_path, *words):
    code, said = run(tmp_path / "league.db", "health", "--format", "jsonl", *words)
    return code, [json.loads(line) for line in said.splitlines() if line.startswith("{")]


def test_a_healthy_league_names_its_next_step(tmp_path):
    make(tmp_path, grey=4).close()
    monday = "2027-03-01T00:00:00+08:00"
    next_ = {"subject": "S7-grey-weekly-1", "state": "next", "since": monday, "detail": "open"}
    assert health(tmp_path) == (0, [next_])


def test_an_overdue_round_fails_the_check(tmp_path):
    with make(tmp_path, bronze=4) as league:
        to_week(league, 1)
    code, rows = health(tmp_path)
    assert (code, rows[0]["subject"], rows[0]["state"]) == (1, "S7-bronze-weekly-1", "overdue")
    assert rows[0]["since"] == "2027-03-06T21:00:00+08:00"


def test_a_stopped_scheduler_fails_the_check_once_patience_runs_out(tmp_path):
    heat = datetime.now(UTC) - timedelta(minutes=10)
    rules, then = sprint.rules(heat, 1_000), heat - timedelta(minutes=1)
    with season.create(tmp_path / "league.db", rules=rules, clock=lambda: then) as league:
        league.schedule(f"{heat:%Y-%m}")
    code, rows = health(tmp_path)
    assert (code, {row["subject"]: row["state"] for row in rows}["S1-high-gala-1"]) == (1, "due")
    assert health(tmp_path, "--patience", "1h")[0] == 0


@pytest.mark.parametrize(("words", "code"), [([], 1), (["--patience", "soon"], 2)])
def test_no_league_and_wrong_usage_fail_and_make_nothing(tmp_path, words, code):
    assert health(tmp_path, *words) == (code, [])
    assert not list(tmp_path.iterdir())
