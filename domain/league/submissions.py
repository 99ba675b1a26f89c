"""Taking running scores: who may score, in which cohort, and what counts only once."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from hashlib import sha256
from itertools import compress, count
from typing import Any, NamedTuple

from domain.aggregate import Aggregate
from domain.errors import NotFound, Refusal
from domain.events import Event, added
from domain.league.club_events import ClubsRegistered
from domain.league.cohorts import Cohort, Total, lane_of, whole
from domain.league.league import Season, SeasonEvent
from domain.league.ratings import UNRATED, Rating
from domain.league.rounds import IslandEvent
from domain.league.rulebook import IslandRules
from domain.league.rulebook_values import Combine
from domain.people import PersonId

# A player's history reads the whole of each event in which they scored.
PAGE = 250


class CohortOpened(IslandEvent, topic="cohort.opened.v1"):
    cohort: int
    lane: str
    combine: Combine


class ScoresTaken(SeasonEvent, topic="scores.taken.v1"):
    """Its lists run side by side, with an item for each submission. One that would hold nothing is left out."""

    first: int
    """The number of the first. A season's submissions are numbered from 1."""
    clubs: tuple[str, ...]
    scores: tuple[Total, ...]
    cohorts: tuple[int, ...]
    keys: tuple[str | None, ...] = added(())
    members: tuple[PersonId | None, ...] = added(())
    times: tuple[datetime | None, ...] = added(())
    joined: tuple[int, ...] = added(())
    """Which of them, from 0, took a seat in its cohort."""

    def public(self) -> dict[str, Any]:
        return self.model_dump(exclude={"keys"})


class ScoresImported(SeasonEvent, topic="scores.imported.v1"):
    """A file with rows that have no key, so that only its digest tells when it is sent again."""

    digest: str


class ScoresTakenBack(IslandEvent, topic="scores.taken_back.v1"):
    cohort: int
    club: str
    numbers: tuple[int, ...]
    reason: str
    leaves: bool = added(False)
    """It was placed on another island, and gives up its seat."""

    def concerns(self) -> Iterable[str]:
        return (self.club,)


class NoRunningScores(Refusal):
    pass


class ScoreTooLate(Refusal):
    pass


class UnknownSubmission(NotFound):
    pass


def submission_id(season: int, number: int) -> str:
    return f"S{season}-{number}"


def key_for_a_person(key: str) -> str:
    """A person's key may name them, and must outlast their erasure. No key that is given begins with a space."""
    return " " + sha256(key.encode()).hexdigest()[:32]


def is_hashed(key: str | None) -> bool:
    return key is not None and key.startswith(" ")


class Submission(NamedTuple):
    club: str
    score: Total
    key: str | None
    member: str | None
    at: datetime | None
    region: str | None
    """For a player whom it registers."""


class Counted(NamedTuple):
    """What counting a page of submissions comes to."""

    before: Sequence[int]
    """For each, the number of the one before it in its cohort."""
    cohorts: Collection[Cohort]


@dataclass
class Intake(Aggregate):
    """The open season, as far as some submissions touch it. It is made from the projections, and never loaded."""

    kind = "intake"

    season: Season = field(kw_only=True)
    islands: Mapping[str, IslandRules] = field(kw_only=True)
    """The lowest first."""
    seated: dict[str, int] = field(default_factory=dict)
    """Each player's cohort."""
    unseated: dict[str, tuple[str, str | None]] = field(default_factory=dict)
    """The island and region of the others that are registered."""
    ratings: Mapping[str, Rating] = field(default_factory=dict)
    cohorts: dict[int, Cohort] = field(default_factory=dict)
    filling: dict[tuple[str, str], int | None] = field(default_factory=dict)
    """The newest cohort of each island and lane."""
    last_cohort: int = 0
    last: int = 0
    """The number of the season's latest submission."""

    def __post_init__(self) -> None:
        self._stages = {name: rules.stages[0] for name, rules in self.islands.items()}
        self._caps = {name: whole(stage.cap) for name, stage in self._stages.items() if stage.cap}
        self._lowest = next(iter(self.islands))
        self._new: list[Submission] = []
        self._opened: list[Event] = []
        self._taken: list[tuple[Submission, Total, int, bool, int]] = []

    def lane(self, club: str, region: str | None) -> tuple[str, str]:
        """Where a player who has no cohort will find one."""
        island, region = self.unseated.get(club) or (self._lowest, region)
        return island, lane_of(self._stages[island], region, self.ratings.get(club, UNRATED))

    def take(self, one: Submission) -> tuple[Cohort, Total, int]:
        """Gives its cohort, what it counts for, and the player's index in the table."""
        club, score, _, _, at, _ = one
        if at and self.season.starts and at < self.season.starts:
            raise ScoreTooLate(
                "its time is before season {season} began, and a score counts only in its own season",
                season=self.season.number,
            )
        seated = self.seated.get(club)
        cohort = self.cohorts[seated] if seated else self._seat(one)
        if self._caps:
            score = min(score, self._caps.get(cohort.island, score))
        self._taken.append((one, score, cohort.number, not seated, cohort.last))
        cohort.last = self.last = self.last + 1
        return cohort, score, cohort.count(club, score)

    def _seat(self, one: Submission) -> Cohort:
        island, name = lane = self.lane(one.club, one.region)
        stage, cohort = self._stages[island], self.cohorts.get(self.filling.get(lane) or 0)
        if cohort is None or cohort.seats >= stage.size:
            season, number = self.season.number, self.last_cohort + 1
            self.filling[lane] = self.last_cohort = number
            cohort = self.cohorts[number] = Cohort(season, number, island, stage.combine)
            self._opened.append(
                CohortOpened(season=season, island=island, cohort=number, lane=name, combine=stage.combine)
            )
        if one.club not in self.unseated:
            self._new.append(one)
        cohort.seats += 1
        self.seated[one.club] = cohort.number
        return cohort

    def finish(self, at: datetime, digest: str | None = None) -> None:
        """Record all that was taken. Nothing more can be."""
        season, first = self.season.number, self.last - len(self._taken) + 1
        record = partial(self.record_beside, f"scores/S{season}", at=at)
        for page in _pages(self._new):
            clubs, *_, regions = zip(*page, strict=True)
            record(ClubsRegistered(island=self._lowest, clubs=clubs, regions=_if_any(regions)))
        for event in self._opened:
            record(event)
        changed = [cohort for cohort in self.cohorts.values() if cohort.last >= first]
        for page in _pages(self._taken):
            taken, scores, cohorts, joined, before = zip(*page, strict=True)
            clubs, _, keys, members, times, _ = zip(*taken, strict=True)
            event = ScoresTaken(
                season=season,
                first=first,
                clubs=clubs,
                scores=scores,
                cohorts=cohorts,
                keys=_if_any(keys),
                members=_if_any(members),
                times=_if_any(times),
                joined=tuple(compress(count(), joined)),
            )
            first += len(page)
            record(event, worked_out=Counted(before, changed if first > self.last else ()))
        if digest:
            record(ScoresImported(season=season, digest=digest))


def _pages(items: Sequence[Any]) -> Iterable[Sequence[Any]]:
    return (items[start : start + PAGE] for start in range(0, len(items), PAGE))


def _if_any(values: Sequence[Any]) -> tuple[Any, ...]:
    return tuple(values) if any(values) else ()
