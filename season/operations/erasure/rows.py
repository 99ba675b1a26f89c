"""What erasures answer and take."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from season.engine.answers import Outcome
from season.files.cells import identifier
from season.files.columns import Column, Located, Table


@dataclass(frozen=True, slots=True)
class Erased(Outcome):
    """Keep `stand_in` and `trace` outside the league: with them the erasure is made again after a restore."""

    stand_in: str | None = None
    trace: str | None = None


@dataclass(frozen=True, slots=True)
class ErasureRow:
    stand_in: str
    trace: str
    at: datetime
    reason: str | None


@dataclass(frozen=True, slots=True)
class ErasureInput(Located):
    stand_in: Annotated[str, Column(identifier)]
    trace: Annotated[str, Column(identifier)]


ERASURES = Table("erasures", ErasureInput)
