"""Splitting a field into groups, and keeping the clubs of one group apart in the bracket that follows."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from domain.league.pairing.bracket import seeding
from domain.league.rounds import Phase, Round
from domain.league.season import IslandSeason


def share_of(season: IslandSeason, round_: Round, field: Sequence[str]) -> list[str]:
    """The clubs of a round's group, out of the whole stage's `field`. Both are in the order of their seeds."""
    stage = season.stage(round_)
    firsts = [other for other in season.island.of_stage(stage.id) if not other.plan.follows]
    locked = [other for other in firsts if other.phase >= Phase.LOCKED and other is not round_]
    if round_.phase >= Phase.LOCKED:
        # A correction asks again, and each group saw only those before it.
        locked = [
            r
            for r in locked
            if stage.groups.index(str(r.plan.group)) < stage.groups.index(str(round_.plan.group))
        ]
    taken, done = season.entered(other.id for other in locked), {other.plan.group for other in locked}
    groups: dict[str, list[str]] = {name: [] for name in stage.groups if name not in done}
    field = [club for club in field if club not in taken]
    # Given groups are for the first stage that has any.
    given = (
        season.given_groups(field) if stage.id == next(s.id for s in season.rules.stages if s.groups) else {}
    )
    free = [club for club in field if given.get(club) not in groups]
    for club in (club for club in field if given.get(club) in groups):
        groups[given[club]].append(club)
    dice = season.dice(round_.id)
    while free:
        # A pot has one club for each of the smallest groups.
        least = min(map(len, groups.values()))
        takers = [group for group in groups.values() if len(group) == least][:: -1 if least % 2 else 1]
        pot, free = free[: len(takers)], free[len(takers) :]
        for group, club in zip(takers, pot if stage.draw == "snake" else dice.shuffled(pot), strict=False):
            group.append(club)
    own = set(groups[str(round_.plan.group)])
    return [club for club in field if club in own]


def kept_apart(field: Sequence[str], places: Mapping[str, tuple[str | None, int]]) -> list[str]:
    """A bracket's seeding, in which clubs of one group meet as late as they can.

    `places` has each club's group and its place there. Only clubs of one place change seats.
    """
    import rustworkx

    line = {seat: at for at, seat in enumerate(seeding(len(field)))}
    depth, seated = len(line).bit_length(), list[str]()
    for _, level in groupby(field, lambda club: places[club][1]):
        clubs, first = list(level), len(seated)
        size = len(clubs)
        mates = [
            [at for at, other in enumerate(seated) if places[other][0] == places[club][0]] for club in clubs
        ]
        costs = [
            # A meeting costs more the earlier it can come, and more than any change of seats.
            (
                a,
                size + b,
                (a - b) ** 2
                + size**3 * sum(4 ** (depth - (line[first + b] ^ line[at]).bit_length()) for at in mates[a]),
            )
            for a in range(size)
            for b in range(size)
        ]
        ceiling = 1 + max(cost for _, _, cost in costs)
        graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
        graph.add_nodes_from(range(2 * size))
        graph.add_edges_from([(a, b, ceiling - cost) for a, b, cost in costs])
        chosen = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
        seated += [clubs[min(ends)] for ends in sorted(chosen, key=max)]
    return seated
