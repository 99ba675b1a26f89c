"""An island's season so far, apart from any database, and how it can end."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain.league import entering, table
from domain.league.in_memory import Record, SeasonInMemory
from domain.league.plans import Draft
from domain.league.ratings import Measures
from domain.league.rulebook import IslandRules, Scoring, Stage
from domain.league.schedule import lay_out
from domain.league.table import Meeting, Tally

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
NEVER = 10**9
"""A week after every round."""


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
    banned: frozenset[str] = frozenset()
    """Those of `gone` that have not disbanded. Futures take their bans to last the season."""
    left: frozenset[str] = frozenset()
    """Those of `gone` that were placed on another island. They are in earlier rounds, but not in the table."""
    merged: frozenset[str] = frozenset()
    """Those of `gone` whose moves still count."""
    grouped: Mapping[str, str] = field(default_factory=dict)
    """The groups that the organiser gave."""
    measures: Measures = field(default_factory=Measures)
    """Only for draws by rating or power."""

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

    @cached_property
    def slots(self) -> list[Draft]:
        return lay_out(self.season, self.rules, len(self.tallies) - len(self.gone), self.lengths)

    def settled(self, slot: Draft) -> bool:
        return slot.round in self.records and self.records[slot.round].ways is not None

    @cached_property
    def week(self) -> int:
        """The first week that has a round unsettled. Futures are played from its start."""
        return min((slot.week for slot in self.slots if not self.settled(slot)), default=NEVER)

    @cached_property
    def today(self) -> SeasonInMemory:
        """As the rules see it. It shares the tallies and records, so it is only to be asked."""
        tallies = dict(zip(self.clubs, self.tallies, strict=True))
        return SeasonInMemory(
            self.season,
            self.rules,
            self.scoring,
            tallies,
            self.regions,
            self.gone,
            self.records,
            self.lengths,
            suspended=self.banned,
            left=self.left,
            absorbed=self.merged,
            grouped=self.grouped,
            measures=self.measures,
        )

    def meetings_before(self, week: int) -> Sequence[Meeting]:
        later = [slot.round for slot in self.slots if slot.week >= week]
        return self.today.meetings(later) if table.needs_meetings(self.rules.table) else []

    @cached_property
    def goes_by_weeks_out(self) -> bool:
        """Whether the week and place in which a club went out are all there is to its progress."""
        return not any(s.for_lower_places for s in self.rules.stages) and not any(
            t.struck for t in self.tallies
        )

    def barring(self, slot: Draft) -> list[str]:
        return entering.barring(self.today, self.today.island.rounds[slot.round])

    @cached_property
    def goal(self) -> Stage | None:
        """The last stage that a club must qualify for."""
        return next((s.stage for s in reversed(self.slots) if s.stage.enter in ("table", "routes")), None)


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
    meetings: dict[str, tuple[Ints, Ints]]
    """Of a single future, by round: each club's battlefield and its place there, or 0."""
