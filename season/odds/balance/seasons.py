"""One league, played season after season."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import erf
from typing import NamedTuple

import numpy as np

from domain.chance import derive
from domain.league import ratings
from domain.league.league import League
from domain.league.notation import ranks
from domain.league.ratings import Measures, Places
from domain.league.rulebook import IslandRules, Reward
from domain.league.table import Tally
from season.odds.balance.cohorts import Period, by_rating
from season.odds.balance.population import Clubs, Population
from season.odds.futures import player
from season.odds.luck import Luck, Model
from season.odds.position import Endings, Floats, Ints, Position

AWAY = -1
"""The level of a club that has yet to join, or has left."""


class Run(NamedTuple):
    """A row for each season, and a column for each club."""

    level: Ints
    moved_to: Ints
    strength: Floats
    paid: list[Counter[tuple[str, str]]]
    """By island and item."""
    pairs: Floats
    """By season and level: how many pairs of opponents were looked at, and how many the stronger should win."""
    fallback: str | None
    weight: float
    """How many clubs each stands for."""


def play_league(plan: League, people: Population, seasons: int, drift: float, seed: int, league: int) -> Run:
    book, first = plan.rulebooks[-1], plan.next_to_open
    uses = "population", "pairs", "turnout", "cohorts"
    stream, sampler, days, forms = (np.random.default_rng(derive(seed, use, league)) for use in uses)
    rates = by_rating(book) if book.calendar.live else book.needs_ratings
    clubs = people.clubs(plan, seasons, stream)
    names, size, level, strength = clubs.names, len(clubs.names), clubs.level, clubs.strength
    by_seed, rated = _first_seeds(plan, clubs), clubs.ratings
    # A club that cannot field the least roster never gets into a round that takes sign-ups.
    turnout, shape = clubs.turnout * (clubs.members >= book.rosters.least), (seasons, size)
    levels = np.zeros((2, *shape), np.int64)
    pairs = np.zeros((seasons, len(book.islands), 2))
    run = Run(levels[0], levels[1], np.zeros(shape), [], pairs, None, clubs.weight)
    for turn, season in enumerate(range(first, first + seasons)):
        landing = [book.level(plan.landing(season, name)) for name in (*(i.id for i in book.islands), "")]
        # The last landing is that of `AWAY`.
        level = np.where((clubs.arrives <= turn) & (turn < clubs.departs), np.array(landing)[level], AWAY)
        run.level[turn], run.moved_to[turn], run.strength[turn] = level, level, strength
        rank, contests = np.zeros(size, np.int64), list[Places]()
        run.paid.append(Counter())
        period = Period(
            clubs, (days.random(size) < clubs.turnout) | (clubs.debut == turn), strength, rated, forms
        )
        for height, rules in enumerate(book.islands):
            if not len(here := by_seed[level[by_seed] == height]):
                continue
            if book.calendar.live:
                ending = period.play(rules, here)
            else:
                tallies = [Tally(names[club], rules.id, at) for at, club in enumerate(here.tolist(), 1)]
                position = Position(
                    *(season, rules, book.scoring, tallies, clubs.regions),
                    measures=Measures(clubs.powers, rated),
                    dated=book.calendar.dated,
                )
                model = Model(strength[here], np.zeros(len(here)), turnout[here], clubs.absence[here])
                play, reason = player(position, model)
                if reason and not run.fallback:
                    run = run._replace(fallback=f"{rules.id}: {reason}")
                ending = play(Luck(model, 1, seed, "balance", league, season, rules.id))
            onward = np.array([*(book.level(move.to) for move in rules.moves), height])
            rank[here], run.moved_to[turn, here] = ending.rank[0], onward[ending.move[0]]
            run.paid[turn].update(paid(rules, ending, float(clubs.members[here].mean())))
            run.pairs[turn, height] = _pairs(ending, strength[here], sampler)
            contests += _contests(ending, [names[club] for club in here]) if rates else ()
        by_seed, level = np.lexsort((rank, -level)), run.moved_to[turn]
        renewed, rated = stream.normal(0, clubs.spread, size), ratings.after(rated, contests)
        strength = np.sqrt(1 - drift) * strength + np.sqrt(drift) * renewed
    return run


def _first_seeds(plan: League, clubs: Clubs) -> Ints:
    if not (by := plan.seeding(plan.next_to_open)):
        return clubs.by_seed
    index = {clubs.names[club]: club for club in clubs.by_seed.tolist()}
    measure = clubs.powers if by == "power" else ratings.levels(clubs.ratings, index)
    return np.array([index[club] for club in ratings.strongest_first(index, measure)])


def _pairs(ending: Endings, strength: Floats, sampler: np.random.Generator) -> tuple[int, float]:
    """Each battlefield's clubs are lined up by lot, and each is paired with the next."""
    gaps: list[float] = []
    for field, place in ending.meetings.values():
        there = sampler.permutation(np.flatnonzero(place[0]))
        there = there[np.argsort(field[0, there], kind="stable")]
        gaps += np.abs(np.diff(strength[there]))[np.diff(field[0, there]) == 0].tolist()
    # The difference between two days' forms has a variance of 2.
    return len(gaps), sum(1 + erf(gap / 2) for gap in gaps) / 2


def _contests(ending: Endings, names: Sequence[str]) -> Iterator[Places]:
    for field, place in ending.meetings.values():
        found: dict[int, dict[str, int]] = {}
        for club, number, taken in zip(names, field[0].tolist(), place[0].tolist(), strict=True):
            if taken:
                found.setdefault(number, {})[club] = taken
        yield from (places for places in found.values() if len(places) > 1)


def paid(rules: IslandRules, ending: Endings, members: float) -> Counter[tuple[str, str]]:
    """What one future's season pays, if a roster has `members` on average and each of them is ranked."""
    total = Counter[tuple[str, str]]()

    def pay(rewards: tuple[Reward, ...], times_by_rank: Ints, *, personal: bool = False) -> None:
        for reward in rewards:
            span = ranks(reward.ranks)
            each = members if reward.to == "members" and not personal else 1
            for item, amount in reward.items.items():
                total[rules.id, item] += amount * round(
                    each * int(times_by_rank[span.start : span.stop].sum())
                )

    for stage in rules.stages:
        places = ending.places[stage.id]
        pay(stage.rewards, places)
        if stage.personal_rewards:
            # A battlefield that has a place p has the personal ranks up to p rosters.
            pay(
                stage.personal_rewards,
                np.append(0, np.trim_zeros(places[1:], "b").repeat(round(members))),
                personal=True,
            )
    pay(rules.rewards, np.bincount(ending.rank[ending.placed]))
    for index, move in enumerate(rules.moves):
        pay(move.rewards, np.bincount(ending.rank[ending.move == index]))
    return +total
