"""Futures played one at a time by the league's own rules, in memory. Slow, and good for any rulebook."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from domain.amounts import ZERO
from domain.chance import Dice
from domain.league import routes, scoring, table
from domain.league.draws import DRAWS
from domain.league.entries import Way
from domain.league.fixture import Line
from domain.league.pairing import Pairing, PastRound, Played
from domain.league.routes import Showing
from domain.league.schedule import Slot, format_of
from domain.league.scoring import Report
from domain.league.table import Tally
from domain.league.zones import make_cut, make_moves
from season.odds.luck import Day, Luck
from season.odds.position import Endings, Position, Record, as_cuts_see, barring, copied, target

T = TypeVar("T")


class Lots(Dice):
    """Dice whose shuffle is already decided."""

    def __init__(self, lots: dict[str, int]) -> None:
        self._lots = lots

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda club: self._lots[str(club)])


def play(position: Position, luck: Luck) -> Endings:
    shape, stages = (luck.futures, len(position.clubs)), [stage.id for stage in position.rules.stages]
    endings = Endings(
        np.zeros(shape, np.int64),
        np.full(shape, -1),
        np.zeros(shape, bool),
        {stage: np.zeros(shape, bool) for stage in stages},
        {stage: np.zeros(shape[1] + 1, np.int64) for stage in stages},
    )
    days: dict[str, Day] = {}
    for number in range(luck.futures):
        future = _Future(position, luck, number, days)
        future.play()
        future.close(endings)
    return endings


class _Future:
    def __init__(self, position: Position, luck: Luck, number: int, days: dict[str, Day]) -> None:
        self.position, self.luck, self.number, self.days = position, luck, number, days
        self.tallies = {tally.club: copied(tally) for tally in position.start}
        self.meetings = position.meetings_before(position.week)
        self.records, self.lengths = dict(position.records), dict(position.lengths)
        self.slots = position.slots
        self.before: list[Tally] | None = None
        self.taken: dict[str, list[int]] = defaultdict(list)

    def play(self) -> None:
        week = self.position.week
        while week <= self.slots[-1].week:
            self.before = None
            # Every round of a week is drawn by the same table, so its results count only afterwards.
            for slot, record in [(slot, self._round(slot)) for slot in self.slots if slot.week == week]:
                self._count(slot, record)
            week += 1

    def _round(self, slot: Slot) -> Record:
        known = self.records.get(slot.round)
        if known and known.ways is not None:
            return known
        record = replace(known, results=dict(known.results)) if known else self._lock(slot)
        self.records[slot.round] = record
        if record.fields is None:
            gone = self.position.gone.intersection(record.entrants)
            self._put_out(slot, gone, len(record.entrants))
            record.entrants = [club for club in record.entrants if club not in gone]
            record.fields = self._draw(slot, record.entrants) if record.entrants else []
            for club in (club for field in record.fields for club in field.clubs if slot.stage.lifts):
                self.tallies[club].lifts += 1
        self._fight(slot, record)
        record.ways = self._ways(slot, record)
        for way in record.ways.values():
            if way.out and slot.stage.in_table:
                self.tallies[way.club].out = slot.week, way.out
        return record

    def _count(self, slot: Slot, record: Record) -> None:
        stage = slot.stage
        self.taken[stage.id] += [line.place for line in record.lines() if line.place]
        meets = stage.head_to_head and table.needs_meetings(self.position.rules.table)
        for lines in record.results.values() if stage.in_table else ():
            for line in lines:
                self.tallies[line.club].count(line, lines, stage.head_to_head)
            self.meetings += table.meetings_in(lines, 1) if meets else ()

    def _day(self, slot: Slot) -> Day:
        if slot.round not in self.days:
            self.days[slot.round] = self.luck.on(slot)
        return Day(*(part[self.number] for part in self.days[slot.round]))

    def _table(self, slot: Slot, clubs: Collection[str] | None = None) -> list[Tally]:
        if self.before is None:
            seen = as_cuts_see(list(self.tallies.values()), slot.week)
            self.before = [row.tally for row in table.rank(seen, self.position.rules.table, self.meetings)]
        return self.before if clubs is None else [tally for tally in self.before if tally.club in clubs]

    def _of_stage(self, stage: str) -> list[Record]:
        return [self.records[s.round] for s in self.slots if s.stage.id == stage and s.round in self.records]

    def _find(self, slot: Slot) -> set[str]:
        stage, gone = slot.stage, self.position.gone
        if slot.fed_by:
            return {club for name in slot.fed_by for club in self.records[name].sent(slot.round)}
        if slot.follows:
            return set(self.records[slot.follows].entrants)
        if cut := stage.cut:
            pool = {club for record in self._of_stage(cut.of) for club in record.entrants} if cut.of else None
            return set(make_cut(cut, self._table(slot), pool, gone))
        if stage.enter == "routes":
            return set()
        barred = gone.union(*(self.records[name].sent() for name in barring(self.slots, slot)))
        willing = zip(self.position.clubs, self._day(slot).signs_up.tolist(), strict=True)
        return {club for club, signs_up in willing if signs_up} - barred

    def _lock(self, slot: Slot) -> Record:
        found = self._find(slot)
        alongside = (self.records.get(other.round) for other in self.slots if other.week == slot.week)
        coming = found.difference(self.position.gone, *(record.entrants for record in alongside if record))
        self._put_out(slot, found & self.position.gone, len(coming))
        if not slot.stage.head_to_head or slot.follows:
            return Record(sorted(coming))
        self.lengths[slot.stage.id] = len(coming)
        self.slots = self.position.lay_out(self.lengths)
        return Record([tally.club for tally in self._table(slot, coming)])

    def _put_out(self, slot: Slot, gone: Collection[str], entrants: int) -> None:
        for club in gone if slot.stage.puts_out and slot.stage.in_table else ():
            self.tallies[club].out = slot.week, entrants + len(gone) + 2

    def _so_far(self, slot: Slot) -> tuple[list[str], list[PastRound]]:
        """A head-to-head stage's seeding, and its rounds before this one."""
        earlier = [self.records[s.round] for s in self.slots if s.stage is slot.stage and s.week < slot.week]
        seeded = self.records[slot.follows or slot.round].entrants
        if format_of(slot.stage).independent:
            return seeded, [PastRound(frozenset(), ())] * len(earlier)
        return seeded, [_as_played(r, {w.club for w in (r.ways or {}).values() if w.won}) for r in earlier]

    def _draw(self, slot: Slot, entrants: list[str]) -> list[Pairing]:
        stage, position = slot.stage, self.position
        if stage.head_to_head:
            seeded, past = self._so_far(slot)
            if len(past) >= format_of(stage).rounds(len(seeded)):
                return []
            present = dict.fromkeys(entrants, ZERO)
            if stage.format == "swiss":
                present = {tally.club: tally.points for tally in self._table(slot, present)}
            return format_of(stage).pair(seeded, past, present)
        if stage.draw == "snake":
            entrants = [tally.club for tally in self._table(slot, set(entrants))]
        lots = Lots(dict(zip(position.clubs, self._day(slot).lot.tolist(), strict=True)))
        groups = DRAWS[stage.draw](entrants, stage.size, lots, position.regions)
        return [Pairing("", tuple(sorted(group, key=position.index.__getitem__))) for group in groups]

    def _fight(self, slot: Slot, record: Record) -> None:
        stage, day, model, index = slot.stage, self._day(slot), self.luck.model, self.position.index
        scores, absent = model.scores(day.form).tolist(), day.absent.tolist()
        for number, field in enumerate(record.fields or ()):
            if number in record.results:
                continue
            seats = [index[club] for club in field.clubs]
            made: list[int] = [scores[seat] for seat in seats]
            places: list[int | None] = [None] * len(seats)
            if stage.head_to_head and len(seats) == 2:
                gap = day.form[seats[0]] - day.form[seats[1]]
                made = model.scoreline(gap).tolist()
                if stage.knockout and made[0] == made[1] and not any(absent[seat] for seat in seats):
                    places = [1, 2] if gap > 0 else [2, 1]
            reports = {
                club: Report(status="no-show") if absent[seat] else Report(model.exact(score), place)
                for club, seat, score, place in zip(field.clubs, seats, made, places, strict=True)
            }
            walkover = {field.clubs[0]: Report()} if len(seats) == 1 else None
            record.results[number] = scoring.score(
                field.clubs, walkover or reports, stage, self.position.scoring
            )

    def _ways(self, slot: Slot, record: Record) -> dict[str, Way]:
        stage, of_week = slot.stage, slot.stage.routes_in(slot.week)
        if stage.head_to_head:
            return {} if format_of(stage).independent else self._after_matches(slot, record)
        if not of_week and not stage.puts_out:
            return {}
        lines: dict[str, Line] = {line.club: line for line in record.lines()}

        def showing(club: str) -> Showing:
            place, score = (lines[club].place, lines[club].score) if club in lines else (None, None)
            return Showing(club, place, score, table.by_seed(self.tallies[club]))

        groups = [[showing(club) for club in field.clubs] for field in record.fields or ()]
        targets = {route.to: target(self.slots, slot, route.to) for route in of_week}
        sent = {
            (route.limit_like, route.to): sum(
                len(other.sent(targets[route.to])) for other in self._of_stage(route.limit_like)
            )
            for route in of_week
            if route.limit_like
        }
        onward = routes.follow(of_week, groups, self.position.gone, sent)
        out = routes.order_out([s for group in groups for s in group], onward) if stage.puts_out else {}
        ways = {club: Way(club=club, onward=targets[to]) for club, to in onward.items()}
        return ways | {club: Way(club=club, out=place) for club, place in out.items()}

    def _after_matches(self, slot: Slot, record: Record) -> dict[str, Way]:
        won = {line.club for line in record.lines() if line.place == 1}
        onward = target(self.slots, slot, slot.stage.id)
        if not slot.stage.knockout:
            return {club: Way(club=club, onward=onward) for club in record.entrants}
        seeded, past = self._so_far(slot)
        alive = format_of(slot.stage).survivors(seeded, [*past, _as_played(record, won)])
        return {
            club: Way(club=club, won=club in won, onward=onward)
            if onward and len(alive) > 1 and club in alive
            else Way(club=club, won=club in won, out=1 if club in alive else 2)
            for club in record.entrants
        }

    def close(self, endings: Endings) -> None:
        rules, index, number = self.position.rules, self.position.index, self.number
        rows = table.rank(self.tallies.values(), rules.table, self.meetings)
        placed = {
            stage: {line.club for record in self._of_stage(stage) for line in record.lines() if line.place}
            for stage in {move.placed_in for move in rules.moves if move.placed_in}
        }
        outcomes = {move.by: _winner_first(self._of_stage(move.by)) for move in rules.moves if move.by}
        moves = make_moves(rules.moves, [row.tally for row in rows], placed, outcomes, self.position.gone)
        endings.rank[number, [index[row.tally.club] for row in rows]] = [row.rank for row in rows]
        endings.move[number, [index[club] for club in moves]] = list(moves.values())
        endings.placed[number] = [bool(tally.places) for tally in self.tallies.values()]
        for stage, entered in endings.entered.items():
            entered[number, [index[club] for r in self._of_stage(stage) for club in r.entrants]] = True
            np.add.at(endings.places[stage], self.taken[stage], 1)


def _as_played(record: Record, won: Collection[str]) -> PastRound:
    matches = (
        Played(field.label, field.clubs, next((club for club in field.clubs if club in won), None))
        for field in record.fields or ()
    )
    return PastRound(frozenset(record.entrants), tuple(matches))


def _winner_first(records: list[Record]) -> list[str]:
    order: list[str] = []
    for record in reversed(records):
        out = {way.club: way.out for way in (record.ways or {}).values() if way.out}
        if out and not order and min(out.values()) > 1:
            return []
        order += sorted((club for club in record.entrants if club in out), key=out.__getitem__)
    return order
