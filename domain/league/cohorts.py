"""A cohort: the players of an island who began to score at about the same time, and their table."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from math import floor
from operator import neg

from domain.league import zones
from domain.league.notation import count_of, share
from domain.league.plans import island_id
from domain.league.ratings import Rating
from domain.league.rulebook import IslandRules, Move, Stage
from domain.league.rulebook_values import Combine

Total = int | Decimal
"""A whole number is an `int`, which is much the quicker to read, add and store."""


def whole(number: Total) -> Total:
    """Its one spelling."""
    if isinstance(number, int):
        return number
    return int(number) if number == int(number) else number.normalize()


def name_of(number: int) -> str:
    return f"C{number}"


def lane_of(stage: Stage, region: str | None, rating: Rating) -> str:
    """Each lane of an island has one cohort that is filling."""
    if stage.draw == "rating":
        return str(floor(rating.rating / float(stage.rating_band)))
    return region or "" if stage.draw == "region" else ""


@dataclass(slots=True)
class Cohort:
    """Its three lists are its table, the best first."""

    season: int
    number: int
    island: str
    combine: Combine
    seats: int = 0
    """How many players it has taken in. One who leaves frees no seat."""
    last: int = 0
    """The number of its latest submission."""
    clubs: list[str] = field(default_factory=list)
    totals: list[Total] = field(default_factory=list)
    played: list[int] = field(default_factory=list)
    resized: bool = False
    """Since it was read, a player has come into its table or left it."""

    @property
    def id(self) -> str:
        return f"{island_id(self.season, self.island)}-{name_of(self.number)}"

    def count(self, club: str, score: Total) -> int:
        """Gives the club's index in the table. It goes behind those who reached its new total before it."""
        clubs, totals, played = self.clubs, self.totals, 1
        try:
            at = clubs.index(club)
        except ValueError:
            self.resized = True
        else:
            old, played = totals[at], self.played[at] + 1
            if self.combine != "latest":
                score = whole(old + score) if self.combine == "sum" else max(old, score)
            if score == old:
                self.played[at] = played
                return at
            del clubs[at], totals[at], self.played[at]
        at = bisect_right(totals, -score, key=neg)  # type: ignore[arg-type]
        clubs.insert(at, club)
        totals.insert(at, score)
        self.played.insert(at, played)
        return at

    def recount(self, standing: Iterable[tuple[str, Total]]) -> "Cohort":
        """From the submissions that count, in their order. A player who has none is not in the table."""
        self.clubs, self.totals, self.played, self.resized = [], [], [], True
        for club, score in standing:
            self.count(club, whole(score))
        return self


class Zoning:
    """Which of an island's moves takes each player of a cohort."""

    def __init__(self, rules: IslandRules, gone: Collection[str], banned: Collection[str]) -> None:
        self._moves, self._size = rules.moves, rules.stages[0].size
        self._gone, self._banned = set(gone), banned
        self._by_rank: dict[int, list[int | None]] = {}

    def of(self, clubs: Sequence[str]) -> list[int | None]:
        """In the order of the table."""
        if self._gone and (gone := self._gone.intersection(clubs)):
            return self._take(clubs, gone)
        if len(clubs) not in self._by_rank:
            self._by_rank[len(clubs)] = self._take(clubs, ())
        return self._by_rank[len(clubs)]

    def _take(self, clubs: Sequence[str], gone: Collection[str]) -> list[int | None]:
        taken: dict[str, int] = {}
        for index, move in enumerate(self._moves):
            if not move.idle:
                spots = _spots(move, len(clubs), self._size)
                taken |= dict.fromkeys(zones.taken_by(move, clubs, spots, taken, gone, self._banned), index)
        return [taken.get(club) for club in clubs]


def _spots(move: Move, players: int, size: int) -> int:
    """A count is for a full cohort. In a smaller one the top is rounded up, and the bottom down."""
    spots = players
    if move.top:
        spots = -(-move.top * players // size) if isinstance(move.top, int) else count_of(move.top, players)
    elif isinstance(move.bottom, int):
        spots = move.bottom * players // size
    elif move.bottom:
        spots = floor(share(move.bottom) * players)
    return min(spots, count_of(move.at_most, players)) if move.at_most else spots
