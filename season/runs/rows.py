"""The rows of listings about runs and their maps."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from domain.errors import Problem


@dataclass(frozen=True, slots=True)
class RunRow:
    """A run. Its figures are those of its summary, so they are 0 until it ends."""

    run: str
    season: int
    player: str
    club: str | None
    kind: str
    stage: str | None
    level: int
    started: datetime
    ended: datetime | None
    outcome: str | None
    levels: int
    nodes: int
    battles: int
    gold: int


@dataclass(frozen=True, slots=True)
class RunStanding:
    season: int
    rank: int
    member: str | None
    """None in the table by club."""
    club: str | None
    runs: int
    won: int
    levels: int
    battles: int
    gold: int


@dataclass(frozen=True, slots=True)
class RunEventRow:
    version: int
    at: datetime
    type: str
    data: dict[str, Any]


@dataclass(frozen=True, slots=True)
class StageRow:
    stage: str
    order: int
    dimension: str
    title_key: str
    description_key: str
    state: str
    """For the player: `locked`, `open` or `complete`."""
    free_groups: int


@dataclass(frozen=True, slots=True)
class NodeRow:
    node: str
    type: str
    depth: int
    layer: int


@dataclass(frozen=True, slots=True)
class MapCheck:
    nodes: list[NodeRow]
    warnings: list[Problem]


@dataclass(frozen=True, slots=True)
class PackRow:
    stage: str
    order: int
    dimension: str


@dataclass(frozen=True, slots=True)
class ContentRow:
    """A part of what new runs are played on."""

    kind: Literal["level", "stage", "tuning"]
    id: str | None
    order: int | None
    adopted: bool
    """Else it is what ships."""
