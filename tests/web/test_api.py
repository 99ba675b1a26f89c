import sqlite3
from urllib.parse import quote

import pytest

import season
from tests.league import builders
from tests.web.servers import draw, every_row, lines_of, make_league, ok, refusal, serving


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    league = make_league(tmp_path_factory.mktemp("played"), grey=45, bronze=6, auto=True)
    builders.play(league, 1, 2)
    with serving(league) as served:
        yield served


def test_a_table_has_numbers_for_points_and_times_with_their_offset(site):
    (field,) = draw(site.league)
    lines = lines_of(field)
    lines[0]["score"] = 1000.5
    assert ok(site.game.post("/api/results", json={"items": lines}))["changed"] == 1
    first, second = ok(site.anyone.get("/api/standings?island=grey&limit=2"))["items"]
    assert (first["rank"], first["club"], first["score"], first["played"]) == (1, "grey001", 1000.5, 1)
    assert (second["score"], type(second["points"])) == (999, int)
    assert ok(site.anyone.get(f"/api/battlefields/{field.battlefield}"))["starts"] == field.starts.isoformat()
    before = ok(site.anyone.get("/api/standings", params={"as_of": "2027-03-05"}))["items"]
    assert {row["played"] for row in before} == {0}
    around = ok(site.anyone.get("/api/standings?around=grey005&limit=3"))["items"]
    assert [row["club"] for row in around] == ["grey004", "grey005", "grey006"]


@pytest.mark.parametrize(
    ("name", "key", "limit"),
    [
        ("standings", "club", 3),
        ("standings", "club", 4),
        ("clubs", "club", 17),
        ("fixtures", "battlefield", 2),
        ("results", "club", 13),
        ("rewards", "key", 50),
        ("history", "position", 60),
        ("calendar", "round", 7),
    ],
)
def test_pages_add_up_to_the_whole_listing(played, name, key, limit):
    whole = [getattr(row, key) for row in getattr(played.league, name)()]
    paged = [row[key] for row in every_row(played.anyone, f"/api/{name}", limit=limit)]
    assert len(whole) > limit
    assert sorted(paged) == sorted(whole) if name in ("fixtures", "results") else paged == whole
    assert refusal(played.anyone.get(f"/api/{name}?cursor=e30")) == (422, "bad-cursor")


def test_reporting_while_paging_through_open_fixtures_skips_none(tmp_path):
    with serving(make_league(tmp_path, grey=70)) as site:
        fields = {field.battlefield: field for field in draw(site.league)}
        assert len(fields) > 2
        for row in every_row(site.game, "/api/fixtures", open=True, limit=1):
            ok(site.game.post("/api/results", json={"items": lines_of(fields.pop(row["battlefield"]))}))
        assert not fields


def test_odds_follow_the_table(tmp_path):
    with serving(make_league(tmp_path, grey=3)) as site:
        rows = ok(site.anyone.get("/api/odds?island=GREY"))["items"]
        assert [row["club"] for row in rows] == ["grey001", "grey002", "grey003"]
        site.league.import_clubs([season.ClubInput("late")])
        assert len(ok(site.anyone.get("/api/odds"))["items"]) == 4


def test_an_etag_holds_until_the_answer_changes(site):
    path = "/api/clubs/grey001/status"
    known = {"If-None-Match": f'"other", W/{site.anyone.get(path).headers["etag"]}'}
    unchanged = site.anyone.get(path, headers=known)
    assert (unchanged.status_code, unchanged.content) == (304, b"")
    site.league.sign_up("grey001")
    assert ok(site.anyone.get(path, headers=known))["state"] == "signed-up"
    assert site.anyone.head(path).headers["etag"] == site.anyone.get(path).headers["etag"]


def test_an_idempotency_key_gives_the_first_answer_and_belongs_to_its_caller(site):
    once, penalty = {"Idempotency-Key": "k1"}, {"club": "grey001", "points": -2, "reason": "late"}
    answers = [ok(site.admin.post("/api/corrections/adjust", json=penalty, headers=once)) for _ in range(2)]
    assert answers[0] == answers[1]
    assert site.league.standings(around="grey001", limit=1)[0].points == -2
    other = site.admin.post("/api/corrections/adjust", json=penalty | {"points": -3}, headers=once)
    assert refusal(other) == (422, "retry-key-reused")
    first = ok(site.club.post("/api/clubs/grey001/signup", headers=once))
    builders.to_week(site.league, 1, "draw")
    assert ok(site.club.post("/api/clubs/grey001/signup", headers=once)) == first
    assert refusal(site.club.post("/api/clubs/grey001/signup")) == (409, "signup-closed")


def test_a_refusal_is_named_for_its_rule_and_gives_each_place(site):
    (field,) = draw(site.league, "draw")
    lines = lines_of(field)

    def report(items):
        return site.game.post("/api/results", json={"items": items})

    assert refusal(report(lines)) == (409, "battle-not-started")
    builders.to_week(site.league, 1)
    wrong = report([lines[0] | {"score": "3"}, lines[1] | {"scor": 1}])
    assert refusal(wrong) == (422, "bad-input")
    assert {error["where"] for error in wrong.json()["errors"]} == {"items[0].score", "items[1].scor"}
    assert refusal(report([line | {"score": None} for line in lines])) == (422, "bad-input")
    assert refusal(report([lines[0] | {"battlefield": "x"}])) == (404, "unknown-battlefield")
    assert [ok(report(lines))["changed"] for _ in range(2)] == [1, 0]
    assert refusal(report([lines[0] | {"score": 1}, *lines[1:]])) == (409, "already-finished")
    assert refusal(site.anyone.get("/api/clubs/nobody")) == (404, "unknown-club")
    assert refusal(site.anyone.get("/api/nothing")) == (404, "no-such-route")
    assert site.anyone.get("/api/clubs/grey001/signup").headers["allow"] == "DELETE, POST"


def test_a_correction_can_be_tried_and_says_what_is_published(played):
    field = played.league.fixtures(week=1, island="grey")[0]
    lines = [line | {"score": 2000 - line["score"]} for line in lines_of(field)]
    body, events = {"items": lines, "reason": "upside down"}, played.league.about().events
    refused = played.admin.post("/api/corrections/amend", json=body)
    assert refusal(refused) == (409, "already-published")
    tried = ok(played.admin.post("/api/corrections/amend", json=body | {"dry_run": True}))
    assert tried["table"]
    assert tried["published"] == refused.json()["published"] != []
    assert played.league.about().events == events


def test_a_body_is_never_a_path(site, tmp_path):
    (tmp_path / "clubs.csv").write_text("club\nfrom-disk\n")
    (tmp_path / "rules.toml").write_text(season.rulebook_text("grand-line"))
    site.admin.post(
        "/api/files/clubs", content=str(tmp_path / "clubs.csv"), params={"name": tmp_path / "clubs.csv"}
    )
    assert refusal(site.admin.post("/api/clubs", json={"items": str(tmp_path / "clubs.csv")}))[0] == 422
    assert not site.league.clubs(search="from-disk")
    assert refusal(site.admin.post("/api/files/rulebook", content=str(tmp_path / "rules.toml")))[0] == 422
    run = {"player": "p", "levels": [str(tmp_path / "clubs.csv")]}
    assert refusal(site.game.post("/api/runs", json=run)) == (404, "unknown-level")
    sheet = "club,name\r\nsea,海风队\r\n".encode("utf-16")
    assert ok(site.admin.post("/api/files/clubs", content=sheet))["changed"] == 1
    assert site.league.club("sea").name == "海风队"


@pytest.mark.parametrize("club", ["AC/DC", "grey001/status", "50%2F50 ?#", "海风"])
def test_any_id_can_be_in_a_path(played, club):
    ok(played.game.post("/api/clubs", json={"items": [{"club": club}]}))
    assert ok(played.anyone.get(f"/api/clubs/{quote(club, safe='')}"))["name"] == club
    assert ok(played.anyone.get(f"/api/clubs/{quote(club, safe='')}/status"))["club"] == club


def test_battle_actions_answer_one_by_one(site):
    (field,) = draw(site.league, "entry")
    actions = [{"action": "enter", "member": "grey001-1"}, {"action": "besiege", "member": "grey002-1"}]
    orders = [{"battlefield": field.battlefield, "action": action} for action in actions]
    entered, refused = ok(site.game.post("/api/actions", json={"items": orders}))["items"]
    assert (entered["events"][-1]["type"], entered["refused"]) == ("battle.entered", None)
    assert (refused["events"], bool(refused["refused"]["code"])) == ([], True)
    state = ok(site.anyone.get(f"/api/battlefields/{field.battlefield}/state"))
    assert (state["phase"], state["spectators"]) == ("entry", 1)


def test_a_failing_database_is_a_503_that_does_not_name_it(site, tmp_path):
    with sqlite3.connect(tmp_path / "league.db") as db:
        db.execute("DROP TABLE settings")
    db.close()
    for answer in (site.anyone.get("/health"), site.game.get("/api/me")):
        assert refusal(answer) == (503, "storage-failure")
        assert "league.db" not in answer.text
        assert answer.headers["retry-after"]


def test_what_people_type_into_curl(site):
    before, now = "2027-02-27T12:00:00+08:00", ok(site.anyone.get("/api/league"))["now"]
    for http in (site.anyone, site.game):
        sizes = [len(ok(http.get(f"/api/standings?as_of={at}"))["items"]) for at in (before, now)]
        assert sizes == [0, 8]
        assert len(ok(http.get("/api/standings?as_of=2027-03-01 08:00"))["items"]) == 8
    assert ok(site.admin.post("/api/clock/advance"))["now"] == now
    as_form = {"content-type": "application/x-www-form-urlencoded"}
    answer = site.game.post("/api/signups", content='{"clubs": ["grey001"]}', headers=as_form)
    assert refusal(answer) == (422, "bad-input") and "Content-Type: application/json" in answer.text
    assert "/openapi.json" in site.anyone.get("/api").json()["detail"]
