"""How the benchmark judges today's figures beside a release's, and what its floor writes."""

import sqlite3
from contextlib import closing

import pytest

from benchmarks import floor
from benchmarks.leagues import copy
from benchmarks.release import compared
from benchmarks.report import Figure
from benchmarks.rows import cohorts


def rounds(*measured):
    return [[Figure("work", one)] for one in measured]


@pytest.mark.parametrize(
    ("today", "release", "ratio", "verdict"),
    [
        (["1.05 s, 9.0 MiB"], ["1,000.0 ms, 1.0 MiB"], "1.05×", "met"),
        (["1,200.0 MiB"], ["1,000.0 MiB"], "1.20×", "missed"),
        (["50 a second, p99 1.00 ms"], ["100 a second, p99 9.00 ms"], "2.00×", "missed"),
        (["9.00 s", "1.00 s", "2.00 s"], ["4.00 s", "5.00 s", "1.00 s"], "0.50×", "met"),
    ],
)
def test_the_ratio_is_of_the_median_costs(today, release, ratio, verdict):
    (figure,) = compared(rounds(*today), rounds(*release))
    assert (figure.ratio, figure.verdict) == (ratio, verdict)


def test_a_row_that_failed_on_one_side_is_not_met():
    failed, measured = (
        [Figure("`row`", verdict="failed: WrongWork")],
        [Figure("a", "1.00 s"), Figure("b", "1.00 s")],
    )
    assert [figure.verdict for figure in compared([failed], [measured])] == [
        "failed: WrongWork",
        "not measured: one side lacks this figure",
    ]


def test_the_floor_of_a_close_leaves_the_same_league(tmp_path):
    cohorts.fill(closed := tmp_path / "closed.db", 100)
    eve = copy(closed, tmp_path / "eve.db")
    cohorts.close(closed)
    _, written = floor.catch_up(eve, closed)
    assert (written["clubs"], written["scores"]) == (24, 0)
    with closing(sqlite3.connect(eve)) as raw, closing(sqlite3.connect(closed)) as ours:
        assert list(raw.iterdump()) == list(ours.iterdump())
