"""A season that is taken over half played, on the real clock, with two servers on one PostgreSQL database."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.pages.journeys import steps

WAYS = [("phone", "en")]
FIRST_HALF = [
    [("Ashby", "Brindle", "2-0"), ("Corley", "Dunmow", "1-1")],
    [("Corley", "Ashby", "0-1"), ("Dunmow", "Brindle", "2-3")],
    [("Ashby", "Dunmow", "0-0"), ("Brindle", "Corley", "")],
]


def fixture_list():
    """The third match day was three days ago, and one of its results is missing."""
    days = FIRST_HALF + [[(away, home, "") for home, away, _ in day] for day in FIRST_HALF]
    first = datetime.now(UTC).date() - timedelta(days=17)
    rows = [
        (str(week + 1), str(first + timedelta(weeks=week)), "15:00", *match)
        for week, day in enumerate(days)
        for match in day
    ]
    return "\n".join(map("\t".join, [("Round", "Date", "Time", "Home", "Away", "Score"), *rows]))


@pytest.fixture
def servers(postgres_url, tmp_path):
    with (
        steps.Server(postgres_url, tmp_path / "1.log") as one,
        steps.Server(postgres_url, tmp_path / "2.log") as two,
    ):
        yield one, two


def test_a_half_played_football_season(servers, visitor):
    (one, two), me, fan = servers, visitor(), visitor()
    assert fan.page.goto(two.link.partition("/found")[0]).status == 503
    fan.sees("found.no_league")
    fan.inspect()
    steps.begin(me, one, "list", {"name": "The Vale and District Sunday Morning League"}, battlefield="match")
    me.answer({"found.paste": fixture_list()})
    me.go("found.next")
    halfway = [["Ashby", "7"], ["Brindle", "3"], ["Dunmow", "2"], ["Corley", "1"]]
    assert steps.table(me.main.locator("#table")) == halfway
    steps.found(me)
    me.go("found.done.desk")
    fan.expects_words(battlefield="match")
    fan.open(two.url)
    assert steps.table(fan.main) == halfway

    me.sees("todo.overdue", n=1)
    me.go("todo.enter")
    steps.score(me, {"Brindle": 4, "Corley": 1})
    me.go("result.save")
    expect(fan.main.locator(".standings .key")).to_have_text(["7", "6", "2", "1"])

    # The first server dies. The sign-in holds on the other.
    one.process.kill()
    me.open(two.url)
    steps.to_desk(me, "correct.title")
    me.go("act.adjust")
    me.answer({"field.club": "Ashby", "field.points": -3, "field.reason": "an ineligible player"})
    steps.confirm(me)
    expect(fan.main.locator(".standings .key")).to_have_text(["6", "4", "2", "1"])
    rows = [
        (row["name"], row["played"], row["score"] - row["against"], row["points"])
        for row in two.rows("standings")
    ]
    assert rows == [("Brindle", 3, 2, 6), ("Ashby", 3, 3, 4), ("Dunmow", 3, -1, 2), ("Corley", 3, -4, 1)]
    assert steps.table(fan.main) == [[name, str(points)] for name, *_, points in rows]
    expect(fan.main.locator(".standings .who", has_text="Ashby")).to_contain_text("−3")

    steps.to_desk(me)
    me.follow(me.main.get_by_role("link", name="Brindle – Ashby"))
    me.go("act.postpone")
    later = f"{datetime.now(UTC).date() + timedelta(days=7)}T19:45"
    me.answer({"field.to": later, "field.reason": "a frozen pitch"})
    steps.confirm(me)
    waiting = {tuple(row["clubs"]): row["starts"][:16] for row in two.rows("fixtures", open=True)}
    assert (len(waiting), waiting["Brindle", "Ashby"]) == (6, later)

    fan.go("looks.view.crosstable")
    fan.go("looks.view.chart")
    fan.go("looks.view.matches")
    fan.go("Brindle")
    fan.sees("19:45")
    expect(fan.main.locator(".match", has_text="4–1").locator(".home")).to_have_text("Brindle")
    fan.go("site.calendar")
