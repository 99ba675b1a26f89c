"""Everyone meets everyone once a leg, by the circle method."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from domain.league.pairing.protocol import Pairing, PastRound


def dates_to_meet_all(entrants: int) -> int:
    """An odd field needs a date more than each club has opponents, since each rests once."""
    return max(1, entrants - 1 + entrants % 2)


@dataclass(frozen=True, slots=True)
class RoundRobin:
    legs: int

    knockout = False
    independent = True

    def rounds(self, entrants: int) -> int:
        return self.legs * dates_to_meet_all(entrants) if entrants > 1 else 1

    def pair(
        self, seeded: Sequence[str], past: Sequence[PastRound], present: Mapping[str, Decimal]
    ) -> list[Pairing]:
        circle = dates_to_meet_all(len(seeded))
        leg, turn = divmod(len(past), circle)
        if leg >= self.legs or len(seeded) < 2:
            return []
        pairs = []
        if len(seeded) > circle:
            # The club outside the circle changes step three dates from the end of a leg (de Werra's
            # schedule), which spares everyone three home or away matches running where legs join.
            late = circle > 3 and turn >= circle - 3
            pairs.append((circle, turn) if turn % 2 != late else (turn, circle))
        for step in range(1, circle // 2 + 1):
            ahead, behind = (turn + step) % circle, (turn - step) % circle
            pairs.append((ahead, behind) if step % 2 else (behind, ahead))
        named = ((seeded[b], seeded[a]) if leg % 2 else (seeded[a], seeded[b]) for a, b in pairs)
        return [Pairing("", (home, away)) for home, away in named if home in present and away in present]

    def survivors(self, seeded: Sequence[str], past: Sequence[PastRound]) -> set[str]:
        return set(seeded)
