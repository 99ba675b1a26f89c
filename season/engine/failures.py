"""The failures of plug-ins, kept as a setting so that `health` can name them in any process."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from season.engine.answers import Waiting
from season.engine.steps import Step, agenda
from season.engine.transaction import Reading, Writing

SETTING = "failures"
# A step's failure stands while the step waits. Nothing waits for a refused move, or for a projection.
_SHOWN_FOR, _RENEWED_AFTER = timedelta(hours=1), timedelta(minutes=10)


class Failure(NamedTuple):
    subject: str
    cause: str
    since: str
    action: str | None = None
    """That of the step."""


def _standing(tx: Reading) -> list[Failure]:
    kept = [Failure(*row) for row in json.loads(tx.setting(SETTING) or "[]")]
    due = {(step.subject, step.action, step.moment) for step in agenda(tx)} if kept else set()
    return [
        one
        for one in kept
        for since in [datetime.fromisoformat(one.since)]
        if ((one.subject, one.action, since) in due if one.action else tx.present - since < _SHOWN_FOR)
    ]


def waiting(tx: Reading) -> Iterator[Waiting]:
    for one in _standing(tx):
        yield Waiting(one.subject, "failed", tx.local(datetime.fromisoformat(one.since)), one.cause)


def note(tx: Writing, subject: str, cause: str | None, step: Step | None = None) -> None:
    """In place of the subject's last failure; without a `cause`, it has none. Commits if that is news."""
    action, since = (step.action, step.moment) if step else (None, tx.present)
    known = {(one.subject, one.action): one for one in _standing(tx)}
    old = known.pop((subject, action), None)
    if (
        (old.cause == cause and since - datetime.fromisoformat(old.since) < _RENEWED_AFTER)
        if old
        else not cause
    ):
        return
    kept = [*known.values(), *([Failure(subject, cause, since.isoformat(), action)] if cause else [])]
    tx.set_setting(SETTING, json.dumps(kept) if kept else None)
    tx.commit()
