"""Published lists of matches, and openfootball's JSON."""

import csv
import json
import os
from datetime import date, datetime, time, timedelta, timezone
from pathlib import Path

import pytest

from season import Upload
from season.files.source import ReadOptions
from season.files.table import read_table
from season.league.inputs import FIXTURES, HISTORY, RESULTS, FixtureInput, MatchInput
from tests.files.builders import workbook

DAY = date(2027, 3, 13)


def read(text, table=FIXTURES):
    text = text if isinstance(text, str) else json.dumps(text)
    return read_table(Upload("list", text.encode()), table, ReadOptions())


def rows(text, table=FIXTURES):
    sheet = read(text, table)
    assert sheet.problems == []
    return sheet.rows


def at(hour, minute, offset):
    return time(hour, minute, tzinfo=timezone(timedelta(hours=offset)))


def test_two_clubs_are_enough_and_a_round_is_text():
    assert rows("home,away\na,b") == [FixtureInput("a", "b")]
    assert rows('round,home,away\n"Regular, Matchday 1",a,b')[0].round == "Regular, Matchday 1"


def test_played_and_unplayed_matches_come_in_one_list():
    played, *rest = rows(
        "Date;Time;Home;Score;Away\n13/03/2027;15:00;a;0–3;b\nTBD;tbc;c;P-P;d\npostponed;;c;v;d"
    )
    assert played == FixtureInput("a", "b", 0, 3, DAY, time=time(15))
    assert rest == [FixtureInput("c", "d")] * 2
    assert rows("home,away,home_score,away_score\na,b,postponed,P")[0].blank


@pytest.mark.parametrize(
    ("cell", "meant"),
    [
        *(
            (cell, time(19, 45))
            for cell in ("19:45", "19.45", "19h45", "7:45 PM", "7.45p.m.", "19:45:00", "下午7:45")
        ),
        ("0.822916667", time(19, 45)),
        ("3pm", time(15)),
        ("12:30 am", time(0, 30)),
        ("0.30", time(0, 30)),
        ("20:00 UTC-6", at(20, 0, -6)),
        ("20:45 CEST", at(20, 45, 2)),
        ("19:45 UTC±0", at(19, 45, 0)),
        ("19:45+05:30", at(19, 45, 5.5)),
    ],
)
def test_times(cell, meant):
    assert rows(f"home,away,time\na,b,{cell}")[0].time.isoformat() == meant.isoformat()


@pytest.mark.parametrize(
    "cell", ["25:00", "19", "19:5", "19:61", "noonish", "15:00 CST", "09:00-11:00", "15:00 am", "####"]
)
def test_what_is_no_time_is_a_fault_of_its_line(cell):
    (fault,) = read(f"home,away,time\na,b,{cell}").problems
    assert f"line 2: time {cell!r} is not a time" in str(fault)


@pytest.mark.parametrize(
    ("cell", "meant"),
    [
        ("2027-03-13 19:45", time(19, 45)),
        ("2027-03-13T19:45:00Z", at(19, 45, 0)),
        ("2027-03-13T19:45:00-05:00", at(19, 45, -5)),
        ('"Sat 13 March 2027, 7:45 pm"', time(19, 45)),
        ("13/03/2027 19:45 CET", at(19, 45, 1)),
        ("2027年3月13日19:45", time(19, 45)),
        ("2027-03-13 00:00:00", None),
    ],
)
def test_a_date_and_a_time_in_one_cell(cell, meant):
    (row,) = rows(f"home,away,date\na,b,{cell}")
    assert (row.date, str(row.time)) == (DAY, str(meant))


def test_a_workbooks_dates_and_times():
    table = [["home", "away", "date", "time"], ["a", "b", DAY, time(19, 45)]]
    table += [["c", "d", datetime.combine(DAY, time(12, 30))], ["e", "f", DAY]]
    sheet = read_table(workbook(list=table), FIXTURES, ReadOptions())
    assert [(row.date, row.time) for row in sheet.rows] == [
        (DAY, time(19, 45)),
        (DAY, time(12, 30)),
        (DAY, None),
    ]


def match(**more):
    return {
        "round": "Final",
        "date": "2027-03-13",
        "team1": "a",
        "team2": "b",
        "goals1": [{"name": "x"}],
    } | more


SHOOT_OUT = {"extra_time": True, "home_penalties": 3, "away_penalties": 4}


@pytest.mark.parametrize("table", [RESULTS, HISTORY])
def test_openfootballs_scores(table):
    scores = [
        {"ft": [2, 1], "ht": [0, 1]},
        [2, 1],
        {"ft": [1, 1], "et": [2, 2], "p": [3, 4]},
        {},
        {"ht": [1, 0]},
    ]
    assert rows({"name": "Cup", "matches": [*(match(score=score) for score in scores), match()]}, table) == [
        *[MatchInput("a", "b", 2, 1, DAY)] * 2,
        MatchInput("a", "b", 2, 2, DAY, **SHOOT_OUT),
        *[MatchInput("a", "b", None, None, DAY)] * 3,
    ]


def test_openfootballs_postponed_match_has_no_date_until_it_is_played():
    matches = [
        match(status="postponed", score={}, time="15:00"),
        match(status="postponed", score={"ft": [1, 0]}),
    ]
    assert [(row.date, row.time) for row in rows({"matches": matches})] == [(None, None), (DAY, None)]


def test_openfootballs_older_files():
    teams = {"team1": {"name": "a", "code": "AAA"}, "team2": {"name": "b", "code": "BBB"}}
    scores = {
        "score1": 1,
        "score2": 1,
        "score1i": 0,
        "score2i": 0,
        "score1et": 2,
        "score2et": 2,
        "score1p": 3,
        "score2p": 4,
    }
    old = {"num": 1, "date": "2027-03-13", "time": "21:00", "timezone": "UTC+3"} | teams
    rounds = [{"name": "Final", "matches": [old | scores, old | dict.fromkeys(scores)]}]
    assert rows({"name": "Cup", "rounds": rounds}) == [
        FixtureInput("a", "b", 2, 2, DAY, **SHOOT_OUT, time=at(21, 0, 3), round="Final"),
        FixtureInput("a", "b", date=DAY, time=at(21, 0, 3), round="Final"),
    ]


@pytest.mark.parametrize("score", [{"ft": [1]}, {"ft": 3}, [1, 2, 3], {"ft": [[1], 2]}, {"ft": ["x", 2]}])
def test_a_score_that_is_not_two_numbers_is_a_fault_of_its_item(score):
    (fault,) = read({"matches": [match(score=[0, 0]), match(score=score)]}).problems
    assert "item 2: home_score" in str(fault)


@pytest.mark.parametrize("name", ["2024-25.en.2", "2024-25.sco.1", "2025-26.en.1"])
def test_published_lists(name):
    path = Path(
        os.environ.get("SEASON_REFERENCE_DATA") or pytest.skip("no reference data"), "fixtures", f"{name}.csv"
    )
    sheet = read_table(path, FIXTURES, ReadOptions())
    assert [
        [r.round, str(r.date), f"{r.time:%H:%M}" if r.time else "", r.home, r.away]
        + ["" if score is None else str(score) for score in (r.home_score, r.away_score)]
        for r in sheet.rows
    ] == list(csv.reader(path.read_text("utf-8").splitlines()))[1:]
