"""Something that the league does by itself once its moment has come."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from season.engine.transaction import Reading, Writing


@dataclass(frozen=True, slots=True)
class Step:
    moment: datetime
    action: str
    subject: str
    run: Callable[[Writing], str]
    """Does it and says what it did. Afterwards the step must no longer be on the agenda."""
    frequent: bool = False
    """It may fall due again every few milliseconds, so a caller does not wait for it twice."""


class StepFailed(Exception):
    """It spoilt a command's transaction, so the command is done again without it."""


def agenda(tx: Reading) -> list[Step]:
    """What is next, earliest first. Steps of one moment keep the order in which they were given."""
    steps = (step for feature in tx.wiring.features() for step in feature.steps(tx))
    return sorted(steps, key=lambda step: step.moment)
