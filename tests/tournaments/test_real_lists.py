"""Real seasons from their published lists, and past seasons that have more than one table."""

import csv
import json
from datetime import date
from pathlib import Path

import pytest

import season
from season import ClubInput, MatchInput, Refusal, Upload
from tests.cli.shell import ROOT
from tests.league.test_past_seasons import REFERENCE, needs_reference
from tests.tournaments.test_lists import BOOKS, changes_nothing, states, tier

PYRAMID = ROOT / "fixtures" / "pyramid" / "pyramid.toml"
PREMIER, CHAMPIONSHIP, SCOTLAND = (
    Path(REFERENCE or "", "fixtures", f"{name}.csv")
    for name in ("2025-26.en.1", "2024-25.en.2", "2024-25.sco.1")
)


def make(where, rules):
    return season.create(
        where / "season.db", rules=rules, timezone="Europe/London", manual_clock="1990-01-01"
    )


def read(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def as_json(rows):
    return Upload("list.json", json.dumps(rows).encode())


def dated(rows):
    return {
        (row["home"], row["away"]): (f"{row['date']} {row['time'] or '12:00'}", row["round"]) for row in rows
    }


@needs_reference
def test_the_premier_league_comes_in_half_played_and_takes_a_weeks_more_results(tmp_path):
    league, rows = make(tmp_path, "football"), read(PREMIER)
    blank = {"home_score": "", "away_score": ""}
    league.import_fixtures(as_json([row | blank if row["date"] > "2026-03-02" else row for row in rows]))
    assert league.import_fixtures(PREMIER).changed == 10
    waiting = league.fixtures(open=True)
    assert (states(league), len(waiting)) == (["open"], 380 - 291)
    assert {row.clubs: (f"{row.starts:%Y-%m-%d %H:%M}", f"Matchday {row.week}") for row in waiting} == dated(
        row for row in rows if not row["home_score"]
    )
    assert league.about().now.date() == max(date.fromisoformat(r["date"]) for r in rows if r["home_score"])
    odds = {row.club: row for row in league.odds(futures=500)}
    assert (odds["Burnley FC"].first_verdict, 0.5 < odds["Arsenal FC"].first < 1) == ("out-of-reach", True)
    by_new_year = sum(row["date"] < "2026" for row in rows)
    assert sum(row.played for row in league.standings(as_of="2025-12-31T23:59")) == 2 * by_new_year

    told = [{key: row[key] for key in ("round", "date", "time")} for row in rows]
    scores = [row["home_score"] and [int(row["home_score"]), int(row["away_score"])] for row in rows]
    one_column = [
        when | {"home": row["home"], "away": row["away"], "score": "–".join(map(str, score))}
        for when, row, score in zip(told, rows, scores, strict=True)
    ]
    openfootball = [
        when | {"team1": row["home"], "team2": row["away"], "score": {"ft": score} if score else {}}
        for when, row, score in zip(told, rows, scores, strict=True)
    ]
    assert changes_nothing(league, as_json(one_column))
    assert changes_nothing(league, as_json({"name": "Premier League", "matches": openfootball}))


@needs_reference
def test_the_championship_sends_up_two_and_the_winner_of_its_play_offs(tmp_path):
    league = make(tmp_path, BOOKS / "championship.toml")
    league.import_fixtures(CHAMPIONSHIP, island="championship")
    league.import_fixtures(CHAMPIONSHIP, complete=True)
    assert {row.club for row in league.moves()} == {"Leeds United FC", "Burnley FC", "Sunderland AFC"}
    assert [(row.club, row.points, row.played) for row in league.standings(island="championship")][:2] == [
        ("Leeds United FC", 100, 46),
        ("Burnley FC", 100, 46),
    ]
    ties = [row for row in league.fixtures() if row.stage == "playoff"]
    assert {row.clubs: f"{row.starts:%Y-%m-%d %H:%M}" for row in ties} == {
        clubs: when for clubs, (when, _) in dated(read(CHAMPIONSHIP)[-5:]).items()
    }
    assert changes_nothing(league, CHAMPIONSHIP)


def must_be_scotlands_table(league):
    table = [(row.club, row.points, row.played) for row in league.standings()]
    assert (table[0], table[5:7]) == (
        ("Celtic FC", 92, 38),
        [("St. Mirren FC", 50, 38), ("Heart of Midlothian", 52, 38)],
    )
    days = {
        half: {r.starts.date() for r in league.fixtures() if r.stage == half} for half in ("top", "bottom")
    }
    weeks = [{row.week for row in league.fixtures() if row.stage == half} for half in days]
    assert (states(league), weeks) == (["closed"], [set(range(34, 39))] * 2)
    return days


@needs_reference
def test_scotland_waits_for_the_list_of_its_split_in_which_no_club_leaves_its_half(tmp_path):
    league = make(tmp_path, BOOKS / "scottish-premiership.toml")
    league.import_fixtures(as_json(read(SCOTLAND)[:198]))
    assert (states(league), league.fixtures(open=True)) == (["open"], [])
    hearts = next(row for row in league.odds(futures=100) if row.club == "Heart of Midlothian")
    assert (sum(hearts.finishes[:6]), hearts.finishes[6] < 1) == (0, True)
    league.import_fixtures(SCOTLAND)
    days = must_be_scotlands_table(league)
    assert date(2025, 5, 14) in days["top"] & days["bottom"]
    assert changes_nothing(league, SCOTLAND)
    assert league.check_replay() == []


@needs_reference
def test_scotland_drawn_by_the_rules_plays_both_halves_on_the_same_days(tmp_path):
    league, rows = make(tmp_path, BOOKS / "scottish-premiership.toml"), read(SCOTLAND)
    league.import_clubs(ClubInput(club) for club in {row["home"] for row in rows})
    league.schedule("2024-08")
    for week in range(1, 39):
        league.advance(to=next(row.ends for row in league.calendar() if row.week == week))
        pairs = [set(row.clubs) for row in league.fixtures(week=week)]
        today = [rows.pop(next(n for n, r in enumerate(rows) if {r["home"], r["away"]} == p)) for p in pairs]
        names = [row.battlefield for row in league.fixtures(week=week)]
        league.import_results(
            as_json([row | {"battlefield": name} for row, name in zip(today, names, strict=True)])
        )
    days = must_be_scotlands_table(league)
    assert days["top"] == days["bottom"]


@needs_reference
def test_the_shipped_rulebook_takes_meetings_beyond_its_two_legs(tmp_path):
    league = make(tmp_path, "football")
    assert "and 91 more" in league.import_fixtures(SCOTLAND).notes[0]
    assert {row.club: row.points for row in league.standings()}["Heart of Midlothian"] == 52
    assert changes_nothing(league, SCOTLAND)


@needs_reference
@pytest.mark.parametrize(
    ("year", "rules", "grouped"),
    [(2018, "world-cup", False), (2022, "world-cup", True), (1994, BOOKS / "world-cup-1994.toml", True)],
)
def test_a_world_cup_as_a_history(tmp_path, year, rules, grouped):
    league, folder = make(tmp_path, rules), Path(REFERENCE, "world-cup")
    if grouped:
        league.import_clubs(folder / f"{year}.clubs.csv")
    league.import_history(folder / f"{year}.results.csv")
    assert [row.club for row in league.standings()][:4] == [
        r["club"] for r in read(folder / f"{year}.expected.csv")
    ]
    assert {(row.group, row.rank, row.club) for row in league.standings(stage="groups")} == {
        (row["group"], int(row["rank"]), row["club"]) for row in read(folder / f"{year}.groups.expected.csv")
    }
    assert league.import_history(folder / f"{year}.results.csv").changed == 0


PLAY_OFFS = [MatchInput("h", "k", 0, 1), MatchInput("i", "j", 1, 0), MatchInput("i", "k", 0, 1)]


def test_a_pyramid_as_a_history_by_a_column_and_then_by_its_moves(tmp_path):
    league = make(tmp_path, PYRAMID)
    league.import_history(tier("abcdef", "First Division") + tier("ghijkl", "second") + PLAY_OFFS)
    assert {r.club: r.to for r in league.moves()} == {
        "e": "second",
        "f": "second",
        "g": "first",
        "k": "first",
    }
    with pytest.raises(Refusal, match="'e' is on the island second, not first"):
        league.import_history(tier("fedcba", "first"))
    play_offs = [MatchInput("j", "f", 1, 0), MatchInput("i", "h", 1, 0), MatchInput("j", "i", 1, 0)]
    league.import_history(tier("kgdcba") + tier("ljihfe") + play_offs)
    assert {r.club: r.to for r in league.moves(season=2)} == {
        "a": "second",
        "b": "second",
        "l": "first",
        "j": "first",
    }
    assert league.check_replay() == []


def test_a_history_that_the_rules_cannot_play_to_its_end_changes_nothing(tmp_path):
    league = make(tmp_path, PYRAMID)
    with pytest.raises(Refusal, match="the rules have k v i, and the history has no result"):
        league.import_history(tier("abcdef", "first") + tier("ghijkl", "second") + PLAY_OFFS[:2])
    assert league.seasons() == []


@pytest.mark.parametrize(
    ("pairs", "ranks"),
    [
        ("ab", "a1 b2"),
        ("ab ac ad ae", "a1 e2 d3 c4 b5"),
        ("ef ab cd ac eg ae", "a1 e2 c3 g3 b5 d5 f5"),
        ("ab cd db ac", "a1 c2 d3 b4"),
        ("ab cd ac db", "a1 c2 d3 b4"),
    ],
)
def test_a_cup_as_a_history_has_the_bracket_that_its_results_show(tmp_path, pairs, ranks):
    league = make(tmp_path, "cup")
    league.import_history(MatchInput(*pair, 1, 0) for pair in pairs.split())
    assert sorted(f"{row.club}{row.rank}" for row in league.standings()) == sorted(ranks.split())
    assert states(league) == ["closed"]


def test_a_history_with_a_play_off_between_two_islands(tmp_path):
    league = make(tmp_path, BOOKS / "relegation-play-off.toml")
    league.import_clubs(ROOT / "fixtures" / "evening" / "divisions.csv")
    rows = read(ROOT / "fixtures" / "evening" / "divisions.results.csv")
    legs = [("Birch", "Elm", "1-0"), ("Elm", "Birch", "2-0")]
    rows += [{"home": home, "away": away, "score": score} for home, away, score in legs]
    league.import_history(as_json(rows))
    assert {"Birch", "Elm"} < {row.club for row in league.moves()}
    assert [row.clubs for row in league.fixtures()][-2:] == [leg[:2] for leg in legs]
