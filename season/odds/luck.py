"""All that chance decides in a future. Both ways of playing one take it from here, so they end alike."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from domain.chance import derive
from domain.league.plans import Draft
from season.odds.position import Floats, Ints, Mask

USUAL_SCORELINES = ((0, 2), (0, 1), (1, 2), (0, 0), (1, 1), (2, 1), (1, 0), (2, 0))


@dataclass
class Model:
    """A club's form on a day is its strength plus a standard normal. The better form makes the higher score."""

    strength: Floats
    doubt: Floats
    """The standard deviation of each strength. A future draws the strength once, and keeps it."""
    turnout: Floats
    """The chance of signing up for a round."""
    absence: Floats
    """The chance of taking no place in a battlefield that it was drawn in."""
    answers: Mapping[str, Mapping[int, bool]] = field(default_factory=dict)
    """By round, the clubs that have signed up or withdrawn."""
    decimals: int = 0
    """Scores below are whole numbers of 10 ** -decimals."""
    usual_score: float = 100_000
    score_spread: float = 10_000
    scorelines: Ints = field(default_factory=lambda: np.array(USUAL_SCORELINES))
    """Home and away scores that matches end with, the worst for the home side first."""
    linked: Mapping[str, "Model"] = field(default_factory=dict)
    """Of the other islands whose futures are played with this one's."""

    @cached_property
    def _spread(self) -> float:
        return float(np.sqrt(1 + self.strength.var() + np.mean(self.doubt**2)))

    @cached_property
    def _steps(self) -> Floats:
        gaps, count = NormalDist(0, self._spread * 2**0.5), len(self.scorelines)
        return np.array([gaps.inv_cdf(step / count) for step in range(1, count)])

    def scores(self, form: Floats) -> Ints:
        return (form * (self.score_spread / self._spread) + self.usual_score).astype(np.int64)

    def scoreline(self, gap: Floats) -> Ints:
        """The scoreline that is as rare as this lead in form, which brings in draws and the home advantage."""
        return self.scorelines[np.searchsorted(self._steps, gap)]

    def exact(self, score: int) -> Decimal:
        return Decimal(score).scaleb(-self.decimals)


class Day(NamedTuple):
    """One round's luck: a row for each future, and a column for each club."""

    signs_up: Mask
    lot: Ints
    """A random draw takes the clubs in this order."""
    form: Floats
    absent: Mask


class Luck:
    """Each round has a stream of its own, so it does not matter in which order rounds are asked for."""

    def __init__(self, model: Model, futures: int, seed: int, *purpose: str | int) -> None:
        self.model, self.futures = model, futures
        self._seed, self._shape = derive(seed, *purpose), (futures, len(model.strength))
        noise = self._stream("strength").standard_normal(self._shape)
        self.strength = model.strength + model.doubt * noise

    def of(self, island: str) -> "Luck":
        """One of some linked islands' share. It is the same whichever of them is asked about."""
        return Luck(self.model.linked.get(island, self.model), self.futures, self._seed, island)

    def _stream(self, name: str) -> np.random.Generator:
        return np.random.default_rng(derive(self._seed, name))

    def on(self, draft: Draft) -> Day:
        stream = self._stream(draft.round)

        def happens(chance: Floats) -> Mask:
            if np.all((chance == 0) | (chance == 1)):
                return np.broadcast_to(chance == 1, self._shape)
            return stream.random(self._shape) < chance

        turnout = self.model.turnout.copy() if draft.takes_signups else np.ones(self._shape[1])
        said = self.model.answers.get(draft.round, {})
        turnout[list(said)] = list(said.values())
        lot, form = stream.integers(2**31, size=self._shape), stream.standard_normal(self._shape)
        return Day(happens(turnout), lot, self.strength + form, happens(self.model.absence))
