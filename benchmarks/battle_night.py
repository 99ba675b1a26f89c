"""A league on its busiest evening, and the requests that it gets."""

import json
import os
import subprocess
import time
from itertools import count, cycle
from random import Random

from benchmarks.load import request
from benchmarks.peers.night import REPORTING, SEED
from benchmarks.server import serving
from benchmarks.surroundings import ROOT
from benchmarks.timing import require

FIGHTING_FIELDS, WAITING_FIELDS = 100, 1_500


class Night:
    def __init__(self, location, bench, python, tree, fighting=None, waiting=None):
        self.location, self._folder, self._side = location, bench.folder, (python, tree)
        sizes = fighting or bench.scaled(FIGHTING_FIELDS, 4), waiting or bench.scaled(WAITING_FIELDS, 30)
        vars(self).update(json.loads(self._run(ROOT / "benchmarks" / "peers" / "night.py", location, *sizes)))
        self.key = self._run("-m", "season", "--db", location, "keys", "add", "game", "--role", "game")
        self._numbers = count()

    def _run(self, *command):
        python, tree = self._side
        environment = os.environ | {"PYTHONPATH": str(tree)}
        whole = [python, "-P", *map(str, command)]
        done = subprocess.run(whole, env=environment, capture_output=True, text=True)
        require(not done.returncode, done.stderr)
        return done.stdout.strip()

    def served(self):
        return serving(self.location, self._folder, self.now - time.time(), *self._side)

    def actions(self):
        """Of seven players, four besiege, one marches, and one attacks the seventh. Nobody acts twice."""
        for first in range(0, len(next(iter(self.fields.values()))) - 6, 7):
            for turn in range(6):
                for name, players in self.fields.items():
                    march = {"action": "march", "to": "L12"}
                    attack = {"action": "attack", "target": players[first + 6]}
                    action = {4: march, 5: attack}.get(turn, {"action": "besiege"})
                    yield name, {"member": players[first + turn], **action}

    def results(self):
        dice = Random(SEED)
        # The last of a round would settle it, which is a step of the season and not one result.
        for name, clubs in list(self.waiting.items())[1:]:
            yield [{"battlefield": name, "club": club, "score": dice.randrange(10_000)} for club in clubs]

    def scripts(self):
        """The requests of each kind: a list where they run out, else an endless iterator."""
        signups = [
            (verb, f"/api/clubs/{club}/signup") for verb in ("POST", "DELETE") for club in self.signing
        ]
        reads = [
            request("GET", path)
            for name, club in zip(cycle(self.fields), self.signing)
            for path in (
                f"/api/standings?island={REPORTING}",
                f"/api/clubs/{club}/status",
                f"/api/battlefields/{name}/events",
            )
        ]
        return {
            "battle actions": [
                self._keyed("POST", f"/api/battlefields/{name}/actions", one) for name, one in self.actions()
            ],
            "sign-ups": (self._keyed(*signup) for signup in cycle(signups)),
            "results": [self._keyed("POST", "/api/results", {"items": lines}) for lines in self.results()],
            "reads": cycle(reads),
        }

    def _keyed(self, method, path, body=None):
        headers = f"Authorization: Bearer {self.key}", f"Idempotency-Key: {next(self._numbers)}"
        return request(method, path, body, headers)
