"""What every format is told, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Pairing:
    """A match to play: `clubs` is (home, away), or one club for a Swiss bye.

    Only knockouts have labels: `W1-3`, `L4-1`, `final`, `reset`.
    """

    label: str
    clubs: tuple[str, ...]


@dataclass(slots=True)
class Played:
    """A pairing and its end. No winner is a draw or a void match, and in a knockout a defeat for both."""

    label: str
    clubs: tuple[str, ...]
    winner: str | None


@dataclass(frozen=True, slots=True)
class PastRound:
    """One date: the clubs that were in the stage, resting ones included, and what they played."""

    present: frozenset[str]
    matches: tuple[Played, ...]


class Format(Protocol):
    """A way to play a stage. `seeded` is always the entrants of its first date, best seed first."""

    @property
    def knockout(self) -> bool:
        """Whether every match needs a winner and clubs go out."""

    @property
    def independent(self) -> bool:
        """Whether pairings ignore results, so that only the length of `past` counts."""

    def rounds(self, entrants: int) -> int:
        """The most dates that the stage can need, at least 1."""

    def pair(
        self, seeded: Sequence[str], past: Sequence[PastRound], present: Mapping[str, Decimal]
    ) -> list[Pairing]:
        """The next date's matches. `present` has the points of the clubs still in, in table order."""

    def survivors(self, seeded: Sequence[str], past: Sequence[PastRound]) -> set[str]:
        """Who is still in after the last of `past`. A knockout is over when at most one is left."""
