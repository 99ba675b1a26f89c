"""What is certain of a stage's own tables, and of the slots that they fill. `Bounds` says who may be in each round."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from math import inf
from typing import NamedTuple

from domain.amounts import ZERO
from domain.league import island_table, slots, stage_tables
from domain.league.pairing.bracket import THIRD
from domain.league.plans import Draft
from domain.league.rulebook import Source, Stage
from season.odds.between import HIGHEST, LOWEST, Between, Range, either
from season.odds.position import NEVER, Position


class Seat(NamedTuple):
    """Where a club can end in its table of a stage."""

    group: str | None
    best: int
    worst: int


class StageBounds(ABC):
    def __init__(self, position: Position) -> None:
        self._position = position
        self._inside: dict[str, Between] = {}
        self._to_play: dict[str, set[str]] = {}
        self._known_seats: dict[str, dict[str, Seat]] = {}

    @abstractmethod
    def entered(self, stage: str) -> Between: ...

    @abstractmethod
    def _range(self, week: int) -> Range: ...

    def _of_stage(self, stage: str) -> list[Draft]:
        return [d for d in self._position.drafts if d.stage.id == stage and d.round in self._inside]

    def _left(self, stage: Stage) -> list[Draft]:
        return [d for d in self._position.drafts if d.stage.id == stage.id and not self._position.settled(d)]

    def _over(self, stage: Stage) -> bool:
        carried = stage.carry is None or self._over(self._position.rules.stage(stage.carry.of))
        return carried and not self._left(stage)

    def _sized(self, stage: Stage) -> bool:
        """Whether its rounds are all known, with their weeks."""
        stages = self._position.rules.stages
        firsts = (d for d in self._position.drafts if d.stage.head_to_head and not (d.follows or d.tie))
        return all(
            d.round in self._position.records for d in firsts if d.stage in stages[: stages.index(stage) + 1]
        )

    def _gains(self, drafts: Iterable[Draft]) -> tuple[dict[str, Decimal], dict[str, Decimal]]:
        """The fewest and the most points that each club with a round left can still earn."""
        weekly: dict[tuple[str, int, str | None], tuple[Decimal, Decimal]] = {}
        for draft in drafts:
            stage, scoring = draft.stage, draft.stage.scoring or self._position.scoring
            in_a_match = scoring.win, scoring.draw, scoring.loss, *scoring.beyond_normal_time
            earned = in_a_match if stage.head_to_head else scoring.places
            least, most = min((ZERO, *earned)) * stage.weight, max((ZERO, *earned)) * stage.weight
            unsized = stage.groups and (draft.follows or draft.round) not in self._position.records
            if unsized or (draft.listed and draft.listed.awaited):
                # A group that the organiser gave may be larger than was planned, and a list of any length.
                least, most = (one and one * Decimal(inf) for one in (least, most))
            for club in self._to_play[draft.round]:
                # A club plays once in a week, unless a slot or a list gives it more.
                key = (
                    club,
                    draft.week,
                    draft.round if draft.listed else stage.id if stage.from_outside else None,
                )
                low, high = weekly.get(key, (ZERO, ZERO))
                weekly[key] = min(low, least), max(high, most)
        fewest: dict[str, Decimal] = {}
        greatest: dict[str, Decimal] = {}
        for (club, *_), (low, high) in weekly.items():
            fewest[club], greatest[club] = fewest.get(club, ZERO) + low, greatest.get(club, ZERO) + high
        return fewest, greatest

    def _order_in(self, stage: Stage) -> Range:
        """Within each of its tables. Only points and progress have known limits."""
        position, first = self._position, stage_tables.order_of(self._position.rules, stage)[:1]
        waits = stage.carry and not self._over(position.rules.stage(stage.carry.of))
        left, found = self._left(stage), Range({}, {})
        if waits or not self._sized(stage) or any(draft.round not in self._inside for draft in left):
            return found
        tallies = [
            row.tally for rows in stage_tables.of_stage(position.today, stage).values() for row in rows
        ]
        if first == ("points",):
            fewest, most = self._gains(left)
            for tally in tallies:
                found.worst[tally.club] = (tally.points + fewest.get(tally.club, 0), 0)
                found.best[tally.club] = (tally.points + most.get(tally.club, 0), 0)
        elif first == ("progress",) and stage.knockout:
            for tally in (tally for tally in tallies if tally.out and not tally.disqualified):
                assert tally.out
                found.worst[tally.club] = found.best[tally.club] = (tally.out[0], -tally.out[1])
            self._still_in(left, found)
            for club in position.today.gone() | {tally.club for tally in tallies if tally.disqualified}:
                found.worst.pop(club, None)
                found.best.pop(club, None)
        return found

    def _still_in(self, left: list[Draft], found: Range) -> None:
        """A tie puts a club out in place 1 or 2, and one for third place in 3 or 4."""
        for draft in left:
            inside, best = self._inside[draft.round], 3 if draft.tie == THIRD and draft.leg != 1 else 1
            for club in inside.maybe:
                found.best[club] = max(found.best.get(club, ()), (draft.week, -best))
            for club in inside.sure:
                found.worst[club] = max(
                    found.worst.get(club, ()), (draft.week, -best - 1 if draft.tie else -inf)
                )

    def _seats(self, stage: Stage) -> dict[str, Seat]:
        """Of the clubs that may be in it, and whose group is known. A shared rank lies between the limits too."""
        if stage.id in self._known_seats:
            return self._known_seats[stage.id]
        today, order, found = self._position.today, self._order_in(stage), dict[str, Seat]()
        left, entered, gone = self._left(stage), self.entered(stage.id), today.gone()
        tables = island_table.of_stage(today, stage)
        for group, rows in tables.items():
            there, own = {row.tally.club for row in rows}, [draft for draft in left if draft.group == group]
            if not own and (not stage.carry or self._over(self._position.rules.stage(stage.carry.of))):
                found |= {row.tally.club: Seat(group, row.rank, at) for at, row in enumerate(rows, 1)}
                continue
            if any(draft.round not in self._inside for draft in own):
                return {}
            # A club that is gone may yet have a row in a knockout, for a slot that it earns.
            may = there.union(*(self._inside[d.round].maybe for d in own), gone if stage.from_outside else ())
            if group and may != there:
                return {}
            among = Between((there | (set() if group else entered.sure)) - gone, may)
            found |= {c: Seat(group, low + 1, high + 1) for c, (low, high) in order.above(among).items()}
        self._known_seats[stage.id] = found
        return found

    def filling(self, taker: Position, stage: Stage, sources: Sequence[Source]) -> Between:
        """The clubs that this island's `sources` stand for, in a stage of `taker`."""
        reader, parts = slots.Reader(taker.today, stage), []
        ranks: dict[tuple[str | None, str | None], set[int]] = defaultdict(set)
        for source in sources:
            read = self._position.rules.source_stage(source, stage if taker is self._position else None)
            if slots.is_decided(taker.today, stage, source):
                clubs = {club} if (club := reader.club(source)) else set()
                parts.append(Between(clubs, clubs))
            elif read and (source.match or (read.groups and not source.group) or not self._seats(read)):
                seats, rank = self._seats(read) if source.best else {}, source.rank or 0
                may = {club for club, seat in seats.items() if seat.best <= rank <= seat.worst}
                parts.append(Between(set(), may if seats else self.entered(read.id).maybe))
            else:
                ranks[read.id if read else None, source.group].add(source.rank or 0)
        for (name, group), taken in ranks.items():
            if name:
                read = self._position.rules.stage(name)
                seats, there = self._seats(read), self.entered(name).sure
            else:
                own = [d.week for d in taker.drafts if d.stage.id == stage.id and taker is self._position]
                there = set(self._position.clubs)
                above = self._range(own[0] if own else NEVER - 1).above(Between(there, there))
                seats = {club: Seat(None, low + 1, high + 1) for club, (low, high) in above.items()}
            hits = {
                club: sum(seat.best <= rank <= seat.worst for rank in taken)
                for club, seat in seats.items()
                if seat.group == group
            }
            sure = {club for club, times in hits.items() if times == seats[club].worst - seats[club].best + 1}
            parts.append(Between(sure & there, {club for club, times in hits.items() if times}))
        return either(parts)

    def _standing(self) -> Range:
        """A club's last stage decides, and then how it did there."""
        position, found = self._position, Range({}, {})
        stages = [stage for stage in position.rules.stages if stage.in_table and self._of_stage(stage.id)]
        # Where weeks are given, a stage that turns out shorter may change places with another.
        if any(stage.weeks for stage in stages[1:]) and not all(map(self._sized, stages)):
            return found
        for number, stage in enumerate(stages):
            entered, order = self.entered(stage.id), self._order_in(stage)
            if stage.groups or self._over(stage):
                seats = self._seats(stage).items()
                order = Range({c: (-s.worst, 0) for c, s in seats}, {c: (-s.best, 0) for c, s in seats})
            level = self._of_stage(stage.id)[0].week * len(stages) - number
            gone = position.today.gone() if stage.from_outside and stage.knockout else set[str]()
            for club in entered.maybe | gone:
                worst = (level, *order.worst.get(club, LOWEST)[:2])
                best = (level, *order.best.get(club, HIGHEST)[:2])
                if club in entered.sure:
                    found.worst[club], found.best[club] = worst, best
                else:
                    found.worst[club] = min(worst, found.worst.get(club, (0, 0, 0)))
                    found.best[club] = max(best, found.best.get(club, (0, 0, 0)))
        return found
