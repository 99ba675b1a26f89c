"""Seasons on the real clock under `season serve`, with a game that sends scores, and a kill in one close."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random
from tomllib import loads
from unittest.mock import patch

import httpx

import season
from season.api.doors import access
from tests.simulation.disk import connect, is_a_file
from tests.simulation.setups import as_file
from tests.web.servers import Process, client, eventually, every_row, ok

SENDERS = 4
# Only a fault takes this much longer than it should, however loaded the machine.
PATIENCE = 120


@dataclass
class Sent:
    row: dict
    sent: datetime
    answered: datetime | None = None
    answers: list = field(default_factory=list)


@dataclass
class Record:
    """All that the game saw."""

    book: dict
    starts: datetime
    length: timedelta
    scores: list[Sent] = field(default_factory=list)
    unanswered: int = 0
    kill: dict = field(default_factory=dict)
    """What the killed server had written after which position, and where the log ended for everybody else."""
    paid: list[dict] = field(default_factory=list)
    lists: dict = field(default_factory=dict)

    def season_at(self, moment):
        return (moment - self.starts) // self.length + 1

    def scored_seasons(self):
        return {one.answers[0]["season"] for one in list(self.scores) if one.answered} - {None}


def now():
    return datetime.now(UTC)


def rulebook(seconds, size):
    book = loads(season.rulebook_text("weekly-cohorts")) | {
        "calendar": {"kind": "period", "length": f"{seconds}s"}
    }
    for island in book["islands"]:
        island["stages"][0]["size"] = size
        for move in island["moves"]:
            move |= {side: -(-move[side] * size // 30) for side in ("top", "bottom") if side in move}
    return book


class Game:
    def __init__(self, record, servers, players, pause):
        self.record, self.servers, self.players, self.pause = record, servers, players, pause
        self.over = self.failed = False

    def ask(self, dice, method, path, body=None):
        """Of any server, until one answers."""
        deadline = time.monotonic() + PATIENCE
        while not self.failed and time.monotonic() < deadline:
            with suppress(httpx.TransportError, IndexError):
                return dice.choice(list(self.servers.values())).request(method, path, json=body)
            self.record.unanswered += 1
            time.sleep(0.2)
        raise TimeoutError(f"no server answers {path}")

    def send_scores(self, name):
        """Alone and in batches. Some are sent again at once, and some much later."""
        dice, keys, mine = Random(name), count(), []
        while not self.over:
            new = [self._score(dice, f"{name}-{next(keys)}") for _ in range(dice.choice((1, 1, 1, 5)))]
            mine += new
            self.record.scores += new
            self._send(dice, new)
            if dice.random() < 0.3:
                self._send(dice, dice.choice((new, [dice.choice(mine)])))
            time.sleep(dice.random() * 2 * self.pause)

    def _score(self, dice, key):
        row = {"club": f"p{dice.randrange(self.players)}", "score": dice.randint(1, 9), "key": key}
        if dice.random() < 0.25:
            row["at"] = (now() - dice.random() * self.record.length / 8).isoformat()
        return Sent(row, now())

    def _send(self, dice, some):
        rows = [one.row for one in some]
        reply = self.ask(dice, "POST", "/api/scores", {"items": rows} if rows[1:] else rows[0])
        for one, answer in zip(some, ok(reply)["items"] if rows[1:] else [reply.json()], strict=True):
            one.answers.append({"season": None} | answer)
            one.answered = one.answered or now()

    def pay(self):
        dice = Random(0)
        while grants := ok(self.ask(dice, "GET", "/api/consumers/game/rewards"))["items"]:
            self.record.paid += grants
            ok(self.ask(dice, "POST", "/api/consumers/game/acknowledge", {"cursor": grants[-1]["cursor"]}))


def play(location, folder, seconds, players=24, size=6, pause=0.04):
    """Until three seasons with scores have closed. One that passes while no server is up does not count."""
    book, trap, logs = rulebook(seconds, size), folder / "trap", (folder / f"{n}.log" for n in count())
    with season.create(location, rules=as_file(book)) as league:
        key = access.add_key(league, "game", "admin")
    with ExitStack() as stack:
        stack.enter_context(patch.dict("os.environ", TRAP=str(trap)))

        def start(how_many):
            module = "tests.live.real_clock.server"
            new = [stack.enter_context(Process(location, next(logs), module=module)) for _ in range(how_many)]
            return {server.process: stack.enter_context(client(server.url, key)) for server in new}

        running = start(1 if is_a_file(location) else 2)
        starts = eventually(lambda: _schedule(next(iter(running.values()))), PATIENCE)
        record = Record(book, starts, timedelta(seconds=seconds))
        game = Game(record, running, players, pause)
        eventually(lambda: now() >= record.starts)
        pool = stack.enter_context(ThreadPoolExecutor(SENDERS))
        stack.callback(vars(game).update, over=True, failed=True)
        senders = [pool.submit(game.send_scores, f"sender{n}") for n in range(SENDERS)]

        def until(condition):
            eventually(lambda: [s.result() for s in senders if s.done()] or condition(), seconds + PATIENCE)

        until(record.scored_seasons)
        until(lambda: len(record.scored_seasons()) > 1)
        game.pay()
        trap.touch()
        until(trap.with_suffix(".sprung").exists)
        record.kill = json.loads(trap.with_suffix(".sprung").read_text())
        (victim,) = (process for process in running if process.pid == record.kill["pid"])
        # Long enough for scores to queue behind the close.
        time.sleep(4 * pause)
        with connect(location) as db:
            (record.kill["log ended"],) = db.execute("SELECT max(position) FROM events").fetchone()
        before = max(record.scored_seasons())
        del running[victim]
        victim.kill()
        record.kill["exit"] = victim.wait()
        running |= start(1)
        until(lambda: max(record.scored_seasons()) > before)
        last = max(record.scored_seasons())
        until(lambda: record.season_at(now() + timedelta(seconds=0.5)) > last)
        game.over = True
        for sender in senders:
            sender.result()
        http = next(iter(running.values()))
        # Nothing more is sent, so this close is a scheduler's.
        scored = record.scored_seasons()
        eventually(lambda: _closed(http) >= max(scored), seconds + PATIENCE)
        game.pay()
        for name in ("scores", "moves", "clubs"):
            record.lists[name] = list(every_row(http, f"/api/{name}", limit=1000))
        record.lists["standings"] = [r for n in scored for r in every_row(http, "/api/standings", season=n)]
    return record


def _schedule(http):
    """On a loaded machine the whole season may pass before the request is read, and it is then refused."""
    starts = now().replace(microsecond=0) + timedelta(seconds=1)
    return http.post("/api/seasons", json={"month": starts.isoformat()}).is_success and starts


def _closed(http):
    return sum(row["state"] == "closed" for row in ok(http.get("/api/seasons"))["items"])
