"""Filters do what they say, and one that a route does not have is refused."""

import pytest

import season
from season import MemberInput
from tests.league.builders import play, play_season
from tests.web.servers import make_league, serving


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    league = make_league(tmp_path_factory.mktemp("filters"), grey=3, auto=True, months=2)
    league.update_club("grey002", region="eu")
    play_season(league)
    with serving(league) as served:
        yield served


def every_page(client, path, **query):
    page = client.get(path, params=query | {"limit": 2}).json()
    return page["items"] + (
        every_page(client, path, **query | {"cursor": page["cursor"]}) if page["cursor"] else []
    )


def test_a_member_s_rewards_follow_them_from_club_to_club(location):
    league = make_league(location, grey=3, auto=True)
    play(league, 1)
    league.import_members([MemberInput("grey003", "grey001-1")])
    play(league, 2)
    league.grant("gems", 5, member="grey001-1", reason="thanks")
    theirs = [row for row in league.rewards() if row.member == "grey001-1"]
    assert {row.club for row in theirs} == {"grey001", "grey003"}
    assert league.rewards(member="grey001-1") == league.rewards(member="grey001-1", season=7) == theirs
    assert league.rewards(member="grey001-1", after=theirs[0].cursor, limit=1) == theirs[1:2]
    assert league.rewards(member="grey001-1", club="grey001") == [r for r in theirs if r.club == "grey001"]
    assert league.rewards(member="nobody") == []
    for scope in ({}, {"season": 7}, {"club": "grey001"}, {"club": "grey001", "season": 7}):
        rounds = [row for row in league.history(**scope) if row.type.startswith("round.")]
        assert league.history(types=["round"], **scope) == rounds != []
        assert league.history(types=["round"], before=10**9, limit=2, **scope) == rounds[-2:]


def test_the_filters_work_over_http_page_by_page(site):
    assert [row["club"] for row in every_page(site.anyone, "/api/clubs", region="eu")] == ["grey002"]
    moved = every_page(site.admin, "/api/history", type=["club.moved", "season.closed"])
    assert [(row["type"], row["actor"]) for row in moved] == [
        *[("club.moved", "calendar")] * 2,
        ("season.closed", "calendar"),
    ]
    assert every_page(site.anyone, "/api/history", type="club.moved") == [
        r | {"actor": None} for r in moved[:2]
    ]
    paid = [row.key for row in site.league.rewards() if row.member == "grey001-2"]
    assert [row["key"] for row in every_page(site.anyone, "/api/rewards", member="grey001-2")] == paid != []
    assert site.anyone.get("/api/history?type=club.movd").json()["code"] == "bad-event-type"


@pytest.mark.parametrize(
    ("address", "says"),
    [
        ("/api/standings?isalnd=grey", "did you mean 'island'"),
        ("/api/standings?asOf=2027-03-01", "did you mean 'as_of'"),
        ("/api/rewards?club_id=grey001", "did you mean 'club'"),
        ("/api/clubs?limt=1", "did you mean 'limit'"),
        ("/api/standings?club=grey001", "it takes island, season"),
        ("/api/moves?regoin=eu", "no such query parameter"),
        ("/calendar.ics?week=7", "no such query parameter"),
    ],
)
def test_a_slip_or_another_route_s_filter_is_refused(site, address, says):
    for client in (site.anyone, site.admin):
        answer = client.get(address)
        assert (answer.status_code, answer.json()["code"]) == (422, "bad-parameter")
        assert says in answer.json()["detail"]


@pytest.mark.parametrize(
    "name", ["_", "t", "v", "id", "cb", "lang", "session", "utm_source", "limit", "version"]
)
def test_any_other_parameter_is_ignored(site, name):
    assert site.anyone.get(f"/api/islands?{name}=123").json() == site.anyone.get("/api/islands").json()


def test_a_write_does_not_ignore_a_dry_run_in_its_address(site):
    answer = site.admin.post("/api/clubs/grey001/place?dry_run=true", json={"island": "moon", "reason": "r"})
    assert (answer.status_code, site.league.club("grey001").island) == (422, "bronze")


def test_the_remedies_over_http(tmp_path):
    with serving(make_league(tmp_path, grey=3)) as site:

        def post(path, client=site.admin, **body):
            return client.post(f"/api/clubs/{path}", json={"reason": "r"} | body)

        assert post("grey001/place", site.club, island="moon").status_code == 403
        assert post("grey001/place", island="moon").json()["moves"][0]["after"] == "moon"
        assert post("grey002/merge", into="grey002").status_code == 422
        assert post("grey002/merge", into="grey003").json()["changed"] == 1
        again = site.admin.post("/api/clubs", json={"items": [{"club": "grey002"}]})
        assert (again.status_code, again.json()["code"]) == (409, "disbanded")
        assert post("grey002/restore").json()["changed"] == 1
        copper = season.rulebook_text("grand-line").replace('"bronze"', '"copper"')
        assert site.admin.post("/api/files/rulebook", content=copper).json()["code"] == "islands-lost"
        assert (
            site.admin.post("/api/files/rulebook?move=bronze=copper", content=copper).json()["changed"] == 1
        )
        for club in ("grey001", "grey002", "grey003"):
            assert site.anyone.get(f"/clubs/{club}?lang=zh").status_code == 200
