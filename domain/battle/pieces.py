"""What stands on a battlefield: clubs, players and buildings."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Literal

from domain.battle.hexmap import Kind
from domain.battle.rules import FULL_ENERGY

_TICK = timedelta(microseconds=1)
_TICKS_A_MINUTE = 60_000_000


@dataclass(slots=True)
class Side:
    """A club in the battle."""

    city: str
    since: datetime
    players: list[str] = field(default_factory=list)
    income: int = 0
    """Score a minute, from `since` on."""
    banked: int = 0
    """The score at `since`, in sixty-millionths: whole numbers, so that no rounding adds up."""

    def score(self, at: datetime) -> int:
        return self._earned(at) // _TICKS_A_MINUTE

    def earn(self, at: datetime, *, income: int, bonus: int = 0) -> None:
        """From now on earn so much more a minute, or less."""
        self.banked = self._earned(at) + bonus * _TICKS_A_MINUTE
        self.since = at
        self.income += income

    def _earned(self, at: datetime) -> int:
        return self.banked + self.income * ((at - self.since) // _TICK)


@dataclass(slots=True)
class Journey:
    path: tuple[str, ...]
    since: datetime
    arrives: datetime
    covered: float = 0.0
    """The share of the way that lay behind at `since`."""
    speed_ups: int = 0

    def progress(self, at: datetime) -> float:
        return min(1.0, self.covered + (1 - self.covered) * ((at - self.since) / (self.arrives - self.since)))


@dataclass(slots=True)
class Player:
    club: str
    heroes: tuple[str, ...]
    power: Decimal
    cell: str | None
    """None unless standing."""
    journey: Journey | None = None
    revives: datetime | None = None
    """Set while dead: when the wait is over."""
    ready: datetime | None = None
    """When the cool-down is over."""
    energy: int = FULL_ENERGY
    kills: int = 0
    deaths: int = 0
    sieges: int = 0
    revival_items: int = 0

    @property
    def state(self) -> Literal["standing", "marching", "dead", "out"]:
        if self.cell:
            return "standing"
        if self.journey:
            return "marching"
        return "dead" if self.revives else "out"


@dataclass(slots=True)
class Building:
    kind: Kind
    hit_points: int
    owner: str | None = None
    captures: int = 0
