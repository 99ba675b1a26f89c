"""One island in one season, as every rule sees it: its rulebook, its rounds, and what is on record.

A rule only reads it. The league keeps the record in its database, and odds and tests keep it in memory.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set, Sized
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple, Protocol, TypeVar

from domain.chance import Dice
from domain.league import table
from domain.league.entries import Applicant, Finish
from domain.league.fixture_events import Figure, Line
from domain.league.island import Island
from domain.league.plans import island_id
from domain.league.ratings import Rating
from domain.league.rounds import Phase, Round
from domain.league.rulebook import IslandRules, Rosters, Scoring, Stage
from domain.league.rulings import Ruling
from domain.league.table import Meeting, Row, Tally
from domain.league.tally import Seeded
from domain.plugins import is_plugin

T = TypeVar("T")


class Entrant(NamedTuple):
    """A club in a round that has locked."""

    round: str
    club: str
    seat: int
    battlefield: str | None = None
    place: int | None = None
    score: Decimal | None = None
    points: Decimal | None = None
    """None while it has no result."""
    status: str | None = None
    onward: str | None = None
    won: bool | None = None
    out: int | None = None
    roster: int = 0
    penalties: int | None = None


class Drawn(NamedTuple):
    """A battlefield that no redraw has replaced."""

    battlefield: str
    clubs: Sequence[str]
    state: str
    starts: datetime | None
    ends: datetime | None
    taken: bool = False
    """It has a player, so its result will come from the battle."""


class Adjustment(NamedTuple):
    club: str
    stage: str | None
    points: Decimal


class Contender(Protocol):
    """What cuts and moves need to know of a row of the table."""

    @property
    def club(self) -> str: ...
    @property
    def played(self) -> int: ...
    @property
    def places(self) -> Sized:
        """Empty if it has taken no place."""


Among = Collection[str] | None
"""The clubs that are asked about; None is all."""


class IslandSeason(ABC):
    number: int
    rules: IslandRules
    scoring: Scoring
    rosters: Rosters
    dated: bool = True
    imported: bool = False
    """Its rounds came from a file of past results."""
    listed: bool = False
    """Its matches and their times come from a published list, so its rounds have no dates."""
    closed: bool = False
    looking_back: bool = False
    """It is seen as of an earlier time, so results count only in the rounds that had settled by then."""

    @property
    def id(self) -> str:
        return island_id(self.number, self.rules.id)

    def stage(self, round_: Round) -> Stage:
        """Its stage, with the legs and games of the round's own tie."""
        plan, stage = round_.plan, self.rules.stage(round_.plan.stage)
        own = {"legs": 2 if plan.leg else 1, "best_of": plan.best_of} if plan.tie else None
        return stage.model_copy(update=own) if own else stage

    def on(self, island: str | None) -> "IslandSeason":
        """The same season on another island."""
        return self if island in (None, self.rules.id) else self._neighbour(str(island))

    def tables_of(self, stage: Stage, work_out: Callable[[], T]) -> T:
        """Where nothing is ever corrected, those of a stage that is over need working out only once."""
        return work_out()

    def seedings(self, among: Collection[str]) -> Iterable[Seeded]:
        """`tallies`, in no order. A store has much less to read for this."""
        return self.tallies(among)

    def placings(self, round_id: str) -> Iterable[Entrant]:
        """`entries`, with no more than club, roster, battlefield, place and score."""
        return self.entries(round_id)

    def table_before(self, week: int, among: Among = None) -> list[Tally]:
        wanted = None if among is None else set(among)
        return [
            row.tally for row in self.rows_before(week, among) if wanted is None or row.tally.club in wanted
        ]

    def rows_before(self, week: int, among: Among = None) -> list[Row]:
        """The table that cuts and draws go by, so that a correction can ask later what they would have been.

        It has no result of this week or later.
        """
        order = self.rules.table
        met = table.needs_meetings(order)
        seen = (tally.before(week) for tally in self.tallies_before(week, None if met else among))
        meetings = self.meetings([r.id for r in self._drawn_from(week)]) if met else ()
        return table.rank(seen, order, meetings, said=self.values_for(None, order))

    def values_for(self, stage: Stage | None, order: Sequence[str]) -> table.Values | None:
        return self.tie_values(stage.id if stage else None) if any(map(is_plugin, order)) else None

    def tie_values(self, stage: str | None) -> table.Values | None:
        """What plug-ins have said of a stage's tables, or of the island's. None where they are asked afresh."""
        return None

    def tallies_before(self, week: int, among: Among = None) -> list[Tally]:
        today = self.tallies(among) if among is not None else [*self.tallies(), *self.former()]
        tallies, earlier = {tally.club: tally for tally in today}, dict[str, Tally]()
        for round_ in (round_ for round_ in self._drawn_from(week) if self.stage(round_).in_table):
            match = self.stage(round_).head_to_head
            for lines in self.results(round_.id):
                for line in (line for line in lines if line.club in tallies):
                    tally = earlier[line.club] = earlier.get(line.club) or tallies[line.club].but()
                    tally.count(line, lines, match, -1)
        return list((tallies | earlier).values())

    def _drawn_from(self, week: int) -> Iterator[Round]:
        return (round_ for round_ in self.island.rounds.values() if round_.week >= week and round_.draws)

    @property
    @abstractmethod
    def island(self) -> Island: ...

    @abstractmethod
    def _neighbour(self, island: str) -> "IslandSeason": ...

    @abstractmethod
    def adjustments(self) -> Sequence[Adjustment]: ...

    @abstractmethod
    def dice(self, round_id: str) -> Dice:
        """The chance of a round's draw."""

    @abstractmethod
    def applicants(self) -> Sequence[Applicant]:
        """The island's clubs that have not disbanded."""

    @abstractmethod
    def gone(self) -> Set[str]:
        """The clubs that have disbanded, are banned, or were placed on another island."""

    def former(self) -> Sequence[Tally]:
        """Of the clubs that were placed on another island. They have left the table, but their results stand."""
        return ()

    def merged(self) -> Set[str]:
        """Those of `gone` that merged into another club in this season or since. Their moves still count."""
        return frozenset()

    def missed(self, round_: Round | None, phase: Phase = Phase.SETTLED) -> Set[str]:
        """The clubs that are back, but were gone when a round reached `phase` or, for None, when the season closed."""
        return frozenset()

    def banned_at_close(self) -> Set[str]:
        return frozenset()

    def rulings(self) -> Sequence[Ruling]:
        """Those that count from the season after this one."""
        return ()

    @abstractmethod
    def banned(self) -> Set[str]:
        """Those of `gone` that have not disbanded."""

    @abstractmethod
    def regions(self, among: Collection[str]) -> Mapping[str, str | None]: ...

    @abstractmethod
    def given_groups(self, among: Collection[str]) -> Mapping[str, str]:
        """Of the clubs that the organiser put in a group. One given after the start waits for the next season."""

    @abstractmethod
    def powers(self, round_id: str) -> Mapping[str, Decimal]:
        """Of the rosters that are locked for a round. An empty one may be left out."""

    @abstractmethod
    def ratings_before(self, week: int, among: Collection[str]) -> Mapping[str, Rating]:
        """From the results of earlier weeks and seasons. A club with none is left out."""

    @abstractmethod
    def answers(self, round_id: str, among: Among = None) -> Mapping[str, bool]:
        """For each club that signed up or withdrew, whether it last signed up."""

    @abstractmethod
    def entrants(self, round_id: str) -> list[str]:
        """In the order of entry."""

    @abstractmethod
    def struck(self, round_id: str) -> set[str]:
        """The clubs that were locked in a round, and taken out before its draw."""

    @abstractmethod
    def entries(self, round_id: str) -> Sequence[Entrant]:
        """In the order of entry."""

    @abstractmethod
    def entries_of(self, round_ids: Iterable[str], among: Collection[str]) -> Sequence[Entrant]:
        """In the order in which they were locked."""

    @abstractmethod
    def showings(self, round_ids: Iterable[str]) -> Sequence[Entrant]:
        """In no order, and with no more than round, club, seat, place, points, onward and out."""

    @abstractmethod
    def entered(self, round_ids: Iterable[str], among: Among = None) -> set[str]: ...

    @abstractmethod
    def sent_on(self, round_ids: Iterable[str], to: str | None = None, among: Among = None) -> set[str]:
        """The clubs that these rounds sent to one round, or to any."""

    @abstractmethod
    def won(self, round_id: str) -> Mapping[str, bool]:
        """For each entrant of a settled round, whether it was published as the winner of a match."""

    @abstractmethod
    def pairings(self, round_id: str) -> Sequence[tuple[str, Sequence[str]]]:
        """Each battlefield's label and clubs, in the order of the draw."""

    @abstractmethod
    def battlefields(self, round_id: str) -> Sequence[Drawn]:
        """In the order of the draw."""

    @abstractmethod
    def results(self, round_id: str) -> Iterable[Sequence[Line]]:
        """Those that count, one for each battlefield. In a match the home side's line is first."""

    @abstractmethod
    def figures(self, round_id: str) -> Sequence[Figure]:
        """Those of the battlefields whose results count."""

    @abstractmethod
    def tallies(self, among: Among = None) -> Sequence[Tally]:
        """Today's, which must not be changed. A former club's is given only if it is asked about."""

    @abstractmethod
    def meetings(self, without: Collection[str] = ()) -> Sequence[Meeting]:
        """The matches that count in the table, but for those of some rounds."""

    @abstractmethod
    def finishes(self) -> Mapping[str, Finish]:
        """As they were published when it closed, or corrected since."""
