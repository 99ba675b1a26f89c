"""From played leagues to a report, with its flags."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from domain.league.rulebook import Rulebook
from season.odds.balance.answer import Balance
from season.odds.balance.rows import Flag, Flow, IslandBalance, Payout
from season.odds.balance.seasons import AWAY, Run
from season.odds.position import Floats

# An island has drained once it is down to this share of its largest size.
_DRAINED = 0.1
# Over the last third of the seasons, a change counts from this share of an island's size, and this many clubs.
_TREND, _FEWEST = 0.05, 2


def report(book: Rulebook, first: int, runs: Sequence[Run]) -> Balance:
    # League, season, club.
    level, moved_to = np.stack([run.level for run in runs]), np.stack([run.moved_to for run in runs])
    strength = np.stack([run.strength for run in runs])
    leagues, seasons, clubs = level.shape
    recent, weight = max(1, seasons // 3), runs[0].weight
    played = range(first, first + seasons)
    eras = [{book.level(rules.id) for rules in book.islands_in(season)} for season in played]
    sizes = {height: (level == height).sum(2) * float(weight) for height in sorted(set().union(*eras))[::-1]}
    peak, joined = level.max(1), (level != AWAY).argmax(1)
    began = np.take_along_axis(level, joined[:, None], 1)[:, 0]
    pairs = np.sum([run.pairs[-recent:] for run in runs], (0, 1))
    promoted, dropped = (
        (moved_to > level)[:, :-1] & (moved_to[:, :-1] == level[:, 1:]),
        (moved_to < level)[:, 1:],
    )
    islands = []
    for height, size in sizes.items():
        rules, here = book.islands[height], level == height
        climbs = (here.argmax(1) - joined)[here.any(1) & (began < height)]
        bounced, lately = dropped[promoted & here[:, 1:]], strength[:, -recent:][here[:, -recent:]]
        met, won = pairs[height]
        islands.append(
            IslandBalance(
                *(rules.id, rules.name or rules.id, rules.name_zh or rules.name or rules.id),
                clubs=round(float(size[:, -recent:].mean()), 1),
                strength=round(float(lately.mean()), 2) if len(lately) else None,
                peak=int((peak == height).sum()) / max(1, int((peak != AWAY).sum())),
                fastest_climb=int(climbs.min()) if len(climbs) else None,
                median_climb=float(np.median(climbs)) if len(climbs) else None,
                bounce=float(bounced.mean()) if len(bounced) else None,
                sizes=tuple(size.mean(0).round(1).tolist()),
                lopsided=round(float(won / met), 3) if met else None,
            )
        )
    moving = (level != moved_to)[:, -recent:]
    moves = Counter(
        zip(level[:, -recent:][moving].tolist(), moved_to[:, -recent:][moving].tolist(), strict=True)
    )
    flows = (
        Flow(book.islands[source].id, book.islands[to].id, round(weight * times / leagues / recent, 2))
        for (source, to), times in sorted(moves.items(), reverse=True)
    )
    total, late = (sum((one for run in runs for one in run.paid[-n:]), Counter()) for n in (seasons, recent))
    rewards = (
        Payout(*key, round(weight * late[key] / leagues / recent, 2), round(weight * total[key] / leagues, 2))
        for key in sorted(total, key=lambda key: (-book.level(key[0]), key[1]))
    )
    flags = _flags(book, eras, sizes, recent)
    fallback = next((run.fallback for run in runs if run.fallback), None)
    return Balance(
        book.name,
        round(clubs * weight),
        seasons,
        leagues,
        tuple(islands),
        tuple(flows),
        tuple(rewards),
        tuple(flags),
        fallback,
        sample=clubs if weight > 1 else None,
        words=book.words.model_dump(exclude_none=True) if book.words else {},
    )


def _leads_to(book: Rulebook, height: int) -> set[int]:
    return {book.level(move.to) for move in book.islands[height].moves} - {height}


def _flags(book: Rulebook, eras: list[set[int]], sizes: dict[int, Floats], recent: int) -> Iterator[Flag]:
    reached = {min(era) for era in eras}
    while more := {to for height in reached for to in _leads_to(book, height)} - reached:
        reached |= more
    for height, size in sizes.items():
        island, mean = book.islands[height].id, size.mean(0)
        if height not in reached:
            yield Flag(island, "unreachable", "no chain of moves leads to it from the lowest island")
        elif not size.any():
            yield Flag(island, "not-seen", "moves lead to it, but no club got there")
        if height not in eras[-1] or not size.any():
            continue
        first = max(0, len(mean) - 1 - recent)
        change, course = size[:, -1] - size[:, first], f"from {mean[first]:,.0f} to {mean[-1]:,.0f} clubs"
        marked = abs(change.mean()) >= max(_FEWEST, _TREND * mean[first])
        ways_in = [other for other in eras[-1] if height in _leads_to(book, other)]
        ways_out = _leads_to(book, height) & eras[-1]
        if not ways_out and any(sizes[other].any() for other in ways_in):
            yield Flag(island, "swells", "moves lead to it, and none leads away")
        elif ways_out and not ways_in:
            yield Flag(island, "drains", "moves lead away from it, and none brings clubs to it")
        elif marked and (change > 0).all():
            yield Flag(island, "swells", f"it was still growing at the end, {course}")
        elif marked and (change < 0).all():
            yield Flag(island, "drains", f"it was still shrinking at the end, {course}")
        elif mean[-recent:].max() <= _DRAINED * mean.max() and mean[-recent:].max() < _smallest_field(
            book, height
        ):
            yield Flag(island, "drains", f"it fell from {mean.max():,.0f} to {mean[-1]:,.0f} clubs")


def _smallest_field(book: Rulebook, height: int) -> int:
    """A league that starts on one island shrinks there by design. It has drained if it cannot fill a battlefield."""
    return min(stage.size for stage in book.islands[height].stages)
