"""Chance as an input: streams that follow from a seed and a purpose."""

from collections.abc import Iterable
from hashlib import sha256
from random import Random
from typing import TypeVar

T = TypeVar("T")


def derive(seed: int, *purpose: str | int) -> int:
    """A seed of its own for one purpose, which tells nothing of the seed that it came from."""
    words = "\0".join(map(str, (seed, *purpose)))
    return int.from_bytes(sha256(words.encode()).digest()[:16])


class Dice:
    """One random stream, the same in any process and on any Python.

    Python promises that only of `Random.random`, so everything here is made from that.
    """

    def __init__(self, seed: int, *purpose: str | int) -> None:
        self.fraction = Random(derive(seed, *purpose)).random

    def below(self, bound: int) -> int:
        return int(self.fraction() * bound)

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.fraction())
