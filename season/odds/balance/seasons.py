"""One made-up league, played season after season."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from domain.chance import derive
from domain.league.notation import ranks
from domain.league.rulebook import IslandRules, Reward, Rulebook
from domain.league.table import Tally
from season.odds.futures import player
from season.odds.luck import Luck, Model
from season.odds.position import Endings, Floats, Ints, Position


@dataclass(frozen=True)
class Population:
    homes: tuple[int, ...]
    """The level that each club starts on, the strongest first."""
    spread: float
    drift: float
    turnout: float
    regions: int
    members: int


class Run(NamedTuple):
    """A row for each season, and a column for each club."""

    level: Ints
    moved_to: Ints
    strength: Floats
    paid: list[Counter[tuple[str, str]]]
    """By island and item."""
    fallback: str | None


def play_league(book: Rulebook, people: Population, seasons: int, seed: int, league: int) -> Run:
    size, stream = len(people.homes), np.random.default_rng(derive(seed, "population", league))
    # Ids break the first season's ties, so they must say nothing of strength.
    mixed = stream.permutation(size)
    strength = -np.sort(stream.normal(0, people.spread, size))[mixed]
    level, by_seed = np.array(people.homes)[mixed], np.arange(size)
    names = [f"{club:07}" for club in range(size)]
    regions = dict(zip(names, map(str, stream.integers(people.regions, size=size)), strict=True))
    shape = seasons, size
    run = Run(np.zeros(shape, np.int64), np.zeros(shape, np.int64), np.zeros(shape), [], None)
    for turn, season in enumerate(range(book.first_season, book.first_season + seasons)):
        era = {book.level(rules.id): rules for rules in book.islands_in(season)}
        level = np.where(np.isin(level, list(era)), level, min(era))
        run.level[turn], run.moved_to[turn], run.strength[turn] = level, level, strength
        rank = np.zeros(size, np.int64)
        run.paid.append(Counter())
        for height, rules in era.items():
            if not len(here := by_seed[level[by_seed] == height]):
                continue
            tallies = [Tally(names[club], rules.id, at) for at, club in enumerate(here.tolist(), 1)]
            position, none = Position(season, rules, book.scoring, tallies, regions), np.zeros(len(here))
            model = Model(strength[here], none, none + people.turnout, none)
            play, reason = player(position, model)
            if reason and not run.fallback:
                run = run._replace(fallback=f"{rules.id}: {reason}")
            ending = play(Luck(model, 1, seed, "balance", league, season, rules.id))
            onward = np.array([*(book.level(move.to) for move in rules.moves), height])
            rank[here], run.moved_to[turn, here] = ending.rank[0], onward[ending.move[0]]
            run.paid[turn].update(paid(rules, ending, people.members))
        by_seed, level = np.lexsort((rank, -level)), run.moved_to[turn]
        renewed = stream.normal(0, people.spread, size)
        strength = np.sqrt(1 - people.drift) * strength + np.sqrt(people.drift) * renewed
    return run


def paid(rules: IslandRules, ending: Endings, members: int) -> Counter[tuple[str, str]]:
    """What one future's season pays, if every roster has `members` and each of them is ranked."""
    total = Counter[tuple[str, str]]()

    def pay(rewards: tuple[Reward, ...], times_by_rank: Ints, *, personal: bool = False) -> None:
        for reward in rewards:
            span = ranks(reward.ranks)
            each = members if reward.to == "members" and not personal else 1
            for item, amount in reward.items.items():
                total[rules.id, item] += amount * each * int(times_by_rank[span.start : span.stop].sum())

    for stage in rules.stages:
        places = ending.places[stage.id]
        pay(stage.rewards, places)
        if stage.personal_rewards:
            # A battlefield that has a place p has the personal ranks up to p rosters.
            pay(
                stage.personal_rewards,
                np.append(0, np.trim_zeros(places[1:], "b").repeat(members)),
                personal=True,
            )
    pay(rules.rewards, np.bincount(ending.rank[ending.placed]))
    for index, move in enumerate(rules.moves):
        pay(move.rewards, np.bincount(ending.rank[ending.move == index]))
    return +total
