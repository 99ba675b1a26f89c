"""What a table knows of a club: the sum of its results, and whom it has met."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, NamedTuple, Protocol

from domain.amounts import ZERO


class Line(Protocol):
    """A club's part in a result. A protocol, since battlefields need the rulebook, which needs the tie-breaks."""

    club: str
    place: int | None
    score: Decimal | None
    points: Decimal


@dataclass(slots=True)
class Tally:
    club: str
    island: str
    seed: int | None = None
    points: Decimal = ZERO
    score: Decimal = ZERO
    against: Decimal = ZERO
    played: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    places: dict[int, int] = field(default_factory=dict)
    lifts: int = 0
    """How many draws have put it above the clubs that were left out of them."""
    out: tuple[int, int] | None = None
    """The week in which it went out, and its place among those that did."""

    def but(self, **changes: Any) -> "Tally":
        """A copy."""
        return replace(self, places=dict(self.places), **changes)

    def count(self, line: Line, lines: Sequence[Line], match: bool, sign: int = 1) -> None:
        """Add its line of a result or, with a sign of -1, take it back."""
        self.points += sign * line.points
        if line.place is not None:
            self.score += sign * (line.score or ZERO)
            self.places[line.place] = self.places.get(line.place, 0) + sign
            if not self.places[line.place]:
                del self.places[line.place]
        if not match:
            self.played += sign * (line.place is not None)
            self.wins += sign * (line.place == 1)
            return
        other = next((other for other in lines if other.club != line.club), None)
        level = line.place == 1 and other is not None and other.place == 1
        self.played += sign
        self.against += sign * ((other and other.score) or ZERO)
        self.wins += sign * (line.place == 1 and not level)
        self.draws += sign * level
        self.losses += sign * (line.place != 1)


class Meeting(NamedTuple):
    """One side of a match. One that was taken back is there again, with every number negated."""

    club: str
    opponent: str
    times: int
    points: Decimal
    score: Decimal
    against: Decimal


def meetings_in(lines: Sequence[Line], sign: int) -> list[Meeting]:
    if len(lines) != 2:
        return []
    return [
        Meeting(a.club, b.club, sign, sign * a.points, sign * (a.score or ZERO), sign * (b.score or ZERO))
        for a, b in (lines, lines[::-1])
    ]
