"""A caller with two handles on one league, who sends a command until it gets an answer, and often again."""

import sqlite3
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import season
from tests.simulation.disk import INJECTED, Killed
from tests.simulation.notebook import Notebook, expect, same


class Answer(NamedTuple):
    actor: str
    value: Any
    refusal: str | None = None
    """The name of the error."""


class Client:
    def __init__(
        self, path: Path, wall: datetime, dice: Random, notes: Notebook, tally: Counter[str]
    ) -> None:
        self.path, self.wall, self.dice, self.notes, self.tally = path, wall, dice, notes, tally
        self.trace: list[str] = []
        self._handles: dict[int, season.League] = {}
        self._keyed: list[tuple[str, Callable, Any]] = []
        self._turn = self._sent = 0

    @property
    def league(self) -> season.League:
        if self._turn not in self._handles:
            self._handles[self._turn] = season.open(self.path, clock=lambda: self.wall)
        return self._handles[self._turn]

    def close(self) -> None:
        while self._handles:
            self._handles.popitem()[1].close()

    def insist(self, call: Callable[[season.League], Any]) -> Any:
        while True:
            self._turn ^= self.dice.random() < 0.3
            try:
                return call(self.league)
            except Killed:
                self._handles.pop(self._turn).close()
                self.tally["restarts"] += 1
            except season.StorageFailure as failure:
                if INJECTED not in str(failure):
                    raise

    def send(self, name: str, *args: Any, refusals: str = "", once: bool = False, **kwargs: Any) -> Answer:
        """`refusals` names the errors that the rules allow here. `once` is for what is not repeatable by nature."""
        self._sent += 1
        actor = f"command {self._sent}"
        key = actor if once or self.dice.random() < 0.2 else None
        self.trace.append(f"{self.wall:%F %T} {actor}: {name} {args} {kwargs}")

        def command(league: season.League, actor: str = actor) -> Any:
            return getattr(league.acting(actor=actor, retry_key=key), name)(*args, **kwargs)

        try:
            value = self.insist(command)
        except season.Refusal as refusal:
            kind = type(refusal).__name__
            self.trace.append(f"    {kind}: {refusal}")
            expect(kind in refusals.split(), f"{name} was refused with {kind}: {refusal}")
            self.notes.silent.add(actor)
            return Answer(actor, refusal, kind)
        self.trace.append(f"    {value}")
        if kwargs.get("dry_run"):
            self.notes.silent.add(actor)
            return Answer(actor, value)
        self.tally[" ".join(filter(None, (name, kwargs.get("published"))))] += 1
        if getattr(value, "changed", 0) and name != "acknowledge":
            self.notes.wrote.add(actor)
        if key:
            self._keyed.append((actor, command, value))
        if self.dice.random() < 0.1:
            self._repeat(actor, command, value if key else None)
        return Answer(actor, value)

    def repeat_an_old_command(self) -> None:
        if self._keyed:
            self._repeat(*self.dice.choice(self._keyed))

    def _repeat(self, actor: str, command: Callable, first: Any) -> None:
        self.notes.silent.add(f"{actor} again")
        self.tally["repeats"] += 1
        with suppress(*([season.Refusal] if first is None else [])):
            again = self.insist(lambda league: command(league, f"{actor} again"))
            if first is not None:
                same(again, first, f"the answer to {actor} under its retry key")

    def note_log(self) -> int:
        """Write down the new rows of the log, and return its last position."""
        with closing(sqlite3.connect(self.path)) as db:
            self.notes.log += db.execute("SELECT * FROM events WHERE position > ?", [len(self.notes.log)])
        return len(self.notes.log)
