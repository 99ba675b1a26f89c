"""Kills `season serve` under load, again and again: `python -m tests.web.kills --kills 1000 [--postgresql]`."""

import argparse
import json
import re
from collections import Counter, deque
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, nullcontext, suppress
from functools import partial
from http.client import HTTPConnection, HTTPException
from itertools import count, cycle, islice
from random import Random
from tempfile import TemporaryDirectory
from threading import Semaphore

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

import season
import season.web.app  # before the forks, to save each of them the import
from benchmarks.peers import night
from benchmarks.server import HOST, Clock
from season.api.doors import access
from season.engine.store import tables
from tests.conftest import fresh_database
from tests.operations.processes import PATIENCE, Process, assert_sound, command, rows_of, wait_for
from tests.web.servers import lines_of

A_LEAGUE, RESULTS_A_LIFE, IN_FLIGHT = 100, 2, 5
ONCE = ("signed_up", "withdrew", "team_set", "result_recorded")
"""Each request makes one event whose topic has one of these in it."""


class Caller:
    """Sends again, under the same retry key, whatever was not answered. What was answered it never sends again."""

    _numbers = count()

    def __init__(self, key, requests, a_life=None):
        self.key, self.acknowledged, self.unanswered = key, [], deque()
        self._requests, self._a_life = requests, a_life

    def live(self, port, answered, last):
        with suppress(OSError, HTTPException, WebSocketException):
            self.talk(port, self._next(0 if last else self._a_life), answered)

    def _next(self, most):
        yield from list(self.unanswered)
        for request in islice(self._requests, most):
            self.unanswered.append(keyed := (str(next(self._numbers)), request))
            yield keyed

    def talk(self, port, requests, answered):
        with closing(HTTPConnection(HOST, port, timeout=PATIENCE)) as http:
            for number, (method, path, body) in requests:
                headers = {"Authorization": f"Bearer {self.key}", "Idempotency-Key": number}
                http.request(
                    method, path, body and json.dumps(body), headers | {"Content-Type": "application/json"}
                )
                answer = http.getresponse()
                text = answer.read()
                assert answer.status == 200, text
                self.acknowledge(answered)

    def acknowledge(self, answered):
        self.acknowledged.append(self.unanswered.popleft()[0])
        answered.release()


class SocketCaller(Caller):
    def __init__(self, key, battlefield, actions):
        super().__init__(key, actions)
        self._path = f"/api/battlefields/{battlefield}/socket?follow=false"

    def talk(self, port, requests, answered):
        headers = {"Authorization": f"Bearer {self.key}"}
        with connect(f"ws://{HOST}:{port}{self._path}", additional_headers=headers, proxy=None) as socket:
            while some := list(islice(requests, IN_FLIGHT)):
                for number, action in some:
                    socket.send(json.dumps({"key": number, "action": action}))
                for _ in some:
                    answer = json.loads(socket.recv(PATIENCE))
                    assert answer["type"] == "answer", answer
                    self.acknowledge(answered)


def prepare(location, clock, kills):
    def teams(member):
        return ({"action": "set-team", "member": member, "heroes": [f"hero{n}"]} for n in count())

    with night.found(location, clock, 1, RESULTS_A_LIFE * kills + 1) as league:
        key = access.add_key(league, "game", "game")
        (field,) = league.fixtures(island=night.FIGHTING)
        name, members = field.battlefield, [f"{club}-0" for club in field.clubs[:4]]
        for member in members:
            league.battles.enter(name, member)
        results = [{"items": lines_of(one)} for one in league.fixtures(island=night.REPORTING)[1:]]
        signups = [f"/api/clubs/{row.club}/signup" for row in league.clubs(island=night.SIGNING)[:4]]
    path = f"/api/battlefields/{name}/actions"
    return [
        Caller(key, (("POST", "/api/results", body) for body in results), RESULTS_A_LIFE),
        *(Caller(key, cycle([("POST", one, None), ("DELETE", one, None)])) for one in signups),
        *(Caller(key, (("POST", path, team) for team in teams(member))) for member in members[:2]),
        *(SocketCaller(key, name, teams(member)) for member in members[2:]),
    ]


def serve(location, clock):
    season.open = partial(season.open, clock=clock)
    return command(location, "serve", "--port", "0", "--rate-limit", "0")


def one_life(location, clock, callers, answers):
    """Killed once it has given so many answers; or with None, once it has answered all that was left."""
    server, answered = Process(partial(serve, location, clock)), Semaphore(0)
    with ThreadPoolExecutor(len(callers)) as pool:
        try:
            port = int(wait_for(lambda: re.search(r":(\d+)/ ", server.output), lambda: server.output)[1])
            talks = [pool.submit(caller.live, port, answered, answers is None) for caller in callers]
            for talk in talks:
                talk.add_done_callback(lambda talk: talk.exception() and answered.release(1_000))
            if answers is None:
                wait(talks)
            for _ in range(answers or 0):
                assert answered.acquire(timeout=PATIENCE), server.output
        finally:
            server.kill()
    for talk in talks:
        talk.result()
    assert "Traceback" not in server.output, server.output


def survive(location, kills, seed):
    """How many writes were acknowledged. Each of them must be in the log, once."""
    dice, clock = Random(seed), Clock()
    callers = prepare(location, clock, kills)
    for answers in (*(dice.randint(1, 60) for _ in range(kills)), None):
        one_life(location, clock, callers, answers)
    acknowledged = Counter(number for caller in callers for number in caller.acknowledged)
    events = (row for row in rows_of(location, tables.events) if any(part in row.topic for part in ONCE))
    assert Counter(row.retry_key.rpartition("/")[2] for row in events if row.retry_key) == acknowledged
    assert all(caller.acknowledged for caller in callers)
    assert_sound(location)
    return acknowledged.total()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1_000)
    parser.add_argument("--postgresql", action="store_true", help="on the server of SEASON_TEST_POSTGRES")
    given, writes = parser.parse_args(), 0
    for done in range(0, given.kills, A_LEAGUE):
        kills = min(A_LEAGUE, given.kills - done)
        with TemporaryDirectory() as folder, fresh_database() if given.postgresql else nullcontext() as url:
            writes += survive(url or f"{folder}/league.db", kills, seed=done)
        print(f"{done + kills:,} kills: each of {writes:,} acknowledged writes is there, once", flush=True)


if __name__ == "__main__":
    main()
