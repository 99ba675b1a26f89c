"""Swiss: clubs on the same points meet, and nobody meets twice if that can be avoided."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby

from domain.league.pairing.lookahead import with_a_future
from domain.league.pairing.matching import Field, Pair, pair_off
from domain.league.pairing.protocol import Pairing, PastRound
from domain.league.pairing.round_robin import dates_to_meet_all


@dataclass(frozen=True, slots=True)
class Swiss:
    wanted_rounds: int | None
    balance_sides: bool = False

    knockout = False
    independent = False

    def rounds(self, entrants: int) -> int:
        enough_for_one_unbeaten = max(entrants - 1, 1).bit_length()
        return min(self.wanted_rounds or enough_for_one_unbeaten, dates_to_meet_all(entrants))

    def pair(
        self, seeded: Sequence[str], past: Sequence[PastRound], present: Mapping[str, Decimal]
    ) -> list[Pairing]:
        matches = (match.clubs for date in past for match in date.matches)
        dates_left = self.rounds(len(seeded)) - len(past)
        return [Pairing("", clubs) for clubs in pair_up(present, matches, dates_left, self.balance_sides)]

    def survivors(self, seeded: Sequence[str], past: Sequence[PastRound]) -> set[str]:
        """Nobody goes out: a club that was absent may be back, and one that came late stays."""
        return set(seeded).union(*(date.present for date in past))


def pair_up(
    present: Mapping[str, Decimal], matches: Iterable[Collection[str]], dates_left: int, balance_sides: bool
) -> list[tuple[str, ...]]:
    """`present` has the points, in the order of the table. `matches` are those so far, in order and home first."""
    if dates_left < 1:
        return []
    table = list(present)
    rank = {club: at for at, club in enumerate(table)}
    met: list[set[int]] = [set() for _ in table]
    byes: Counter[str] = Counter()
    venues: dict[str, list[int]] = {club: [] for club in table}
    for match in matches:
        if len(match) == 1:
            byes.update(iter(match))
            continue
        home, away = match
        for club, other, venue in ((home, away, 1), (away, home, -1)):
            if club in rank:
                venues[club].append(venue)
                if other in rank:
                    met[rank[club]].add(rank[other])
    groups = [at for at, (_, level) in enumerate(groupby(present.values())) for _ in level]

    owed = {rank[club]: side for club in table if balance_sides and (side := _owed(venues[club]))}

    def hosted(board: int, pair: Pair) -> tuple[str, ...]:
        """Home goes to the club owed it more, then the one more lately away, then the higher."""
        clubs = [table[at] for at in pair if at < len(table)]
        if balance_sides and board % 2 and not any(venues[club] for club in clubs):
            clubs.reverse()
        return tuple(sorted(clubs, key=lambda c: (-owed.get(rank[c], 0), sum(venues[c]), venues[c][::-1])))

    field = Field(groups, met, [byes[club] for club in table], owed)
    pairs = with_a_future(field, pair_off(field), dates_left - 1)
    pairs.sort(key=lambda pair: (pair[1] == len(table), pair))
    return [hosted(board, pair) for board, pair in enumerate(pairs)]


def _owed(venues: list[int]) -> int:
    """The side that a club must have next, lest it have one three times running or three more times; else 0."""
    barred = {side for side in (1, -1) if venues[-2:] == [side, side] or side * sum(venues) >= 2}
    return -sum(barred)
