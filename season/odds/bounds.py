"""What is certain whatever the results to come, for today's clubs and barring corrections.

Each club is taken at its best and at its worst by itself, so a claim may come later than it could, never sooner.
Any club may withdraw or fail to show.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable
from decimal import Decimal
from math import inf
from typing import NamedTuple

from domain.amounts import ZERO
from domain.league import island_table, table
from domain.league.notation import count_of
from domain.league.plans import Draft
from domain.league.rulebook import Cut, Move
from domain.league.zones import unmoved
from season.odds.position import NEVER, Position
from season.odds.rows import Verdict

Key = tuple[float | Decimal, ...]


class Between(NamedTuple):
    """The clubs that something is sure to hold for, and those that it may."""

    sure: set[str]
    maybe: set[str]

    def verdict(self, club: str) -> Verdict | None:
        return "clinched" if club in self.sure else None if club in self.maybe else "out-of-reach"


def either(parts: Iterable[Between]) -> Between:
    found = Between(set(), set())
    for part in parts:
        found.sure.update(part.sure)
        found.maybe.update(part.maybe)
    return found


class _Range(NamedTuple):
    """How high each club can stand. The greater key is the higher."""

    worst: dict[str, Key]
    best: dict[str, Key]

    def upside_down(self) -> "_Range":
        return _Range(*({c: tuple(-n for n in key) for c, key in keys.items()} for keys in self[::-1]))

    def take(self, among: Between, fewest: int, most: int, skip: int = 0) -> Between:
        """Who is among the first from `fewest` to `most` of some clubs, once `skip` are passed over."""
        floors, ceilings = (
            sorted(self.worst[c] for c in among.sure),
            sorted(self.best[c] for c in among.maybe),
        )
        taken = Between(set(), set())
        for club in among.maybe:
            surely_above = len(floors) - bisect_right(floors, self.best[club])
            maybe_above = len(ceilings) - bisect_left(ceilings, self.worst[club]) - 1
            if surely_above < skip + most and maybe_above >= skip:
                taken.maybe.add(club)
            if club in among.sure and surely_above >= skip and maybe_above < skip + fewest:
                taken.sure.add(club)
        return taken


class Bounds:
    def __init__(self, position: Position) -> None:
        self._position, self._everyone = position, set(position.clubs) - position.left
        self._inside: dict[str, Between] = {}
        self._to_play: dict[str, set[str]] = {}
        # A stage that is not yet locked has as many rounds as it could need, and later ones only move earlier.
        for slot in position.slots:
            self._inside[slot.round] = inside = self._entrants(slot)
            self._to_play[slot.round] = inside.maybe - position.gone
            if (record := position.records.get(slot.round)) and record.fields is not None:
                waiting = (
                    field for number, field in enumerate(record.fields) if number not in record.results
                )
                self._to_play[slot.round] = {club for field in waiting for club in field.clubs}
        self._final = self._range(NEVER)
        self.moves = self._moves()

    def entered(self, stage: str) -> Between:
        return either(self._inside[slot.round] for slot in self._of_stage(stage))

    def first(self) -> Between:
        return self._final.take(Between(self._everyone, self._everyone), 1, 1)

    def _of_stage(self, stage: str) -> list[Draft]:
        return [
            slot for slot in self._position.slots if slot.stage.id == stage and slot.round in self._inside
        ]

    def _sent(self, source: str, to: str | None) -> Between:
        record = self._position.records.get(source)
        if record and record.ways is not None:
            return Between(record.sent(to), record.sent(to))
        return Between(set(), self._inside[source].maybe)

    def _entrants(self, slot: Draft) -> Between:
        position, stage = self._position, slot.stage
        if record := position.records.get(slot.round):
            locked = set(record.entrants) - (position.gone if record.fields is None else set())
            return Between(locked, locked)
        if slot.fed_by:
            found = either(self._sent(name, slot.round) for name in slot.fed_by)
        elif slot.follows:
            found = Between(set(), self._inside[slot.follows].maybe)
        elif stage.cut:
            found = self._cut(slot, stage.cut)
        else:
            barred = either(self._sent(name, None) for name in position.barring(slot))
            found = Between(set(), set() if stage.enter == "routes" else self._everyone - barred.sure)
        # A club plays once in a week, and a round that is laid out later may still lock sooner.
        others = [other for other in position.slots if other.week == slot.week and other is not slot]
        clash = any(not other.fed_by or not slot.fed_by for other in others)
        return Between(set() if clash else found.sure - position.gone, found.maybe - position.gone)

    def _cut(self, slot: Draft, cut: Cut) -> Between:
        if cut.of:
            running = self.entered(cut.of)
        else:
            played = {tally.club for tally in self._position.today.tallies_before(slot.week) if tally.played}
            running = Between(
                played, played.union(*(self._to_play[s.round] for s in self._counting(slot.week)))
            )
        here = Between(running.sure - self._position.gone, running.maybe - self._position.gone)
        fewest, most = (count_of(cut.top, len(clubs)) for clubs in running)
        return self._range(slot.week).take(here, fewest, most, cut.skip)

    def _counting(self, week: int) -> list[Draft]:
        """The rounds before `week` that can still change the table."""
        position = self._position
        return [s for s in position.slots if s.week < week and s.stage.in_table and not position.settled(s)]

    def _gains(self, week: int) -> tuple[dict[str, Decimal], dict[str, Decimal]]:
        """The fewest and the most points that each club with a round left can still earn."""
        weekly: dict[tuple[str, int], tuple[Decimal, Decimal]] = {}
        for slot in self._counting(week):
            stage, scoring = slot.stage, slot.stage.scoring or self._position.scoring
            in_a_match = scoring.win, scoring.draw, scoring.loss, *scoring.beyond_normal_time
            earned = in_a_match if stage.head_to_head else scoring.places
            least, most = min((ZERO, *earned)) * stage.weight, max((ZERO, *earned)) * stage.weight
            for club in self._to_play[slot.round]:
                low, high = weekly.get((club, slot.week), (ZERO, ZERO))
                weekly[club, slot.week] = min(low, least), max(high, most)
        fewest: dict[str, Decimal] = {}
        greatest: dict[str, Decimal] = {}
        for (club, _), (low, high) in weekly.items():
            fewest[club], greatest[club] = fewest.get(club, ZERO) + low, greatest.get(club, ZERO) + high
        return fewest, greatest

    def _range(self, week: int) -> _Range:
        """Keys are: lifted, the table's first rule, and today's rank where nothing of the club's can change.

        Only points and progress have known limits. By any other first rule, a club may end anywhere.
        """
        position, rules = self._position, self._position.rules.table
        fewest, most = self._gains(week)
        to_come = self._counting(week)
        may_go_out = either(self._inside[s.round] for s in to_come if s.stage.puts_out).maybe
        may_go_out |= position.gone if any(s.stage.puts_out for s in to_come) else set()
        undrawn = (s for s in position.slots if s.stage.lifts and week == NEVER and not self._drawn(s))
        lifting = [(s.stage.head_to_head, self._inside[s.round]) for s in undrawn]
        lifted = either(Between(set(), one.maybe) if may_rest else one for may_rest, one in lifting)
        moving = fewest.keys() | may_go_out | lifted.maybe
        shaky = bool(moving) and table.needs_meetings(rules)
        found = _Range({}, {})
        today = position.today
        for rank, tally, *_ in island_table.of_island(today) if week == NEVER else today.rows_before(week):
            club, still = tally.club, tally.club not in moving and not shaky
            low: float | Decimal = 0 if not moving else -inf
            high: float | Decimal = 0 if not moving else inf
            if rules[:1] == ("points",):
                low, high = tally.points + fewest.get(club, 0), tally.points + most.get(club, 0)
            elif rules[:1] == ("progress",) and position.goes_by_weeks_out:
                low = high = tally.out[0] * NEVER - tally.out[1] if tally.out else inf
                if club in may_go_out:
                    low, high = min(low, (position.week - 1) * NEVER), inf
            found.worst[club] = (bool(tally.lifts) or club in lifted.sure, low, -rank if still else -inf)
            found.best[club] = (bool(tally.lifts) or club in lifted.maybe, high, -rank if still else inf)
        return found

    def _drawn(self, slot: Draft) -> bool:
        record = self._position.records.get(slot.round)
        return record is not None and record.fields is not None

    def _outcome(self, stage: str) -> tuple[Between, _Range]:
        """A knockout's clubs, and their order in it."""
        entered, keys = self.entered(stage), dict[str, Key]()
        still_in: set[str] = set()
        for slot in self._of_stage(stage):
            record = self._position.records.get(slot.round)
            if record is None or record.ways is None:
                still_in |= self._inside[slot.round].maybe
                continue
            for seat, club in enumerate(record.entrants):
                if (way := record.ways.get(club)) and way.out:
                    keys[club] = (slot.week, -way.out, -seat)
        pool = Between(set(keys), set(keys) | still_in)
        if self._position.rules.stage(stage).knockout:
            pool.sure.update(entered.sure & still_in)
        worst = dict.fromkeys(still_in, (self._position.week, -inf)) | keys
        return pool, _Range(dict(worst), keys | dict.fromkeys(still_in, (inf,)))

    def _pool(self, move: Move) -> tuple[Between, _Range]:
        everyone = Between(self._everyone, self._everyone)
        pool, order = self._outcome(move.by) if move.by else (everyone, self._final)
        if move.placed_in:
            slots, records = self._of_stage(move.placed_in), self._position.records
            lines = (line for slot in slots if slot.round in records for line in records[slot.round].lines())
            placed = {line.club for line in lines if line.place}
            may_place = placed.union(*(self._to_play[slot.round] for slot in slots))
            pool = Between(pool.sure & placed, pool.maybe & may_place)
        return pool, order.upside_down() if move.bottom else order

    def _moves(self) -> list[Between]:
        zones = list[Between]()
        for move in self._position.rules.moves:
            (pool, order), taken = self._pool(move), either(zones)
            gone = frozenset(
                unmoved(move, self._position.gone - self._position.merged, self._position.banned)
            )
            passed = frozenset() if move.bottom else gone
            zone = Between(pool.sure - taken.maybe - passed, pool.maybe - taken.sure - passed)
            if move.top or move.bottom or move.at_most:
                zone = order.take(zone, _spots(move, pool.sure), _spots(move, pool.maybe))
            zones.append(Between(zone.sure - gone, zone.maybe - gone))
        # An island on which nobody takes a place has no moves.
        begun = any(tally.places for tally in self._position.today.tallies())
        possible = begun or bool(self._counting(NEVER))
        return [Between(zone.sure if begun else set(), zone.maybe if possible else set()) for zone in zones]


def _spots(move: Move, pool: Collection[str]) -> int:
    return min(
        len(pool), *(count_of(size, len(pool)) for size in (move.top, move.bottom, move.at_most) if size)
    )
