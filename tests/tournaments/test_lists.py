"""A season that goes by a published list of matches."""

from dataclasses import replace
from datetime import date, time, timedelta
from itertools import combinations

import pytest
from icalendar import Calendar

import season
from season import BadInput, ClubInput, FixtureInput, MatchInput, Refusal, Upload
from season.web.calendars import feed
from tests.cli.shell import ROOT
from tests.league import builders
from tests.web.servers import serving

BOOKS = ROOT / "fixtures" / "rulebooks"
SATURDAY = date(2020, 9, 5)
# Four clubs, at home and away.
ROUNDS = ["ab cd", "ac db", "ad bc", "ba dc", "ca bd", "da cb"]


def make(where, rules="football", clock="2020-08-01"):
    return season.create(where / "season.db", rules=rules, seed=1, manual_clock=clock)


def listed(played=0, rounds=ROUNDS, first=SATURDAY):
    """A round a week. The earlier letter wins 2–0."""
    return [
        FixtureInput(
            *pair,
            *((2 * (pair[0] < pair[1]), 2 * (pair[0] > pair[1])) if week <= played else (None, None)),
            date=first + timedelta(weeks=week - 1),
            time=time(15),
            round=f"Round {week}",
        )
        for week, pairs in enumerate(rounds, 1)
        for pair in pairs.split()
    ]


def match(league, pair):
    (found,) = (row for row in league.fixtures() if row.clubs == tuple(pair))
    return found


def points(league, **options):
    return {row.club: row.points for row in league.standings(**options)}


def states(league):
    return [row.state for row in league.seasons()]


def changes_nothing(league, rows, **options):
    before = league.about().events
    return league.import_fixtures(rows, **options).changed == 0 and league.about().events == before


def test_week_by_week_to_the_close_and_no_further(location):
    league = season.create(location, rules="football", manual_clock="2020-08-01")
    for week in range(7):
        assert league.import_fixtures(listed(week)).changed == (2 if week else 12)
        assert changes_nothing(league, listed(week))
        assert len(league.fixtures(open=True)) == 12 - 2 * week
    assert (states(league), points(league)) == (["closed"], {"a": 18, "b": 12, "c": 6, "d": 0})
    assert changes_nothing(league, listed(3))
    assert league.about().now.isoformat() == "2020-10-10T15:00:00+00:00"
    assert points(league, as_of="2020-09-13") == {"a": 6, "b": 3, "c": 3, "d": 0}
    assert league.check_replay() == []
    league.close()


def test_the_next_years_list_is_the_next_season_and_has_only_its_own_clubs(tmp_path):
    league = make(tmp_path)
    league.import_fixtures(listed(5))
    with pytest.raises(Refusal, match="not season 1's, which is still open"):
        league.import_fixtures(listed(0, first=date(2021, 9, 4)))
    league.import_fixtures(listed(6))
    league.import_fixtures(listed(1, [pairs.replace("d", "e") for pairs in ROUNDS], date(2021, 9, 4)))
    assert (states(league), points(league)) == (["closed", "open"], {"a": 3, "c": 3, "b": 0, "e": 0})
    assert changes_nothing(league, listed(6))


@pytest.mark.parametrize("played", [2, 6])
@pytest.mark.parametrize("dated", [True, False])
def test_a_changed_result_asks_for_amend_and_then_stands(tmp_path, played, dated):
    league, rows = make(tmp_path), [row if dated else replace(row, date=None) for row in listed(played)]
    league.import_fixtures(rows)
    changed = [replace(rows[0], away_score=3, where="line 2"), *rows[1:]]
    with pytest.raises(BadInput, match=r"line 2.*season amend"):
        league.import_fixtures(changed)
    league.amend([MatchInput("a", "b", 2, 3, battlefield=match(league, "ab").battlefield)], reason="a slip")
    assert changes_nothing(league, changed)
    assert changes_nothing(league, rows)


def test_a_date_moves_later_earlier_or_away_and_the_match_keeps_its_round(tmp_path):
    league, rows = make(tmp_path), listed(1)
    league.import_fixtures(rows)
    for day in (date(2020, 12, 1), date(2020, 9, 8), None):
        rows[-1] = replace(rows[-1], date=day)
        assert league.import_fixtures(rows).changed == 1
        found = match(league, "cb")
        assert (found.starts and found.starts.date(), found.week, found.label) == (day, 6, "Round 6")
    league.report("c", 1, "b", 1, battlefield=found.battlefield)
    assert changes_nothing(league, rows)
    assert league.check_replay() == []


@pytest.mark.parametrize(
    ("names", "weeks"),
    [
        (["East 1", "West 1", "East 2", "West 2"], [1, 1, 2, 2]),
        (["Apertura 1", "Apertura 1", "Clausura 1", "Clausura 1"], [1, 1, 2, 2]),
        (["2020/21, 7", "2020/21, 7", "Round of 16", "Round of 16"], [7, 7, 8, 8]),
        (["Spring", "Spring", "Spring", "Spring"], [1, 1, 1, 1]),
        ([None] * 4, [1, 1, 2, 2]),
    ],
)
def test_a_match_has_the_week_of_its_rounds_name(tmp_path, names, weeks):
    league, rows = make(tmp_path), listed(0, ROUNDS[:2])
    league.import_fixtures(replace(row, round=name) for row, name in zip(rows, names, strict=True))
    assert [match(league, row.home + row.away).week for row in rows] == weeks


def test_a_postponement_stands_until_the_list_has_something_new(tmp_path):
    league = make(tmp_path)
    league.import_fixtures(listed(1))
    league.postpone(match(league, "ac").battlefield, to="2020-09-16T19:45", reason="fog")
    assert changes_nothing(league, listed(1))
    league.import_fixtures(listed(2))
    assert (match(league, "ac").starts.day, points(league)["a"]) == (12, 6)


def test_a_new_row_joins_its_round_a_lost_one_is_noted_and_a_venue_may_change(tmp_path):
    league, rows = make(tmp_path), listed(1)
    league.import_fixtures([row for row in rows if row is not rows[3]])
    rows[4], rows[10] = replace(rows[4], home="d", away="a"), replace(rows[10], home="a", away="d")
    done = league.import_fixtures(rows[:-1])
    assert done.summary == "season 1: 1 battlefield added, 2 moved, 0 results recorded"
    assert "no longer in the list, and kept until you use `season void`: c v b" in done.notes
    assert [match(league, pair).week for pair in ("db", "da", "ad", "cb")] == [2, 3, 6, 6]


def test_results_so_far_keep_the_season_open_until_there_are_enough_or_it_is_said(tmp_path):
    league = make(tmp_path)
    for weeks in (1, 3):
        done = league.import_fixtures(listed(weeks)[: 2 * weeks])
        assert f"has {2 * weeks} of the 12 battlefields" in done.notes[0]
        assert states(league) == ["open"]
    league.import_fixtures(listed(3)[:6], complete=True)
    assert states(league) == ["closed"]
    with pytest.raises(BadInput, match="season 1 is over without b v a"):
        league.import_fixtures(listed(3)[:8])


@pytest.mark.parametrize(("complete", "state"), [(None, "closed"), (False, "open")])
def test_a_short_list_with_matches_to_come_ends_with_them(tmp_path, complete, state):
    league = make(tmp_path)
    league.import_fixtures(listed(2, ROUNDS[:3]), complete=complete)
    league.import_fixtures(listed(3, ROUNDS[:3]))
    assert states(league) == [state]


def test_a_club_that_comes_later_is_seated_and_one_that_is_renamed_is_refused(tmp_path):
    league = make(tmp_path)
    league.import_fixtures(listed(1, ["ab cd"]))
    league.import_fixtures(listed(2, ["ab cd", "ae"]))
    assert points(league) == {"a": 6, "c": 3, "b": 0, "d": 0, "e": 0}
    with pytest.raises(BadInput, match="'x' is new, and 'b' no longer in the list"):
        league.import_fixtures(listed(2, ["ax cd", "ae"]))
    league.update_club("b", name="x")
    assert changes_nothing(league, listed(2, ["ax cd", "ae"]))


def test_the_other_commands_work_on_a_listed_season(tmp_path):
    league = make(tmp_path)
    league.import_fixtures(listed(1))
    assert (league.status("a").starts.day, league.status("a").week) == (12, 2)
    assert [row.starts.day for row in league.calendar() if row.starts] == [5, 12, 19, 26, 3, 10]
    with pytest.raises(Refusal, match="before its battle starts"):
        league.report("a", 1, "c", 0)
    league.advance(to="2020-09-13")
    assert [(item.subject, item.state) for item in league.health().waiting] == [
        ("S1-league-match-2", "overdue")
    ]
    league.report("a", 2, "c", 0)
    league.import_results([MatchInput("d", "b", 0, 2)])
    assert (league.health().waiting, league.start().changed) == ((), 0)
    assert changes_nothing(league, listed(2))
    for club, count in ((None, 12), ("a", 6)):
        events = Calendar.from_ical(feed(league, None, club, None, "en")).walk("VEVENT")
        assert len({event["uid"] for event in events}) == count
        assert {event.end - event.start for event in events} == {timedelta(hours=2)}


def test_on_the_real_clock_results_are_recorded_now_and_none_is_in_the_future(tmp_path):
    league = make(tmp_path, clock=None)
    first = league.about().now.date() - timedelta(days=10)
    with pytest.raises(BadInput, match="is not played until"):
        league.import_fixtures(listed(3, first=first))
    assert league.clubs() == []
    assert "4 results recorded as of now" in league.import_fixtures(listed(2, first=first)).notes[0]
    assert (points(league)["a"], league.status("a").starts.date()) == (6, first + timedelta(weeks=2))


def test_a_list_takes_the_place_of_a_season_of_which_nothing_is_played(tmp_path):
    league = make(tmp_path)
    league.import_clubs(ClubInput(club) for club in "abcde")
    league.schedule("2020-09")
    league.advance(to="2020-09-01")
    league.import_fixtures(listed(6))
    assert (states(league), points(league)) == (["closed"], {"a": 18, "b": 12, "c": 6, "d": 0, "e": 0})
    assert league.check_replay() == []


@pytest.mark.parametrize(
    ("rules", "rows", "message"),
    [
        ("grand-prix", listed(), "--rules football"),
        ("football", [], "no matches"),
        ("football", [FixtureInput("a", "a")], "cannot play itself"),
        ("football", [FixtureInput("a", "b", 1)], "away_score is empty"),
        ("football", [*listed(1), listed(1)[0]], "in the list twice"),
        ("football", [FixtureInput("Hull", "b"), FixtureInput("b", "hull")], "spelt 'Hull'"),
        ("football", [FixtureInput("a", "b", island="E0"), FixtureInput("c", "d", island="E1")], "has one"),
        (BOOKS / "championship.toml", listed(), "nothing says which island"),
        ("cup", [FixtureInput("a", "b", 1, 1, SATURDAY)], "winner"),
        ("cup", listed(1, ["ab cd", "ac", "ef bd", "ae bf", "ag bh"]), "no knockout"),
    ],
)
def test_a_list_that_does_not_fit_changes_nothing(tmp_path, rules, rows, message):
    league = make(tmp_path, rules)
    with pytest.raises(Refusal, match=message):
        league.import_fixtures(rows)
    assert (league.clubs(), league.seasons(), league.about().now.month) == ([], [], 8)


PLAY_OFF = (
    builders.rules("football").data.decode()
    + """
[[islands.stages]]
id = "playoff"
enter = "table"
cut = { top = 2 }
format = "single-elimination"
legs = 2
away_goals = true
in_table = false
"""
)


def test_a_play_off_waits_for_its_field_and_takes_its_sides_from_the_list(tmp_path):
    league = make(tmp_path, Upload("rules.toml", PLAY_OFF.encode()))
    # By the rules b, the lower, would be at home first. Level on aggregate, b has more away goals.
    legs = [
        FixtureInput("a", "b", 3, 2, date(2020, 11, 1), round="Final"),
        FixtureInput("b", "a", 1, 0, date(2020, 11, 8), round="Final"),
    ]
    blank = [replace(leg, home_score=None, away_score=None) for leg in legs]
    assert "a v b; b v a" in league.import_fixtures([*listed(5), *blank]).notes[0]
    league.import_fixtures([*listed(6), *blank])
    assert [(row.clubs, row.starts.day) for row in league.fixtures(open=True)] == [(("a", "b"), 1)]
    assert changes_nothing(league, [*listed(6), *blank])
    league.import_fixtures([*listed(6), *legs])
    assert [row.club for row in league.bracket() if row.next == "champion"] == ["b"]
    assert changes_nothing(league, [*listed(6), *legs])
    assert league.check_replay() == []


def test_a_split_that_is_redone_waits_for_its_list_again(tmp_path):
    book = (
        (BOOKS / "scottish-premiership.toml").read_text("utf-8").replace("= 6", "= 2").replace("= 3", "= 1")
    )
    league = make(tmp_path, Upload("rules.toml", book.encode()))
    league.import_fixtures(listed(3, [*ROUNDS[:3], "ba dc"]))
    league.amend([MatchInput("b", "c", 0, 1)], reason="a slip", published="redo")
    assert (states(league), league.fixtures(open=True)) == (["open"], [])
    league.import_fixtures(listed(4, [*ROUNDS[:3], "ca db"]))
    assert (states(league), [row.club for row in league.standings()]) == (["closed"], list("acbd"))


def test_the_list_goes_on_when_one_of_its_clubs_has_disbanded(tmp_path):
    league = make(tmp_path)
    league.import_fixtures(listed(1))
    league.disband("d")
    assert league.import_fixtures(listed(2)).changed == 2


def test_a_cup_that_has_begun_keeps_its_bracket_and_takes_the_times(tmp_path):
    league = make(tmp_path, "cup")
    league.import_clubs(ClubInput(club, seed=seed) for seed, club in enumerate("abcd", 1))
    league.start()
    league.import_fixtures(listed(1, ["da bc", "ba"]))
    assert [match(league, pair).starts.day for pair in ("da", "bc", "ba")] == [5, 5, 12]


def test_a_cup_takes_its_bracket_from_its_list(tmp_path):
    league, rounds = make(tmp_path, "cup"), ["ah gb cf de", "ab cd"]
    league.import_fixtures([*listed(0, rounds[:1]), FixtureInput("TBD", "TBD")])
    league.import_fixtures(listed(2, rounds))
    league.import_fixtures(listed(4, [*rounds, "db", "ca"]))
    assert [(row.rank, row.club) for row in league.standings()][:5] == [*enumerate("acbde", 1)]
    assert states(league) == ["closed"]


@pytest.mark.parametrize(
    "rules", ["football", Upload("rules.toml", PLAY_OFF.encode())], ids=["table", "play-off"]
)
def test_odds_play_the_matches_of_the_list_and_those_that_it_has_yet_to_give(tmp_path, rules):
    league, rows = make(tmp_path, rules), listed(3)[:6]
    # On 9, 6, 3 and 0 points, with nine to play for.
    league.import_fixtures(rows)
    odds = {row.club: row for row in league.odds(futures=300, seed=1)}
    assert [odds[club].first_verdict for club in "abcd"] == [None] * 4
    assert 0 < odds["b"].first < odds["a"].first < 1
    # Now two matches are all that is left, and a is in neither.
    league.import_fixtures([*rows, *listed(0, ["", "", "", "dc", "cd"])], complete=True)
    odds = {row.club: row for row in league.odds(futures=300, seed=1)}
    assert (odds["b"].first_verdict, odds["d"].first_verdict) == ("out-of-reach", "out-of-reach")
    assert odds["a"].first > 0.5


def test_a_swiss_takes_its_pairings_from_its_list(tmp_path):
    league = make(tmp_path, "swiss")
    league.import_fixtures(listed(0, ["ad bc"]))
    league.import_fixtures(listed(1, ["ad bc"]))
    assert (states(league), league.fixtures(open=True)) == (["open"], [])
    assert sum(row.first > 0 for row in league.odds(futures=200, seed=1)) > 1
    league.import_fixtures(listed(2, ["ad bc", "ab cd"]), complete=True)
    assert (states(league), league.standings()[0].club) == (["closed"], "a")


def tier(clubs, island=None):
    return [MatchInput(home, away, 1, 0, island=island) for home, away in combinations(clubs, 2)]


def test_each_island_waits_for_its_own_list(tmp_path):
    league = make(tmp_path, ROOT / "fixtures" / "pyramid" / "pyramid.toml")
    assert "second waits for its list" in league.import_fixtures(tier("abcdef"), island="first").notes[0]
    play_offs = [MatchInput("h", "k", 0, 1), MatchInput("i", "j", 1, 0), MatchInput("i", "k", 0, 1)]
    league.import_fixtures(tier("ghijkl") + play_offs, island="second")
    assert {row.club: row.to for row in league.moves()} == {
        "e": "second",
        "f": "second",
        "g": "first",
        "k": "first",
    }


def test_over_http(tmp_path):
    league, file = make(tmp_path), b"home,away,score\ngrey001,b,2-0\nb,grey001,\n"
    league.import_clubs([ClubInput("grey001")])
    with serving(league) as site:
        assert site.game.post("/api/files/fixtures", content=file).status_code == 403
        assert site.admin.post("/api/files/fixtures?complete=false", content=file).json()["changed"] == 3
        assert points(league) == {"grey001": 3, "b": 0}
        for page in (
            "/",
            "/islands/league",
            "/clubs/b",
            "/calendar",
            "/rounds/S1-league-match-unlisted",
            "/calendar.ics",
        ):
            assert site.admin.get(page).status_code == 200
