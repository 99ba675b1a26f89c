"""What a balance report holds. Figures are means over its leagues."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class IslandBalance:
    island: str
    name: str
    name_zh: str
    clubs: float
    """Its size over the last third of the seasons."""
    strength: float | None
    """Its clubs' mean strength then, in standard deviations of a day's form."""
    peak: float
    """The share of all clubs for which it was the highest island that they played on."""
    fastest_climb: int | None
    median_climb: float | None
    """The seasons that a club played before its first one here, of those that began lower and got here."""
    bounce: float | None
    """The share of promotions to it that were followed at once by a relegation."""
    sizes: tuple[float, ...]
    """Season by season."""
    lopsided: float | None = None
    """Of two clubs in one battlefield, how often the stronger comes first, over the last third. 0.5 is even."""
    today: int | None = None
    """Its size in the live league that was started from."""


@dataclass(frozen=True, slots=True)
class Outset:
    """What was taken from a live league."""

    season: int
    """The first that is played: the next to open."""
    joining: float
    """Clubs a season."""
    leaving: float
    """Departures for each season that a club plays."""
    turnout: float
    """The mean chance of signing up for a round."""


@dataclass(frozen=True, slots=True)
class Flow:
    from_: str
    to: str
    clubs: float
    """In a season, over the last third."""


@dataclass(frozen=True, slots=True)
class Payout:
    island: str
    item: str
    amount: float
    """In a season, over the last third."""
    total: float
    """Over all seasons."""


@dataclass(frozen=True, slots=True)
class Flag:
    island: str
    kind: Literal["unreachable", "not-seen", "drains", "swells"]
    message: str
