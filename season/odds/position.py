"""An island's season so far, apart from any database, and how it can end."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain.league import table
from domain.league.entries import Way
from domain.league.fixture import Line
from domain.league.pairing import Pairing
from domain.league.rulebook import IslandRules, Scoring, Stage
from domain.league.schedule import Slot, lay_out
from domain.league.table import Meeting, Row, Tally

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
NEVER = 10**9
"""A week after every round."""


@dataclass
class Record:
    """What is known of a round that has locked."""

    entrants: list[str]
    fields: list[Pairing] | None = None
    """None until the draw."""
    results: dict[int, tuple[Line, ...]] = field(default_factory=dict)
    """By the number of the battlefield in `fields`. A void one has no lines."""
    ways: dict[str, Way] | None = None
    """None until it settles."""

    def lines(self) -> Iterator[Line]:
        return (line for lines in self.results.values() for line in lines)

    def sent(self, to: str | None = None) -> set[str]:
        """The clubs that it sent to one round, or to any."""
        return {way.club for way in (self.ways or {}).values() if way.onward and to in (None, way.onward)}


@dataclass
class Position:
    season: int
    rules: IslandRules
    scoring: Scoring
    tallies: list[Tally]
    """Today's, by seed. Every array of clubs is in this order."""
    regions: Mapping[str, str | None] = field(default_factory=dict)
    gone: frozenset[str] = frozenset()
    records: dict[str, Record] = field(default_factory=dict)
    lengths: dict[str, int] = field(default_factory=dict)
    """How many clubs each head-to-head stage locked with, which fixed its number of rounds."""

    @cached_property
    def clubs(self) -> list[str]:
        return [tally.club for tally in self.tallies]

    @cached_property
    def index(self) -> dict[str, int]:
        return {club: at for at, club in enumerate(self.clubs)}

    def mask(self, clubs: Iterable[str]) -> Mask:
        found = np.zeros(len(self.clubs), bool)
        found[[self.index[club] for club in clubs]] = True
        return found

    def lay_out(self, lengths: Mapping[str, int]) -> list[Slot]:
        return lay_out(self.season, self.rules, len(self.tallies) - len(self.gone), lengths)

    @cached_property
    def slots(self) -> list[Slot]:
        return self.lay_out(self.lengths)

    def settled(self, slot: Slot) -> bool:
        return slot.round in self.records and self.records[slot.round].ways is not None

    @cached_property
    def week(self) -> int:
        """The first week that has a round unsettled. Futures are played from its start."""
        return min((slot.week for slot in self.slots if not self.settled(slot)), default=NEVER)

    @cached_property
    def start(self) -> list[Tally]:
        return self.tallies_before(self.week)

    def _counted(self) -> Iterator[tuple[Slot, tuple[Line, ...]]]:
        for slot in self.slots:
            if slot.stage.in_table and slot.round in self.records:
                yield from ((slot, lines) for lines in self.records[slot.round].results.values())

    def tallies_before(self, week: int) -> list[Tally]:
        """Those that had nothing to take back are today's own, and must not be changed."""
        earlier: dict[str, Tally] = {}
        for slot, lines in self._counted():
            for line in lines if slot.week >= week else ():
                tally = earlier.get(line.club) or copied(self.tallies[self.index[line.club]])
                tally.count(line, lines, slot.stage.head_to_head, -1)
                earlier[line.club] = tally
        return [earlier.get(tally.club, tally) for tally in self.tallies]

    def meetings_before(self, week: int) -> list[Meeting]:
        if not table.needs_meetings(self.rules.table):
            return []
        played = (lines for slot, lines in self._counted() if slot.week < week and slot.stage.head_to_head)
        return [meeting for lines in played for meeting in table.meetings_in(lines, 1)]

    def table(self) -> list[Row]:
        return table.rank(self.tallies, self.rules.table, self.meetings_before(NEVER))

    def table_before(self, week: int) -> list[Row]:
        seen = as_cuts_see(self.tallies_before(week), week)
        return table.rank(seen, self.rules.table, self.meetings_before(week))

    @cached_property
    def goal(self) -> Stage | None:
        """The last stage that a club must qualify for."""
        return next((s.stage for s in reversed(self.slots) if s.stage.enter in ("table", "routes")), None)


def copied(tally: Tally) -> Tally:
    return replace(tally, places=dict(tally.places))


def as_cuts_see(tallies: list[Tally], week: int) -> list[Tally]:
    """Cuts and draws go by a table in which no draw lifts a club, and nobody is out in their own week."""
    return [
        replace(t, lifts=0, out=t.out if t.out and t.out[0] < week else None) if t.lifts or t.out else t
        for t in tallies
    ]


def barring(slots: list[Slot], slot: Slot) -> list[str]:
    """The rounds whose routes take a club out of this one."""
    return [other.round for other in slots if other.stage.routes and other.round in slot.after]


def target(slots: list[Slot], slot: Slot, stage: str) -> str | None:
    """The first round of `stage` after this one."""
    return next((other.round for other in slots if other.stage.id == stage and other.week > slot.week), None)


class Endings(NamedTuple):
    """How some futures ended: a row for each, and a column for each club."""

    rank: Ints
    move: Ints
    """Which of the island's moves takes the club, or -1."""
    placed: Mask
    """It took a place that counts in the table."""
    entered: dict[str, Mask]
    """By stage."""
    places: dict[str, Ints]
    """By stage: how often each place was taken in the weeks played, over all these futures."""
