"""Six players and a keyboard: byes, a slip that is put right, and somebody who has gone home."""

import json

from playwright.sync_api import expect

from tests.cli.shell import run
from tests.pages.journeys import steps
from tests.pages.journeys.visitor import Typist

WAYS = [("phone", "en"), ("desktop", "en")]


def play(me, **scores):
    steps.tap(me, *scores)
    steps.score(me, scores)
    me.go("result.save")


def test_an_evening_cup(server, visitor, tmp_path):
    me = visitor(Typist)
    steps.begin(me, server, "cup", {"name": "Friday Darts"}, club="player", battlefield="match")
    me.answer({"found.paste": "Bo\nCy\nDee\nAda\nEli\nFay"})
    me.go("found.next")
    me.fill(me.box("manage.seed_of", name="Ada"), "1\n")
    me.go("found.next")
    foreseen = steps.bracket(me)
    steps.found(me)
    me.go("found.done.see")
    # The first two seeds have byes; 4 meets 5, and 3 meets 6.
    assert [set(sides) for sides in foreseen.values() if len(sides) == 2] == [{"Dee", "Eli"}, {"Cy", "Fay"}]
    assert steps.bracket(me) == foreseen

    watcher = visitor()
    watcher.open(server.url)
    play(me, Dee=3, Eli=1)
    expect(watcher.main.locator("[data-tie=W2-1]")).to_contain_text("Dee")

    # It was the other way round.
    me.follow(me.main.locator("[data-tie=W1-2] .caption a"))
    me.go("act.amend")
    steps.score(me, {"Dee": 1, "Eli": 3})
    me.answer({"field.reason": "the wrong way round"})
    me.go("act.preview")
    me.go("preview.redo")
    me.go("preview.confirm")

    steps.to_front(me)
    steps.tap(me, "Cy", "Fay")
    me.unfold("result.absent")
    me.choose(me.box(f"{me.say('column.state')}: Cy"), "result.no-show")
    me.go("result.save")
    play(me, Ada=2, Eli=3)
    play(me, Bo=3, Fay=0)
    play(me, Ada=3, Fay=2)
    play(me, Eli=3, Bo=2)

    assert [row["name"] for row in server.rows("standings")][:4] == ["Eli", "Bo", "Ada", "Fay"]
    listed = json.loads(run("--db league.db bracket --format json", tmp_path).stdout)
    assert listed == server.rows("bracket")
    expect(watcher.main).to_contain_text("★")
    watcher.go("looks.view.bracket")
    drawn = steps.bracket(watcher)
    assert drawn == steps.as_drawn(me, listed)
    assert drawn["W1-2"] == {"Dee": ("1", False), "Eli": ("3", True)}
    assert drawn["W1-4"] == {"Cy": (me.say("looks.short.no-show"), False), "Fay": (None, True)}
