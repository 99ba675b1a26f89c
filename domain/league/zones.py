"""What the table decides: who makes a cut, and who goes up or down."""

from collections.abc import Collection, Mapping, Sequence, Sized
from typing import Protocol

from domain.league.notation import count_of
from domain.league.rulebook import Cut, Move


class Contender(Protocol):
    """What zones need to know of a row of the table."""

    @property
    def club(self) -> str: ...
    @property
    def played(self) -> int: ...
    @property
    def places(self) -> Sized:
        """Empty if it has taken no place."""


def make_cut(
    cut: Cut, table: Sequence[Contender], pool: Collection[str] | None, gone: Collection[str]
) -> list[str]:
    """The best of `pool` or, without one, of the clubs that played. `gone` clubs pass their places on."""
    running = [t.club for t in table if (t.played > 0 if pool is None else t.club in pool)]
    places = count_of(cut.top, len(running))
    return [club for club in running if club not in gone][cut.skip : cut.skip + places]


def make_moves(
    moves: Sequence[Move],
    table: Sequence[Contender],
    placed: Mapping[str, Collection[str]],
    outcomes: Mapping[str, Sequence[str]],
    gone: Collection[str],
) -> dict[str, int]:
    """Which move takes each club. Each takes from those that the moves before it left.

    `placed` holds the clubs that took a place in a stage, and `outcomes` a finished knockout's clubs, winner first.
    """
    taken: dict[str, int] = {}
    if not any(tally.places for tally in table):
        return taken
    for index, move in enumerate(moves):
        pool = list(outcomes.get(move.by, ())) if move.by else [tally.club for tally in table]
        if move.placed_in:
            eligible = placed.get(move.placed_in, ())
            pool = [club for club in pool if club in eligible]
        sizes = (move.top, move.bottom, move.at_most)
        spots = min([len(pool), *(count_of(size, len(pool)) for size in sizes if size)])
        left = [club for club in pool if club not in taken]
        # A disbanded club passes on a place at the top, but fills one at the bottom.
        chosen = left[::-1][:spots] if move.bottom else [club for club in left if club not in gone][:spots]
        taken.update((club, index) for club in chosen if club not in gone)
    return taken
