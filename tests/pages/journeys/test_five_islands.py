"""March 2098 on five small islands, by a manual clock, with a captain. Lower numbers score more."""

from playwright.sync_api import expect

from tests.pages.journeys import steps

WAYS = [("desktop", "en")]
ISLANDS = {"grey": 6, "bronze": 3, "blue": 3, "moon": 3, "golden": 4}
CLUBS = {f"{island.title()} {n}": island for island, size in ISLANDS.items() for n in range(1, size + 1)}
# Four Saturdays, and the Sunday after the last.
NIGHTS = [f"2098-03-{day:02}T21:30" for day in (1, 8, 15, 22, 23)]


def made_by(club):
    return 1000 - int(club[-1])


def test_a_five_island_month(server, visitor):
    me, captain = visitor(), visitor()
    steps.begin(me, server, "grand-line", {"name": "Salt Wars", "month": "2098-03", "manual_clock": True})
    me.answer({"found.paste": "\n".join(map("\t".join, [("Club", "Island"), *CLUBS.items()]))})
    me.go("found.next")
    me.go("found.next")
    key = steps.found(me)
    me.go("found.done.desk")

    me.go("manage.members")
    me.go("manage.import-members")
    me.attach(
        "upload.file",
        "members.csv",
        "club,member,power\nBronze 3,kit,900\nBronze 3,lou,800\nBronze 3,max,700",
    )
    steps.confirm(me)
    steps.to_desk(me, "manage.clubs")
    me.go(f"{me.say('manage.key')} Bronze 3")
    me.go("manage.add-club-key")
    captain.open(me.box("manage.key_link").input_value())
    captain.page.wait_for_url("**/captain")

    steps.to_desk(me)
    steps.turn_clock(me, "2098-02-25T12:00")
    captain.press(captain.box("lou"))
    captain.go("captain.save")
    assert [row["member"] for row in server.rows("clubs/Bronze 3/roster")] == ["kit", "max"]
    captain.go("captain.withdraw")

    steps.turn_clock(me, NIGHTS[0])
    me.sees("todo.overdue", n=5)
    me.go("todo.enter")
    steps.score(me, {club: made_by(club) for club in me.main.locator("tbody th > bdi").all_inner_texts()})
    me.go("result.save")
    steps.fill_in_the_sheet(me, lambda row: made_by(row["club"]))
    for night in NIGHTS[1:]:
        steps.to_desk(me)
        steps.turn_clock(me, night)
        steps.fill_in_the_sheet(me, lambda row: made_by(row["club"]))
    steps.to_desk(me)
    me.sees("todo.over", season=1)

    # Four weekly battles, of which the captain's club missed one, and a monthly one that counts three times.
    bronze = [["Bronze 1", str(7 * 20)], ["Bronze 2", str(7 * 19)], ["Bronze 3", str(6 * 18)]]
    assert [[row["name"], str(row["points"])] for row in server.rows("standings", island="bronze")] == bronze
    moves = {row["club"]: row["to"] for row in server.rows("moves", key)}
    assert [moves[club] for club, _ in bronze] == ["blue", "blue", "grey"]
    assert (moves["Moon 1"], moves["Golden 1"]) == ("golden", "blue")

    me.go("todo.see_tables")
    me.sees("Golden 1")
    me.follow(me.main.locator("a[href^='/islands/bronze']").first)
    assert steps.table(me.main) == bronze
    expect(me.main.locator(".zone-promotion bdi")).to_have_text(["Bronze 1", "Bronze 2"])
    me.follow(me.main.locator("a[href^='/islands/golden']").first)
    me.go("looks.view.bracket")
    expect(me.main.locator(".heat li.won bdi")).to_have_text(["Golden 1"])
    me.follow(me.main.locator(".heat .caption a").first)
    expect(captain.main.locator("#rewards")).to_contain_text("120")
    captain.go("captain.public")
    captain.go("kit")
    for page in ("sign_ups", "seasons", "fixtures", "rules", "keys", "webhooks", "backups"):
        steps.to_desk(me, f"manage.{page}")
