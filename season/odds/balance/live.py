"""A real league's clubs as a population: what is known of them today, and who may yet join or leave."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from domain.errors import Refusal
from domain.league.league import League
from domain.league.ratings import Rating
from domain.words import ours
from season.odds.balance.population import Clubs
from season.odds.futures import player
from season.odds.luck import Luck, Model
from season.odds.position import Floats, Ints, Position

SEASONS_SEEN = 4
ENOUGH_NEWCOMERS = 10


class NoClubs(Refusal):
    pass


def no_clubs(advice: str) -> NoClubs:
    return NoClubs(f"the league has no {ours('clubs')} to start from; {advice} registers some")


@dataclass(frozen=True)
class Live:
    """Each sequence has an entry for each club that has not disbanded, by seed."""

    names: Sequence[str]
    islands: Sequence[str]
    regions: Sequence[str | None]
    model: Model
    """Its strengths compare across islands."""
    members: Ints
    powers: Mapping[str, Decimal]
    ratings: Mapping[str, Rating]
    newcomers: Ints
    """The clubs that those who join are like."""
    joining: float
    """Clubs a season."""
    leaving: float
    """Departures for each season that a club plays."""
    under_way: Sequence[tuple[Position, Model]]
    """The open season's islands, highest first."""
    to_come: float
    """The share of the open season that is left."""

    def today(self) -> Counter[str]:
        return Counter(self.islands)

    def played(self, seasons: int) -> int:
        return len(self.names) + self.joiners(seasons)

    def homes(self, seasons: int) -> list[str]:
        """The island of each that is played, or "" for one that has yet to join."""
        return [*self.islands, *[""] * self.joiners(seasons)]

    def joiners(self, seasons: int) -> int:
        return round(self.joining * (self.to_come + seasons - 1))

    def clubs(self, league: League, seasons: int, stream: np.random.Generator) -> Clubs:
        known, new, first = len(self.names), self.joiners(seasons), league.next_to_open
        like = np.concatenate([np.arange(known), stream.choice(self.newcomers, new)])
        strength = stream.normal(self.model.strength[like], self.model.doubt[like])
        arrives = np.append(np.zeros(known), (np.arange(new) + 0.5) / (self.joining or 1)) - self.to_come
        stays = stream.exponential(size=len(like)) / self.leaving if self.leaving else np.inf
        islands, by_seed = self._season_played_out(strength, int(stream.integers(2**63)))
        book = league.rules(first)
        landing = {island: book.level(league.landing(first, island)) for island in {*islands, ""}}
        # No real id has a control character.
        names, models = [*self.names, *(f"\n{n}" for n in range(new))], like.tolist()
        return Clubs(
            names,
            {name: self.regions[at] for name, at in zip(names, models, strict=True)},
            np.array([landing[island] for island in (*islands, *[""] * new)]),
            np.append(by_seed, np.arange(known, len(like))),
            *(strength, float(strength[:known].std()), self.model.turnout[like], self.model.absence[like]),
            *(np.minimum(self.members[like], book.rosters.size), arrives, arrives + stays),
            powers={name: self.powers[self.names[at]] for name, at in zip(names, models, strict=True)},
            idle=np.zeros(len(like), np.int64),
            debut=np.full(len(like), np.nan),
            ratings=self.ratings,
        )

    def _season_played_out(self, strength: Floats, seed: int) -> tuple[list[str], Ints]:
        """Where one future of the open season, by the rulebook that it opened with, sends each club; and the seeds."""
        index, islands = {club: at for at, club in enumerate(self.names)}, list(self.islands)
        finish = np.full((2, len(index)), len(self.under_way))
        for height, (position, model) in enumerate(self.under_way):
            own = np.array([strength[index[club]] if club in index else 0 for club in position.clubs])
            model = replace(model, strength=own - own.mean(), doubt=0 * own)
            ending = player(position, model)[0](Luck(model, 1, seed, position.rules.id))
            onward = [*(move.to for move in position.rules.moves), position.rules.id]
            for club, rank, move in zip(position.clubs, ending.rank[0], ending.move[0], strict=True):
                if club in index and club not in position.left:
                    islands[index[club]], finish[:, index[club]] = onward[move], (rank, height)
        return islands, np.lexsort(finish)
