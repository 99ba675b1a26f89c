"""Futures played side by side in arrays, from the same rulebook and to the same ends as by the real rules."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from functools import reduce
from operator import or_

import numpy as np

from domain.amounts import ZERO
from domain.league.pairing import Pairing, PastRound
from domain.league.plans import Draft
from domain.league.rulebook import Stage
from domain.league.schedule import format_of
from domain.league.zones import unmoved
from season.odds import draws
from season.odds.arrays import count, order_by, pick, seats_in, sizes_of, spots, turns, within
from season.odds.known import Known, Opening
from season.odds.luck import Day, Luck
from season.odds.position import Endings, Ints, Mask
from season.odds.tables import Results, Tallies, whole


def play(opening: Opening, luck: Luck) -> Endings:
    futures = _Futures(opening, luck)
    drafts = [draft for draft in opening.position.drafts if not draft.seeding]
    for week in sorted({draft.week for draft in drafts if draft.week >= opening.position.week}):
        futures.play([draft for draft in drafts if draft.week == week])
    return futures.close()


class _Futures:
    def __init__(self, opening: Opening, luck: Luck) -> None:
        self.opening, self.luck, self.position = opening, luck, opening.position
        self.drafts, self.gone = self.position.drafts, opening.gone
        self.shape = luck.futures, len(self.gone)
        self.nobody = np.zeros(self.shape, bool)
        self.tallies = Tallies(opening.start, self.position.rules.table, luck.futures)
        self.week = 0
        # No cached_property: on Python 3.11 its one lock would make the threads take turns.
        self._table: Ints | None = None
        self.inside = {
            name: np.broadcast_to(known.inside, self.shape) for name, known in opening.known.items()
        }
        self.seating = {name: known.seating[None, :] for name, known in opening.known.items()}
        self.sent: dict[str, dict[str | None, Mask]] = defaultdict(dict)
        self.out: dict[str, Ints] = {}
        self.meetings: dict[str, tuple[Ints, Ints]] = {}
        self.placed = {stage.id: self.nobody for stage in self.position.rules.stages}
        self.places = {stage: np.zeros(self.shape[1] + 1, np.int64) for stage in self.placed}
        for draft in self.drafts:
            if known := opening.known.get(draft.round):
                self.sent[draft.round].update(known.sent)
                self.out[draft.round] = known.out
                self.placed[draft.stage.id] = self.placed[draft.stage.id] | (known.results.place > 0)

    @property
    def table(self) -> Ints:
        """The order before this week."""
        if self._table is None:
            self._table = self.tallies.before(self.week)
        return self._table

    def play(self, drafts: list[Draft]) -> None:
        self.week, self._table = drafts[0].week, None
        # Every round of a week is drawn by the same table, so its results count only afterwards.
        for stage, results in [(draft.stage, self._round(draft)) for draft in drafts]:
            self.placed[stage.id] = self.placed[stage.id] | (results.place > 0)
            self.places[stage.id][1:] += np.bincount(results.place.ravel(), minlength=self.shape[1] + 1)[1:]
            if stage.in_table:
                self.tallies.count(results)

    def _round(self, draft: Draft) -> Results:
        stage, known, day = draft.stage, self.opening.known.get(draft.round), self.luck.on(draft)
        if not known or known.field is None:
            self._lock(draft, day, known)
        if stage.head_to_head:
            results, drawn = self._matches(draft, day, known)
        else:
            field = self._draw(draft, day, known)
            results, drawn = self._battles(stage, day, field), field > 0
        if stage.lifts and not (known and known.field is not None):
            self.tallies.lifts += drawn
        if known and known.decided.any():
            results = known.over(results)
        if not stage.head_to_head and not self.position.settled(draft):
            self._settle(draft, field, results)
        if self.shape[0] == 1:
            if results.opponent is not None:
                field = (np.minimum(results.opponent, np.arange(self.shape[1])) + 1) * drawn
            self.meetings[draft.round] = field, results.place
        return results

    def _entered(self, stage: str) -> Mask:
        own = (self.inside[s.round] for s in self.drafts if s.stage.id == stage and s.round in self.inside)
        return self._any(own)

    def _any(self, masks: Iterable[Mask]) -> Mask:
        return reduce(or_, masks, self.nobody)

    def _sent_to(self, name: str | None, rounds: list[str]) -> Mask:
        return self._any([self.sent[source][name] for source in rounds if name in self.sent[source]])

    def _find(self, draft: Draft, day: Day) -> Mask:
        if draft.fed_by:
            return self._sent_to(draft.round, draft.fed_by)
        if draft.follows:
            return self.inside[draft.follows]
        if cut := draft.stage.cut:
            running = self._entered(cut.of) if cut.of else self.tallies.played > 0
            turn = turns(running & ~self.gone, self.table) - cut.skip
            return running & ~self.gone & (turn >= 0) & (turn < spots(count(running), cut.top))
        if draft.stage.enter == "routes":
            return self.nobody
        barred = [clubs for name in self.position.barring(draft) for clubs in self.sent[name].values()]
        return day.signs_up & ~self._any([self.gone, *barred])

    def _lock(self, draft: Draft, day: Day, known: Known | None) -> None:
        found = self.inside.pop(draft.round) if known else self._find(draft, day)
        alongside = [
            self.inside[s.round] for s in self.drafts if s.week == draft.week and s.round in self.inside
        ]
        inside = self.inside[draft.round] = found & ~self._any([self.gone, *alongside])
        if draft.stage.puts_out and draft.stage.in_table and (gone := found & self.gone).any():
            self.tallies.put_out(gone, draft.week, count(found if known else inside) + count(gone) + 2)
        if draft.stage.head_to_head and not draft.follows:
            lined_up = self.seating[draft.round] if known else self.table
            lined_up = np.broadcast_to(lined_up, (self.shape[0], lined_up.shape[1]))
            self.seating[draft.round] = lined_up[pick(inside, lined_up)].reshape(self.shape[0], -1)

    def _draw(self, draft: Draft, day: Day, known: Known | None) -> Ints:
        stage, inside = draft.stage, self.inside[draft.round]
        if known and known.field is not None:
            return np.broadcast_to(known.field, self.shape)
        pool = draws.by_region(inside, self.opening.regions) if stage.draw == "region" else inside
        return draws.snake(pool, seats_in(self.table) if stage.draw == "snake" else day.lot, stage.size)

    def _points(self, stage: Stage, *earned: Decimal) -> Ints:
        return np.array([whole(one * stage.weight, self.opening.units.points) for one in earned], np.int64)

    def _battles(self, stage: Stage, day: Day, field: Ints) -> Results:
        contested = pick(sizes_of(field) > 1, field)
        shown = (field > 0) & ~(day.absent & contested)
        score = self.luck.model.scores(day.form) * (shown & contested)
        place = (within(field * shown, -score).seat + 1) * shown
        earned = self._points(stage, ZERO, *(stage.scoring or self.position.scoring).places, ZERO)
        return Results(place, score, earned.take(place, mode="clip"))

    def _pairs(self, draft: Draft, known: Known | None) -> Ints:
        """The home and away clubs of each future's matches."""
        if known and known.field is not None:
            return np.broadcast_to(known.pairs, (self.shape[0], *known.pairs.shape))
        seating = self.seating[draft.follows or draft.round]
        seats = [str(seat) for seat in range(seating.shape[1])]
        # Clubs that are gone were seated before today, and so alike in every future.
        present = {seat: ZERO for seat, club in zip(seats, seating[0], strict=True) if not self.gone[club]}
        past = [
            PastRound(frozenset(), ()) for s in self.drafts if s.stage is draft.stage and s.week < draft.week
        ]
        pairings: list[Pairing] = format_of(draft.stage).pair(seats, past, present)
        pairs = np.array([list(map(int, one.clubs)) for one in pairings], np.int64).reshape(-1, 2)
        return np.broadcast_to(seating, (self.shape[0], len(seats)))[:, pairs]

    def _matches(self, draft: Draft, day: Day, known: Known | None) -> tuple[Results, Mask]:
        pairs, scoring = self._pairs(draft, known), draft.stage.scoring or self.position.scoring
        at = np.arange(self.shape[0])[:, None, None], pairs
        form, shown = day.form[at], ~day.absent[at]
        made = self.luck.model.scoreline(form[..., 0] - form[..., 1]) * shown
        both, theirs = shown & shown[..., ::-1], made[..., ::-1]
        lost, level = both & (made < theirs), both & (made == theirs)
        earned = self._points(draft.stage, ZERO, scoring.win, scoring.loss, scoring.draw)
        place, score, points = np.zeros((3, *self.shape), np.int64)
        opponent = np.tile(np.arange(self.shape[1]), (self.shape[0], 1))
        place[at], score[at], opponent[at] = shown * (1 + lost), made, pairs[..., ::-1]
        points[at] = earned[place[at] + 2 * level]
        return Results(place, score, points, opponent), opponent != np.arange(self.shape[1])

    def _settle(self, draft: Draft, field: Ints, results: Results) -> None:
        stage, routes, sent = draft.stage, draft.stage.routes_in(draft.week), self.sent[draft.round]
        targets = {route.to: _target(self.drafts, draft, route.to) for route in routes}
        like = {
            (route.limit_like, route.to): count(
                self._sent_to(
                    targets[route.to], [s.round for s in self.drafts if s.stage.id == route.limit_like]
                )
            )
            for route in routes
            if route.limit_like
        }
        for to, clubs in draws.follow(routes, field, results, self.gone, like) if routes else ():
            sent[targets[to]] = sent.get(targets[to], self.nobody) | clubs
        if stage.puts_out:
            out = (field > 0) & ~self._any(sent.values())
            self.out[draft.round] = (within(out, *draws.merit(results)).seat + 1) * out
            if stage.in_table:
                self.tallies.put_out(out, draft.week, self.out[draft.round])

    def _winner_first(self, stage: str) -> tuple[Mask, Ints]:
        week, place = np.zeros((2, *self.shape), np.int64)
        for draft in (draft for draft in self.drafts if draft.stage.id == stage):
            out = self.out[draft.round]
            week, place = np.where(out > 0, draft.week, week), np.where(out > 0, out, place)
        return week > 0, order_by(-week, place)

    def close(self) -> Endings:
        position = self.position
        away = self.nobody | position.mask(position.left)
        (table, rank), placed = self.tallies.final(away), self.tallies.placed()
        taken = np.full(self.shape, -1)
        for index, move in enumerate(self.position.rules.moves):
            pool, order = self._winner_first(move.by) if move.by else (~away, table)
            if move.placed_in:
                pool = pool & self.placed[move.placed_in]
            # A disbanded club passes on a place at the top, but fills one at the bottom.
            gone = position.mask(unmoved(move, position.gone - position.merged, position.banned))
            left = pool & (taken < 0) & (bool(move.bottom) | ~gone)
            turn = turns(left, order[:, ::-1] if move.bottom else order)
            taken[left & ~gone & (turn < spots(count(pool), move.top, move.bottom, move.at_most))] = index
        taken[~(placed & ~away).any(1)] = -1
        entered = {stage: self._entered(stage) for stage in self.places}
        return Endings(rank, taken, placed, entered, self.places, self.meetings)


def _target(drafts: list[Draft], draft: Draft, stage: str) -> str | None:
    """The first round of `stage` after this one."""
    return next(
        (other.round for other in drafts if other.stage.id == stage and other.week > draft.week), None
    )
