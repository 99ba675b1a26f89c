"""What a table knows of a club: the sum of its results, and whom it has met."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from decimal import Decimal
from operator import attrgetter
from typing import Any, NamedTuple, Protocol, TypeVar

from domain.amounts import ZERO


class Line(Protocol):
    """A club's part in a result. A protocol, since battlefields need the rulebook, which needs the tie-breaks."""

    club: str
    place: int | None
    score: Decimal | None
    points: Decimal
    penalties: int | None
    fair_play: Decimal | None

    @property
    def status(self) -> str | None: ...


L = TypeVar("L", bound=Line)


def as_drawn(lines: Sequence[L], clubs: Sequence[str]) -> tuple[L, ...]:
    """A result as a tally counts it: of two lines, the home side's first."""
    return tuple(lines[::-1] if len(lines) == 2 and lines[0].club != clubs[0] else lines)


class Seeded(Protocol):
    """As much of a tally as orders the clubs by seed."""

    club: str
    seed: int | None
    order: int | None


Out = tuple[int, int]
"""The week in which a club went out, and its place among those that did."""
PlayOff = tuple[Out, Out]
"""Where the clubs of a play-off for lower places stood, and how far this one has come in it; place 0 is still in."""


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
    out: Out | None = None
    play_off: PlayOff | None = None
    disqualified: int = 0
    """From how many battlefields."""
    fair_play: Decimal = ZERO
    away_score: Decimal = ZERO
    adjusted: Decimal = ZERO
    """How many of its points the organiser gave or took."""
    best: int = 0
    """If only so many of its results earn points."""
    earned: tuple[Decimal, ...] = ()
    """With `best`: the points of each result, the most first."""
    lots: tuple[tuple[int, int], ...] = ()
    """Each drawing of lots that it was in, and its place there."""
    standing: tuple[int, int, int] = (0, 0, 0)
    """Worked out when it is asked for: its last stage's first week, that stage's number, and its rank there."""
    order: int | None = None
    """See `Seat.order`."""

    @property
    def dropped(self) -> Decimal:
        return sum(self.earned[self.best :], ZERO)

    @property
    def struck(self) -> bool:
        """It was disqualified, and has no place left."""
        return bool(self.disqualified) and not self.places

    def routed(
        self, week: int, place: int | None, plays_off: Out | None
    ) -> tuple[Out | None, PlayOff | None]:
        """Its `out` and `play_off` once the round of this week puts it out in `place`, or does not."""
        out = None if self.out and self.out[0] == week else self.out
        play_off = None if self.play_off and self.play_off[1][0] == week else self.play_off
        if plays_off:
            return out, (plays_off, (week, place or 0))
        return (week, place) if place else out, play_off

    def before(self, week: int) -> "Tally":
        """As a cut or a draw of this week sees it: no draw has lifted it, and it has not gone out since."""
        out = self.out if self.out and self.out[0] < week else None
        play_off = self.play_off if self.play_off and self.play_off[1][0] < week else None
        same = not self.lifts and (out, play_off) == (self.out, self.play_off)
        return self if same else self.but(lifts=0, out=out, play_off=play_off)

    def unplayed(self) -> "Tally":
        """As a stage's own table starts it."""
        return Tally(self.club, self.island, self.seed, best=self.best, lots=self.lots, order=self.order)

    def but(self, **changes: Any) -> "Tally":
        """A copy."""
        copy = Tally(*_FIELDS(self))
        copy.places = dict(self.places)
        for name, value in changes.items():
            setattr(copy, name, value)
        return copy

    def adjust(self, points: Decimal) -> None:
        self.points += points
        self.adjusted += points

    def count(self, line: Line, lines: Sequence[Line], match: bool, sign: int = 1) -> None:
        """Add its line of a result or, with a sign of -1, take it back. `lines` come `as_drawn`."""
        self.points += sign * line.points
        if self.best:
            self._drop_the_worst(line.points, sign)
        if line.fair_play:
            self.fair_play += sign * line.fair_play
        if line.status == "disqualified":
            self.disqualified += sign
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
        halves = halves_of(line, other)
        if other is lines[0]:
            self.away_score += sign * (line.score or ZERO)
        self.played += sign
        self.against += sign * ((other and other.score) or ZERO)
        self.wins += sign * (halves == 2)
        self.draws += sign * (halves == 1)
        self.losses += sign * (halves == 0)

    def _drop_the_worst(self, points: Decimal, sign: int) -> None:
        earned, before = list(self.earned), self.dropped
        if sign > 0:
            earned.append(points)
        else:
            earned.remove(points)
        self.earned = tuple(sorted(earned, reverse=True))
        self.points -= self.dropped - before


# Several times as fast as `dataclasses.replace`, and odds copy every tally for every future.
_FIELDS = attrgetter(*(one.name for one in fields(Tally)))


def halves_of(line: Line, other: Line | None) -> int:
    """2 for a win, 1 for a draw, 0 for a loss. A shoot-out decides who goes on, and leaves the match drawn."""
    if other and (
        line.place == other.place == 1 or (line.penalties is not None and line.score == other.score)
    ):
        return 1
    return 2 if line.place == 1 else 0


class Meeting(NamedTuple):
    """One side of a match. One that was taken back is there again, with every number negated."""

    club: str
    opponent: str
    times: int
    points: Decimal
    score: Decimal
    against: Decimal
    halves: int = 0
    """2 for a win, and 1 for a draw."""


def meetings_in(lines: Sequence[Line], sign: int) -> list[Meeting]:
    if len(lines) != 2:
        return []
    return [
        Meeting(
            *(a.club, b.club, sign, sign * a.points),
            *(sign * (a.score or ZERO), sign * (b.score or ZERO), sign * halves_of(a, b)),
        )
        for a, b in (lines, lines[::-1])
    ]
