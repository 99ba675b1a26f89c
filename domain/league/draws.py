"""Who meets whom: a round's entrants become matches, or battlefields whose sizes differ by at most one."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from heapq import heapify, heappop, heappush
from math import inf

from domain.amounts import ZERO
from domain.chance import Dice
from domain.league import ratings, stage_tables
from domain.league.pairing import Pairing, PastRound, Played
from domain.league.rounds import Round
from domain.league.schedule import format_of
from domain.league.season import IslandSeason
from domain.league.table import Tally, by_seed

Regions = Mapping[str, str | None]
Draw = Callable[[Sequence[str], int, Dice, Regions], list[list[str]]]


def _snake(clubs: Sequence[str], size: int, _dice: Dice, _regions: Regions) -> list[list[str]]:
    count = -(-len(clubs) // size)
    groups: list[list[str]] = [[] for _ in range(count)]
    for index, club in enumerate(clubs):
        lap, step = divmod(index, count)
        groups[count - 1 - step if lap % 2 else step].append(club)
    return groups


def _random(clubs: Sequence[str], size: int, dice: Dice, regions: Regions) -> list[list[str]]:
    return _snake(dice.shuffled(sorted(clubs)), size, dice, regions)


def _by_region(clubs: Sequence[str], size: int, dice: Dice, regions: Regions) -> list[list[str]]:
    pools: dict[str, list[str]] = defaultdict(list)
    for club in clubs:
        pools[regions[club] or ""].append(club)
    smallest = [(len(pool), name) for name, pool in pools.items()]
    heapify(smallest)
    while len(smallest) > 1 and smallest[0][0] == 1:
        (_, lone), (_, host) = heappop(smallest), heappop(smallest)
        pools[host] += pools.pop(lone)
        heappush(smallest, (len(pools[host]), host))
    return [group for name in sorted(pools) for group in _random(pools[name], size, dice, regions)]


def _bands(clubs: Sequence[str], size: int, _dice: Dice, _regions: Regions) -> list[list[str]]:
    """The first together, then the next, and so on."""
    count = -(-len(clubs) // size)
    return [list(clubs[len(clubs) * n // count : len(clubs) * (n + 1) // count]) for n in range(count)]


DRAWS: dict[str, Draw] = {
    "random": _random,
    "region": _by_region,
    "snake": _snake,
    "rating": _bands,
    "power": _bands,
}


def draw(season: IslandSeason, round_: Round) -> list[Pairing]:
    stage, field = season.stage(round_), season.entrants(round_.id)
    if round_.plan.tie:
        return [Pairing(round_.plan.tie, tuple(field))] if len(field) == 2 else []
    if listed := round_.plan.listed:
        present = set(field)
        return [Pairing(listed.name or "", m.clubs) for m in listed.matches if present.issuperset(m.clubs)]
    if stage.head_to_head:
        return _matches(season, round_, field)
    tallies = season.table_before(round_.week, field) if stage.draw == "snake" else season.tallies(field)
    regions = season.regions(field) if stage.draw == "region" else {}
    groups = DRAWS[stage.draw](
        _lined_up(season, round_, tallies), stage.size, season.dice(round_.id), regions
    )
    seeds = {tally.club: by_seed(tally) for tally in tallies}
    return [Pairing("", tuple(sorted(group, key=seeds.__getitem__))) for group in groups]


def _lined_up(season: IslandSeason, round_: Round, tallies: Sequence[Tally]) -> list[str]:
    """For a draw by strength, the strongest first. Equals go by seed, and those without one by lot."""
    by, clubs = season.stage(round_).draw, [tally.club for tally in tallies]
    if by not in ("rating", "power"):
        return clubs
    seeds = {tally.club: tally.seed or inf for tally in tallies}
    clubs = sorted(season.dice(round_.id).shuffled(sorted(clubs)), key=seeds.__getitem__)
    if by == "power":
        return ratings.strongest_first(clubs, season.powers(round_.id))
    return ratings.strongest_first(clubs, ratings.levels(season.ratings_before(round_.week, clubs), clubs))


def _matches(season: IslandSeason, round_: Round, field: list[str]) -> list[Pairing]:
    stage = season.stage(round_)
    seeded, past = stage_so_far(season, round_)
    if len(past) >= format_of(stage).rounds(len(seeded)):
        return []
    if stage.format == "swiss" and season.rules.goes_by_own_tables(stage):
        rows = stage_tables.of_stage(season, stage, round_.week)[round_.plan.group]
        points, wanted = {row.tally.club: row.tally.points for row in rows}, set(field)
        # The first round goes by the stage's own seeding, which a cut may have given it.
        present = {club: points[club] for club in (points if past else field) if club in wanted}
    elif stage.format == "swiss":
        present = {tally.club: tally.points for tally in season.table_before(round_.week, field)}
    else:
        present = dict.fromkeys(field, ZERO)
    return format_of(stage).pair(seeded, past, present)


def stage_so_far(season: IslandSeason, round_: Round) -> tuple[list[str], list[PastRound]]:
    """A head-to-head stage's seeding, and its rounds before this one as they were published."""
    stage = season.stage(round_)
    earlier = [other for other in season.island.of_field(round_) if other.week < round_.week]
    seeded = season.entrants(round_.plan.follows or round_.id)
    if format_of(stage).independent:
        return seeded, [PastRound(frozenset(), ())] * len(earlier)
    return seeded, [as_played(season, other, season.won(other.id)) for other in earlier]


def as_played(season: IslandSeason, round_: Round, won: Mapping[str, bool]) -> PastRound:
    """`won` has every club that was present. A match has two clubs, or one for a bye."""
    matches = [
        Played(label, tuple(pair), pair[0] if won[pair[0]] else pair[-1] if won[pair[-1]] else None)
        for label, pair in season.pairings(round_.id)
    ]
    return PastRound(frozenset(won), tuple(matches))
