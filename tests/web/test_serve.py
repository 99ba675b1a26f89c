"""The commands, and the example game server against a real `season serve`."""

import json
import socket
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Event

import pytest

import season
from season.cli.main import main
from tests.league import builders
from tests.web.servers import Process, client, make_league, ok, refusal

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "game_server.py"


@pytest.fixture
def run(tmp_path, capsys):
    def command(*words):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main(["--db", str(tmp_path / "league.db"), *map(str, words)])
        return ended.value.code, *capsys.readouterr()

    return command


def test_the_example_game_server_plays_a_week_over_http_alone(tmp_path, run):
    run("init", "--manual-clock", "2027-02-28", "--seed", "1")
    run("schedule", "2027-03")
    game, admin = (run("keys", "add", role, "--role", role)[1].strip() for role in ("game", "admin"))
    with Process(tmp_path / "league.db", tmp_path / "log") as server:
        command = [sys.executable, "-I", EXAMPLE, server.url, game, admin]
        played = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, env={"no_proxy": "*"})
        assert played.returncode == 0, played.stderr
        with client(server.url) as anyone:
            assert ok(anyone.get("/api/league"))["clubs"] == 40
            # Stopping does not wait for those who only listen.
            with anyone.stream("GET", "/api/events"):
                server.process.terminate()
                assert server.process.wait(8) == 0
    assert "Traceback" not in server.log.read_text()
    with (
        season.open(tmp_path / "league.db") as league,
        closing(sqlite3.connect(tmp_path / "wallet.db")) as wallet,
    ):
        assert [row.played for row in league.standings()] == [1] * 40
        assert f"1. {league.standings()[0].name}:" in played.stdout
        paid = sorted(key for (key,) in wallet.execute("SELECT key FROM paid"))
        assert paid == sorted(row.key for row in league.rewards()) != []
        assert league.collect("example") == []


@pytest.mark.parametrize(
    ("rules", "island", "clubs"), [("grand-line", "grey", 1_000), ("double-elimination", "cup", 64)]
)
def test_stopping_gives_up_the_odds_under_way(tmp_path, rules, island, clubs):
    """The first are worked out in threads, and the second in processes."""
    with builders.make(tmp_path, options={"rules": rules}, **{island: clubs}) as league:
        builders.to_week(league, 1, "starts")
    with Process(tmp_path / "league.db", tmp_path / "log") as server, ThreadPoolExecutor() as pool:
        with client(server.url) as anyone:
            # Once a second request has been answered, the server has the first in hand.
            sent = Event()
            trace = {"trace": lambda name, _: name.endswith("send_request_body.complete") and sent.set()}
            odds = pool.submit(anyone.get, "/api/odds", extensions=trace)
            assert sent.wait(20) and "Working out" in anyone.get(f"/islands/{island}").text
            server.process.terminate()
            assert refusal(odds.result()) == (503, "server-stopping")
        assert server.process.wait(20) == 0
    assert "Traceback" not in server.log.read_text()


def test_keys_are_added_listed_and_revoked(tmp_path, run):
    make_league(tmp_path).close()
    code, key, said = run("keys", "add", "captain", "--role", "club", "--club", "grey002")
    assert (code, len(key.split()), said) == (0, 1, "")
    assert run("keys", "add", "captain", "--role", "game")[0] == 1
    assert run("keys", "add", "other", "--role", "club")[0] == 2
    assert "did you mean 'grey" in run("keys", "add", "other", "--role", "club", "--club", "grey01")[2]
    listed = run("keys", "list", "--format", "json")[1]
    assert [(row["name"], row["role"], row["club"]) for row in json.loads(listed)] == [
        ("captain", "club", "grey002")
    ]
    assert key.strip() not in listed
    assert [run("keys", "revoke", "captain")[0] for _ in range(2)] == [0, 1]
    assert [run("access", *words)[1] for words in ([], ["private"], [])] == [
        "public\n",
        "private\n",
        "private\n",
    ]


def test_serving_says_why_it_cannot(tmp_path, run):
    make_league(tmp_path).close()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, said = run("serve", "--port", taken.getsockname()[1])
    assert (code, "already in use" in said, "--port" in said) == (1, True, True)
