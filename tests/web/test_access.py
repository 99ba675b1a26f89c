import re

import pytest

import season
from season.api.doors import access
from season.web import limits
from season.web.problems import Denied
from season.web.rate import RateLimit
from tests.web.servers import client, draw, make_league, ok, refusal, serving

# Who may call what, written out apart from the routes. Any other GET is for readers, and the rest for admins.
ANY_KEY = "me update_club sign_up withdraw pick_roster act start_run enter_dungeon move"
STAFF = """register_clubs disband sign_up_many sign_up_all withdraw_all add_members remove_member report_results
    report_match report_figures collect acknowledge act_all report_run_battle inventory_cleared bans grants member
    submit_scores scores"""
ADMIN = "keys list_webhooks erasures"


def may_call(name, method):
    if name in ANY_KEY.split():
        return {"admin", "game", "club"}
    if name in STAFF.split():
        return {"admin", "game"}
    return {"admin", "game", "club", "anyone"} if method == "get" and name not in ADMIN.split() else {"admin"}


@pytest.mark.parametrize("private", [False, True])
def test_every_route_with_every_role_and_with_no_key(site, private):
    paths = ok(site.anyone.get("/openapi.json"))["paths"]
    operations = [(path, method, o["operationId"]) for path in paths for method, o in paths[path].items()]
    assert len(operations) > 70
    assert {*f"{ANY_KEY} {STAFF} {ADMIN}".split()} <= {name for *_, name in operations}
    ok(site.admin.put("/api/privacy", json={"private": private}))
    with client(site.url, "glk_made-up") as stranger:
        callers = {name: getattr(site, name) for name in ("anyone", "club", "game", "admin")} | {
            "stranger": stranger
        }
        for path, method, name in sorted(operations, key=lambda operation: operation[2] == "disband"):
            url = re.sub(r"\{\w+\}", "x", path.replace("{club}", "grey001"))
            allowed = may_call(name, method) - ({"anyone"} if private else set())
            taken = {parameter["name"] for parameter in paths[path][method].get("parameters", ())}
            query = {key: value for key, value in (("follow", False), ("island", "none")) if key in taken}
            for who, http in callers.items():
                events = site.league.about().events
                status = http.request(method, url, params=query).status_code
                if who in allowed or path == "/health":
                    assert status in (200, 404, 409, 422), (who, name)
                else:
                    assert status == (401 if who in ("anyone", "stranger") else 403), (who, name)
                    assert site.league.about().events == events


def test_a_club_key_acts_for_its_club_alone(site):
    site.league.update_club("grey001", name="Ours")
    site.league.update_club("grey002", name="grey001")
    assert ok(site.club.post("/api/clubs/Ours/signup"))["club"] == "grey001"
    for method, path, body in [
        ("POST", "/api/clubs/grey002/signup", None),
        ("DELETE", "/api/clubs/grey002/signup", None),
        ("PUT", "/api/clubs/grey002/roster", {"members": []}),
        ("PATCH", "/api/clubs/grey002", {"name": "Mine now"}),
    ]:
        assert refusal(site.club.request(method, path, json=body)) == (403, "wrong-club")
    assert refusal(site.club.patch("/api/clubs/grey001", json={"region": "x"})) == (403, "wrong-role")
    assert ok(site.club.get("/api/clubs/grey002/status"))["state"] == "signup-open"


def test_a_club_key_commands_the_roster_that_it_locked(site):
    (field,) = draw(site.league, "entry")
    site.league.import_members([season.MemberInput("grey001", "grey002-1")])
    path = f"/api/battlefields/{field.battlefield}/actions"
    assert ok(site.club.post(path, json={"action": "enter", "member": "grey001-1"}))["events"]
    for action in ({"action": "enter", "member": "grey003-1"}, {"action": "besiege", "member": "grey002-1"}):
        assert refusal(site.club.post(path, json=action)) == (403, "wrong-club")


def test_a_club_key_plays_only_its_members_runs(site):
    theirs = ok(site.game.post("/api/runs", json={"player": "grey002-1"}))["run"]
    assert refusal(site.club.post(f"/api/runs/{theirs}/moves", json={"step": "leave"})) == (403, "wrong-club")
    for path in ("/api/runs", "/api/runs/dungeon"):
        assert refusal(site.club.post(path, json={"player": "grey002-1"})) == (409, "not-of-club")
    easy = {"player": "grey001-1", "levels": ["first-descent"]}
    assert refusal(site.club.post("/api/runs", json=easy)) == (403, "wrong-role")
    ours = ok(site.club.post("/api/runs", json={"player": "grey001-1"}))["run"]
    assert ok(site.club.post(f"/api/runs/{ours}/moves", json={"step": "leave"}))["outcome"]


def test_a_key_is_stored_hashed_and_stops_when_revoked(site, tmp_path):
    key = ok(site.admin.post("/api/keys", json={"name": "bot", "role": "club", "club": "grey003"}))["key"]
    assert refusal(site.admin.post("/api/keys", json={"name": "bot", "role": "game"})) == (409, "key-exists")
    assert refusal(site.admin.post("/api/keys", json={"name": "b", "role": "club"})) == (
        422,
        "wrong-key-club",
    )
    site.league.export_log(tmp_path / "log.jsonl")
    assert key not in (tmp_path / "log.jsonl").read_text()
    with season.import_log(tmp_path / "copy.db", tmp_path / "log.jsonl") as copy:
        assert access.find_caller(copy, key).club == "grey003"
    with client(site.url, key) as bot:
        assert ok(bot.get("/api/me"))["name"] == "bot"
        ok(site.admin.delete("/api/keys/bot"))
        assert refusal(bot.get("/api/standings")) == (401, "invalid-key")
    assert [row["name"] for row in ok(site.admin.get("/api/keys"))["items"]] == ["admin", "club", "game"]


def test_each_event_records_who_caused_it_for_admins_alone(site):
    after = {"after": site.league.about().events}
    ok(site.club.post("/api/clubs/grey001/signup"))
    assert [row["actor"] for row in ok(site.admin.get("/api/history", params=after))["items"]] == ["key:club"]
    assert [row["actor"] for row in ok(site.game.get("/api/history", params=after))["items"]] == [None]


def test_a_password_opens_the_calendar_of_a_private_league_and_nothing_else(site):
    access.set_private(site.league, True)
    password = ("anything", site.keys["admin"])
    assert site.anyone.get("/calendar.ics").headers["www-authenticate"].startswith("Basic")
    assert site.anyone.get("/calendar.ics", auth=password).status_code == 200
    assert refusal(site.anyone.post("/api/signups/all", auth=password)) == (401, "key-needed")
    assert ok(site.anyone.get("/health")) == {"status": "ok", "position": None}


def test_each_caller_has_a_rate_of_its_own(tmp_path):
    with serving(make_league(tmp_path), rate_limit=3) as site:
        answers = [site.anyone.get("/api/islands") for _ in range(4)]
        assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
        assert refusal(answers[-1]) == (429, "too-many-requests")
        assert 1 <= int(answers[-1].headers["retry-after"]) <= 20
        with client(site.url, "a-guess") as guesser:
            assert guesser.get("/api/islands").status_code == 429
        assert [site.club.get("/api/me").status_code for _ in range(4)] == [200, 200, 200, 429]
        assert {site.game.get("/api/me").status_code for _ in range(6)} == {200}


def test_the_allowance_comes_back_with_time():
    now = 0
    rate = RateLimit(2, lambda: now)
    rate.charge("a")
    rate.charge("a")
    now = 29
    with pytest.raises(Denied, match="in 1 s"):
        rate.charge("a")
    now = 30.1
    rate.charge("a")


def test_a_body_past_the_limit_is_refused_with_or_without_its_length(site):
    body, as_json = b" " * limits.CLUB_JSON_BYTES + b'{"members":[]}', {"content-type": "application/json"}
    for content in (body, iter([body[:200_000], body[200_000:]])):
        answer = site.club.put("/api/clubs/grey001/roster", content=content, headers=as_json)
        assert refusal(answer) == (413, "body-too-large")
    ok(site.game.put("/api/clubs/grey001/roster", content=body, headers=as_json))
    too_long = b" " * (limits.FILE_BYTES + 1)
    assert refusal(site.admin.post("/api/files/clubs", content=too_long)) == (413, "body-too-large")
    nested = b"[" * 200_000
    assert refusal(site.game.post("/api/clubs", content=nested, headers=as_json)) == (400, "unreadable-body")
