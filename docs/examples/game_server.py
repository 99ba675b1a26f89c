"""A game server that plays one week of a league over HTTP, with the standard library alone.

    python game_server.py URL GAME_KEY ADMIN_KEY

The admin's key only turns a rehearsal's manual clock. On the real clock the week goes by on its own.
"""

import json
import random
import sqlite3
import sys
import time
import uuid
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen


class Refused(Exception):
    def __init__(self, problem):
        super().__init__(problem["detail"])
        self.code = problem["code"]


class Api:
    def __init__(self, url, key):
        self.url, self.key = url.rstrip("/"), key

    def call(self, method, path, body=None):
        # Every try carries the same Idempotency-Key, so a request whose answer was lost is not done twice.
        headers = {
            "Authorization": f"Bearer {self.key}",
            "Content-Type": "application/json",
            "Idempotency-Key": str(uuid.uuid4()),
        }
        data = None if body is None else json.dumps(body).encode()
        for wait in (0.5, 1, 2, 4, 8, 16):
            try:
                with urlopen(Request(self.url + path, data, headers, method=method), timeout=60) as answer:
                    return json.load(answer)
            except HTTPError as error:
                if error.code != 429 and error.code < 500:
                    raise Refused(json.load(error)) from None
                time.sleep(float(error.headers.get("Retry-After", wait)))
            except OSError:
                time.sleep(wait)
        raise ConnectionError(f"{self.url} does not answer")

    def rows(self, path, **query):
        while True:
            page = self.call("GET", f"{path}?{urlencode(query)}")
            yield from page["items"]
            if page["cursor"] is None:
                return
            query["cursor"] = page["cursor"]


def fight(fixture):
    """Your game goes here."""
    dice = random.Random(fixture["battlefield"])
    scores = dice.sample(range(1_000, 10_000), len(fixture["clubs"]))
    return [
        {"battlefield": fixture["battlefield"], "club": club, "score": score}
        for club, score in zip(fixture["clubs"], scores, strict=True)
    ]


def pay(game, wallet):
    """Pay first and acknowledge afterwards. After a crash between the two, a grant's key stops a second payment."""
    wallet.execute("CREATE TABLE IF NOT EXISTS paid (key PRIMARY KEY, club, member, item, amount)")
    while grants := game.call("GET", "/api/consumers/example/rewards?limit=500")["items"]:
        with wallet:
            wallet.executemany(
                "INSERT OR IGNORE INTO paid VALUES (:key, :club, :member, :item, :amount)", grants
            )
        game.call("POST", "/api/consumers/example/acknowledge", {"cursor": grants[-1]["cursor"]})
    return wallet.execute("SELECT count(*) FROM paid").fetchone()[0]


def play_week(game, wait_until, wallet):
    clubs = [f"crew-{number:02}" for number in range(1, 41)]
    game.call("POST", "/api/clubs", {"items": [{"club": club} for club in clubs]})
    members = [{"club": club, "member": f"{club}-{n}", "power": 100 * n} for club in clubs for n in (1, 2, 3)]
    game.call("POST", "/api/members", {"items": members})

    island = game.call("GET", f"/api/clubs/{clubs[0]}")["island"]
    coming = next(
        row for row in game.rows("/api/calendar", island=island) if row["state"] in ("planned", "open")
    )
    wait_until(coming["signup_opens"])
    for club in clubs:
        try:
            game.call("POST", f"/api/clubs/{club}/signup")
        except Refused as refusal:
            if refusal.code != "signup-closed":
                raise
            print(refusal)

    wait_until(coming["draw"])
    status = game.call("GET", f"/api/clubs/{clubs[0]}/status")
    print(f"{clubs[0]} plays in {status['battlefield']} at {status['starts']}")

    wait_until(coming["ends"])
    for fixture in game.rows("/api/fixtures", open="true", island=island, week=coming["week"]):
        game.call("POST", "/api/results", {"items": fight(fixture)})

    for row in game.call("GET", f"/api/standings?island={island}&limit=3")["items"]:
        print(f"{row['rank']}. {row['name']}: {row['points']} points")
    print(f"{pay(game, wallet)} grants are paid")


if __name__ == "__main__":
    url, game_key, admin_key = sys.argv[1:]
    organiser = Api(url, admin_key)
    play_week(
        Api(url, game_key),
        lambda moment: organiser.call("POST", "/api/clock/advance", {"to": moment}),
        sqlite3.connect("wallet.db"),
    )
