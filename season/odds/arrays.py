"""Sorting and counting along each row of an array, where a row is a future and a column a club."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain.league.notation import share
from season.odds.position import Ints, Mask

Whole = NDArray[np.integer[Any] | np.bool_]


def _cells(columns: Whole, width: int) -> Ints:
    cells: Ints = columns + np.arange(0, len(columns) * width, width)[:, None]
    return cells


def pick(values: NDArray[Any], columns: Whole) -> NDArray[Any]:
    """`np.take_along_axis`, at twice its speed."""
    return values.ravel().take(_cells(columns, values.shape[1]))


def order_by(*keys: Whole) -> Ints:
    """Each row's columns, by the lowest of each key in turn and then by column, which is the seed."""
    keys = np.broadcast_arrays(*keys)
    width = keys[0].shape[1]
    ranges = [(int(key.min()), int(key.max())) for key in keys]
    bits = [(high - low).bit_length() for low, high in ranges]
    seat_bits = (width - 1).bit_length()
    if sum(bits) + seat_bits > 63:
        return np.lexsort(keys[::-1])
    # Sorting one packed word is several times as fast as sorting indices.
    packed = np.zeros(keys[0].shape, np.int64)
    for key, (low, _), following in zip(keys, ranges, [*bits[1:], seat_bits], strict=True):
        packed += key
        packed -= low
        packed <<= following
    packed += np.arange(width)
    packed.sort()
    packed &= (1 << seat_bits) - 1
    return packed


def seats_in(order: Ints) -> Ints:
    """Where each column comes in `order`, from 0."""
    seats = np.empty(order.shape, np.int64)
    seats.ravel()[_cells(order, order.shape[1])] = np.arange(order.shape[1])
    return seats


class Within(NamedTuple):
    seat: Ints
    """Each club's turn in its group, from 0."""
    sizes: Ints
    """A column for each group."""


def sizes_of(group: Whole) -> Ints:
    count = int(group.max()) + 1
    return np.bincount(_cells(group, count).ravel(), minlength=len(group) * count).reshape(-1, count)


def within(group: Whole, *keys: Whole) -> Within:
    """Put each group in order. Groups are numbered from 1, and 0 holds the clubs that are in none."""
    sizes = sizes_of(group)
    return Within(seats_in(order_by(group, *keys)) - pick(sizes.cumsum(1) - sizes, group), sizes)


def turns(among: Mask, order: Ints) -> Ints:
    """How many of `among` come before each club in `order`."""
    lined_up = pick(among, order)
    before = np.empty(order.shape, np.int64)
    before.ravel()[_cells(order, order.shape[1])] = lined_up.cumsum(1) - lined_up
    return before


def count(among: Mask) -> Ints:
    total: Ints = among.sum(1, keepdims=True)
    return total


def spots(whole: Ints, *sizes: int | str | None) -> Ints:
    """The least of `whole` and of each size, which is a count or a share of `whole` rounded up."""
    least = whole
    for size in filter(None, sizes):
        part = None if isinstance(size, int) else share(size)
        least = np.minimum(least, size if part is None else -(-whole * part.numerator // part.denominator))
    return least
