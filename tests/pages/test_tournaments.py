"""Every page, feed and picture under the tournaments' rulebooks: before the start, in play and finished."""

import re

import pytest

from tests.league.builders import ids
from tests.pages.sites import serving
from tests.tournaments.books import by_name, entered, started, win
from tests.tournaments.test_lists import listed, make
from tests.tournaments.test_odds import BOOKS, field

CASES = {name: BOOKS[name] for name in ("cup", "double-cup", "swiss", "legs", "dated", "pyramid")}


def addresses(league):
    """One of each kind: the first and last of the clubs, and of each stage's rounds and matches."""

    def ends(rows):
        return dict.fromkeys([*{row.stage: row for row in rows}.values(), *rows[:1]])

    found = ["/", "/calendar", "/clubs", "/calendar.ics", "/organiser", "/organiser/sheet.csv", "/metrics"]
    for row in league.islands():
        found.append(f"/islands/{row.island}")
        if any(stage.puts_out for stage in league.rulebook().island(row.island).stages):
            found.append(f"/islands/{row.island}/bracket")
    for row in league.clubs()[:: len(league.clubs()) - 1]:
        found += [f"/clubs/{row.club}", f"/calendar.ics?club={row.club}"]
    found += [f"/rounds/{row.round}" for row in ends(league.calendar())]
    for row in ends(league.fixtures()):
        found += [f"/battlefields/{row.battlefield}", f"/organiser/battlefields/{row.battlefield}"]
    return found


def read_all(site):
    for address in addresses(site.league):
        for language in ("en", "zh"):
            answer = site.http.get(
                address, headers={"Accept-Language": language, "Authorization": f"Bearer {site.key}"}
            )
            assert answer.status_code == 200, address
            assert not re.search(r"\bNone\b", answer.text), address
    assert site.league.health().waiting == ()


@pytest.mark.parametrize("name", CASES)
def test_every_page_opens_at_every_point_of_a_tournament(tmp_path, name):
    with serving(league := field(tmp_path, *CASES[name])) as site:
        site.sign_in()
        site.send("/follow", club="c001")
        read_all(site)
        league.start()
        while (
            not (waiting := league.fixtures(open=True))
            or (waiting[0].starts or league.about().now) > league.about().now
        ):
            league.advance(league.health().next_due)
        league.report(min(waiting[0].clubs), 1, max(waiting[0].clubs), 0, battlefield=waiting[0].battlefield)
        read_all(site)
        by_name(league)
        read_all(site)


def test_a_world_cup_shows_its_groups_and_the_ties_to_come(tmp_path):
    league = entered(tmp_path, "world-cup", ids("t", 32))
    league.start()
    home, away = league.fixtures()[0].clubs
    league.report(away, 3, home, 1)
    with serving(league) as site:
        site.sign_in()
        read_all(site)
        text = site.read("/islands/cup").text
        assert re.findall(r"Group (\w) #", text) == list("ABCDEFGH")
        assert re.search(rf"GroupA#\D+1{away}110031\+23", text.replace(" ", ""))
        assert "1st in group A 2nd in group B" in site.read("/islands/cup/bracket").text
        assert "week" not in (site.read("/").text + site.read("/calendar").text + text).lower()
        assert "Group B" not in league.voyage(home)


def test_third_place_is_no_title_and_a_seeding_is_no_match_day(tmp_path):
    league = started(tmp_path, "cup", "abcd")
    win(league, "ad", "bc", "cd")
    with serving(league) as site:
        for address in ("/", "/islands/cup", "/islands/cup/bracket", "/calendar"):
            assert not re.search("Champion|Seeding", site.read(address).text)
        assert "it won S1-cup-knockout-third" in league.status("c").reason
        league.report("a", 1, "b", 1, penalties=(3, 4))
        bracket = site.read("/islands/cup/bracket").text
        assert "Champion of season 1 b " in bracket
        assert "Final Seed 1a 1 (3) Seed 2b ★ 1 (4)" in bracket
        assert "Seeding" not in league.voyage("a")


def test_a_club_that_waits_for_its_opponent_is_not_told_that_its_round_is_late(tmp_path):
    with serving(started(tmp_path, "cup", "abc")) as site:
        assert "Knockout: Final Its opponent is not known yet." in site.read("/clubs/a").text


def test_a_play_off_against_relegation_has_no_champion(tmp_path):
    league = field(tmp_path, *BOOKS["pyramid"])
    league.start()
    by_name(league)
    with serving(league) as site:
        assert not re.search("Champion|★", site.read("/islands/high/bracket").text)
        assert "Champion of season 1 c001 " in site.read("/").text


def test_the_desk_takes_a_shoot_out_and_keeps_it_in_a_correction(tmp_path):
    with serving(league := started(tmp_path, "cup", "abcd")) as site:
        site.sign_in()
        assert "a – d" in site.read("/organiser").text
        form = f"/organiser/battlefields/{league.fixtures(club='a')[0].battlefield}"
        level = {"score-0": "2", "score-1": "2", "extra_time": "on", "penalties-0": "3"}
        for kicks, fault in [("", "both sides"), ("4.5", "whole number"), ("3", "needs a winner")]:
            refused = site.send(form, **level, **{"penalties-1": kicks})
            assert (refused.status_code, fault in refused.text) == (422, True)
        assert site.send(form, **level, **{"penalties-1": "5"}).status_code == 303
        assert [(r.club, r.place, r.penalties, r.extra_time) for r in league.results()] == [
            ("d", 1, 5, True),
            ("a", 2, 3, True),
        ]
        boxes = {box.get("name"): box for box in site.read(form).all("input")}
        assert [
            boxes[name]["value"]
            for name in (
                "penalties-0",
                "penalties-1",
            )
        ] == ["3", "5"]
        assert "checked" in boxes["extra_time"]


@pytest.mark.parametrize("matches", [4, 12])
def test_the_pages_of_a_list_have_nothing_under_way_before_its_date(tmp_path, matches):
    league = make(tmp_path)
    league.import_fixtures(listed(2)[:matches])
    with serving(league) as site:
        site.sign_in()
        read_all(site)
        calendar = site.read("/calendar").text
        assert ("Under way" in calendar, "Not listed yet" in calendar) == (False, matches < 12)
