"""What a tie-break is told of a club: a view of its tally and its matches, through which neither can be changed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from domain.league.tally import Meeting, Tally


@dataclass(frozen=True, slots=True)
class MatchRecord:
    """A club's side of a match."""

    opponent: str
    outcome: Literal["win", "draw", "loss"]
    points: Decimal
    score: Decimal
    against: Decimal


class ClubRecord:
    """A club's results in one table."""

    __slots__ = ("_met", "_tally")

    def __init__(self, tally: Tally, met: Sequence[Meeting]) -> None:
        self._tally, self._met = tally, met

    @property
    def club(self) -> str:
        return self._tally.club

    @property
    def seed(self) -> int | None:
        return self._tally.seed

    @property
    def points(self) -> Decimal:
        return self._tally.points

    @property
    def score(self) -> Decimal:
        return self._tally.score

    @property
    def against(self) -> Decimal:
        return self._tally.against

    @property
    def played(self) -> int:
        return self._tally.played

    @property
    def wins(self) -> int:
        return self._tally.wins

    @property
    def draws(self) -> int:
        return self._tally.draws

    @property
    def losses(self) -> int:
        return self._tally.losses

    @property
    def places(self) -> tuple[int, ...]:
        """Every place that it took, the best first."""
        return tuple(sorted(Counter(self._tally.places).elements()))

    @property
    def matches(self) -> tuple[MatchRecord, ...]:
        """Those that count, in no order. A bye is not among them."""
        met = [meeting for meeting in self._met if meeting.times > 0]
        for m in (meeting for meeting in self._met if meeting.times < 0):
            met.remove(Meeting(m.club, m.opponent, 1, -m.points, -m.score, -m.against, -m.halves))
        return tuple(
            [MatchRecord(m.opponent, _OUTCOMES[m.halves], m.points, m.score, m.against) for m in met]
        )


_OUTCOMES: tuple[Literal["win", "draw", "loss"], ...] = ("loss", "draw", "win")
