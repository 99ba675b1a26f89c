"""A real league of cohorts as a population. Of a large one, a sample is played."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from domain.amounts import ZERO
from domain.league.league import League
from season.odds.balance.cohorts import Period
from season.odds.balance.live import Live
from season.odds.balance.population import Clubs
from season.odds.position import Ints


@dataclass(frozen=True)
class Players(Live):
    """Its sequences are of a sample that has each island in proportion, island by island."""

    sizes: Mapping[str, int]
    """Of the whole league."""
    idle: Ints
    onward: Mapping[str, str]
    """Where the open season's tables, as they stand, send those who are in them."""
    most: int | None
    """How many may be played, with all that ever join."""

    def today(self) -> Counter[str]:
        return Counter(self.sizes)

    def played(self, seasons: int) -> int:
        known, new, _ = self._sample(seasons)
        return known + new

    def homes(self, seasons: int) -> list[str]:
        known, new, _ = self._sample(seasons)
        return [*(self.islands[at] for at in self._picked(known, 0.5)), *[""] * new]

    def _sample(self, seasons: int) -> tuple[int, int, float]:
        """How many of today's players are played, how many who join, and how many each stands for."""
        today, new = sum(self.sizes.values()), self.joining * (self.to_come + seasons)
        weight = max(today / len(self.names), (today + new) / self.most if self.most else 1)
        if known := round(today / weight):
            weight = today / known
        return known, round(new / weight), weight

    def _picked(self, count: int, offset: float) -> Ints:
        return ((np.arange(count) + offset) * len(self.names) / (count or 1)).astype(np.int64)

    def clubs(self, league: League, seasons: int, stream: np.random.Generator) -> Clubs:
        known, new, weight = self._sample(seasons)
        like = np.append(self._picked(known, stream.random()), stream.choice(self.newcomers, new))
        names = [*(self.names[at] for at in like[:known]), *(f"\n{n}" for n in range(new))]
        strength = stream.normal(self.model.strength[like], self.model.doubt[like])
        comes = (
            np.append(np.zeros(known), (np.arange(new) + 0.5) * weight / (self.joining or 1)) - self.to_come
        )
        stays = stream.exponential(size=len(like)) / self.leaving if self.leaving else np.inf
        # A player joins by scoring, and so plays in the season that is under way.
        arrives, is_new = np.floor(comes), np.arange(len(like)) >= known
        clubs = Clubs(
            names,
            {name: self.regions[at] for name, at in zip(names, like.tolist(), strict=True)},
            level=np.zeros(len(like), np.int64),
            by_seed=np.arange(len(like)),
            strength=strength,
            spread=float(strength.std()),
            turnout=self.model.turnout[like],
            absence=self.model.absence[like],
            members=np.minimum(self.members[like], league.rulebooks[-1].rosters.size),
            arrives=arrives,
            departs=comes + stays,
            powers=dict.fromkeys(names, ZERO),
            idle=np.where(is_new, 0, self.idle[like]),
            debut=np.where(is_new, arrives, np.nan),
            ratings=self.ratings,
            weight=weight,
        )
        islands = [*(self.islands[at] for at in like[:known]), *[""] * new]
        if league.open_season:
            islands = self._period_played_out(league, clubs, islands, stream)
        first = league.next_to_open
        landing = {one: league.rules(first).level(league.landing(first, one)) for one in set(islands)}
        clubs.level = np.array([landing[island] for island in islands])
        return clubs

    def _period_played_out(
        self, league: League, clubs: Clubs, islands: list[str], stream: np.random.Generator
    ) -> list[str]:
        """The tables end as they stand, and those who have yet to score fill cohorts of their own."""
        number, waiting = league.current_number, np.array([name not in self.onward for name in clubs.names])
        later = clubs.turnout * self.to_come
        scoring = (stream.random(len(later)) * (1 - clubs.turnout + later) < later) | (clubs.debut < 0)
        period = Period(clubs, scoring, clubs.strength, clubs.ratings, stream)
        landing = {island: league.landing(number, island) for island in set(islands)}
        homes = np.array([landing[island] for island in islands])
        after = [self.onward.get(name, island) for name, island in zip(clubs.names, islands, strict=True)]
        clubs.idle[~waiting] = 0
        for rules in league.islands(number):
            here = np.flatnonzero(waiting & (homes == rules.id) & ~(clubs.debut >= 0))
            onward = [*(move.to for move in rules.moves), rules.id]
            for at, move in zip(here.tolist(), period.play(rules, here).move[0].tolist(), strict=True):
                after[at] = onward[move]
        return after
