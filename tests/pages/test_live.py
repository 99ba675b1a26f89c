"""Open pages follow the league, say when they cannot, and can be put in other sites."""

import json
from datetime import timedelta
from itertools import pairwise
from urllib.parse import urlsplit

import pytest
from fastapi.responses import HTMLResponse
from playwright.sync_api import expect

from season import MemberInput, ResultInput, Upload
from season.api.doors import access
from season.web import limits
from season.web.app import create_app
from season.web.pages.live import Pace
from tests.league import builders
from tests.pages.sites import Document, battle_night, fits, serving
from tests.tournaments.books import started
from tests.web.servers import running

FIELD = "S7-bronze-weekly-1-001"


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr(limits, "LIVE_SECONDS", 1)


def test_a_page_is_sent_again_only_when_it_has_changed(night):
    def ask(seen):
        answer = night.http.get("/clubs/bronze001", headers={"x-seen": seen})
        return answer.status_code, answer.headers["x-seen"]

    status, seen = ask("-")
    assert (status, ask(seen)[0]) == (200, 204)
    night.league.update_club("bronze002", region="eu")
    status, later = ask(seen)
    assert status == 204 and later != seen
    night.league.update_club("bronze001", name="Herons")
    assert ask(later)[0] == 200


def test_many_pages_are_told_to_ask_less_often():
    now = 0
    pace = Pace(lambda: now)
    assert [pace.wait(0.5) for _ in range(6)] == [1, 1, 2, 2, 3, 3]
    assert pace.wait(10_000) == limits.LIVE_SLOWEST_SECONDS
    now = 1_000
    assert pace.wait(0.5) == 1


def test_a_table_follows_results_and_outlasts_its_server(page, tmp_path):
    with battle_night(tmp_path, bronze=3) as league:
        names, badge = page.locator("#table a.club"), page.locator("#live")
        with running(create_app(league)) as url:
            page.goto(f"{url}/islands/bronze")
            page.get_by_role("searchbox").fill("half a na")
            league.import_results(builders.in_order(FIELD, ["bronze003", "bronze001", "bronze002"]))
            expect(names).to_have_text(["bronze003", "bronze001", "bronze002"])
            expect(page.locator("#table")).to_contain_text("%")
        expect(badge).to_have_text("Not live")
        expect(page.locator("#stale")).to_contain_text("may be out of date")
        league.update_club("bronze003", name="Herons")
        with running(create_app(league), urlsplit(url).port):
            expect(names.first).to_have_text("Herons")
            expect(badge).to_have_text("Live")
            expect(page.locator("#stale")).to_be_empty()
            expect(page.get_by_role("searchbox")).to_have_value("half a na")
            expect(page.get_by_role("searchbox")).to_be_focused()
            access.set_private(league, True)
            expect(page.locator("#stale")).to_contain_text("you must sign in")


def test_another_site_frames_a_live_bracket_and_reads_the_table(page, tmp_path):
    with serving(started(tmp_path, "cup", "abcd")) as site:
        page.goto(site.url)
        page.get_by_text("Embed in another site").click()
        snippet = page.get_by_role("textbox", name="Embed in another site").input_value()
        with running(HTMLResponse(snippet)) as other:
            page.goto(other)
            frame = page.frame_locator("iframe")
            expect(frame.locator("#live")).to_have_text("Live")
            expect(frame.locator(".champion")).to_have_count(0)
            while fixtures := site.league.fixtures(open=True):
                site.league.import_results([line for one in fixtures for line in builders.by_id(one)])
            expect(frame.locator(".champion .club")).to_have_text("a")
            read = "async (url) => (await (await fetch(url)).json()).items.length"
            assert page.evaluate(read, f"{site.url}/api/standings") == 4


def test_only_what_knows_nobody_may_be_framed(night):
    night.sign_in()
    framed, whole = night.http.get("/embed/islands/bronze"), night.http.get("/islands/bronze")
    assert "frame-ancestors" not in framed.headers["content-security-policy"]
    assert "frame-ancestors 'none'" in whole.headers["content-security-policy"]
    assert "csrf" in Document(whole).hidden and "csrf" not in Document(framed).hidden
    assert night.http.get("/embed/organiser").status_code == 404
    access.set_private(night.league, True)
    assert night.http.get("/embed/islands/bronze").status_code == 403


def test_a_battle_goes_live_again_after_a_look_back(page, tmp_path):
    league = builders.make(tmp_path, bronze=2)
    league.import_members(MemberInput(club, f"{club}-1", power=100) for club in builders.ids("bronze", 2))
    builders.to_week(league, 1, "starts")
    starts = league.fixture(FIELD).starts
    league.battles.enter(FIELD, "bronze001-1")
    league.battles.set_team(FIELD, "bronze001-1", ["scout"])
    league.advance(starts + timedelta(minutes=5))
    with serving(league) as site:
        page.goto(f"{site.url}/battlefields/{FIELD}")
        page.get_by_role("slider").press("Home")
        expect(page.locator("#state .tag")).to_have_text("Replay")
        league.advance(starts + timedelta(minutes=7))
        expect(page.get_by_role("slider")).to_have_attribute("max", "420")
        expect(page.locator(".map")).to_contain_text("Fighting · 0:00")
        page.get_by_role("slider").press("End")
        expect(page.locator("#state .tag")).to_have_text("Under way")
        league.advance(starts + timedelta(minutes=9))
        expect(page.locator(".map")).to_contain_text("Fighting · 9:00")

        league.battles.simulate(FIELD, pace=600)
        winner = league.results(battlefield=FIELD)[0].club
        expect(page.locator("#scores tr:has(.rank-1)")).to_contain_text(winner)
        league.disqualify(winner, FIELD, reason="a ringer")
        expect(page.locator("#scores").get_by_role("row", name=winner)).to_contain_text("Disqualified")
        expect(page.locator("#scores tr:has(.rank-1)", has_text=winner)).to_have_count(0)


def test_a_phone_follows_a_player_along_their_map(page, tmp_path):
    league = builders.make(tmp_path, bronze=1)
    league.import_members([MemberInput("bronze001", "m1", "Ada")])
    nodes = [f"n{number}" for number in range(10)]
    level = {
        "nodes": [{"id": node, "type": "boss" if node == "n9" else "recovery"} for node in nodes],
        "edges": list(pairwise(nodes)),
    }
    run = league.runs.start("m1", levels=[Upload("long.json", json.dumps(level).encode())]).run
    with serving(league) as site:
        page.goto(f"{site.url}/runs/{run}")
        expect(page.get_by_role("heading", level=1)).to_have_text("Ada's run")
        for node in nodes[:8]:
            league.runs.move(run, "choose", node)
            league.runs.move(run, "confirm")
        expect(page.locator("[data-node=n7][data-state=current]")).to_be_in_viewport(ratio=1)
        assert page.locator("[data-node=n7]").bounding_box()["width"] > 44 and fits(page)


def test_a_match_is_shown_home_side_first_whoever_won(tmp_path):
    league = started(tmp_path, "cup", "ab")
    (match,) = league.fixtures(open=True)
    league.import_results([ResultInput(match.battlefield, "a", 0), ResultInput(match.battlefield, "b", 2)])
    with serving(league) as site:
        assert "Result a 0–2 b" in site.read(f"/battlefields/{match.battlefield}").text
