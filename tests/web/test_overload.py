"""What the server turns away when it has too much to do, and what still gets through."""

import socket
import sys
from contextlib import ExitStack, contextmanager
from threading import Event

import pytest

from season import League
from season.web import limits, threads
from tests.web.servers import Process, client, eventually, make_league, ok, refusal, serving

COSTLY, PLAIN = "/api/history?limit=10000", "/api/clubs/grey001/status"


def send(url, path, key=None):
    connection = socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2])), timeout=30)
    authorization = f"Authorization: Bearer {key}\r\n" if key else ""
    connection.sendall(f"GET {path} HTTP/1.1\r\nHost: here\r\n{authorization}\r\n".encode())
    return connection


def status_of(connection):
    return int(connection.recv(12, socket.MSG_WAITALL)[9:])


@pytest.fixture
def held(monkeypatch):
    """Within `with held(method) as calls`, each call of it is noted, and does not end."""

    @contextmanager
    def hold(method):
        over, calls, real = Event(), [], getattr(League, method)
        monkeypatch.setattr(
            League, method, lambda *a, **k: (calls.append(k.get("limit")), over.wait(30), real(*a, **k))[2]
        )
        try:
            yield calls
        finally:
            over.set()

    return hold


@pytest.fixture
def small(tmp_path, monkeypatch):
    """A server with room for 4 costly reads and 8 others, and a function that leaves requests with it."""
    monkeypatch.setattr(limits, "WAITING_COSTLY_READS", 4)
    monkeypatch.setattr(limits, "WAITING_READS", 8)
    with serving(make_league(tmp_path)) as site, ExitStack() as opened:

        def leave(count, path, role=None):
            sent = [opened.enter_context(send(site.url, path, site.keys.get(role))) for _ in range(count)]
            # Requests are taken in order, so they are all in line when this is answered.
            ok(site.admin.get("/health"))
            return sent

        yield site, leave


def test_reads_that_were_hung_up_are_dropped(site, held):
    with held("history") as calls:
        with send(site.url, COSTLY):
            eventually(lambda: calls)
        for _ in range(29):
            send(site.url, COSTLY).close()
        assert ok(site.anyone.get("/health"))["status"] == "ok"
        assert ok(site.club.post("/api/clubs/grey001/signup"))["state"] == "signed-up"
        assert ok(site.anyone.get(PLAIN))["state"] == "signed-up"
    assert ok(site.anyone.get(COSTLY))["items"]
    assert len(calls) == 2


def test_one_caller_gets_half_of_a_queue_and_staff_go_first(small, held):
    site, leave = small
    with held("history") as calls:
        waiting = leave(3, COSTLY)
        answer = site.anyone.get(COSTLY)
        assert (refusal(answer), answer.headers["retry-after"]) == ((429, "too-many-requests"), "1")
        waiting += leave(2, COSTLY, "club") + leave(1, "/api/history?limit=2000", "game")
    assert [status_of(connection) for connection in waiting] == [200] * 6
    assert calls == [10_001, 2_001, *[10_001] * 4]


def test_costly_reads_are_shed_first_and_health_and_writes_never_wait_for_reads(small, held):
    site, leave = small
    with held("members"):
        waiting = leave(7 + 3, "/api/clubs/grey001/members", "game")
        answer = site.anyone.get(COSTLY)
        assert (refusal(answer), answer.headers["retry-after"]) == ((503, "overloaded"), "2")
        waiting += leave(1, PLAIN) + leave(5, PLAIN, "game")
        assert refusal(site.game.get(PLAIN)) == (503, "overloaded")
        assert site.anyone.get("/health").status_code == 200
        assert site.club.post("/api/clubs/grey001/signup").status_code == 200
    assert {status_of(connection) for connection in waiting} == {200}


def test_a_read_that_has_proved_costly_is_treated_so(small, held, monkeypatch):
    site, leave = small
    monkeypatch.setattr(limits, "COSTLY_SECONDS", 1e-9)
    ok(site.anyone.get("/api/history"))
    with held("history") as calls:
        leave(3, "/api/history")
        assert refusal(site.anyone.get("/api/history")) == (429, "too-many-requests")
        leave(1, "/api/history?club=grey001")
        eventually(lambda: len(calls) == 2)


def test_no_read_waits_for_ever(small, held, monkeypatch):
    site, leave = small
    monkeypatch.setattr(limits, "QUEUE_SECONDS", 0.05)
    with held("history"):
        leave(1, COSTLY)
        assert refusal(site.anyone.get(COSTLY)) == (503, "overloaded")
    monkeypatch.setattr(limits, "QUEUE_SECONDS", 30)
    assert ok(site.anyone.get(COSTLY))["items"]


def test_a_write_that_finds_no_room_does_nothing(site, monkeypatch):
    events, body = site.league.about().events, {"items": [{"club": "x" * 60}]}
    with monkeypatch.context() as patch:
        patch.setattr(threads.WRITING, "_room", 0)
        assert refusal(site.game.post("/api/clubs", json=body)) == (503, "overloaded")
    monkeypatch.setattr(limits, "BODIES_BYTES", 50)
    assert refusal(site.game.post("/api/clubs", json=body)) == (503, "overloaded")
    assert site.league.about().events == events
    for n in range(3):
        ok(site.game.post("/api/clubs", json={"items": [{"club": f"c{n}"}]}))


def test_reads_go_on_during_a_long_write(location):
    with serving(make_league(location)) as site, site.league._handle.runner.writing() as tx:
        tx.set_setting("private", "yes")
        for path in ("/health", "/api/standings", "/islands/grey", "/calendar.ics", PLAIN):
            assert [http.get(path, timeout=20).status_code for http in (site.anyone, site.game)] == [200, 200]


@pytest.mark.skipif(sys.platform != "linux", reason="it sets another process's limits")
def test_streams_and_connections_fit_the_files_that_may_be_open(tmp_path):
    import resource

    make_league(tmp_path / "league.db").close()
    with Process(tmp_path / "league.db", tmp_path / "log") as server, ExitStack() as opened:
        http = opened.enter_context(client(server.url))
        ok(http.get("/health"))
        resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (96, 96))
        # Half of them are for connections, and three quarters of those for streams.
        statuses = [status_of(opened.enter_context(send(server.url, "/api/events"))) for _ in range(40)]
        assert statuses == [200] * 36 + [429] * 4
        ok(http.get("/health"))
        assert 503 in [status_of(opened.enter_context(send(server.url, "/health"))) for _ in range(60)]
        ok(http.get("/health"))
    assert "ERROR" not in server.log.read_text()
