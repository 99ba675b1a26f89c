"""The reads of a battle night over HTTP, beside the release's, on copies of one league."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from statistics import median

import season
from benchmarks.leagues import BIG, BIGGEST, copy
from benchmarks.report import at_least, not_measured
from benchmarks.server import HOST, serving
from benchmarks.surroundings import CACHE, RELEASE, ROOT, Absent, install_release
from benchmarks.timing import require

TOP, PAGE = f"/api/standings?island={BIGGEST}&limit=100", f"/islands/{BIGGEST}"
CONNECTIONS, ROUNDS, SECONDS = 32, 3, 4
ODDS_SECONDS = 600


def waiting_league(clubs, python, tree):
    """The release never changes, so its league is played once for all runs."""
    path, notes = CACHE / RELEASE / f"waiting-{clubs}.db", CACHE / RELEASE / f"waiting-{clubs}.json"
    if not notes.exists():
        print(f"Playing half a season of {clubs:,} clubs", file=sys.stderr)
        for file in path.parent.glob(f"{path.name}*"):
            file.unlink()
        command = [python, "-P", ROOT / "benchmarks" / "peers" / "waiting.py", path, str(clubs)]
        notes.write_bytes(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(tree)}))
    return path, json.loads(notes.read_text())


class Side:
    def __init__(self, port, key, results):
        self._port, self._results = port, iter(results)
        self._headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}

    def ask(self, method, path, body=None):
        with closing(HTTPConnection(HOST, self._port, timeout=120)) as http:
            http.request(method, path, body and json.dumps(body), self._headers)
            answer = http.getresponse()
            require(answer.status == 200, f"{path} answered {answer.status}")
            return answer.read()

    def wait_for_odds(self):
        deadline = time.monotonic() + ODDS_SECONDS
        while b"Working out" in self.ask("GET", PAGE):
            require(time.monotonic() < deadline, "the page's odds never came")
            time.sleep(1)

    def rate(self, path, seconds, with_results):
        self.ask("GET", path)
        options = "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout", "60s"
        command = ["wrk", *options, f"http://{HOST}:{self._port}{path}"]
        began = time.perf_counter()
        with ThreadPoolExecutor(seconds) as game, subprocess.Popen(command, stdout=-1, text=True) as wrk:
            sent = []
            for _ in range(seconds * with_results):
                time.sleep(0.1)
                sent.append(game.submit(self.ask, "POST", "/api/results", {"items": next(self._results)}))
                time.sleep(0.9)
            said = wrk.communicate()[0]
        require(all(one.result() for one in sent) and not re.search("Non-2xx|Socket errors", said), said)
        # wrk hangs up on the requests under way, which are much of a slow server's work. So they are counted,
        # and waited for behind one more.
        self.ask("GET", path)
        return (int(re.search(r"(\d+) requests in", said)[1]) + CONNECTIONS) / (time.perf_counter() - began)


def compare(sides, target, work, *load):
    ours, theirs = map(
        median, zip(*([side.rate(*load) for side in sides] for _ in range(ROUNDS)), strict=True)
    )
    return at_least(
        target, ours / theirs, work, f"{ours:,.0f} a second", f"{RELEASE}: {theirs:,.1f} a second"
    )


def measure(bench):
    try:
        if not shutil.which("wrk"):
            raise Absent("it needs `wrk`")
        release = install_release()
    except Absent as absent:
        yield not_measured("reads over HTTP", absent)
        return
    # With fewer, there would not be a result for every second.
    clubs, seconds = bench.scaled(BIG, 1_000), bench.scaled(SECONDS, 2)
    league, notes = waiting_league(clubs, *release)
    with ExitStack() as running:
        sides = []
        for name, (python, tree) in {"today": (sys.executable, ROOT), "release": release}.items():
            (folder := bench.folder / f"reads-{name}").mkdir()
            running.callback(shutil.rmtree, folder)
            path = copy(league, folder / "league.db")
            if name == "today":
                # It is upgraded here, where that may take as long as it needs.
                season.open(path).close()
            sides.append(Side(running.enter_context(serving(path, folder, 0, python, tree)), **notes))
        yield compare(sides, 15, f"the top 100 over HTTP, at {clubs:,} clubs", TOP, seconds, False)
        yield compare(sides, 8, "the same, while a result arrives every second", TOP, seconds, True)
        for side in sides:
            side.wait_for_odds()
        yield compare(sides, 10, f"an island's page, at {clubs:,} clubs", PAGE, seconds, False)
