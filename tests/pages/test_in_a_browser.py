"""Chromium, driven as a player and an organiser would."""

import csv
import io
from datetime import timedelta

from playwright.sync_api import expect

from season import MemberInput
from tests.league import builders
from tests.pages.sites import battle_night, fits, serving
from tests.tournaments.books import started


def test_a_phone_shows_what_a_redo_does_to_each_round(page, tmp_path):
    league = builders.make(tmp_path, grey=8)
    builders.play(league, 1)
    builders.to_week(league, 2)
    with serving(league) as site:
        page.goto(f"{site.url}/sign-in?next=/organiser/battlefields/S7-grey-weekly-1-001")
        page.locator("[name=key]").fill(site.key)
        page.keyboard.press("Enter")
        page.get_by_role("row", name="grey001").get_by_role("textbox").first.fill("1")
        page.locator("[name=reason]").fill("a typo")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Redo them all").click()
        expect(page.locator("#rounds")).to_contain_text("Late: it needs a new date")
        page.wait_for_load_state()
        assert page.locator("#rounds .scroller").evaluate("box => box.scrollWidth <= box.clientWidth")
        expect(page.locator("main")).not_to_contain_text("is done again")


def test_a_players_visit(page, tmp_path):
    league = builders.make(tmp_path, bronze=60, golden=4)
    league.update_club("bronze060", name="Night Herons " + "W" * 150)
    builders.play(league, 1, 2)
    with serving(league) as site:
        assert "default-src 'none'" in page.goto(site.url).headers["content-security-policy"]
        page.keyboard.press("Tab")
        expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()
        assert fits(page)
        page.get_by_role("searchbox").fill("night her")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="This is my club").click()
        expect(page.get_by_role("button", name="No longer my club")).to_be_visible()
        expect(page.locator("#status")).to_contain_text("Sat 20 Mar, 20:00")
        assert fits(page)

        # The highest id comes last of 20 each week, for one point.
        page.get_by_role("link", name="See it in the table").click()
        expect(page.locator("#own .key")).to_have_text("2")
        expect(page.locator(".band")).to_contain_text("Down to Grey Salt Island")
        assert fits(page)
        page.get_by_role("link", name="After week 1").click()
        expect(page.locator("#own .key")).to_have_text("1")

        page.get_by_role("link", name="中文").click()
        page.get_by_role("link", name="黄金天宫").click()
        page.get_by_role("link", name="对阵图").click()
        expect(page.locator(".heat li:has(.sent)").first).to_contain_text("golden003")
        assert fits(page)
        page.get_by_role("link", name="伟大航路").click()
        expect(page.get_by_role("region", name="我的俱乐部")).to_contain_text("Night Herons")
        assert fits(page)


def test_a_battle_is_watched_live_and_then_replayed(page, tmp_path):
    league = builders.make(tmp_path, bronze=2)
    league.import_members(MemberInput(club, f"{club}-1", power=100) for club in builders.ids("bronze", 2))
    builders.to_week(league, 1, "starts")
    fixture = league.fixtures(open=True)[0]
    with serving(league) as site:
        page.goto(f"{site.url}/battlefields/{fixture.battlefield}")
        expect(page.locator("#rankings")).to_have_count(0)
        league.battles.enter(fixture.battlefield, "bronze001-1")
        league.battles.set_team(fixture.battlefield, "bronze001-1", ["scout"])
        league.advance(fixture.starts + timedelta(minutes=5))
        expect(page.locator("#rankings")).to_contain_text("bronze001-1")
        league.battles.simulate(fixture.battlefield, pace=600)
        expect(page.locator("#result")).to_be_visible()
        assert fits(page)
        page.get_by_role("slider").press("Home")
        expect(page.locator(".map")).to_contain_text("Fighting · 0:00")
        expect(page.locator("#scores .key")).to_have_text(["0", "0"])
        page.get_by_role("button", name="Replay").click()
        expect(page.locator(".map")).not_to_contain_text("Fighting · 0:00")


def test_an_organisers_battle_night(page, tmp_path):
    with serving(battle_night(tmp_path, bronze=3, blue=3, moon=3)) as site:
        league = site.league
        page.goto(f"{site.url}/organiser")
        page.get_by_label("Key").fill(site.key)
        page.keyboard.press("Enter")
        expect(page.locator("#todo")).to_contain_text("3 results are overdue")
        assert fits(page)

        page.get_by_role("link", name="Sanxingdui Bronze Island · Weekly").click()
        expect(page.locator(".score").first).to_be_focused()
        assert fits(page)
        page.keyboard.type("300\n200\n100\n")
        expect(page.get_by_role("status")).to_contain_text("Recorded: Sanxingdui Bronze Island")
        typed = league.fixture("S7-bronze-weekly-1-001").clubs
        assert builders.table(league, "bronze") == list(typed)

        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        page.locator(".score").first.click()
        page.evaluate("text => navigator.clipboard.writeText(text)", "Score\r\n7\r\n8\r\n9\r\n")
        page.keyboard.press("ControlOrMeta+v")
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.locator("#todo")).to_contain_text("1 result is overdue")
        assert [row.score for row in league.results(island="blue")] == [9, 8, 7]

        with page.expect_download() as download:
            page.get_by_role("link", name="CSV").click()
        rows = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
        filled = tmp_path / "filled.csv"
        with filled.open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(row | {"score": row["club"][-1]} for row in rows)
        page.get_by_label("File", exact=True).set_input_files(filled)
        page.get_by_role("button", name="Upload", exact=True).click()
        expect(page.locator("#results")).to_contain_text("Place 1, score 3")
        assert fits(page)
        page.get_by_role("button", name="Confirm").click()
        expect(page.get_by_role("status")).to_contain_text("1 result is recorded")
        assert builders.table(league, "moon") == ["moon003", "moon002", "moon001"]

        page.goto(f"{site.url}/battlefields/S7-bronze-weekly-1-001")
        page.get_by_role("link", name="Amend a result").click()
        page.get_by_label(f"Score: {typed[2]}").fill("1000")
        page.get_by_label("Reason").fill("a nought was missing")
        page.get_by_role("button", name="Preview the change").click()
        for card, change in (
            ("#results", "Place 3, score 100, 18 pointsPlace 1, score 1000, 20 points"),
            ("#table", "Rank 3, 18 pointsRank 1, 20 points"),
        ):
            expect(page.locator(card).get_by_role("row", name=typed[2])).to_contain_text(change)
        assert fits(page) and builders.table(league, "bronze")[0] == typed[0]
        page.get_by_role("button", name="Confirm").click()
        expect(page.get_by_role("status")).to_contain_text("The result is amended")
        assert builders.table(league, "bronze")[0] == typed[2]
        assert {row.actor for row in league.history() if row.type.endswith("amended")} == {"key:referee"}

        page.get_by_role("button", name="Sign out").click()
        page.get_by_role("link", name="Organiser").click()
        expect(page.get_by_label("Key")).to_be_visible()


def test_what_is_typed_at_the_desk_outlasts_the_network_and_a_reload(page, tmp_path):
    with serving(league := started(tmp_path, "cup", "abcd")) as site:
        page.goto(f"{site.url}/sign-in?next=/islands/cup/bracket")
        page.locator("[name=key]").fill(site.key)
        page.keyboard.press("Enter")
        page.locator("a[href^='/organiser/battlefields/']").first.click()
        expect(page.locator(".score").first).to_be_focused()
        page.wait_for_load_state()
        expect(page.get_by_role("button", name="Save", exact=True)).to_be_in_viewport(ratio=1)
        page.context.set_offline(True)
        page.keyboard.type("2\n1\n")
        expect(page.get_by_role("status")).to_contain_text("nothing was saved")
        page.context.set_offline(False)
        page.reload()
        expect(page.locator(".score").last).to_have_value("1")
        assert league.results() == [] and fits(page)
        page.get_by_role("button", name="Save", exact=True).click()
        page.wait_for_url("**/islands/cup/bracket")
        assert [(row.club, row.score) for row in league.results()] == [("a", 2), ("d", 1)]

        page.goto(f"{site.url}/organiser/do/ban-club?club=a&reason=why")
        page.context.set_offline(True)
        page.get_by_role("button", name="Preview the change").click()
        expect(page.get_by_role("status")).to_contain_text("nothing was saved")
        page.context.set_offline(False)
        page.get_by_role("button", name="Preview the change").click()
        expect(page.get_by_role("button", name="Confirm")).to_be_visible()
