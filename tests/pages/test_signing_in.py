from datetime import timedelta

import pytest

from season.api.doors import access, sessions
from season.web import pages
from season.web.app import create_app
from season.web.pages.links import local
from tests.web.servers import client, running

FIELD = "S7-bronze-weekly-1-001"
SCORES = {f"score-{seat}": str(seat) for seat in range(4)}


def routes():
    """Every page but the ways in and out, from the routers themselves so that a new one is not missed."""
    found = {(method, route.path) for route in pages.ROUTES for method in route.methods}
    assert {("GET", "/"), ("POST", "/organiser/do/amend")} <= found
    return [
        (method, path.format(name=FIELD, island="bronze"))
        for method, path in sorted(found)
        if not path.startswith(("/static", "/sign-", "/found"))
    ]


def test_a_private_league_shows_nothing_until_any_key_signs_in(night):
    access.set_private(night.league, True)
    for method, path in routes():
        answer = night.http.request(method, path)
        if path.startswith("/embed"):
            assert answer.status_code == 403 and "bronze0" not in answer.text
            continue
        assert (answer.status_code, answer.text) == (303, ""), path
        assert answer.headers["location"].startswith("/sign-in")
    for page in (night.read("/sign-in"), night.read("/no-such-page", 404)):
        assert "bronze" not in page.text.lower() and "Shanghai" not in page.text
    night.sign_in(access.add_key(night.league, "fan", "club", "bronze001"))
    assert "bronze002" in night.read("/islands/bronze").text


def test_only_an_admin_key_opens_the_organisers_pages(night):
    own = [(method, path) for method, path in routes() if path.startswith("/organiser")]
    assert {night.http.request(*route).status_code for route in own} == {303}
    for role, club in (("game", None), ("club", "bronze001")):
        assert night.sign_in(access.add_key(night.league, role, role, club)).status_code == 303
        token = night.read("/").hidden
        assert {night.http.request(*route, data=token | SCORES).status_code for route in own} == {403}
    assert night.league.results() == []


def test_a_form_needs_its_sessions_token_and_this_site(night):
    assert night.http.post("/sign-in", data={"key": night.key}).status_code == 403
    night.sign_in()
    earlier = night.read("/").hidden
    night.sign_in()
    own = night.read("/").hidden
    elsewhere = ({"origin": "https://other.example"}, {"origin": "null"}, {"sec-fetch-site": "same-site"})
    tries = [({}, {}), (earlier, {}), ({"csrf": "é"}, {}), *((own, headers) for headers in elsewhere)]
    posts = [path for method, path in routes() if method == "POST" and path != "/follow"]
    for path in [*posts, "/sign-out"]:
        for token, headers in tries:
            answer = night.http.post(path, data=token | SCORES, headers=headers)
            # A page from before this sign-in is held, and asks to be sent again.
            held = token is earlier and path.startswith("/organiser")
            assert answer.status_code == (307 if held else 403), path
    assert night.league.results() == []
    night.http.post(f"/organiser/battlefields/{FIELD}", data=own | SCORES, headers={"origin": night.url})
    assert len(night.league.results()) == 4


def test_the_cookie_is_not_the_key_and_serves_on_another_server(night):
    assert night.sign_in("glk_wrong").status_code == 403
    cookie = night.sign_in().headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and night.key not in cookie
    with running(create_app(night.league)) as url, client(url) as other:
        assert other.get("/organiser", headers={"cookie": cookie.split(";")[0]}).status_code == 200


@pytest.mark.parametrize("how", ["signing out", "revoking", "time"])
def test_a_copied_cookie_ends_with_its_session(night, how, monkeypatch):
    copied = {"cookie": night.sign_in().headers["set-cookie"].split(";")[0]}
    assert night.http.get("/organiser", headers=copied).status_code == 200
    if how == "signing out":
        night.send("/sign-out")
    elif how == "revoking":
        access.revoke_key(night.league, "referee")
        access.add_key(night.league, "referee", "admin")
    else:
        later = sessions.real_time() + timedelta(hours=12)
        monkeypatch.setattr(sessions, "real_time", lambda: later)
    assert night.http.get("/organiser", headers=copied).status_code == 303


def test_signing_in_leads_back_only_to_this_site():
    assert local("/islands/grey?page=2") == "/islands/grey?page=2"
    for address in (
        "//other.example",
        "/\\other.example",
        "https://other.example",
        "/\t/other.example",
        "/a\n",
    ):
        assert local(address) == "/"
