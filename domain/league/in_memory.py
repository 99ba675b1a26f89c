"""A season that is kept in memory, and played there by the same rules as a stored one."""

from collections import ChainMap
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from domain.chance import Dice
from domain.league import draws, entering, ratings, routes, slots, table
from domain.league.entries import Applicant, Destination, Finish
from domain.league.fixture_events import Figure, Line
from domain.league.island import Island
from domain.league.pairing import Pairing
from domain.league.plans import RoundPlan, battlefield_id
from domain.league.ratings import Measures, Rating
from domain.league.rounds import Phase, Round
from domain.league.rulebook import IslandRules, Rosters, Scoring
from domain.league.schedule import lay_out
from domain.league.season import Adjustment, Among, Drawn, Entrant, IslandSeason
from domain.league.table import Meeting, Tally


@dataclass
class Record:
    """What is known of a round that has locked."""

    entrants: list[str]
    fields: list[Pairing] | None = None
    """None until the draw."""
    results: dict[int, tuple[Line, ...]] = field(default_factory=dict)
    """By the number of the battlefield in `fields`. A void one has no lines."""
    ways: dict[str, Destination] | None = None
    """None until it settles. It holds only the clubs that go on or out."""
    struck: Set[str] = frozenset()
    late_seats: Sequence[int] = ()
    """Those of the last of its entrants."""
    kept: dict[str, Destination] | None = None
    """Of a round that was reopened: the ways that stay as they were published."""

    def lines(self) -> Iterator[Line]:
        return (line for lines in self.results.values() for line in lines)

    def sent(self, to: str | None = None) -> set[str]:
        """The clubs that it sent to one round, or to any."""
        return {way.club for way in (self.ways or {}).values() if way.onward and to in (None, way.onward)}


@dataclass
class SeasonInMemory(IslandSeason):
    """It changes the tallies and records that it is given. Its rounds have no dates, and move when told."""

    number: int
    rules: IslandRules
    scoring: Scoring
    clubs: dict[str, Tally]
    homes: Mapping[str, str | None] = field(default_factory=dict)
    disbanded: Set[str] = frozenset()
    records: dict[str, Record] = field(default_factory=dict)
    lengths: dict[str, int] = field(default_factory=dict)
    """How many clubs each head-to-head stage locked with, which fixed its number of rounds."""
    plans: dict[tuple[frozenset[tuple[str, int]], ...], list[RoundPlan]] = field(default_factory=dict)
    """By `lengths`, and the weeks that other islands allow. Many futures of one season may share them."""
    rosters: Rosters = field(default_factory=Rosters)
    suspended: Set[str] = frozenset()
    """Those counted as `disbanded` that are only banned."""
    left: Set[str] = frozenset()
    """Those of `disbanded` that were only placed on another island."""
    absorbed: Set[str] = frozenset()
    """Those of `disbanded` that merged into another club."""
    grouped: Mapping[str, str] = field(default_factory=dict)
    """The groups that the organiser gave."""
    measures: Measures = field(default_factory=Measures)

    dated: bool = True
    """Whether the season that it stands for has dates, which shapes its brackets."""
    listed: bool = False
    late: Mapping[str, Collection[int]] = field(default_factory=dict)
    adjusted: Sequence[Adjustment] = ()
    neighbours: Mapping[str, "SeasonInMemory"] = field(default_factory=dict)
    """The islands that share a play-off with it, and itself."""
    planned: Island | None = None
    """The rounds that it starts from, and changes. Otherwise it lays them out."""
    on_record: Callable[[str | None], table.Values | None] | None = None
    """In place of asking a studio's tie-breaks."""

    def __post_init__(self) -> None:
        self._rated = self.measures
        blank = Island(self.id, season=self.number, island=self.rules.id, table=self.rules.table)
        self._island = self.planned or blank
        if not self.planned:
            self.lay_out()
        if self.rules.drop_worst:
            best = self.rules.results_that_count((r.plan.stage, r.week) for r in self._island.rounds.values())
            for tally in self.clubs.values():
                tally.best = tally.best or best

    def lay_out(self) -> None:
        """Give each stage as many rounds as its field needs. A round that has locked keeps its plan."""
        weeks = slots.first_weeks(self) if self.neighbours else {}
        key, known = (frozenset(self.lengths.items()), frozenset(weeks.items())), self._island.rounds
        if key not in self.plans:
            size = len(self.clubs) - len(self.disbanded)
            drafts = lay_out(
                self.number,
                self.rules,
                size,
                self.lengths,
                dated=self.dated,
                late=self.late,
                not_before=weeks,
                listed=self._island.listed,
            )
            self.plans[key] = [draft.on(None) for draft in drafts]
        rounds = [known.get(plan.round) or self._round(plan) for plan in self.plans[key]]
        for round_, plan in zip(rounds, self.plans[key], strict=True):
            round_.plan = plan if round_.phase < Phase.LOCKED else round_.plan
        self._island.rounds = {round_.id: round_ for round_ in sorted(rounds, key=lambda r: r.plan.week)}

    def _round(self, plan: RoundPlan) -> Round:
        if (record := self.records.get(plan.round)) is None:
            return Round(plan, None)
        drawn = record.fields is not None
        phase = Phase.SETTLED if record.ways is not None else Phase.STARTED if drawn else Phase.LOCKED
        return Round(plan, None, phase, entrants=len(record.entrants), draws=drawn)

    def lock(self, round_: Round) -> None:
        lock = entering.lock(self, round_)
        self.records[round_.id] = Record(lock.field)
        round_.phase, round_.entrants = Phase.LOCKED, len(lock.field)
        self._put_out(round_, routes.of_disbanded(self, round_, lock.disbanded))
        if entering.opens_a_stage(self, round_):
            self.lengths[round_.plan.field] = len(lock.field)
            for here in (self, *(other for other in self.neighbours.values() if other is not self)):
                here.lay_out()

    def draw(self, round_: Round) -> list[Pairing]:
        record = self.records[round_.id]
        if gone := self.gone() and self.entered([round_.id], self.gone()):
            self._put_out(round_, routes.of_disbanded(self, round_, gone))
            record.entrants, record.struck = [club for club in record.entrants if club not in gone], gone
        record.fields = draws.draw(self, round_) if record.entrants and not round_.has_no_match else []
        round_.phase, round_.draws = Phase.STARTED, 1
        if self.stage(round_).lifts:
            for club in (club for group in record.fields for club in group.clubs if club in self.clubs):
                self.clubs[club].lifts += 1
        return record.fields

    def report(self, round_: Round, results: Mapping[int, tuple[Line, ...]]) -> None:
        """Results by the number of their battlefield, from 0, in place of any that it had."""
        stage, known = self.stage(round_), self.records[round_.id].results
        fields = self.records[round_.id].fields or []
        results = {number: table.as_drawn(lines, fields[number].clubs) for number, lines in results.items()}
        for number, lines in results.items() if stage.in_table else ():
            for counted, sign in ((known.get(number, ()), -1), (lines, 1)):
                for line in counted:
                    self.clubs[line.club].count(line, counted, stage.head_to_head, sign)
        known.update(results)
        if round_.week < self._rated.week:
            self._rated = self.measures

    def settle(self, round_: Round) -> None:
        record = self.records[round_.id]
        ways = routes.destinations(self, round_, record.kept) if record.entrants else {}
        record.ways = {club: way for club, way in ways.items() if way.onward or way.out}
        round_.phase = Phase.SETTLED
        self._put_out(round_, ways.values())

    def _put_out(self, round_: Round, ways: Iterable[Destination]) -> None:
        for way in ways:
            if (way.out or way.plays_off) and self.stage(round_).in_table:
                tally = self.clubs[way.club]
                tally.out, tally.play_off = tally.routed(round_.week, way.out, way.plays_off)

    @property
    def island(self) -> Island:
        return self._island

    def _neighbour(self, island: str) -> IslandSeason:
        return self.neighbours[island]

    def adjustments(self) -> Sequence[Adjustment]:
        return self.adjusted

    def tie_values(self, stage: str | None) -> table.Values | None:
        return self.on_record(stage) if self.on_record else None

    def dice(self, round_id: str) -> Dice:
        return Dice(0, "draw", round_id)

    def applicants(self) -> Sequence[Applicant]:
        return [Applicant(club, True) for club in self.clubs if club not in self.disbanded]

    def gone(self) -> Set[str]:
        if not self.neighbours:
            return self.disbanded
        return set(self.disbanded).union(*(one.disbanded - one.left for one in self.neighbours.values()))

    def banned(self) -> Set[str]:
        return set(self.suspended).union(*(one.suspended for one in self.neighbours.values()))

    def former(self) -> Sequence[Tally]:
        return self.tallies(sorted(self.left))

    def merged(self) -> Set[str]:
        return self.absorbed

    def regions(self, among: Collection[str]) -> Mapping[str, str | None]:
        return ChainMap(*(dict(one.homes) for one in self.neighbours.values())) or self.homes

    def given_groups(self, among: Collection[str]) -> Mapping[str, str]:
        return {club: self.grouped[club] for club in among if club in self.grouped}

    def powers(self, round_id: str) -> Mapping[str, Decimal]:
        return self.measures.powers

    def ratings_before(self, week: int, among: Collection[str]) -> Mapping[str, Rating]:
        known = self._rated if self._rated.week <= week else self.measures
        since = (r for r in self.island.rounds.values() if known.week <= r.week < week and r.draws)
        contests = (ratings.places_in(lines) for r in since for lines in self.results(r.id))
        self._rated = Measures(ratings=ratings.after(known.ratings, contests), week=max(week, known.week))
        return self._rated.ratings

    def answers(self, round_id: str, among: Among = None) -> Mapping[str, bool]:
        return {}

    def entrants(self, round_id: str) -> list[str]:
        return self.records[round_id].entrants if round_id in self.records else []

    def struck(self, round_id: str) -> set[str]:
        return set(self.records[round_id].struck)

    def entries(self, round_id: str) -> list[Entrant]:
        record = self.records.get(round_id) or Record([])
        lines, ways = {line.club: line for line in record.lines()}, record.ways or {}
        seats = [*range(1, len(record.entrants) - len(record.late_seats) + 1), *record.late_seats]
        names = {
            club: name
            for number, group in enumerate(record.fields or (), 1)
            for name in [battlefield_id(round_id, 1, number)]
            for club in group.clubs
        }
        found = []
        for seat, club in zip(seats, record.entrants, strict=True):
            line, way, own = lines.get(club), ways.get(club), dict[str, Any]()
            if line:
                own.update(place=line.place, score=line.score, points=line.points, status=line.status)
                own.update(penalties=line.penalties)
            if way:
                own.update(onward=way.onward, won=way.won, out=way.out)
            found.append(Entrant(round_id, club, seat, names.get(club), **own))
        return found

    def entries_of(self, round_ids: Iterable[str], among: Collection[str]) -> list[Entrant]:
        return [entry for entry in self.showings(round_ids) if entry.club in among]

    def showings(self, round_ids: Iterable[str]) -> list[Entrant]:
        return [entry for name in round_ids for entry in self.entries(name)]

    def entered(self, round_ids: Iterable[str], among: Among = None) -> set[str]:
        return _some([self.entrants(name) for name in round_ids], among)

    def sent_on(self, round_ids: Iterable[str], to: str | None = None, among: Among = None) -> set[str]:
        return _some([self.records[name].sent(to) for name in round_ids if name in self.records], among)

    def won(self, round_id: str) -> Mapping[str, bool]:
        ways = self.records[round_id].ways or {}
        return {club: club in ways and ways[club].won for club in self.entrants(round_id)}

    def pairings(self, round_id: str) -> Sequence[tuple[str, Sequence[str]]]:
        return [(group.label, group.clubs) for group in self.records[round_id].fields or ()]

    def battlefields(self, round_id: str) -> Sequence[Drawn]:
        record = self.records.get(round_id) or Record([])
        states = {number: "finished" if lines else "void" for number, lines in record.results.items()}
        return [
            Drawn(
                battlefield_id(round_id, 1, number + 1), group.clubs, states.get(number, "open"), None, None
            )
            for number, group in enumerate(record.fields or ())
        ]

    def results(self, round_id: str) -> Iterable[Sequence[Line]]:
        # A round that a correction took back has had a draw, and has no record.
        return self.records[round_id].results.values() if round_id in self.records else ()

    def figures(self, round_id: str) -> Sequence[Figure]:
        return ()

    def tallies(self, among: Among = None) -> Sequence[Tally]:
        if among is None:
            return [tally for tally in self.clubs.values() if tally.club not in self.left]
        everywhere = ChainMap(*(other.clubs for other in self.neighbours.values()))
        return [self.clubs.get(club) or everywhere[club] for club in among]

    def meetings(self, without: Collection[str] = ()) -> Sequence[Meeting]:
        played = (r for r in self.island.rounds.values() if r.draws and r.id not in without)
        counting = (r for r in played if self.stage(r).in_table and self.stage(r).head_to_head)
        return [m for r in counting for lines in self.results(r.id) for m in table.meetings_in(lines, 1)]

    def finishes(self) -> Mapping[str, Finish]:
        return {}


def _some(groups: list[Collection[str]], among: Among) -> set[str]:
    everyone: set[str] = set().union(*groups)
    return everyone if among is None else everyone.intersection(among)
