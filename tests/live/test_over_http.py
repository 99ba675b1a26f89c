from concurrent.futures import ThreadPoolExecutor

import pytest

from season.api.doors import access
from season.web.app import create_app
from tests.live.builders import score, table
from tests.pages.sites import Document
from tests.web.servers import client, running


@pytest.fixture
def game(league):
    with running(create_app(league)) as url, client(url, access.add_key(league, "game", "game")) as http:
        yield http


# With a retry key, a request goes the ordinary way.
@pytest.mark.parametrize("ordinary", [False, True])
def test_one_score_or_a_batch(league, game, ordinary):
    def post(name, **body):
        answer = game.post("/api/scores", json=body, headers={"Idempotency-Key": name} if ordinary else {})
        return answer.status_code, answer.json()

    place = {"season": 1, "island": "low", "group": "C1", "zone": "promotion", "to": "high", "rank": 1}
    first = {"club": "a", "counted": True, "total": 1.5, "score": 1.5, "submission": "S1-1"}
    assert post("1", player="a", score=1.5, key="k") == (200, place | first | {"code": None, "refusal": None})
    status, late = post("2", club="a", score=1, at="2027-02-01")
    assert (status, late["code"]) == (409, "score-too-late")
    assert [post("3", club="a", score=bad)[0] for bad in ("1", True, None, 1e30)] == [422] * 4
    rows = [{"club": "b", "score": 2}, {"club": "", "score": 1}, {"club": "a", "score": 1, "key": "k"}]
    for name, more in (("4", []), ("5", [{"club": "c", "score": "x"}])):
        status, page = post(name, items=more + rows)
        assert [row["code"] or row["counted"] for row in page["items"]] == [
            *["bad-input"] * len(more),
            *(True, "bad-text", False),
        ]
    assert table(league) == "b4 a1.5"
    assert {row.actor for row in league.history(types=["scores"])} == {"key:game"}
    page = game.get("/api/scores?limit=2").json()
    assert [
        row["submission"] for row in game.get(f"/api/scores?cursor={page['cursor']}").json()["items"]
    ] == ["S1-3"]


def test_only_a_live_key_of_the_game_may_score(league, game):
    def post(key=None):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        return game.post("/api/scores", json={"club": "a", "score": 1}, headers=headers).status_code

    assert [post(), post("glk_none"), post(access.add_key(league, "own", "club", "a"))] == [200, 401, 403]
    access.revoke_key(league, "game")
    assert (post(), table(league)) == (401, "a1")


def test_requests_that_wait_together_share_an_event(league, game):
    def send(n):
        return game.post("/api/scores", json={"club": f"p{n % 2}", "score": 1}).json()

    with ThreadPoolExecutor(16) as threads:
        answers = list(threads.map(send, range(100)))
    assert [one["club"] for one in answers] == ["p0", "p1"] * 50
    assert sorted(one["total"] for one in answers[::2]) == list(range(1, 51))
    assert len(league.history(types=["scores"])) < 100


def test_pages_show_one_cohort_at_a_time(league, game):
    def read(path):
        answer = game.get(path, follow_redirects=True)
        assert answer.status_code == 200, path
        return Document(answer)

    assert "Nobody here has scored" in read("/islands/low").text
    score(league, "a4 b3 c3 d1 e9")
    assert read("/islands/low").club_links == [f"/clubs/{club}" for club in "abcd"]
    (later,) = [link["href"] for link in read("/islands/low").all("a") if link.get("rel") == "next"]
    assert read(later).club_links == read("/islands/high?find=e").club_links == ["/clubs/e"]
    league.advance("2027-03-09")
    league.take_back_scores("S1-4", reason="a bug", published="keep")
    assert "Came 1st of 4 in cohort C1" in read("/clubs/a").text
    for path in (
        "/",
        "/?lang=zh",
        "/clubs/d",
        "/calendar",
        "/rounds/S2-low-week-1",
        "/islands/low?as_of=2027-03-02",
    ):
        read(path)
    assert game.get("/calendar.ics?club=a").text.count("BEGIN:VEVENT") == 1
    score(league, "a1")
    assert game.get("/api/odds").json()["code"] == "no-odds"


@pytest.mark.parametrize(
    "row",
    [
        r'{"club": "\ud800", "score": 1}',
        r'{"club": "a", "score": 1, "key": "\u0000"}',
        r'{"club": "a", "score": 1, "at": "\ud800"}',
        '{"club": "a", "score": 1, "at": "0001-01-01T00:00+14:00"}',
        '{"club": "a", "score": ' + "9" * 400 + "}",
        '{"club": "a", "score": NaN}',
        "7",
    ],
    ids=range(7),
)
def test_an_odd_row_refuses_only_itself(league, game, row):
    body = '{"items": [' + row + ', {"club": "b", "score": 1}]}'
    answer = game.post("/api/scores", content=body, headers={"Content-Type": "application/json"})
    assert [bool(one["code"]) for one in answer.json()["items"]] == [True, False]
    assert table(league) == "b1"
