"""Draws and routes for many futures at once. Battlefields are numbered from 1, and 0 is none."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from domain.league.rulebook import Route
from season.odds.arrays import pick, sizes_of, spots, within
from season.odds.position import NEVER, Ints, Mask
from season.odds.tables import Results


def by_region(inside: Mask, regions: Ints) -> Ints:
    """Each entrant's pool. `regions` are numbered from 1 by name, and a lone entrant joins the next smallest."""
    pool = inside * regions
    sizes = sizes_of(pool)
    sizes[:, 0] = 0
    names = np.arange(sizes.shape[1])
    home = np.tile(names, (len(pool), 1))
    while len(rows := np.flatnonzero((sizes == 1).any(1) & (np.count_nonzero(sizes, axis=1) > 1))):
        smallest = np.argsort(np.where(sizes[rows] > 0, sizes[rows], NEVER), axis=1, kind="stable")
        lone, host = smallest[:, 0], smallest[:, 1]
        home[rows, lone], sizes[rows, lone] = host, 0
        sizes[rows, host] += 1
    return pick(home, pool)


def snake(pool: Ints | Mask, turn: Ints, size: int) -> Ints:
    """Deal each pool into battlefields, there and back, in the order of `turn`."""
    seat, sizes = within(pool, turn)
    fields = -(-sizes // size)
    across = pick(np.maximum(fields, 1), pool)
    step = seat % (2 * across)
    fields[:, 0] = 0
    first = pick(fields.cumsum(1) - fields + 1, pool)
    dealt: Ints = (first + np.minimum(step, 2 * across - 1 - step)) * (pool > 0)
    return dealt


def merit(results: Results) -> tuple[Ints, Ints]:
    return np.where(results.place > 0, results.place, results.place.shape[1] + 1), -results.score


def follow(
    routes: Sequence[Route], field: Ints, results: Results, gone: Mask, sent: Mapping[tuple[str, str], Ints]
) -> Iterator[tuple[str, Mask]]:
    """Each route's stage, and the clubs that it takes."""
    left, drawn = (field > 0) & ~gone, pick(sizes_of(field), field)
    for route in routes:
        limit: Ints | int | None = route.limit
        if route.limit_like:
            limit = np.clip(sent[route.limit_like, route.to], 1, route.limit)
        taken = left if route.top is None and limit is None else left & (results.place > 0)
        if route.top or route.at_most:
            taken = taken & (
                within(field * taken, merit(results)[0]).seat < spots(drawn, route.top, route.at_most)
            )
        if limit is not None:
            taken = taken & (within(taken, *merit(results)).seat < limit)
        left = left & ~taken
        yield route.to, taken
