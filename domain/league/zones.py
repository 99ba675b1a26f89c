"""What the table decides: who goes up or down, today as it stands and at the close for good."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from domain.league import entering, island_table, slots
from domain.league.entries import Finish
from domain.league.notation import count_of
from domain.league.rounds import Phase
from domain.league.rulebook import IslandRules, Move, Stage
from domain.league.season import Contender, IslandSeason


class Zones(NamedTuple):
    cuts: dict[str, str]
    """The stage whose cut each club makes."""
    moves: dict[str, int]
    """Which of the island's moves takes each club."""


def finishes(season: IslandSeason) -> tuple[list[Finish], set[str]]:
    """Every club's final rank and next island, and the clubs that took a place."""
    rules, table = season.rules, island_table.of_island(season)
    taken = zones(season, [row.tally for row in table]).moves
    ranked = [
        Finish(club=club, rank=rank, zone=zone, to=rules.id if zone is None else rules.moves[zone].to)
        for rank, club, zone in ((row.rank, row.tally.club, taken.get(row.tally.club)) for row in table)
    ]
    return ranked, {row.tally.club for row in table if row.tally.places}


def zones(season: IslandSeason, table: Sequence[Contender]) -> Zones:
    """What happens if every round still to come leaves the table as it is. Its top will do, down to `depth`."""
    rules, cuts, placed, outcomes = season.rules, dict[str, str](), {}, {}
    for stage in rules.stages:
        if stage.cut or stage.from_outside or any(move.placed_in == stage.id for move in rules.moves):
            field, placed[stage.id] = _field(season, stage, table)
            cuts.update(dict.fromkeys(field if stage.cut or stage.from_outside else (), stage.id))
    for move in (move for move in rules.moves if move.by):
        there = season.on(move.on)
        outcomes[move.on, move.by] = _winner_first(there, there.rules.stage(str(move.by)))
    gone = season.gone() | season.missed(None) if season.closed else season.gone()
    gone = gone and gone - season.merged()
    if gone and season.closed:
        # One that disbanded after it had moved keeps its move, also when a correction asks again.
        gone = gone - {club for club, finish in season.finishes().items() if finish.zone is not None}
    banned = season.banned() | season.banned_at_close() if season.closed else season.banned()
    return Zones(cuts, make_moves(rules.moves, table, placed, outcomes, gone, banned))


def the_rest(rules: IslandRules, top: Sequence[Contender]) -> str | None:
    """Where every club goes that `zones` gave no move, when it was shown only the top of the table."""
    last = rules.moves[-1] if rules.moves else None
    return last.to if last and last.takes_the_rest and any(tally.places for tally in top) else None


def _field(season: IslandSeason, stage: Stage, table: Sequence[Contender]) -> tuple[list[str], set[str]]:
    """A stage's clubs, and those of them that took a place in it or still may."""
    own = season.island.of_stage(stage.id)
    locked = [round_.id for round_ in own if round_.phase >= Phase.LOCKED]
    if stage.cut and not locked:
        field = entering.cut(season, own[0], table)
        return field, set(field)
    unsettled, showings = {r.id for r in own if r.phase < Phase.SETTLED}, season.showings(locked)
    hopeful = (
        e for e in showings if e.place or (e.round in unsettled and (season.looking_back or e.points is None))
    )
    coming = (
        slots.sent_to(season, stage, as_it_stands=True).keys() - season.gone()
        if stage.from_outside
        else set()
    )
    return [*(entry.club for entry in showings), *coming], {entry.club for entry in hopeful} | coming


def _winner_first(season: IslandSeason, stage: Stage) -> list[str]:
    """A knockout's clubs, the last to go out first; none until it is over, or if nobody won."""
    own = season.island.of_stage(stage.id)
    if any(round_.phase < Phase.SETTLED for round_ in own):
        return []
    weeks = {round_.id: round_.week for round_ in own}
    ranked = sorted((-weeks[e.round], e.out, e.seat, e.club) for e in season.showings(weeks) if e.out)
    return list(dict.fromkeys(club for *_, club in ranked)) if ranked and ranked[0][1] == 1 else []


def make_moves(
    moves: Sequence[Move],
    table: Sequence[Contender],
    placed: Mapping[str, Collection[str]],
    outcomes: Mapping[tuple[str | None, str | None], Sequence[str]],
    gone: Collection[str],
    banned: Collection[str] = (),
) -> dict[str, int]:
    """Which move takes each club. Each takes from those that the moves before it left.

    `placed` holds the clubs that took a place in a stage, and `outcomes` the clubs of a finished knockout, winner
    first, by a move's `on` and `by`.
    """
    taken: dict[str, int] = {}
    if not any(tally.places for tally in table):
        return taken
    for index, move in enumerate(moves):
        pool = list(outcomes.get((move.on, move.by), ())) if move.by else [tally.club for tally in table]
        if move.placed_in:
            eligible = placed.get(move.placed_in, ())
            pool = [club for club in pool if club in eligible]
        sizes = (move.top, move.bottom, move.at_most)
        spots = min([len(pool), *(count_of(size, len(pool)) for size in sizes if size)])
        taken |= dict.fromkeys(taken_by(move, pool, spots, taken, gone, banned), index)
    return taken


def taken_by(
    move: Move,
    pool: Sequence[str],
    spots: int,
    taken: Collection[str],
    gone: Collection[str],
    banned: Collection[str],
) -> list[str]:
    """A disbanded club passes on a place at the top, but fills one at the bottom."""
    left, staying = [club for club in pool if club not in taken], unmoved(move, gone, banned)
    chosen = left[::-1][:spots] if move.bottom else [club for club in left if club not in staying][:spots]
    return [club for club in chosen if club not in staying]


def unmoved(move: Move, gone: Collection[str], banned: Collection[str]) -> set[str]:
    """The clubs that a move cannot take. A banned one earns no place, but a ban must not save it from going down."""
    return set(gone).difference(banned if move.bottom or move.takes_the_rest else ())


def depth(rules: IslandRules) -> int | None:
    """How much of the top of a table decides its zones; None for all of it.

    Twice the widest zone leaves room for the clubs that it passes over.
    """
    sizes = [*(s.cut.top for s in rules.stages if s.cut), *(move.top for move in rules.moves if move.top)]
    counts = [size for size in sizes if isinstance(size, int)]
    if (
        len(counts) < len(sizes)
        or rules.by_stages
        or any(move.bottom or (move.at_most and not move.placed_in) for move in rules.moves)
    ):
        return None
    widest = max(counts, default=0) + sum(move.top for move in rules.moves[1:] if isinstance(move.top, int))
    return 2 * widest + sum(stage.cut.skip for stage in rules.stages if stage.cut) + 1
