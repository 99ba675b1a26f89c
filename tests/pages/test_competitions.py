"""Each kind of competition looks like itself, and a table is of the season and the day that were asked for."""

import re
from datetime import date, time

import pytest

import season
from season import FixtureInput, MatchInput
from season.api.doors import access
from tests.league import builders
from tests.pages.sites import serving
from tests.tournaments.books import by_name, started
from tests.tournaments.test_odds import BOOKS, field

LEAGUE = "/islands/league"
DAYS = [
    (date(2023, 12, 23), ("Villa", "Ham", 0, 2), ("Luton", "Spurs", 1, 1)),
    (date(2023, 12, 30), ("Spurs", "Villa", 3, 0), ("Ham", "Luton", 0, 1)),
    (date(2024, 1, 6), ("Villa", "Luton", None, None), ("Ham", "Spurs", None, None)),
]


def rows(site, address):
    """Of the page's tables, each as the words of its cells."""
    found = re.findall(r"<tr[ >].*?</tr>", site.http.get(address).text, re.S)
    return [" ".join(re.sub("<.*?>", " ", row).split()) for row in found]


@pytest.fixture(scope="module")
def football(tmp_path_factory):
    where = tmp_path_factory.mktemp("football") / "league.db"
    league = season.create(where, rules="football", manual_clock="2024-01-01")
    league.import_fixtures(
        FixtureInput(
            round=str(number), date=day, time=time(15), home=home, away=away, home_score=x, away_score=y
        )
        for number, (day, *matches) in enumerate(DAYS, 1)
        for home, away, x, y in matches
    )
    league.adjust("Ham", -1, reason="late accounts", published="keep")
    with serving(league) as site:
        yield site


def test_a_football_table_has_goal_difference_form_deductions_and_its_years(football):
    table = rows(football, LEAGUE)
    assert table[0].startswith("# Club P W D L F A +/− Pts Form")
    for row, expected in zip(
        table[1:],
        [
            "1 Spurs 2 1 1 0 4 1 +3 4 D W",
            "2 Luton 2 1 1 0 2 1 +1 4 D W",
            "3 Ham −1 2 1 0 1 2 1 +1 2 W L",
            "4 Villa 2 0 0 2 0 5 −5 0 L L",
        ],
        strict=True,
    ):
        assert row.startswith(expected)
    text = football.read(LEAGUE).text
    assert "Ham −1: late accounts" in text and "2023–24" in text


def test_a_match_has_its_home_side_first_and_its_match_day_wherever_it_is_shown(football):
    match = football.league.fixtures(club="Villa")[0]
    pages = [f"/battlefields/{match.battlefield}", f"/rounds/{match.round}", f"{LEAGUE}/matches?week=1"]
    for address in [*pages, "/clubs/Ham"]:
        text = football.read(address).text
        assert "Villa 0–2 Ham" in text and "Match day 1" in text, address
        assert not re.search("battlefield|week |Drawn", text, re.I), address
    assert "Villa 15:00 Luton" in football.read("/").text
    assert re.findall(r"Match day (\d)", football.read("/calendar").text) == ["1", "2", "3"]


def test_a_crosstable_has_home_matches_in_rows_and_a_chart_the_ranks_after_each_day(football):
    assert rows(football, f"{LEAGUE}/crosstable")[1:] == [
        "1 Spurs 4 3–0",
        "2 Luton 4 1–1",
        "3 Ham 2 v 0–1",
        "4 Villa 0 v 0–2",
    ]
    # Spurs and Luton are level in everything after their draw.
    assert rows(football, f"{LEAGUE}/chart")[1:] == ["Spurs 2 1", "Luton 2 2", "Ham 1 3", "Villa 4 4"]


@pytest.mark.parametrize("view", ["", "/matches", "/crosstable", "/chart"])
def test_every_view_is_live_and_can_be_embedded_in_both_languages(football, view):
    for language in ("en", "zh"):
        framed = f"/embed{LEAGUE}{view}?lang={language}"
        page = football.http.get(f"{LEAGUE}{view}", headers={"Accept-Language": language}).text
        assert football.url + framed in page and not re.search(r"\bNone\b", page)
        assert "data-swap" in football.read(framed).all("main")[0]


def test_a_past_season_that_has_only_days_counts_no_weeks(location):
    league = season.create(location, rules="football", manual_clock="2023-07-01")
    league.import_history(
        MatchInput(home, away, 1, 0, date=day)
        for home, away, day in [
            ("a", "b", date(2023, 8, 11)),
            ("c", "a", date(2023, 8, 12)),
            ("b", "c", date(2023, 9, 2)),
        ]
    )
    with serving(league) as site:
        for address in ("/", "/calendar", f"{LEAGUE}/matches", f"{LEAGUE}/chart", "/clubs/a"):
            assert not re.search(r"(week|match day|round) \d", site.read(address).text, re.I), address
        assert re.findall(r"(\w+) 2023 League", site.read("/calendar").text) == ["Aug", "Sep"]


def test_a_swiss_crosstable_has_each_round_s_result_and_opponent(tmp_path):
    league = started(tmp_path, "swiss", "abc")
    league.report("a", 0, "b", 1)
    ranks = {row.club: row.rank for row in league.standings()}
    with serving(league) as site:
        table = {row.split()[1]: row.replace(" ⌂", "") for row in rows(site, "/islands/swiss/crosstable")}
        a, b, c = map(ranks.get, "abc")
        # Only the loser can have the second bye.
        assert table["a"].startswith(f"{a} a 1 L {b} W Bye")
        assert table["b"].startswith(f"{b} b 1 W {a} v {c}")
        assert table["c"].startswith(f"{c} c 1 W Bye v {b}")


def test_a_split_league_shows_its_top_half_first_and_what_came_before_last(tmp_path):
    league = field(tmp_path, *BOOKS["split"])
    league.start()
    by_name(league)
    with serving(league) as site:
        assert re.findall(r"(\w+) # ?Club", site.read("/").text)[:3] == ["top", "rest", "league"]


@pytest.fixture(scope="module")
def april(tmp_path_factory):
    """March is over. April has opened, and has no result."""
    league = builders.make(tmp_path_factory.mktemp("april"), months=2, bronze=3)
    builders.play_season(league)
    builders.to_week(league, 1, "draw", 8)
    with serving(league) as site:
        yield site


def test_a_past_date_shows_the_season_of_that_date(april):
    for query in ("as_of=2027-03-07", "as_of=2027-03-07&season=8"):
        page = april.read(f"/islands/bronze?{query}")
        assert "Season 7 ·" in page.text
        assert page.table_links == [f"/clubs/{club}" for club in builders.ids("bronze", 3)]


def test_before_its_first_result_a_season_s_links_lead_to_it_and_an_old_round_s_to_its_own(april):
    def island_links(address):
        return [a["href"] for a in april.read(address).all("a") if a["href"].startswith("/islands/")]

    assert april.league.club("bronze001").island == "blue"
    links = island_links("/clubs/bronze001")
    assert links and all("/clubs/bronze001" in april.read(link).table_links for link in links)
    assert "Season 8 ·" in april.read("/islands/blue").text
    assert island_links("/rounds/S7-bronze-weekly-1") == ["/islands/bronze?season=7"]


def test_nobody_leads_a_bracket_that_is_being_played(tmp_path):
    league = builders.make(tmp_path, golden=4)
    builders.play(league, 1)
    with serving(league) as site:
        front = site.read("/").text
        assert "4 clubs are still in" in front and "golden00" not in front
        assert [row[0] for row in rows(site, "/islands/golden") if "golden00" in row] == ["–"] * 4
        assert "Golden Palace Still in" in site.read("/clubs/golden004").text


def test_a_league_goes_by_its_own_name_unless_it_is_private(tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text(season.rulebook_text("cup").replace('name = "cup"', 'name = "Darts & Co"', 1))
    with serving(season.create(tmp_path / "league.db", rules=rules)) as site:
        assert site.read("/clubs").text.startswith("Players · Darts & Co")
        access.set_private(site.league, True)
        assert "Darts" not in site.read("/sign-in").text
