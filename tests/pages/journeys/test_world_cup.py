"""Two groups of four, from a spreadsheet; then a knockout with a shoot-out."""

from itertools import combinations

from playwright.sync_api import expect

from tests.pages.journeys import steps

WAYS = [("desktop", "zh")]
# In each group, a team beats those after it.
GROUPS = {"A": ["荷兰", "塞内加尔", "厄瓜多尔", "卡塔尔"], "B": ["英格兰", "美国", "伊朗", "威尔士"]}


def test_a_world_cup(server, visitor):
    me = visitor()
    steps.begin(
        me,
        server,
        "world-cup",
        {"name": "校园世界杯", "groups": "2"},
        club="team",
        battlefield="match",
    )
    teams = sorted(f"{team},{group}" for group, teams in GROUPS.items() for team in teams)
    me.attach("found.file", "球队.csv", "\n".join(["team,group", *teams]))
    me.go("found.next")
    me.go("found.next")
    expect(me.main.locator(".groups section").first).to_contain_text("卡塔尔")
    steps.found(me)
    me.go("found.done.desk")

    matches = [f"{home},{away},2,0" for teams in GROUPS.values() for home, away in combinations(teams, 2)]
    sheet = "\n".join(["主队,客队,主队得分,客队得分", *matches])
    me.unfold("upload.paste")
    me.answer({"upload.pasted": sheet.replace("伊朗", "伊郎", 1)})
    me.go("upload.send")
    expect(me.page.get_by_role("alert")).to_contain_text("伊郎")
    expect(me.box("upload.pasted")).to_have_value(sheet.replace("伊朗", "伊郎", 1))
    assert server.rows("results") == []
    me.answer({"upload.pasted": sheet})
    steps.confirm(me)
    me.sees("upload.imported", n=12)

    steps.to_front(me)
    me.go("looks.view.groups")
    shown = steps.table(me.main.locator(".groups"))
    assert shown == [
        [team, points] for teams in GROUPS.values() for team, points in zip(teams, "9630", strict=True)
    ]
    assert shown == [[row["name"], str(row["points"])] for row in server.rows("standings", stage="groups")]

    me.go("looks.view.bracket")
    steps.tap(me, "荷兰", "美国")
    steps.score(me, {"荷兰": 1, "美国": 1})
    me.go("result.save")
    expect(me.page.get_by_role("alert")).to_be_visible()
    me.answer({"result.extra_time": True})
    me.answer({f"{me.say('column.penalties')}: {team}": n for team, n in (("荷兰", 3), ("美国", 4))})
    me.go("result.save")
    for scores in ({"英格兰": 3, "塞内加尔": 0}, {"荷兰": 2, "塞内加尔": 1}, {"美国": 0, "英格兰": 1}):
        steps.tap(me, *scores)
        steps.score(me, scores)
        me.go("result.save")

    assert [row["name"] for row in server.rows("standings")][:4] == ["英格兰", "美国", "荷兰", "塞内加尔"]
    drawn = steps.bracket(me)
    assert drawn == steps.as_drawn(me, [row for row in server.rows("bracket") if row["stage"] == "knockout"])
    assert drawn["W1-1"] == {"荷兰": ("1 (3)", False), "美国": ("1 (4)", True)}
    me.go("looks.view.matches")
    me.follow(me.main.locator(".match .score").first)
