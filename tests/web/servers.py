"""Real servers on loopback: in a thread, in a process of their own, and one that receives webhooks."""

import json
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import uvicorn
from icalendar import Calendar

import season
from season.api.doors import access
from season.web.app import create_app
from season.web.protocol import configured
from tests.league import builders


def eventually(condition, seconds=30):
    end = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.01)
    return found


def client(url, key=None):
    # Without `verify`, every client would load the certificate store, for plain HTTP.
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    return httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False, verify=False)


def make_league(where, **options):
    """Grey clubs with three members each, such as grey001-1, and sign-up open."""
    league = builders.make(where, **({"grey": 8, "auto": False} | options))
    league.import_members(
        season.MemberInput(row.club, f"{row.club}-{n}", power=100 * n)
        for row in league.clubs()
        for n in (1, 2, 3)
    )
    builders.to_week(league, 1, "signup_opens", league.seasons()[0].season)
    return league


@dataclass
class Site:
    league: season.League
    url: str
    keys: dict
    anyone: httpx.Client
    admin: httpx.Client
    game: httpx.Client
    club: httpx.Client
    """With the key of grey001."""


@contextmanager
def running(app, port=0):
    server = uvicorn.Server(configured(app, access_log=False, timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", port)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        eventually(lambda: server.started)
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def serving(league, **options):
    keys = {role: access.add_key(league, role, role) for role in ("admin", "game")}
    keys["club"] = access.add_key(league, "club", "club", "grey001")
    with league, running(create_app(league, **options)) as url, ExitStack() as clients:
        yield Site(
            league, url, keys, *(clients.enter_context(client(url, key)) for key in (None, *keys.values()))
        )


class Process:
    """`season serve`, on any free port."""

    def __init__(self, location, log, *flags, module="season"):
        self.log = log
        command = [sys.executable, "-m", module, "--db", str(location), "serve", "--port", "0", *flags]
        with log.open("w") as out:
            self.process = subprocess.Popen(command, stderr=out, cwd=Path(__file__).parents[2])

    @property
    def url(self):
        def announced():
            assert self.process.poll() is None, self.log.read_text()
            return re.search(r"Serving (http://\S+)/", self.log.read_text())

        return eventually(announced, 60)[1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()


class Receiver:
    """Keeps what is posted to it. While it is not `up`, its port refuses connections."""

    def __init__(self):
        self.accepted, self.seen, self.status = [], 0, lambda message: 204
        self.headers = {"location": "/elsewhere"}
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def do_POST(self):
                body = self.rfile.read(int(self.headers["content-length"]))
                receiver.seen += 1
                status = receiver.status(json.loads(body))
                if status < 300:
                    receiver.accepted.append((dict(self.headers), body))
                self.send_response(status)
                for name, value in receiver.headers.items():
                    self.send_header(name, value)
                self.send_header("content-length", "0")
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self._server.server_bind()
        self.port, self._is_up = self._server.server_address[1], False
        self.url = f"http://127.0.0.1:{self.port}/hook"

    def up(self):
        self._server.server_activate()
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        self._is_up = True
        return self

    @property
    def positions(self):
        return [json.loads(body)["position"] for _, body in self.accepted]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self._is_up:
            self._server.shutdown()
        self._server.server_close()


def ok(answer):
    assert answer.status_code == 200, answer.text
    return answer.json()


def refusal(answer):
    problem = answer.json()
    assert answer.headers["content-type"] == "application/problem+json"
    assert problem["status"] == answer.status_code
    return answer.status_code, problem["code"]


def every_row(http, path, **query):
    while True:
        page = ok(http.get(path, params=query))
        yield from page["items"]
        if page["cursor"] is None:
            return
        query["cursor"] = page["cursor"]


def events_in(lines):
    """The id and data of each Server-Sent Event that has data."""
    last = None
    for line in lines:
        name, _, value = line.partition(": ")
        if name == "id":
            last = int(value)
        elif name == "data":
            yield last, json.loads(value)


def calendar_of(site, **query):
    answer = site.anyone.get("/calendar.ics", params=query)
    assert answer.headers["content-type"] == "text/calendar; charset=utf-8"
    assert max(map(len, answer.content.split(b"\r\n"))) <= 75
    return Calendar.from_ical(answer.content)


def lines_of(fixture):
    """A result in which the lower id wins."""
    clubs = enumerate(sorted(fixture.clubs))
    return [{"battlefield": fixture.battlefield, "club": club, "score": 1000 - n} for n, club in clubs]


def draw(league, moment="ends"):
    league.sign_up_all()
    builders.to_week(league, 1, moment)
    return league.fixtures(open=True)
