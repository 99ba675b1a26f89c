"""Where the places of a round lead."""

from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from domain.amounts import ZERO
from domain.league.notation import count_of
from domain.league.rulebook import Route


class Showing(NamedTuple):
    """How one club did in a round."""

    club: str
    place: int | None
    score: Decimal | None
    seed: bytes
    """Anything that sorts the clubs by seed."""


def merit(showing: Showing) -> tuple[bool, int, Decimal, bytes]:
    """Across battlefields: place, then score, then seed. Those with no place come last, by seed."""
    return showing.place is None, showing.place or 0, -(showing.score or ZERO), showing.seed


def follow(
    routes: Sequence[Route],
    battlefields: Sequence[Sequence[Showing]],
    gone: Collection[str],
    sent: Mapping[tuple[str, str], int],
) -> dict[str, str]:
    """The stage that each club goes on to. Each route takes from those that the routes before it left.

    `gone` clubs pass their spots to the next in line. `sent` counts the clubs that one stage sent to another.
    """
    onward: dict[str, str] = {}
    for route in routes:
        limit = route.limit
        if route.limit_like:
            like = max(1, sent.get((route.limit_like, route.to), 0))
            limit = min(like, limit or like)
        takes_all = route.top is None and limit is None
        taken: list[Showing] = []
        for field in battlefields:
            left = [
                s for s in field if s.club not in onward and s.club not in gone and (s.place or takes_all)
            ]
            spots = min(count_of(size, len(field)) for size in (route.top, route.at_most, len(field)) if size)
            taken += sorted(left, key=merit)[:spots]
        if limit is not None:
            taken = sorted(taken, key=merit)[:limit]
        onward.update((showing.club, route.to) for showing in taken)
    return onward


def order_out(showings: Sequence[Showing], onward: Collection[str]) -> dict[str, int]:
    """The clubs that go no further, each with its place among them."""
    out = sorted((showing for showing in showings if showing.club not in onward), key=merit)
    return {showing.club: place for place, showing in enumerate(out, 1)}
