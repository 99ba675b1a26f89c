"""Running scores over HTTP: one to a request beside a Redis sorted set, and in batches."""

import json
import os
import random
import resource
import shutil
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import psutil

import season
from benchmarks.leagues import SEED
from benchmarks.live import BATCH, FEW, MONDAY, RULES, score, stored
from benchmarks.load import drive, request
from benchmarks.report import Figure, at_least, not_measured, seconds, size, times, verdict
from benchmarks.server import ADDRESS, HOST, Clock, running, serving
from benchmarks.surroundings import ROOT, Absent, install_beside
from benchmarks.timing import require
from season.api.doors.access import add_key

CONNECTIONS, ROUNDS, LEAST_IN_BATCHES = 64, 5, 20_000
ONE, BATCHES = f"one score to a request, on {CONNECTIONS} connections", f"scores in batches of {BATCH:,}"


@dataclass(frozen=True)
class Turn:
    scores: int
    seconds: float
    p99: float
    server_cpu: float
    wrk_cpu: float

    @property
    def rate(self):
        return self.scores / self.seconds

    def __str__(self):
        return (
            f"{self.rate:,.0f} a second, p99 {seconds(self.p99)}, {self.server_cpu / self.scores * 1e6:,.0f} µs of "
            f"CPU each; `wrk` used {self.wrk_cpu / self.seconds:.0%} of a core"
        )


class Game:
    """Sends scores to one server, and remembers what it acknowledged."""

    def __init__(self, port, key, players, span):
        self._port, self._bearer = port, f"Authorization: Bearer {key}"
        self._players, self._span, self._dice = players, span, random.Random(SEED)
        firsts = (score(number, self._dice) for number in range(players))
        bodies = ({"club": one.club, "score": one.score, "key": one.key} for one in firsts)
        requests = (request("POST", "/api/scores", body, (self._bearer,)) for body in bodies)
        (joining,) = drive(port, 120, (CONNECTIONS, requests))
        require(len(joining.waits) == players, "not every player's first score was taken")
        self.acknowledged, self._unanswered, self._totals = players, 0, {}

    def turn(self, connections, rows):
        command = [
            *("wrk", "-t1", f"-c{connections}", f"-d{self._span}s", "--timeout", "30s"),
            *("-s", ROOT / "benchmarks" / "scores.lua", "-H", self._bearer),
            *("-H", "Content-Type: application/json", f"http://{HOST}:{self._port}/api/scores"),
            *("--", self._players, rows, self._dice.getrandbits(31)),
        ]
        with TemporaryFile("w+") as output:
            before = _cpu()
            subprocess.run(list(map(str, command)), stdout=output, check=True)
            cpu = [now - then for now, then in zip(_cpu(), before, strict=True)]
            output.seek(0)
            *lines, summary = output
        taken, p99, lost = map(int, summary.split()[1:])
        count = sum(self._note(line) for line in lines if line.startswith("answer "))
        require(count and not lost, f"{count:,} scores were answered, and {lost:,} requests lost")
        self.acknowledged += count
        # wrk hangs up on the requests that are under way.
        self._unanswered += connections * rows
        return Turn(count, taken / 1e6, p99 / 1e6, *cpu)

    def _note(self, line):
        _, status, body = line.split(" ", 2)
        require(status == "200", f"a request failed: {line:.400}")
        answer = json.loads(body)
        for one in (answers := answer.get("items", [answer])):
            require(one["counted"] and one["rank"], f"a score was not counted: {one}")
            self._totals[one["club"]] = max(self._totals.get(one["club"], 0), float(one["total"]))
        return len(answers)

    def check(self, count, totals):
        require(
            0 <= count - self.acknowledged <= self._unanswered,
            f"{self.acknowledged:,} scores were acknowledged, and {count:,} stored",
        )
        short = [club for club, total in self._totals.items() if totals.get(club, 0) < total]
        require(not short, f"{len(short):,} players have less than was acknowledged")


def _cpu():
    """The seconds used by our processes that still run, which are the servers, and by those that have ended."""
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    servers = sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())
    return servers, ended.ru_utime + ended.ru_stime


def middle(turns):
    return sorted(turns, key=lambda turn: turn.rate)[len(turns) // 2]


@contextmanager
def peer(folder, key):
    """Gives the port. Redis begins with what it wrote in `folder` before."""
    if not shutil.which("redis-server"):
        raise Absent("the peer needs `redis-server`")
    environment = os.environ | {"PYTHONPATH": str(install_beside("redis"))}
    # Not in `folder`, since a socket's path must be short.
    with TemporaryDirectory() as private:
        socket = str(Path(private) / "redis")
        redis = ["redis-server", "--port", "0", "--unixsocket", socket, "--dir", str(folder), "--save", ""]
        web = [sys.executable, "-m", "benchmarks.peers.sorted_set", HOST, socket, key]
        with (
            running(
                [*redis, "--appendonly", "yes", "--appendfsync", "always"],
                folder / "redis.log",
                "(?i)ready to",
            ),
            running(web, folder / "peer.log", ADDRESS, environment) as found,
        ):
            yield int(found[1])


def beside_the_peer(ours, folder, key, *load):
    with peer(folder, key) as port:
        theirs = Game(port, key, *load)
        rounds = [[game.turn(CONNECTIONS, 1) for game in (ours, theirs)] for _ in range(ROUNDS)]
    with peer(folder, key) as port, closing(HTTPConnection(HOST, port, timeout=60)) as again:
        again.request("GET", "/held")
        theirs.check(*json.load(again.getresponse()))
    here, there = map(middle, zip(*rounds, strict=True))
    return at_least(1, here.rate / there.rate, ONE, str(here), f"FastAPI over Redis: {there}")


def in_batches(ours):
    turn = middle([ours.turn(1, BATCH) for _ in range(ROUNDS)])
    share, target = turn.rate / LEAST_IN_BATCHES, f"at least {LEAST_IN_BATCHES:,} a second"
    return Figure(f"{BATCHES}, on one connection", str(turn), "", times(share), target, verdict(share >= 1))


def measure(bench):
    if not shutil.which("wrk"):
        yield from (not_measured(work, "the load needs `wrk`") for work in (ONE, BATCHES))
        return
    path, clock, load = bench.folder / "scores.db", Clock(), (bench.scaled(FEW, 300), bench.scaled(3, 1))
    clock.set(datetime.fromisoformat(MONDAY))
    with season.create(path, rules=RULES, seed=SEED, clock=clock) as league:
        league.start()
        key = add_key(league, "game", "game", None)
    with serving(path, bench.folder, clock.offset) as port:
        ours = Game(port, key, *load)
        try:
            single = beside_the_peer(ours, bench.folder, key, *load)
        except Absent as absent:
            single = not_measured(ONE, absent)
        count, before = ours.acknowledged, stored(path)
        batches = in_batches(ours)
    with season.open(path, clock=clock) as league:
        held = len(league.scores())
        ours.check(held, {row.club: row.score for row in league.standings()})
    yield from (single, batches)
    yield Figure(
        f"stored for a later score, {BATCH:,} to a commit", size((stored(path) - before) // (held - count))
    )
