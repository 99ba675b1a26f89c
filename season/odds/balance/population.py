"""The clubs that a balance plays with, and how a made-up league gets its own."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Protocol

import numpy as np

from domain.league.league import League
from domain.league.ratings import Rating
from season.odds.position import Floats, Ints

# How far the logarithm of a made-up roster's power is from its club's strength, in days' standard deviations.
_POWER_NOISE = 0.5


@dataclass
class Clubs:
    """All that ever play in one league. Each array has an entry for each."""

    names: list[str]
    regions: Mapping[str, str | None]
    level: Ints
    """The island that it starts on."""
    by_seed: Ints
    strength: Floats
    spread: float
    """Of the strengths that drift brings in."""
    turnout: Floats
    absence: Floats
    members: Ints
    arrives: Floats
    departs: Floats
    """It plays in the seasons from `arrives` up to this, where the first is 0."""
    powers: Mapping[str, Decimal]
    idle: Ints
    """For cohorts: the seasons since it scored or was moved."""
    debut: Floats
    """For cohorts: the season in which it joins by scoring, or NaN."""
    ratings: Mapping[str, Rating] = field(default_factory=dict)
    weight: float = 1
    """How many each stands for, if they are a sample."""


class Population(Protocol):
    def clubs(self, league: League, seasons: int, stream: np.random.Generator) -> Clubs:
        """As they stand when the next season of `league` opens."""


@dataclass(frozen=True)
class MadeUp:
    homes: tuple[int, ...]
    """The level that each club starts on, the strongest first."""
    spread: float
    turnout: float
    regions: int
    members: int
    weight: float = 1

    def clubs(self, league: League, seasons: int, stream: np.random.Generator) -> Clubs:
        size = len(self.homes)
        # Ids break the first season's ties, so they must say nothing of strength.
        mixed, none = stream.permutation(size), np.zeros(size)
        strength = -np.sort(stream.normal(0, self.spread, size))[mixed]
        names = [f"{club:07}" for club in range(size)]
        regions = dict(zip(names, map(str, stream.integers(self.regions, size=size)), strict=True))
        # Only their order matters.
        powers = stream.spawn(1)[0].normal(strength, _POWER_NOISE)
        return Clubs(
            *(names, regions, np.array(self.homes)[mixed], np.arange(size), strength, self.spread),
            *(none + self.turnout, none, np.full(size, self.members), none, none + seasons),
            powers=dict(zip(names, map(Decimal, powers.tolist()), strict=True)),
            idle=np.zeros(size, np.int64),
            debut=none + np.nan,
            weight=self.weight,
        )
