import json

import pytest

import season
from tests.cli.conftest import season as shell  # noqa: F401
from tests.incidents.paid import FIELD, WEEK, amend, make, net, play
from tests.incidents.test_bans import code_of
from tests.league import builders
from tests.web.servers import Receiver, eventually, ok, refusal, serving


@pytest.fixture
def league(tmp_path):
    with make(tmp_path) as made:
        yield made


@pytest.mark.parametrize(
    ("whom", "receivers"),
    [
        ({"club": "a"}, "a"),
        ({"club": "a", "to": "members"}, "a1 a3"),
        ({"member": "b3"}, "b3"),
        ({"battlefield": FIELD.format(1)}, "a b"),
        ({"round": WEEK.format(1), "to": "members"}, "a1 b1 b2"),
        ({"island": "Bronze"}, "a b"),
        ({"all": True}, "a b z"),
        ({"all": True, "to": "members"}, "a1 a3 b1 b2 b3"),
    ],
)
def test_a_grant_reaches_its_audience_but_for_the_banned_and_can_be_taken_back(league, whom, receivers):
    builders.to_week(league, 1, "draw")
    league.import_clubs([season.ClubInput("z")])
    league.ban_member("a2", reason="cheat")
    league.ban_club("c", reason="win trading")
    done = league.grant("chest", 3, reason="sorry", **whom)
    assert net(league, "chest", done.grant) == dict.fromkeys(receivers.split(), 3)
    league.unban_member("a2")
    assert [league.take_back(done.grant, reason="a slip").changed for _ in range(2)] == [1, 0]
    assert net(league, "chest") == {} and league.grants()[0].taken_back


def test_every_call_counts_but_a_retry_does_not(location):
    with make(location) as league:
        once = league.acting(retry_key="ticket-7")
        first, again = (once.grant("gem", 5, member="a1", reason="sorry") for _ in range(2))
        other = league.grant("gem", 5, member="a1", reason="sorry")
        assert first == again and other.grant != first.grant and net(league, "gem") == {"a1": 10}
        assert league.check_replay() == []


def test_a_key_depends_on_the_grant_and_not_on_the_log(league, tmp_path):
    league.backup(tmp_path / "backup.db")
    paid = league.grant("gem", 5, club="a", reason="sorry").ledger[0].key
    with season.open(tmp_path / "backup.db") as restored:
        assert restored.grant("gem", 5, club="a", reason="a birthday").ledger[0].key != paid
        assert restored.grant("gem", 5, club="a", reason="sorry").ledger[0].key == paid


def test_it_needs_no_season_and_is_paged(tmp_path):
    with builders.make(tmp_path, months=0, grey=120) as league:
        assert league.grant("gem", 1, all=True, reason="launch").ledger_entries == 120
        pages = [len(row.data["grants"]) for row in league.history() if row.type == "rewards.granted"]
        assert pages == [50, 50, 20]
        assert [(row.season, row.amount) for row in league.rewards(club="grey120")] == [(7, 1)]


@pytest.mark.parametrize(
    ("amount", "whom", "code"),
    [
        (0, {"all": True}, "bad-grant"),
        (1.5, {"all": True}, "bad-grant"),
        (1, {}, "bad-grant"),
        (1, {"all": True, "club": "a"}, "bad-grant"),
        (1, {"club": "a", "to": "fans"}, "bad-grant"),
        (1, {"member": "a9"}, "unknown-member"),
        (1, {"member": "a1"}, "banned"),
        (1, {"round": WEEK.format(1)}, "nobody-to-grant"),
        (1, {"island": "moon"}, "nobody-to-grant"),
    ],
)
def test_what_cannot_be_granted_is_refused(league, amount, whom, code):
    league.ban_member("a1", reason="cheat")
    assert code_of(league.grant, "gem", amount, reason="sorry", **whom) == code
    assert league.grants() == league.rewards() == []


def test_a_multiplier_outlives_corrections_and_comes_too_late_for_a_settled_round(league):
    assert code_of(league.multiply_rewards, WEEK.format(1), 0, reason="festival") == "bad-factor"
    league.multiply_rewards(WEEK.format(1), 1.25, reason="festival")
    play(league, 1, best="a1 b1")
    assert code_of(league.multiply_rewards, WEEK.format(1), 2, reason="festival") == "already-settled"
    amend(league, 1, "cab")
    assert net(league, "salt-coin") == {"c": 250, "a": 150, "b": 150}
    assert net(league, "gem") == dict.fromkeys(["a1", "a2", "c1", "c2"], 12)
    assert net(league, "medal") == {"a1": 7, "b1": 2}
    play(league, 2)
    assert net(league, "salt-coin", WEEK.format(2))["a"] == 200


def test_a_member_with_one_item_by_roster_and_by_rank_gets_it_under_one_key(tmp_path):
    with make(tmp_path, same=("medal = 6", "gem = 6")) as league:
        play(league, 1, best="a1")
        assert net(league, "gem") == {"a1": 16, "a2": 10, "b1": 10, "b2": 10}


def test_over_http_and_by_webhook(league):
    league.import_clubs([season.ClubInput("grey001")])
    with serving(league, webhooks=True, allow_private_webhooks=True) as site, Receiver().up() as receiver:
        ok(site.admin.put("/api/webhooks/game", json={"url": receiver.url, "types": ["rewards.granted"]}))
        ok(site.admin.post("/api/members/a1/ban", json={"reason": "cheat"}))
        body = {"item": "gem", "amount": 5, "all": True, "to": "members", "reason": "sorry"}
        assert refusal(site.game.post("/api/grants", json=body)) == (403, "wrong-role")
        grant = ok(site.admin.post("/api/grants", json=body))["grant"]
        ok(site.admin.post(f"/api/grants/{grant}/take-back", json={"reason": "a slip"}))
        eventually(lambda: len(receiver.accepted) == 2)
        sent = [row for _, payload in receiver.accepted for row in json.loads(payload)["rewards"]]
        assert len(sent) == 16 and sent == ok(site.game.get("/api/rewards"))["items"]
        assert [row["member"] for row in ok(site.game.get("/api/bans"))["items"]] == ["a1"]
        assert [row["grant"] for row in ok(site.game.get("/api/grants"))["items"]] == [grant]
        for path, more in [
            ("members/a1/unban", {}),
            ("clubs/a/ban", {"until": "2027-04-01"}),
            ("clubs/a/unban", {}),
            (f"rounds/{WEEK.format(1)}/multiplier", {"factor": 2}),
        ]:
            assert ok(site.admin.post(f"/api/{path}", json={"reason": "why not"} | more))["changed"] == 1


def test_on_the_command_line(league, shell, monkeypatch):  # noqa: F811
    monkeypatch.setenv("SEASON_DB", "league.db")
    shell(f"multiply {WEEK.format(1)} 2 --reason festival")
    play(league, 1)
    shell("member ban a1 --reason cheat --claw-back")
    shell("club ban c --reason 'win trading' --until 2027-04-01")
    assert [(row["member"], row["club"]) for row in shell.json("bans")] == [("a1", None), (None, "c")]
    shell("grant --item gem --amount 1 --reason sorry", 2)
    shell("grant --item gem --amount 1 --reason sorry --club a --to members")
    assert net(league, "gem") == {"a2": 21, "a3": 1, "b1": 20, "b2": 20}
    shell(f"take-back {shell.json('grants')[0]['grant']} --reason slip")
    shell("member unban a1")
    shell("club unban c")
    assert shell.json("bans") == [] and net(league, "gem") == {"a2": 20, "b1": 20, "b2": 20}
