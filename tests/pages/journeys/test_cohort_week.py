"""A week of running scores, rehearsed on a manual clock: a cheat's score is taken back, and the best go up."""

from playwright.sync_api import expect

from tests.pages.journeys import steps

WAYS = [("phone", "en")]
SCORES = "player,score\nana,300\nben,500\ncai,200\nana,400\ndev,100\neve,99999"


def test_a_cohort_week(server, visitor):
    me, ben = visitor(), visitor()
    answers = {"name": "Word Sprint", "size": 6, "up": 2, "down": 1, "manual_clock": True}
    steps.begin(me, server, "weekly-cohorts", answers, club="player")
    me.go("found.next")
    steps.found(me)
    me.go("found.done.desk")

    me.go("act.upload-scores")
    me.attach("upload.file", "monday.csv", SCORES)
    steps.confirm(me)
    me.answer({"field.club": "cai", "column.score": 250})
    me.go("result.save")

    ben.open(server.url)
    expect(ben.page.get_by_role("banner")).to_contain_text("Word Sprint")
    ben.go("ben")
    ben.go("club.follow_self")
    cohort = ben.main.locator("#cohort")
    assert steps.table(cohort) == [
        ["eve", "99,999"],
        ["ana", "700"],
        ["ben", "500"],
        ["cai", "450"],
        ["dev", "100"],
    ]
    expect(cohort.locator("#time-left")).to_be_visible()
    expect(cohort.locator(".zone-promotion bdi")).to_have_text(["eve", "ana"])

    steps.to_desk(me, "todo.see_scores")
    me.follow(me.main.get_by_role("row", name="eve").get_by_role("link", name=me.say("scores.take_back")))
    me.answer({"field.reason": "impossible in one game"})
    steps.confirm(me)
    expect(cohort.locator(".zone-promotion bdi")).to_have_text(["ana", "ben"])
    assert steps.table(cohort) == [
        [row["name"], str(row["score"])] for row in server.rows("standings", island="bronze")
    ]
    ben.go("club.in_table")

    steps.to_desk(me)
    me.go("desk.advance")
    assert {row["club"]: row["to"] for row in server.rows("moves", season=1)} == {
        "ana": "silver",
        "ben": "silver",
    }
    steps.to_front(ben)
    ben.go("ben")
    paid = {row["item"]: row["amount"] for row in server.rows("rewards", club="ben")}
    assert paid == {"gems": 20, "chest": 1}
    expect(ben.main.locator("#rewards b")).to_have_text(["1", "20"])
