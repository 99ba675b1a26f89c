"""What becomes of a file once it reaches a league."""

import sqlite3
from contextlib import closing
from datetime import date

import pytest

import season
from season import ClubInput, ReadOptions
from tests.files.builders import csv
from tests.league.builders import make, rules, to_week

KOREAN = csv("club", "서울", "부산갈매기", encoding="cp949")


def test_an_import_that_was_not_utf8_says_how_it_was_read(tmp_path):
    with make(tmp_path, months=0) as league:
        (note,) = league.import_clubs(KOREAN).notes
        assert note.startswith("t.csv: it was read as euc-kr; ")
        assert {row.club for row in league.clubs()} == {"서울", "부산갈매기"}
        assert league.import_clubs(csv("club", "서울")).notes == ()
        assert league.import_clubs(csv("club", "서울"), options=ReadOptions(encoding="UTF8")).notes == ()
        members = csv("club,member", "서울,a", encoding="utf-16")
        assert "was read as utf-16le" in league.import_members(members).notes[0]


@pytest.mark.parametrize("header", ["club,member", "구단,선수"])
def test_a_refusal_that_quotes_the_file_says_how_it_was_read(tmp_path, header):
    with make(tmp_path, months=0) as league, pytest.raises(season.BadInput, match="was read as euc-kr"):
        league.import_members(csv(header, "부산갈매기,서울", encoding="cp949"))


def test_how_a_file_was_read_is_no_part_of_the_request(tmp_path):
    with make(tmp_path, months=0) as league:
        once = league.acting(retry_key="k")
        assert once.import_clubs([ClubInput("서울"), ClubInput("부산갈매기")]).changed == 2
        assert once.import_clubs(KOREAN).changed == 2


@pytest.mark.parametrize("year", [1888, 1966])
def test_a_season_of_any_year_imports(location, tmp_path, year):
    file = csv("date,home,away,home_score,away_score", f"{year}-09-08,a,b,2,1", f"{year}-09-15,b,a,3,0")
    with season.create(location, rules="football", manual_clock=f"{year}-07-01") as league:
        league.import_history(file)
        assert [row.club for row in league.standings()] == ["b", "a"]
        assert [row.club for row in league.standings(as_of=date(year, 9, 10))] == ["a", "b"]
        assert league.check_replay() == []
        league.export_log(tmp_path / "log.jsonl")
        with season.import_log(tmp_path / "copy.db", tmp_path / "log.jsonl") as copy:
            assert copy.calendar(season=1) == league.calendar(season=1) != []


def test_a_stored_zone_that_this_machine_lacks_is_named(tmp_path):
    make(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / "league.db")) as db, db:
        db.execute("UPDATE league SET timezone = 'Mars/Olympus'")
    with season.open(tmp_path / "league.db") as league, pytest.raises(season.Refusal, match="Mars/Olympus"):
        league.calendar()


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [(" = ", " =\xa0", "no-break"), ("\n", "\r", "line ends"), ("# ", "```toml\n# ", "lines of ```")],
)
def test_a_pasted_rulebook_is_told_what_came_along(old, new, advice):
    with pytest.raises(season.BadInput, match=advice):
        season.load_rulebook(rules(edit=(old, new)))


@pytest.mark.parametrize("zone", ["localtime", "posixrules"])
def test_a_zone_that_only_this_machine_knows_is_refused(tmp_path, zone):
    with pytest.raises(season.Refusal, match=f"there is no time zone '{zone}'"):
        season.create(tmp_path / "l.db", timezone=zone)
    with pytest.raises(season.BadInput, match=f"there is no time zone '{zone}'"):
        season.create(tmp_path / "l.db", rules=rules(zone=("Asia/Shanghai", zone)))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["9,", "8,", ",", "6,"], "has no score"),
        (["9,1", "8,2", "7,", "6,4"], "has none"),
        (["9,1", "8,2", "7,9", "6,3"], "nobody has place 4"),
    ],
)
def test_a_fault_of_one_club_is_put_on_its_line(tmp_path, cells, cause):
    with make(tmp_path, grey=4) as league:
        to_week(league, 1)
        (field,) = league.fixtures(open=True)
        lines = [f"{field.battlefield},{club},{rest}" for club, rest in zip(field.clubs, cells, strict=True)]
        with pytest.raises(season.BadInput, match=f"^t.csv, line 4: .*{cause}"):
            league.import_results(csv("battlefield,club,score,place", *lines))


def test_a_fault_of_one_club_in_a_history_is_put_on_its_line(tmp_path):
    lines = [f"1,2016-03-20,{club},{place}" for club, place in zip("abcd", (1, 2, 2, 4), strict=True)]
    with (
        season.create(tmp_path / "l.db", rules="grand-prix", manual_clock="2016-01-01") as league,
        pytest.raises(season.BadInput, match=r"line 4: .*both have place 2"),
    ):
        league.import_history(csv("round,date,club,place", *lines))


def test_a_rulebook_of_thousands_of_faults_lists_the_first():
    text = "".join(f"key{number} = 1\n" for number in range(1_500)) + season.rulebook_text("football")
    with pytest.raises(season.BadInput) as refused:
        season.load_rulebook(season.Upload("r.toml", text.encode()))
    assert str(refused.value.problems[-1]) == "r.toml: there are 500 more faults"
