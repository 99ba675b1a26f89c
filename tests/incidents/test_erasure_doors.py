import json

from season.api.doors import access, webhooks
from season.web import addresses, delivery
from season.web.app import ROUTES, create_app
from tests.cli.conftest import season  # noqa: F401
from tests.incidents.erased import LIVE, NAMES, ZOE, eventful, files_of, left_in, stored
from tests.incidents.test_erasure_players import NAME, WORDS, cohorts
from tests.web.servers import Receiver, client, eventually, ok, refusal, running

READS = [route for route in ROUTES if "GET" in getattr(route, "methods", ())]


def test_on_the_command_line(season, tmp_path):  # noqa: F811
    eventful(tmp_path / "season.db").close()
    assert NAMES[1] in season(f"member show {ZOE}")
    assert season.json(f"member show {ZOE}")["runs"][0]["run"] == "R1"
    season("backup backup.db")
    season(f"member erase {ZOE}", code=2)
    assert "--yes" in season.err
    season(f"member erase {ZOE} --dry-run")
    season(f"member erase {ZOE} --yes --reason 'ticket 12'")
    season(f"member show {ZOE}", code=1)
    season("member erasures -o erasures.csv")
    assert left_in(tmp_path / "backup.db")
    season("--db backup.db member erase-again erasures.csv --yes")
    assert (
        left_in(tmp_path / "erasures.csv", tmp_path / "season.db", *files_of(str(tmp_path / "backup.db")))
        == []
    )
    assert season.json("--db backup.db members anchor") == season.json("members anchor")


def test_over_http_only_staff_see_a_person_and_no_route_shows_one_who_is_erased(tmp_path):
    names = {"club": "anchor", "battlefield": LIVE, "run": "R1", "consumer": "new", "member": "anchor-2"}
    with eventful(tmp_path / "league.db") as league, running(create_app(league)) as url:
        admin, game = (client(url, access.add_key(league, role, role)) for role in ("admin", "game"))
        club, anyone = client(url, access.add_key(league, "club", "club", "anchor")), client(url)
        with admin, game, club, anyone:
            assert ok(game.get(f"/api/members/{ZOE}"))["name"] == NAMES[1]
            assert refusal(club.get(f"/api/members/{ZOE}")) == (403, "wrong-role")
            assert refusal(anyone.get(f"/api/members/{ZOE}")) == (401, "key-needed")
            assert refusal(game.post("/api/erasures", json={"member": ZOE})) == (403, "wrong-role")
            reads = [r for r in READS if set(r.param_convertors) <= names.keys()]
            paths = [r.path_format.format(**names) for r in reads if "odds" not in r.path]
            paths += ["/clubs/anchor", f"/battlefields/{LIVE}", "/runs/R1"]

            def showing():
                answers = {path: admin.get(path, params={"follow": False}) for path in paths}
                assert all(answer.status_code < 500 for answer in answers.values())
                return [path for path, answer in answers.items() if left_in(answer.text)]

            assert len(showing()) >= 10
            erased = ok(admin.post("/api/erasures", json={"member": ZOE}))
            assert showing() == []
            assert refusal(admin.post("/api/erasures", json={"member": ZOE})) == (404, "unknown-member")
            items = ok(admin.get("/api/erasures"))["items"]
            assert [item["trace"] for item in items] == [erased["trace"]]
            assert (
                "1 already erased" in ok(admin.post("/api/erasures/again", json={"items": items}))["summary"]
            )


def test_a_webhook_that_is_being_sent_names_the_person_no_more_and_offers_nothing_of_theirs(tmp_path):
    with stored(tmp_path / "league.db") as league, Receiver().up() as receiver:
        others = [row.key for row in league.rewards() if row.member != ZOE]
        types = ["league.created", "club.members_changed", "rewards.granted", "member.erased"]
        webhooks.put_webhook(league, "game", receiver.url, types, 0, addresses.target_of)

        def status(message):
            if message["position"] == 1:
                league.erase_member(ZOE)
            return 204

        receiver.status = status
        with delivery.WebhookSender(league, allow_private=True).running():
            eventually(lambda: receiver.accepted and b"member.erased" in receiver.accepted[-1][1])
        messages = [json.loads(body) for _, body in receiver.accepted]
        assert left_in(messages) == []
        assert [row["key"] for message in messages for row in message.get("rewards", ())] == others


def test_a_player_is_in_no_route_and_no_webhook_once_erased(season, tmp_path):  # noqa: F811
    who = "zed-77"
    words = (who, *WORDS)
    with cohorts(tmp_path / "season.db", who) as league, running(create_app(league)) as url:
        assert all(part in season(f"member show {who}") for part in (NAME, "cheated", "silver"))
        season(f"member erase {who} --dry-run")
        others = [row.key for row in league.rewards() if row.club != who]
        with client(url, access.add_key(league, "admin", "admin")) as admin:
            assert len(ok(admin.get(f"/api/members/{who}"))["scores"]) == 3
            paths = [r.path for r in READS if not r.param_convertors]

            def showing():
                answers = {path: admin.get(path, params={"follow": False}) for path in paths}
                return [path for path, answer in answers.items() if left_in(answer.text, words=words)]

            assert len(showing()) >= 5
            ok(admin.post("/api/erasures", json={"member": who}))
            assert showing() == []
        with Receiver().up() as receiver:
            types = [
                "clubs.registered",
                "scores.taken",
                "cohort.finished",
                "rewards.granted",
                "member.erased",
            ]
            webhooks.put_webhook(league, "game", receiver.url, types, 0, addresses.target_of)
            with delivery.WebhookSender(league, allow_private=True).running():
                eventually(lambda: receiver.accepted and b"member.erased" in receiver.accepted[-1][1])
    messages = [json.loads(body) for _, body in receiver.accepted]
    assert left_in(messages, words=words) == []
    assert [row["key"] for message in messages for row in message.get("rewards", ())] == others
