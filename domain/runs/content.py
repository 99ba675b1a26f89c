"""The levels, dungeon pack and tuning that a league has adopted in place of those that ship."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar

from domain.aggregate import Aggregate
from domain.errors import BadInput, Problem
from domain.events import Event
from domain.runs.generator import Level
from domain.runs.packs import Dimension, Pack, Stage
from domain.runs.tuning import Tuning


class LevelsAdopted(Event, topic="league.levels_adopted.v1"):
    levels: tuple[Level, ...]
    reason: str

    def public(self) -> dict[str, Any]:
        # A written map holds all that fog hides.
        return {"levels": [{"id": level.id} for level in self.levels], "reason": self.reason}


class PackAdopted(Event, topic="league.pack_adopted.v1"):
    dimensions: tuple[Dimension, ...]
    stages: tuple[Stage, ...]
    reason: str

    def public(self) -> dict[str, Any]:
        return {"stages": [{"id": stage.id} for stage in self.stages], "reason": self.reason}


class TuningAdopted(Event, topic="league.tuning_adopted.v1"):
    tuning: Tuning
    reason: str

    def public(self) -> dict[str, Any]:
        return {"reason": self.reason}


@dataclass
class Content(Aggregate):
    """Each part is None until one is adopted. A run copies what it needs as it starts."""

    kind: ClassVar[str] = "content"
    snapshot_every: ClassVar[int | None] = 10

    levels: tuple[Level, ...] | None = None
    pack: Pack | None = None
    tuning: Tuning | None = None

    def apply(self, event: Event, at: datetime) -> None:
        match event:
            case LevelsAdopted():
                self.levels = event.levels
            case PackAdopted():
                self.pack = Pack.of(event.dimensions, event.stages)
            case TuningAdopted():
                self.tuning = event.tuning

    def adopt(
        self,
        levels: tuple[Level, ...] | None,
        pack: Pack | None,
        tuning: Tuning | None,
        reason: str,
        at: datetime,
    ) -> None:
        """Record each part that is given and differs. The caller has checked the levels against the tuning."""
        if levels is not None and levels != self.levels:
            _check_ids(levels)
            self.record(LevelsAdopted(levels=levels, reason=reason), at)
        if pack is not None and pack != self.pack:
            dimensions, stages = tuple(pack.dimensions.values()), tuple(pack.stages.values())
            self.record(PackAdopted(dimensions=dimensions, stages=stages, reason=reason), at)
        if tuning is not None and tuning != self.tuning:
            self.record(TuningAdopted(tuning=tuning, reason=reason), at)


def _check_ids(levels: tuple[Level, ...]) -> None:
    """A run may ask for a level by its id. One level may come twice."""
    first: dict[str, Level] = {}
    if shared := dict.fromkeys(it.id for it in levels if first.setdefault(it.id, it) != it):
        cause = "two different levels have this id; give each an `id` of its own"
        raise BadInput(*(Problem(f"level {name!r}", cause) for name in shared))
