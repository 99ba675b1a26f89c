"""A caller with two handles on one league, who sends a command until it gets an answer, and often again."""

import json
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import fields, is_dataclass
from datetime import UTC, datetime
from operator import attrgetter
from random import Random
from typing import Any, NamedTuple

import season
from tests.simulation.disk import INJECTED, Killed, connect
from tests.simulation.notebook import Notebook, expect, same

# All but the checksum, which follows from the rest.
LOG = "SELECT position, stream, version, topic, at, data, written, actor, retry_key FROM events"


def as_json(answer: object) -> str:
    def plain(value: Any) -> object:
        if is_dataclass(value):
            return {field.name: getattr(value, field.name) for field in fields(value)}
        return value.isoformat() if isinstance(value, datetime) else str(value)

    return json.dumps(answer, default=plain)


class Answer(NamedTuple):
    actor: str
    value: Any
    refusal: str | None = None
    """The name of the error."""


class Client:
    def __init__(
        self, location: str, wall: datetime, dice: Random, notes: Notebook, tally: Counter[str]
    ) -> None:
        self.location, self.wall, self.dice, self.notes, self.tally = location, wall, dice, notes, tally
        self.trace: list[str] = []
        self._handles: dict[int, season.League] = {}
        self._keyed: list[tuple[str, Callable, Any]] = []
        self._turn = self._sent = 0
        self._open, self._log = ExitStack(), None

    @property
    def league(self) -> season.League:
        if self._turn not in self._handles:
            self._handles[self._turn] = season.open(self.location, clock=lambda: self.wall)
        return self._handles[self._turn]

    def close(self) -> None:
        self._open.close()
        while self._handles:
            self._handles.popitem()[1].close()

    def insist(self, call: Callable[[season.League], Any]) -> Any:
        while True:
            self._turn ^= self.dice.random() < 0.15
            try:
                return call(self.league)
            except Killed:
                self._handles.pop(self._turn).close()
                self.tally["restarts"] += 1
            except season.StorageFailure as failure:
                if INJECTED not in str(failure):
                    raise

    def catch_up(self) -> datetime:
        """League time, once due steps are done: what is read next is still true when a command arrives."""
        while self.league.steps_due():
            self.insist(lambda league: league.advance())
        return self.now()

    def now(self) -> datetime:
        return self.league.about().now.astimezone(UTC)

    def remedy(self, name: str, *args: Any, once: bool = False, **kwargs: Any) -> Answer:
        """Sometimes after a preview, which is then a promise."""
        if self.dice.random() < 0.75:
            return self.send(name, *args, **kwargs, once=once)
        self.catch_up()
        preview = self.send(name, *args, **kwargs, dry_run=True)
        if preview.refusal:
            return preview
        asks = bool(preview.value.published and not kwargs.get("published"))
        sent = self.send(name, *args, **kwargs, version=preview.value.version, once=True)
        same(sent.refusal, "AlreadyPublished" if asks else None, f"{name}, after its preview")
        if asks:
            promised = preview.value.published, preview.value.choices
            same((sent.value.published, sent.value.choices), promised, "the question, against the preview")
        else:
            same(sent.value, preview.value, f"{name}, against its preview")
        self.tally["previews confirmed"] += 1
        return sent

    def send(self, name: str, *args: Any, refusals: str = "", once: bool = False, **kwargs: Any) -> Answer:
        """`refusals` names the errors that the rules allow here. `once` is for what is not repeatable by nature."""
        self._sent += 1
        actor = f"command {self._sent}"
        key = actor if once or self.dice.random() < 0.2 else None
        self.trace.append(f"{self.wall:%F %T} {actor}: {name} {args} {kwargs}")

        def command(league: season.League, actor: str = actor) -> Any:
            return attrgetter(name)(league.acting(actor=actor, retry_key=key))(*args, **kwargs)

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
                same(
                    as_json(again),
                    self.notes.reworded(as_json(first)),
                    f"the answer to {actor} under its retry key",
                )

    def note_log(self) -> int:
        """Write down the new rows of the log, and return its last position."""
        self._log = self._log or self._open.enter_context(connect(self.location))
        self.notes.log += self._log.execute(f"{LOG} WHERE position > {len(self.notes.log)} ORDER BY position")
        return len(self.notes.log)
