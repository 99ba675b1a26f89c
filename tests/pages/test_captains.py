"""A captain's page and a player's."""

import pytest
from playwright.sync_api import expect

import season
from season import ClubInput, ScoreInput
from season.api.doors import access
from tests.league import builders
from tests.pages.sites import Document, fits, serving
from tests.web.servers import make_league


@pytest.fixture
def site(tmp_path):
    """Sign-up is open, and a roster holds two. Its key is that of grey001."""
    rules = builders.rules(size=("size = 30", "size = 2"))
    with serving(make_league(tmp_path, grey=4, options={"rules": rules})) as served:
        served.key = access.add_key(served.league, "captain", "club", "grey001")
        yield served


def roster(league):
    return {row.member for row in league.members("grey001") if row.on_roster}


def test_a_captains_week_begins_with_a_link(page, site):
    league, asked = site.league, []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{site.url}/sign-in#{site.key}")
    page.get_by_role("button", name="Sign up", exact=True).click()
    page.get_by_role("button", name="Withdraw").wait_for()
    assert league.status("grey001").state == "signed-up" and fits(page)
    assert not any(site.key in address for address in (page.url, *asked))
    page.get_by_role("button", name="Withdraw").click()
    page.get_by_role("button", name="Sign up", exact=True).wait_for()
    assert league.status("grey001").state == "signup-open"

    page.get_by_label("grey001-1").check()
    expect(page.locator("#roster output")).to_have_text("3 / 2")
    page.get_by_role("button", name="Save the roster").click()
    expect(page.get_by_role("alert")).to_contain_text("Nothing was changed")
    expect(page.locator("#roster :checked")).to_have_count(3)
    assert roster(league) == {"grey001-2", "grey001-3"}

    page.get_by_label("grey001-3").uncheck()
    page.context.clear_cookies()
    page.get_by_role("button", name="Save the roster").click()
    page.get_by_label("Key").fill(site.key)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Send it again").click()
    expect(page.locator("#saved")).to_have_text("The roster has 2 members.")
    assert roster(league) == {"grey001-1", "grey001-2"}

    league.sign_up_all()
    builders.play(league, 1)
    expect(page.locator("#rewards")).to_contain_text("salt coins")


def test_a_captain_acts_for_their_own_club_alone(site):
    site.sign_in()
    assert site.send("/captain", do="sign-up", club="grey002").status_code == 403
    site.sign_in(access.add_key(site.league, "another", "admin"))
    assert site.send("/captain", do="sign-up", club="grey001").status_code == 403
    assert {site.league.status(club).state for club in ("grey001", "grey002")} == {"signup-open"}


def test_a_sign_up_after_the_lock_is_refused_on_the_page(site):
    site.sign_in()
    builders.to_week(site.league, 1, "locks")
    answer = site.send("/captain", do="sign-up", club="grey001")
    assert answer.status_code == 409 and "Nothing was changed" in Document(answer).text


def test_a_player_has_a_page_until_they_are_erased(site):
    text = site.read("/players/grey001-1").text
    assert "Power 100 · Reserve" in text and "Sign-up is open" in text
    stand_in = site.league.erase_member("grey001-1").stand_in
    for name in ("grey001-1", stand_in, "nobody"):
        site.read(f"/players/{name}", 404)


def test_a_player_sees_their_cohort_its_zones_and_what_they_won(tmp_path):
    league = season.create(tmp_path / "league.db", rules="weekly-cohorts", manual_clock="2027-03-03")
    league.start()
    league.submit_scores([ScoreInput(f"p{number}", number) for number in range(1, 32)])
    with serving(league) as site:
        page = site.read("/players/p30")
        assert page.club_links == [f"/clubs/p{number}" for number in range(30, 0, -1)]
        assert "Ends in 5 days" in page.text
        assert page.text.index("p24") < page.text.index("Staying on Bronze") < page.text.index("p23")
        league.advance("2027-03-08")
        assert "Final rank in season 1 30 gems" in site.read("/players/p30").text
        assert "第 1 赛季最终排名 30 宝石" in site.read("/players/p30?lang=zh").text


def test_a_search_ignores_accents_case_width_and_spacing(location):
    names = {"a": "Élan  Vital", "b": "Łódź", "c": "ＦＣ Köln", "d": "Спартак"}
    asked = {"élan": "a", "elan vital": "a", "ＥＬＡＮ": "a", "lodz": "b", "fc  koln": "c", "СПАРТАК": "d"}
    with builders.make(location, months=0) as league:
        league.import_clubs(ClubInput(club, name) for club, name in names.items())
        for text, club in asked.items():
            assert [row.club for row in league.clubs(search=text)] == [club], text
        league.update_club("a", name="Herons")
        assert league.clubs(search="elan") == []


def test_a_search_tells_two_clubs_of_one_name_apart(site):
    site.league.import_clubs(ClubInput(club, "Twins") for club in ("north", "south"))
    for path in ("/clubs?q=twins", "/islands/grey?find=twins"):
        text = site.read(path).text
        assert "Twins north" in text and "Twins south" in text


def test_a_search_no_longer_finds_a_player_who_was_erased(tmp_path):
    with season.create(tmp_path / "league.db", rules="weekly-cohorts", manual_clock="2027-03-03") as league:
        league.start()
        league.submit_score("Zoë", 1)
        assert len(league.clubs(search="zoe")) == 1
        league.erase_member("Zoë")
        assert league.clubs(search="zoe", disbanded=True) == [] and league.check_replay() == []


def test_runs_are_found_and_shown_by_their_players_name(site):
    site.league.import_members([season.MemberInput("grey001", "m1", "Ada")])
    own, other = (site.league.runs.start(player).run for player in ("m1", "grey002-1"))
    for asked in ("ada", "m1"):
        page = site.read(f"/runs?player={asked}")
        links = {link["href"] for link in page.all("a")}
        assert "Ada" in page.text and f"/runs/{own}" in links and f"/runs/{other}" not in links
