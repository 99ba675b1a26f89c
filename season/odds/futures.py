"""Playing many futures in batches, and counting how they end."""

from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import numpy as np

from domain.league.rulebook_check import plugins_to_lend
from season.engine.workers import Needs, share_out
from season.odds import fast, real
from season.odds.known import Opening, obstacle
from season.odds.luck import Luck, Model
from season.odds.position import Endings, Ints, Position

Player = Callable[[Luck], Endings]
RANKS_LISTED = 100
# A batch's size follows from the island alone, so the workers' number changes nothing. It is counted in
# clubs times futures: large enough to hide NumPy's overhead, and small enough to stay near the cache.
_FAST_BATCH, _REAL_BATCH = 2**16, 2**9
# A batch keeps every round for its tie-breaks, so a long season gets smaller ones.
_MOST_KEPT = 2**22
_MOST_PIECES = 32
# In clubs times rounds times futures: what the default allows, and below what workers cost more than they save.
_FAST_WORK, _REAL_WORK = 30_000_000, 600_000
_FAST_ALONE, _REAL_ALONE = 500_000, 60_000
# By the real rules, where a club in a battlefield costs 1: a round; a club or a result in stages' own tables;
# and a club's week of matches.
_ROUND_COST, _TABLE_COST, _CLUB_COSTS = 15, 5, {"round-robin": 2, "swiss": 8}


class Counts(NamedTuple):
    """In how many futures each thing happened to each club."""

    qualified: Ints
    moves: Ints
    """A row for each of the island's moves."""
    finishes: Ints
    """A row for each club, and a column for each rank that is listed."""
    rank_total: Ints


def player(position: Position, model: Model) -> tuple[Player, str | None]:
    """The fast path, or else the real rules and the reason."""
    if reason := obstacle(position, model):
        return partial(real.play, position), reason
    return partial(fast.play, Opening(position, model)), None


def _work(position: Position, by_real_rules: bool = False) -> int:
    return sum(_work_on(one, by_real_rules) for one in position.together)


def _work_on(position: Position, by_real_rules: bool) -> int:
    clubs, left = len(position.clubs), [draft for draft in position.drafts if draft.week >= position.week]
    if not by_real_rules:
        return clubs * len({draft.week for draft in left})
    weeks = {draft.week: _CLUB_COSTS.get(draft.stage.format, 1) for draft in left}
    unlisted = sum(draft.stage.legs * clubs for draft in left if draft.listed and draft.listed.awaited)
    rows = clubs + sum(len(record.results) for record in position.records.values())
    tables = _TABLE_COST * rows * position.rules.by_stages
    return clubs * (sum(weeks.values()) + unlisted) + _ROUND_COST * len(left) + tables


def usual_futures(position: Position, by_real_rules: bool) -> int:
    """20,000, or as many as take a few seconds."""
    afforded = (_REAL_WORK if by_real_rules else _FAST_WORK) // max(1, _work(position, by_real_rules))
    return min(20_000, max(100, afforded // 100 * 100))


def count(
    position: Position,
    model: Model,
    way: tuple[Player, str | None],
    futures: int,
    seed: int,
    executor: Executor | str | None = None,
    progress: Callable[[int], None] = lambda done: None,
) -> Counts:
    play, slow = way
    if position.over:
        return Counts(*(part * futures for part in _piece(position, model, play, seed, [(0, 1)])))
    size = (_REAL_BATCH if slow else _FAST_BATCH) // sum(len(one.clubs) for one in position.together)
    size = max(1, min(size, _MOST_KEPT // _work(position)))
    batches = [(first, min(size, futures - first)) for first in range(0, futures, size)]
    shares = [batches[start::_MOST_PIECES] for start in range(min(_MOST_PIECES, len(batches)))]
    pieces = [partial(_piece, position, model, play, seed, share) for share in shares]
    small = _work(position, bool(slow)) * futures < (_REAL_ALONE if slow else _FAST_ALONE)
    needs: Needs = "nothing" if small else "processes" if slow else "threads"
    total, done = _blank(position), 0
    lent = plugins_to_lend(one.rules for one in position.together)
    progress(0)
    for counts, share in zip(share_out(pieces, executor, needs, lent), shares, strict=True):
        for sum_, part in zip(total, counts, strict=True):
            sum_ += part
        done += sum(size for _, size in share)
        progress(done)
    return total


def lists_finishes(position: Position) -> bool:
    return len(position.clubs) <= RANKS_LISTED or not {"progress", "stages"}.isdisjoint(position.rules.table)


def _blank(position: Position) -> Counts:
    clubs = len(position.clubs)
    ranks = min(clubs, RANKS_LISTED) if lists_finishes(position) else 1
    shapes = clubs, (len(position.rules.moves), clubs), (clubs, ranks), clubs
    return Counts(*(np.zeros(shape, np.int64) for shape in shapes))


def _piece(
    position: Position, model: Model, play: Player, seed: int, batches: list[tuple[int, int]]
) -> Counts:
    qualified, moves, finishes, rank_total = counts = _blank(position)
    island = position.together[0].rules.id
    for first, size in batches:
        endings = play(Luck(model, size, seed, "odds", position.season, island, first))
        if position.goal:
            qualified += endings.entered[position.goal.id].sum(0)
        for index, taken in enumerate(moves):
            taken += (endings.move == index).sum(0)
        future, club = np.nonzero(endings.rank <= finishes.shape[1])
        np.add.at(finishes, (club, endings.rank[future, club] - 1), 1)
        rank_total += endings.rank.sum(0)
    return counts
