"""A season of one island's cohorts, for all its players or for a sample of them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from domain.league.cohort_ends import idle_moves
from domain.league.cohorts import Zoning, lane_of
from domain.league.ratings import UNRATED, Rating
from domain.league.rulebook import IslandRules, Rulebook
from season.odds.balance.population import Clubs
from season.odds.position import Endings, Floats, Ints, Mask

# Rating a player's season costs some twenty times as much as playing it.
_SAMPLE, _RATED_SAMPLE = 20_000, 3_000


def by_rating(book: Rulebook) -> bool:
    return any(stage.draw == "rating" for island in book.islands for stage in island.stages)


def most_played(books: Iterable[Rulebook]) -> int:
    """Cohorts are alike in a league of any size, so beyond this many players a sample stands for them."""
    return _RATED_SAMPLE if any(map(by_rating, books)) else _SAMPLE


@dataclass
class Period:
    """Plays a season, island by island, and counts it in `clubs.idle`."""

    clubs: Clubs
    scoring: Mask
    """Who scores in it."""
    strength: Floats
    rated: Mapping[str, Rating]
    stream: np.random.Generator

    def play(self, rules: IslandRules, here: Ints) -> Endings:
        stage, scoring, strength = rules.stages[0], self.scoring[here], self.strength[here]
        cohort, rank, move = np.zeros((3, len(here)), np.int64)
        move -= 1
        lanes: dict[str, list[int]] = {}
        for at in self.stream.permutation(np.flatnonzero(scoring)).tolist():
            name = self.clubs.names[here[at]]
            lane = lane_of(stage, self.clubs.regions[name], self.rated.get(name, UNRATED))
            lanes.setdefault(lane, []).append(at)
        for queue in map(np.array, lanes.values()):
            full = len(queue) - len(queue) % stage.size
            # The players whom a sample's last few stand for would fill more of a cohort, or all of it.
            last = min(stage.size, round((len(queue) - full) * self.clubs.weight))
            for seated, size in ((queue[:full], stage.size), (queue[full:], last)):
                if len(seated):
                    others = self.stream.choice(queue, -len(seated) % size)
                    form = self.stream.normal(strength[np.append(seated, others)]).reshape(-1, size)
                    index = (-form).argsort().argsort().ravel()[: len(seated)]
                    cohort[seated] = cohort.max() + 1 + np.arange(len(seated)) // size
                    rank[seated], move[seated] = index + 1, self._moves(rules, size)[index]
        idle = np.where(scoring, 0, self.clubs.idle[here] + 1)
        for seasons, zone, _ in idle_moves(rules):
            move[idle >= seasons], idle[idle >= seasons] = zone, 0
        self.clubs.idle[here] = idle
        return Endings(
            *(rank[None], move[None], scoring[None], {stage.id: scoring[None]}),
            places={stage.id: np.bincount(rank[scoring])},
            meetings={stage.id: (cohort[None], rank[None])},
        )

    @staticmethod
    def _moves(rules: IslandRules, size: int) -> Ints:
        """Which move takes each rank of a cohort, or -1."""
        zones = Zoning(rules, (), ()).of([str(rank) for rank in range(size)])
        return np.array([-1 if zone is None else zone for zone in zones])
