"""The marks beside a table: who makes a cut, and who goes up or down."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from sqlalchemy import bindparam, select

from domain.league.rulebook import Cut, IslandRules
from domain.league.zones import Contender, make_cut, make_moves
from season.engine.store.query import Query, one_of
from season.engine.transaction import Reading
from season.league.projections import outcomes, rounds
from season.league.projections.clubs import disbanded
from season.league.projections.entries import entries
from season.league.projections.standings import STILL, finishes
from season.league.queries.lookup import Record

_IN_ROUNDS = select(entries.c.club, entries.c.round).where(one_of(entries.c.round, "rounds"))
_SHOWINGS = Query(_IN_ROUNDS.add_columns(entries.c.place, entries.c.points.is_(None).label("awaited")))
_OF_CLUBS = _IN_ROUNDS.where(one_of(entries.c.club, "clubs"))
_ENTERED, _SENT = Query(_OF_CLUBS), Query(_OF_CLUBS.where(one_of(entries.c.onward, "onward")))
_FINISHES = Query(
    select(finishes.c.club, finishes.c.to).where(
        finishes.c.season == bindparam("season"),
        one_of(finishes.c.club, "clubs"),
        finishes.c.since <= bindparam("as_of"),
        finishes.c.until > bindparam("as_of"),
    )
)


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


def _by(moment: datetime | None, as_of: datetime | None) -> bool:
    return moment is not None and moment <= (as_of or STILL)


def final(tx: Reading, season: int, rules: IslandRules, as_of: datetime | None, ids: list[str]) -> Marks:
    cut = {r.round: r.stage for r in rounds.of_island(tx.db, season, rules.id) if rules.stage(r.stage).cut}
    made = {club: cut[name] for club, name in _ENTERED.rows(tx.db, rounds=list(cut), clubs=ids)}
    return Marks(
        made, dict(_FINISHES.rows(tx.db, season=season, clubs=ids, as_of=as_of or STILL - timedelta(1)))
    )


def as_it_stands(
    tx: Reading, season: int, rules: IslandRules, as_of: datetime | None, top: Sequence[Contender]
) -> Marks:
    """What would happen if every round still to come left the table as it is."""
    all_rounds, gone, marks = rounds.of_island(tx.db, season, rules.id), disbanded(tx.db, as_of), Marks()
    placed: dict[str, set[str]] = {}
    ended: dict[str, list[str]] = {}
    for stage in rules.stages:
        own = [r for r in all_rounds if r.stage == stage.id]
        locked = [r.round for r in own if _by(r.locked, as_of)]
        if stage.cut and not locked:
            field = cut_so_far(tx, all_rounds, stage.cut, top, as_of)
            placed[stage.id] = set(field)
        elif stage.cut or any(move.placed_in == stage.id for move in rules.moves):
            rows = _SHOWINGS.rows(tx.db, rounds=locked)
            known = {r.round for r in own if as_of is None or _by(r.settled, as_of)}
            field = [entry.club for entry in rows]
            placed[stage.id] = {e.club for e in rows if e.place or e.awaited or e.round not in known}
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
    tx: Reading,
    all_rounds: Sequence[Record],
    cut: Cut,
    top: Sequence[Contender],
    as_of: datetime | None = None,
) -> list[str]:
    pool: set[str] | None = None
    if cut.of:
        own, pool = [r for r in all_rounds if r.stage == cut.of], set()
        settled = {r.round for r in all_rounds if _by(r.settled, as_of)}
        # The latest round usually holds them all, and then the earlier ones are asked about nobody.
        for round_ in reversed(own):
            rest = [row.club for row in top if row.club not in pool]
            if _by(round_.locked, as_of):
                pool.update(_ENTERED.column(tx.db, rounds=[round_.round], clubs=rest))
            elif feeders := [name for name in round_.fed_by if name in settled]:
                pool.update(_SENT.column(tx.db, rounds=feeders, clubs=rest, onward=[round_.round]))
    return make_cut(cut, top, pool, disbanded(tx.db, as_of))
