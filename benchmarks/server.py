"""`season serve` in a process of its own, with one empty route added and its clock set forward or back."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from http.client import HTTPConnection
from itertools import count

from benchmarks.surroundings import ROOT
from benchmarks.timing import require

HOST, EMPTY = "127.0.0.1", "/api/empty"
ADDRESS = rf"http://{HOST}:(\d+)\D"
_NUMBERS = count()


class Clock:
    """Runs as fast as the real one, `offset` seconds ahead of it."""

    def __init__(self, offset=0.0):
        self.offset = offset

    def __call__(self):
        return datetime.now(UTC) + timedelta(seconds=self.offset)

    def set(self, moment):
        self.offset = (moment - datetime.now(UTC)).total_seconds()


@contextmanager
def serving(location, folder, offset=0.0, python=sys.executable, tree=ROOT):
    """Gives the port once the server answers."""
    command = [python, "-m", "benchmarks.server", str(offset), "--db", str(location), "serve"]
    options = ["--host", HOST, "--port", "0", "--rate-limit", "0"]
    environment = os.environ | {"PYTHONPATH": str(tree)}
    with running(
        command + options, folder / f"server-{next(_NUMBERS)}.log", ADDRESS, environment, tree
    ) as found:
        first = HTTPConnection(HOST, int(found[1]), timeout=60)
        first.request("GET", EMPTY)
        require(first.getresponse().status == 200, "the server lacks the empty route")
        first.close()
        yield int(found[1])


@contextmanager
def running(command, log, ready, environment=None, tree=ROOT):
    """Any server. Gives the match once its output matches `ready`."""
    with log.open("w") as output:
        server = subprocess.Popen(
            command,
            cwd=tree,
            env=environment,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + 60
        while not (found := re.search(ready, log.read_text())):
            require(server.poll() is None and time.monotonic() < deadline, "the server did not start")
            time.sleep(0.1)
        yield found
    finally:
        server.terminate()
        try:
            server.wait(20)
        except subprocess.TimeoutExpired:
            server.kill()
            server.wait()
        if re.search("ERROR|Traceback", said := log.read_text()) or sys.exception():
            print(said[-4_000:], file=sys.stderr)


def _serve():
    from fastapi import Response
    from fastapi.routing import APIRoute

    import season
    from season.cli.main import main
    from season.web.app import ROUTES

    async def empty():
        return Response()

    ROUTES.insert(0, APIRoute(EMPTY, empty, include_in_schema=False))
    season.open = partial(season.open, clock=Clock(float(sys.argv.pop(1))))
    main()


if __name__ == "__main__":
    _serve()
