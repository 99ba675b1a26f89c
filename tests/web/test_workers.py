"""`season serve --workers`."""

import re
from collections import Counter
from contextlib import ExitStack

import psutil

from season.api.doors import access
from tests.web.servers import Process, Receiver, client, eventually, make_league, ok, refusal
from tests.web.test_webhooks import state, subscribe


def one_client_for_each(count, url, key, opened):
    """A client that is kept alive stays with the worker that took its connection."""
    found = {}

    def met_all():
        http = client(url, key)
        http.get("/health")
        worker = re.search(r'season_streams\{worker="(\d)"', http.get("/metrics").text)[1]
        if found.setdefault(worker, http) is http:
            opened.callback(http.close)
        else:
            http.close()
        for kept_alive in found.values():
            kept_alive.get("/health")
        return len(found) == count

    eventually(met_all, 90)
    return list(found.values())


def workers_of(server):
    children = psutil.Process(server.process.pid).children()
    return [
        child for child in children if child.status() != "zombie" and "spawn_main" in str(child.cmdline())
    ]


def test_workers_serve_one_league_with_one_scheduler_and_send_each_webhook_once(location, tmp_path):
    flags = "--workers", "2", "--allow-private-webhooks", "--rate-limit", "0"
    with make_league(location) as league, Receiver().up() as receiver, ExitStack() as opened:
        key = access.add_key(league, "game", "game")
        subscribe(league, receiver.url, ["club.updated"])
        server = opened.enter_context(Process(location, tmp_path / "log", *flags))
        both = one_client_for_each(2, server.url, key, opened)
        for n in range(10):
            writer, reader = both[n % 2], both[1 - n % 2]
            ok(reader.get("/api/standings"))
            ok(writer.patch("/api/clubs/grey001", json={"name": f"Heron {n}"}))
            assert f"Heron {n}" in reader.get("/api/standings").text
        access.revoke_key(league, "game")
        assert [refusal(http.get("/api/standings")) for http in both] == [(401, "invalid-key")] * 2
        eventually(lambda: not state(league).backlog)
        assert list(Counter(receiver.positions).values()) == [1] * 10
        (worker,) = workers_of(server)
        server.process.terminate()
        assert (server.process.wait(20), worker.is_running()) == (0, False)
    said = server.log.read_text()
    assert (said.count("scheduler started"), said.count("Serving"), "Traceback" in said) == (1, 1, False)


def test_a_worker_that_dies_is_replaced_and_none_outlives_the_first(tmp_path):
    make_league(tmp_path).close()
    with (
        Process(tmp_path / "league.db", tmp_path / "log", "--workers", "2") as server,
        client(server.url) as http,
    ):
        (dead,) = eventually(lambda: workers_of(server))
        dead.kill()
        ok(http.get("/health"))
        eventually(lambda: "worker 2 ended with -9" in server.log.read_text())
        (new,) = eventually(lambda: workers_of(server))
    eventually(lambda: not new.is_running() or new.status() == "zombie", 60)
