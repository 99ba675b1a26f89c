"""What is certain whatever the results to come, for today's clubs and barring corrections.

Each club is taken at its best and at its worst by itself, so a claim may come later than it could, never sooner.
Any club may withdraw or fail to show.
"""

from collections.abc import Collection, Sequence
from decimal import Decimal
from functools import cached_property
from math import inf

from domain.league import entering, island_table, slots, table
from domain.league.notation import count_of
from domain.league.plans import Draft
from domain.league.rulebook import Cut, Move, Source, Stage
from domain.league.zones import unmoved
from season.odds.between import HIGHEST, LOWEST, Between, Key, Range, either
from season.odds.position import NEVER, Position
from season.odds.stage_bounds import StageBounds


class Bounds(StageBounds):
    def __init__(self, position: Position, *, alone: bool = False) -> None:
        """`alone`, it takes any club of another island to be a possible guest, and asks that island nothing."""
        super().__init__(position)
        self._everyone, self._alone = set(position.clubs) - position.left, alone
        self._gone, self._slotted = set(position.today.gone()), dict[str, Between]()
        self._displaced = {s.id for s in position.rules.stages if s.from_outside and self._is_displaced(s)}
        # A stage that is not yet locked has as many rounds as it could need, and later ones only move earlier.
        for draft in position.drafts:
            self._inside[draft.round] = inside = self._entrants(draft)
            self._to_play[draft.round] = set() if draft.seeding else inside.maybe - self._gone
            if (record := position.records.get(draft.round)) and record.fields is not None:
                waiting = (
                    field for number, field in enumerate(record.fields) if number not in record.results
                )
                self._to_play[draft.round] = {club for field in waiting for club in field.clubs}
            elif position.settled(draft):
                self._to_play[draft.round] = set()

    @cached_property
    def _final(self) -> Range:
        return self._range(NEVER)

    def entered(self, stage: str) -> Between:
        slotted = self._slotted.get(stage, Between(set(), set()))
        return either([slotted, *(self._inside[draft.round] for draft in self._of_stage(stage))])

    def first(self) -> Between:
        return self._final.take(Between(self._everyone, self._everyone), 1, 1)

    def _sent(self, source: str, to: str | None) -> Between:
        record = self._position.records.get(source)
        if record and record.ways is not None:
            return Between(record.sent(to), record.sent(to))
        return Between(set(), self._inside[source].maybe)

    def _entrants(self, draft: Draft) -> Between:
        position, stage = self._position, draft.stage
        if record := position.records.get(draft.round):
            undrawn = record.fields is None and record.ways is None
            locked = set(record.entrants) - (self._gone if undrawn else set())
            return Between(locked, locked)
        if draft.listed and draft.follows:
            field = self._everyone if entering.takes_anyone(stage) else self._inside[draft.follows].maybe
            return Between(set(), field - self._gone)
        if draft.slots or draft.tie:
            return self._in_slots(draft)
        if draft.follows and draft.until_lock:
            found = Between(set(), self._everyone if stage.late_entry else self._inside[draft.follows].maybe)
        elif draft.fed_by:
            # Routes lead to the first of a stage's groups, which stands for them all.
            found = either(self._sent(name, None if draft.group else draft.round) for name in draft.fed_by)
            found = Between(set(), found.maybe) if draft.group else found
        elif draft.follows:
            found = Between(set(), self._inside[draft.follows].maybe)
        elif stage.cut:
            found = self._cut(draft, stage.cut)
        else:
            barred = either(self._sent(name, None) for name in position.barring(draft))
            found = Between(set(), set() if stage.enter == "routes" else self._everyone - barred.sure)
        # A club plays once in a week, and a round that is laid out later may still lock sooner.
        others = [other for other in position.drafts if other.week == draft.week and other.stage is not stage]
        # A bracket that has slots for seeds, or that a list gives, may leave some out.
        unsure = (
            stage.slots
            or (draft.listed and draft.listed.line)
            or any(not other.fed_by or not draft.fed_by for other in others)
        )
        return Between(set() if unsure else found.sure - self._gone, found.maybe - self._gone)

    def _in_slots(self, draft: Draft) -> Between:
        """Being sure of a slot is left to the stage as a whole, since a club may not know which it will have."""
        seeding = [draft.follows] if draft.follows and any(source.seed for source in draft.slots) else []
        found = either(self._sent(name, draft.round) for name in (*draft.fed_by, *seeding))
        if outside := [source for source in draft.slots if source.outside]:
            found.maybe.update(self._filling(draft.stage, outside).maybe)
            if draft.stage.id not in self._slotted:
                self._slotted[draft.stage.id] = self._filling(draft.stage, draft.stage.sources)
        return Between(found.sure - self._gone, found.maybe - self._gone)

    def _filling(self, stage: Stage, sources: Sequence[Source]) -> Between:
        """The clubs that come to some slots of a stage from outside it."""
        position, parts = self._position, []
        for island in {source.island or position.rules.id for source in sources}:
            there = position.linked.get(island, position)
            if stage.id in self._displaced or (self._alone and there is not position):
                parts.append(Between(set(), {club for one in position.together for club in one.clubs}))
            else:
                own = [source for source in sources if (source.island or position.rules.id) == island]
                bounds = self if there is position else Bounds(there, alone=True)
                parts.append(bounds.filling(position, stage, own))
        found = either(parts)
        return Between(found.sure - self._gone, found.maybe - self._gone)

    def _is_displaced(self, stage: Stage) -> bool:
        """Whether a correction has left, or may yet leave, a club in a slot that another has earned."""
        today = self._position.today
        locked = (r for r in today.island.of_stage(stage.id) if r.id in self._position.records)
        return any(
            slots.waits_for(today, r) or entering.asked_again(today, r) != today.entrants(r.id)
            for r in locked
            if any(source.outside for source in r.plan.slots)
        )

    def _cut(self, draft: Draft, cut: Cut) -> Between:
        today = self._position.today
        owner = entering.owner_of_the_cut(today, draft.stage)
        if owner and self._over(owner):
            field = set(entering.cut(today, today.island.rounds[draft.round]))
            return Between(field, field)
        if owner and owner.groups:
            return Between(set(), self.entered(owner.id).maybe)
        if cut.of:
            running = self.entered(cut.of)
        else:
            played = {tally.club for tally in self._position.today.tallies_before(draft.week) if tally.played}
            running = Between(
                played, played.union(*(self._to_play[s.round] for s in self._counting(draft.week)))
            )
        here = Between(running.sure - self._gone, running.maybe - self._gone)
        fewest, most = (count_of(cut.top, len(clubs)) for clubs in running)
        return (self._order_in(owner) if owner else self._range(draft.week)).take(
            here, fewest, most, cut.skip
        )

    def _counting(self, week: int) -> list[Draft]:
        """The rounds before `week` that can still change the table."""
        position = self._position
        return [s for s in position.drafts if s.week < week and s.stage.in_table and not position.settled(s)]

    def _range(self, week: int) -> Range:
        """Keys are: lifted, the table's first rule, and today's rank where nothing of the club's can change.

        Only points, progress and stages have known limits. By any other first rule, a club may end anywhere.
        """
        position, rules = self._position, self._position.rules.table
        fewest, most = self._gains(to_come := self._counting(week))
        may_go_out = either(self._inside[s.round] for s in to_come if s.stage.puts_out).maybe
        may_go_out |= position.gone if any(s.stage.puts_out for s in to_come) else set()
        undrawn = (s for s in position.drafts if s.stage.lifts and week == NEVER and not self._drawn(s))
        lifting = [(s.stage.head_to_head, self._inside[s.round]) for s in undrawn]
        lifted = either(Between(set(), one.maybe) if may_rest else one for may_rest, one in lifting)
        moving = fewest.keys() | may_go_out | lifted.maybe
        by_stages = "stages" in rules and week == NEVER and bool(to_come)
        shaky = by_stages or (bool(moving) and table.needs_meetings(rules))
        standing = self._standing() if by_stages and rules[0] == "stages" else None
        found = Range({}, {})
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
            worst = standing.worst.get(club, LOWEST) if standing else (low, -rank if still else -inf)
            best = standing.best.get(club, HIGHEST) if standing else (high, -rank if still else inf)
            found.worst[club] = (bool(tally.lifts) or club in lifted.sure, *worst)
            found.best[club] = (bool(tally.lifts) or club in lifted.maybe, *best)
        return found

    def _drawn(self, draft: Draft) -> bool:
        record = self._position.records.get(draft.round)
        return record is not None and record.fields is not None

    def _outcome(self, stage: str) -> tuple[Between, Range]:
        """A knockout's clubs, and their order in it."""
        entered, keys = self.entered(stage), dict[str, Key]()
        still_in: set[str] = set()
        for draft in self._of_stage(stage):
            record = self._position.records.get(draft.round)
            if record is None or record.ways is None:
                still_in |= self._inside[draft.round].maybe
                continue
            for seat, club in enumerate(record.entrants):
                if (way := record.ways.get(club)) and way.out:
                    keys[club] = (draft.week, -way.out, -seat)
        pool = Between(set(keys), set(keys) | still_in)
        if not still_in and max(keys.values(), default=(0, 0))[1] != -1:
            return Between(set(), set()), Range({}, {})
        if self._position.rules.stage(stage).knockout:
            pool.sure.update(entered.sure & still_in)
        worst = dict.fromkeys(still_in, (self._position.week, -inf)) | keys
        return pool, Range(dict(worst), keys | dict.fromkeys(still_in, (inf,)))

    def _host(self, move: Move) -> "Bounds":
        there = self._position.linked.get(str(move.on), self._position)
        return self if there is self._position else Bounds(there)

    def _pool(self, move: Move) -> tuple[Between, Range]:
        everyone = Between(self._everyone, self._everyone)
        pool, order = self._host(move)._outcome(move.by) if move.by else (everyone, self._final)
        if move.placed_in:
            drafts, records = self._of_stage(move.placed_in), self._position.records
            lines = (
                line for draft in drafts if draft.round in records for line in records[draft.round].lines()
            )
            placed = {line.club for line in lines if line.place}
            may_place = placed.union(*(self._to_play[draft.round] for draft in drafts))
            pool = Between(pool.sure & placed, pool.maybe & may_place)
        return pool, order.upside_down() if move.bottom else order

    @cached_property
    def moves(self) -> list[Between]:
        zones = list[Between]()
        for move in self._position.rules.moves:
            (pool, order), taken = self._pool(move), either(zones)
            gone = frozenset(unmoved(move, self._gone - self._position.merged, self._position.today.banned()))
            passed = frozenset() if move.bottom else gone
            zone = Between(pool.sure - taken.maybe - passed, pool.maybe - taken.sure - passed)
            if move.top or move.bottom or move.at_most:
                zone = order.take(zone, _spots(move, pool.sure), _spots(move, pool.maybe))
            # A knockout that nobody wins moves nobody.
            undecided = move.by and not self._host(move)._over(
                self._host(move)._position.rules.stage(move.by)
            )
            zones.append(Between(set() if undecided else zone.sure - gone, zone.maybe - gone))
        # An island on which nobody takes a place has no moves.
        begun = any(tally.places for tally in self._position.today.tallies())
        possible = begun or bool(self._counting(NEVER))
        return [Between(zone.sure if begun else set(), zone.maybe if possible else set()) for zone in zones]


def _spots(move: Move, pool: Collection[str]) -> int:
    return min(
        len(pool), *(count_of(size, len(pool)) for size in (move.top, move.bottom, move.at_most) if size)
    )
