"""Every command that takes a retry key, each sent under a key of its own."""

from datetime import UTC, date, datetime
from decimal import Decimal

import season
from season import AdjustmentInput, ClubInput, FigureInput, MemberInput, PlacingInput, ResultInput, Upload

from .pins import plain

FIELD, OTHER = "S7-grey-weekly-1-001", "S7-grey-weekly-1-002"
WHY = {"reason": "a protest"}


def clock():
    """The real time, for when the league has gone live."""
    return datetime(2027, 3, 9, tzinfo=UTC)


def found(location):
    return season.create(location, seed=1, first_season=6, manual_clock="2027-01-01", clock=clock)


def send_all(league, advance):
    """The answers by key. `advance` turns the clock, which takes no key."""
    answers = {}

    def send(command, *args, **kwargs):
        key = f"{len(answers) + 1}-{command}"
        target = league.acting(actor="sender", retry_key=key)
        for name in command.split("."):
            target = getattr(target, name)
        answer = target(*args, **kwargs)
        answers[key] = plain(answer)
        return answer

    _before_the_season(send)
    advance("2027-03-02")
    send("withdraw_all")
    send("sign_up", "b", "x")
    send("withdraw", "x")
    send("sign_up_all")
    advance("2027-03-06T19:56")
    _battle(send, advance)
    advance("2027-03-06T21:30")
    _results(send)
    send("acknowledge", "mail", league.rewards()[0].cursor)
    _runs(send)
    send("go_live")
    return answers


def _before_the_season(send):
    send("import_history", [PlacingInput("one", date(2027, 1, 9), c, n) for n, c in enumerate("ab", 1)])
    send("import_clubs", [ClubInput(club, club.upper(), "West") for club in "xyz"])
    send(
        "import_clubs", Upload("clubs.csv", "club,name,region\nb,B,East\nc,铁锚,East\ngone,Gone,\n".encode())
    )
    send("update_club", "a", name="Anchor", region="East", auto_signup=True)
    send("disband", "gone")
    send("import_members", [MemberInput(c, f"{c}{n}", power=100 * n) for c in "abxy" for n in (1, 2, 3)])
    send("import_members", Upload("members.csv", b"club,member,power\nc,c1,12.5\n"))
    send("remove_members", "a3")
    send("pick_roster", "b", ["b1", "b2"])
    rules = (
        season.rulebook_text("grand-line").replace("size = 20", "size = 3")
        + "\n[battle.core]\nhit_points = 10\n"
    )
    send("use_rules", Upload("rules.toml", rules.encode()), reason="a weaker core")
    send("schedule", "2027-03", months=2)
    send("postpone_season", 8, "2027-05", **WHY)


def _battle(send, advance):
    for member in ("a1", "b1"):
        send("battles.enter", FIELD, member)
        send("battles.set_team", FIELD, member, ["h1", "h2"])
    send("battles.act", FIELD, season.Enter(member="fan"))
    advance("2027-03-06T20:00")
    send("battles.march", FIELD, "a1", "core")
    send("battles.speed_up", FIELD, "a1")
    send(
        "battles.act_all",
        [(FIELD, season.March(member="b1", to="core")), (FIELD, season.Revive(member="a1"))],
    )
    advance("2027-03-06T20:20")
    send("battles.besiege", FIELD, "b1")
    send("battles.attack", FIELD, "a1", "b1")


def _results(send):
    lines = [
        ResultInput(OTHER, "x", 30),
        ResultInput(OTHER, "y", Decimal("20.5")),
        ResultInput(OTHER, "z", 1.5),
    ]
    send("import_results", lines, figures=[FigureInput(OTHER, "x1", kills=2)])
    send(
        "import_results",
        Upload("week.csv", f"battlefield,club,score\n{OTHER},x,30\n{OTHER},y,20.5\n{OTHER},z,1.5\n".encode()),
    )
    send("import_figures", [FigureInput(OTHER, "x1", kills=3, deaths=1)], **WHY)
    send(
        "amend",
        [ResultInput(OTHER, club, place=n) for n, club in enumerate("zyx", 1)],
        published="redo",
        **WHY,
    )
    send("disqualify", "z", OTHER, published="redo", **WHY)
    send("disqualify", "y", season=7, published="redo-unplayed", **WHY)
    send("void", OTHER, published="keep", **WHY)
    send("adjust", "x", -3, **WHY)
    send("import_adjustments", [AdjustmentInput("y", Decimal("0.5"), "fair play")])
    send("postpone", "S7-grey-weekly-4", "2027-03-27T21:00", with_later=True, **WHY)
    send("postpone", "S7-grey-weekly-3", "2027-03-21", **WHY)


def _runs(send):
    view = send("runs.enter", "b1", seed=1)
    send("runs.move", view.run, view.moves[0].step, view.moves[0].target, version=view.version)
    view = send("runs.start", "a1", combat="game", club="a", seed=3)
    while view.phase != "clearing":
        if view.battle:
            won = season.BattleResult(won=True, health=view.battle.hero.health, gold=5)
            view = send("runs.report", view.run, view.battle.number, won)
        else:
            move = next((move for move in view.moves if move.step == "extract"), view.moves[0])
            view = send("runs.move", view.run, move.step, move.target)
    send("runs.inventory_cleared", view.run, view.level)
