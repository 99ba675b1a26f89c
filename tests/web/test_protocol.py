"""What reaches the server before any route."""

import socket
import sys
from http.client import HTTPResponse

import pytest

from season.web import limits
from tests.web.servers import eventually, ok, running


def connect(site):
    return socket.create_connection(("127.0.0.1", int(site.url.rpartition(":")[2])), timeout=20)


def status_on(connection):
    answer = HTTPResponse(connection)
    answer.begin()
    answer.read()
    return answer.status


def test_an_offer_of_http_2_keeps_its_body_and_its_connection(site):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAMAAABk"}
    for club, name in (("small", "S"), ("large", "L" * 50)):
        items = [{"club": f"{club}{n}", "name": name} for n in range(len(name) ** 2)]
        ok(site.game.post("/api/clubs", json={"items": items}, headers=offer))
        assert site.league.club(items[-1]["club"]).name == name
    assert ok(site.game.get("/api/clubs/small0", headers=offer))["name"] == "S"


def test_headers_without_end_are_refused(site):
    with connect(site) as connection:
        connection.sendall(b"GET /health HTTP/1.1\r\nHost: here\r\nCookie: " + b"a" * 66_000)
        assert status_on(connection) == 400


def test_long_heads_do_not_add_up_on_one_connection(site):
    with connect(site) as connection:
        for _ in range(4):
            connection.sendall(b"GET /health HTTP/1.1\r\nHost: here\r\nCookie: %s\r\n\r\n" % (b"a" * 30_000))
            assert status_on(connection) == 200


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the setting")
def test_a_connection_that_takes_nothing_is_dropped(monkeypatch):
    monkeypatch.setattr(limits, "SEND_SECONDS", 1)
    ended = []

    async def flood(scope, receive, send):
        if scope["type"] == "http":
            await receive()
            await send({"type": "http.response.start", "status": 200})
            await send({"type": "http.response.body", "body": bytes(2**24), "more_body": True})
            ended.append((await receive())["type"])

    with running(flood) as url, socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2]))) as deaf:
        deaf.sendall(b"GET / HTTP/1.1\r\nHost: here\r\n\r\n")
        assert eventually(lambda: ended) == ["http.disconnect"]
