"""What a table goes by, and the values that its rows show."""

from decimal import Decimal

import pytest

from domain.league import island_table, scoring, table
from domain.league.rulebook import Scoring, Stage
from domain.league.scoring import Report
from domain.league.tally import Tally
from tests.rules.given import Given

STAGE = Stage(id="s", format="round-robin")
# Home first. B has 6 points, A and C have 4, and D has 3.
PLAYED = "a1b0 a2c2 d1a0 b3c0 b1d0 c5d0"


def ranked(order, played=PLAYED, taken_back="", **lots):
    tallies, meetings = {club: Tally(club, "i", lots=lots.get(club, ())) for club in "abcd"}, []
    for results, sign in ((played, 1), (taken_back, -1)):
        for result in results.split():
            reports = {
                club: Report(Decimal(made)) for club, made in zip(result[::2], result[1::2], strict=True)
            }
            lines = table.as_drawn(scoring.score(list(reports), reports, STAGE, Scoring()), list(reports))
            for line in lines:
                tallies[line.club].count(line, lines, True, sign)
            meetings += table.meetings_in(lines, sign)
    return table.rank(tallies.values(), order, meetings)


def shown(word, *args, **options):
    return [(row.tally.club, row.values()[word]) for row in ranked(("points", word), *args, **options)]


@pytest.mark.parametrize(
    ("word", "rows"),
    [
        ("away-score", [("b", 0), ("c", 2), ("a", 0), ("d", 0)]),
        ("conceded", [("b", 1), ("a", 3), ("c", 5), ("d", 6)]),
        ("sonneborn-berger", [("b", 4 + 3), ("a", 6 + 4 / 2), ("c", 3 + 4 / 2), ("d", 4)]),
        ("buchholz-less-lowest", [("b", 4 + 4), ("a", 6 + 4), ("c", 6 + 4), ("d", 6 + 4)]),
        ("head-to-head", [("b", None), ("a", (1, 0, 2)), ("c", (1, 0, 2)), ("d", None)]),
        ("countback", [("b", (1, 1, 2)), ("a", (1, 1, 2)), ("c", (1, 1, 2)), ("d", (1, 2, 2))]),
    ],
)
def test_a_row_shows_the_value_that_ranks_it_and_a_result_taken_back_leaves_no_trace(word, rows):
    assert shown(word) == rows
    assert shown(word, f"{PLAYED} d0c9", "d0c9") == rows


def test_a_bye_is_the_lowest_opponent():
    assert dict(shown("buchholz-less-lowest", "a1b0 c0 b1c0 a0 d0"))["a"] == 3


def test_a_drawing_of_lots_orders_its_own_clubs_whatever_was_drawn_elsewhere():
    lots = {"c": ((1, 1), (2, 2)), "a": ((1, 2),), "d": ((2, 1),)}
    assert shown("lots", **lots) == [("b", None), ("c", 1), ("a", 2), ("d", None)]
    assert [row.tally.club for row in ranked(("lots",), "", **lots)] == list("dcab")


def test_the_worst_results_are_dropped_and_a_missed_week_is_the_worst():
    season = Given("abcd", {"id": "s", "weeks": [1, 2, 3], "enter": "all"}, drop_worst=1)
    season.play("s-1", "abcd").play("s-2", "abcd").play("s-3", "dcb")
    assert [
        (row.tally.club, row.tally.points, row.tally.dropped) for row in island_table.of_island(season)
    ] == [
        ("a", 4 + 4, 0),
        ("b", 3 + 3, 2),
        ("c", 3 + 2, 2),
        ("d", 4 + 1, 1),
    ]
    assert {tally.club: tally.points for tally in season.tallies_before(3)} == {
        "a": 8,
        "b": 6,
        "c": 4,
        "d": 2,
    }
