"""The marks beside a table: who makes a cut, and who goes up or down."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import select

from domain.league.rulebook import Cut, IslandRules
from domain.league.table import Tally
from domain.league.zones import make_cut, make_moves
from season.projections import outcomes
from season.projections.clubs import disbanded
from season.projections.entries import entries
from season.projections.rounds import rounds
from season.projections.standings import STILL, finishes, valid
from season.queries.lookup import Record
from season.store.batches import among
from season.transaction import Reading


@dataclass
class Marks:
    cuts: dict[str, str] = field(default_factory=dict)
    moves: dict[str, str] = field(default_factory=dict)
    rest: str | None = None
    """Where every other club goes."""


def depth(rules: IslandRules) -> int | None:
    """How much of the top of a table decides its zones; None for all of it.

    Twice the widest zone leaves room for the clubs that it passes over.
    """
    sizes = [*(s.cut.top for s in rules.stages if s.cut), *(move.top for move in rules.moves if move.top)]
    counts = [size for size in sizes if isinstance(size, int)]
    if len(counts) < len(sizes) or any(
        move.bottom or (move.at_most and not move.placed_in) for move in rules.moves
    ):
        return None
    widest = max(counts, default=0) + sum(move.top for move in rules.moves[1:] if isinstance(move.top, int))
    return 2 * widest + sum(stage.cut.skip for stage in rules.stages if stage.cut) + 1


def _rounds(tx: Reading, season: int, rules: IslandRules) -> list[Record]:
    here = select(rounds).where(rounds.c.season == season, rounds.c.island == rules.id)
    return list(tx.db.execute(here.order_by(rounds.c.week)))


def _by(moment: datetime | None, as_of: datetime | None) -> bool:
    return moment is not None and moment <= (as_of or STILL)


def final(tx: Reading, season: int, rules: IslandRules, as_of: datetime | None, ids: Sequence[str]) -> Marks:
    query = select(finishes.c.club, finishes.c.to).where(
        finishes.c.season == season, *valid(finishes.c, as_of)
    )
    cut = {r.round: r.stage for r in _rounds(tx, season, rules) if rules.stage(r.stage).cut}
    made = tx.db.execute(select(entries.c.club, entries.c.round).where(entries.c.round.in_(cut)))
    return Marks({club: cut[name] for club, name in made}, dict(among(tx.db, query, finishes.c.club, ids)))


def as_it_stands(
    tx: Reading, season: int, rules: IslandRules, as_of: datetime | None, top: Sequence[Tally]
) -> Marks:
    """What would happen if every round still to come left the table as it is."""
    all_rounds, gone, marks = _rounds(tx, season, rules), disbanded(tx.db), Marks()
    placed: dict[str, set[str]] = {}
    ended: dict[str, list[str]] = {}
    for stage in rules.stages:
        own = [r for r in all_rounds if r.stage == stage.id]
        locked = [r.round for r in own if _by(r.locked, as_of)]
        if stage.cut and not locked:
            field = cut_so_far(tx, all_rounds, stage.cut, top, as_of)
            placed[stage.id] = set(field)
        elif stage.cut or any(move.placed_in == stage.id for move in rules.moves):
            rows = tx.db.execute(select(entries).where(entries.c.round.in_(locked))).all()
            known = {r.round for r in own if as_of is None or _by(r.settled, as_of)}
            field = [entry.club for entry in rows]
            placed[stage.id] = {e.club for e in rows if e.place or e.points is None or e.round not in known}
        if stage.cut:
            marks.cuts.update(dict.fromkeys(field, stage.id))
        if stage.puts_out and all(_by(r.settled, as_of) for r in own):
            ended[stage.id] = outcomes.winner_first(tx.db, [r.round for r in own])
    taken = make_moves(rules.moves, top, placed, ended, gone)
    marks.moves = {club: rules.moves[index].to for club, index in taken.items()}
    if rules.moves and rules.moves[-1].takes_the_rest and any(tally.places for tally in top):
        marks.rest = rules.moves[-1].to
    return marks


def cut_so_far(
    tx: Reading, all_rounds: Sequence[Record], cut: Cut, top: Sequence[Tally], as_of: datetime | None = None
) -> list[str]:
    pool = None
    if cut.of:
        own = [r for r in all_rounds if r.stage == cut.of]
        feeders = {name for r in own for name in r.fed_by}
        locked = {r.round for r in own if _by(r.locked, as_of)}
        settled = {r.round for r in all_rounds if r.round in feeders and _by(r.settled, as_of)}
        belongs = entries.c.round.in_(locked) | entries.c.onward.in_([r.round for r in own])
        query = select(entries.c.club).where(entries.c.round.in_(locked | settled), belongs)
        pool = {row.club for row in among(tx.db, query, entries.c.club, [tally.club for tally in top])}
    return make_cut(cut, top, pool, disbanded(tx.db))
