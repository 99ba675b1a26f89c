"""Taking running scores: who may score, in which cohort, and what counts only once."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from domain.aggregate import Aggregate
from domain.errors import NotFound, Refusal
from domain.events import Event, added
from domain.league.club import ClubsRegistered
from domain.league.cohorts import Cohort, Total, lane_of, name_of, whole
from domain.league.league import Season, SeasonEvent
from domain.league.ratings import UNRATED, Rating
from domain.league.rounds import IslandEvent
from domain.league.rulebook import Combine, IslandRules
from domain.people import PersonId

# A player's history reads the whole of each event in which they scored.
PAGE = 250


class CohortOpened(IslandEvent, topic="cohort.opened.v1"):
    cohort: int
    lane: str
    combine: Combine


class ScoresTaken(SeasonEvent, topic="scores.taken.v1"):
    """Its lists run side by side, with an item for each submission. One that would hold nothing is left out."""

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
    turns: tuple[int, ...]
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


def submission_id(season: int, cohort: int, turn: int) -> str:
    return f"S{season}-{name_of(cohort)}-{turn}"


class Submission(NamedTuple):
    club: str
    score: Total
    key: str | None
    member: str | None
    at: datetime | None
    region: str | None
    """For a player whom it registers."""


class Player(NamedTuple):
    island: str
    region: str | None
    cohort: int | None


@dataclass
class Intake(Aggregate):
    """The open season, as far as some submissions touch it. It is made from the projections, and never loaded."""

    kind = "intake"

    season: Season = field(kw_only=True)
    islands: Mapping[str, IslandRules] = field(kw_only=True)
    """The lowest first."""
    players: dict[str, Player] = field(default_factory=dict)
    ratings: Mapping[str, Rating] = field(default_factory=dict)
    cohorts: dict[int, Cohort] = field(default_factory=dict)
    filling: dict[tuple[str, str], int | None] = field(default_factory=dict)
    """The newest cohort of each island and lane."""
    last_cohort: int = 0
    _new: list[Submission] = field(default_factory=list)
    _opened: list[Event] = field(default_factory=list)
    _taken: list[tuple[Submission, Total, int, bool]] = field(default_factory=list)

    def lane(self, club: str, region: str | None) -> tuple[str, str]:
        """Where a player who has no cohort will find one."""
        island, region, _ = self.players.get(club) or (next(iter(self.islands)), region, None)
        return island, lane_of(self.islands[island].stages[0], region, self.ratings.get(club, UNRATED))

    def take(self, one: Submission) -> tuple[Cohort, Total]:
        """Gives its cohort, and what it counts for."""
        if one.at and self.season.starts and one.at < self.season.starts:
            raise ScoreTooLate(
                f"its time is before season {self.season.number} began, and a score counts only in its own season"
            )
        player = self.players.get(one.club)
        seated = player and player.cohort
        cohort = self.cohorts[seated] if seated else self._seat(one)
        cap = self.islands[cohort.island].stages[0].cap
        score = whole(cap) if cap and one.score > cap else one.score
        cohort.turns += 1
        self._taken.append((one, score, cohort.number, not seated))
        cohort.count(one.club, score)
        return cohort, score

    def _seat(self, one: Submission) -> Cohort:
        island, name = lane = self.lane(one.club, one.region)
        stage, cohort = self.islands[island].stages[0], self.cohorts.get(self.filling.get(lane) or 0)
        if cohort is None or cohort.seats >= stage.size:
            season, number = self.season.number, self.last_cohort + 1
            self.filling[lane] = self.last_cohort = number
            cohort = self.cohorts[number] = Cohort(season, number, island, stage.combine)
            self._opened.append(
                CohortOpened(season=season, island=island, cohort=number, lane=name, combine=stage.combine)
            )
        if one.club not in self.players:
            self._new.append(one)
        cohort.seats += 1
        self.players[one.club] = Player(island, None, cohort.number)
        return cohort

    def finish(self, at: datetime, digest: str | None = None) -> None:
        """Record all that was taken."""
        season, lowest = self.season.number, next(iter(self.islands))
        events: list[Event] = [
            ClubsRegistered(
                island=lowest,
                clubs=tuple(one.club for one in page),
                regions=_if_any([one.region for one in page]),
            )
            for page in _pages(self._new)
        ]
        events += self._opened
        for page in _pages(self._taken):
            taken, scores, cohorts, joined = zip(*page, strict=True)
            clubs, _, keys, members, times, _ = zip(*taken, strict=True)
            events.append(
                ScoresTaken(
                    season=season,
                    clubs=clubs,
                    scores=scores,
                    cohorts=cohorts,
                    keys=_if_any(keys),
                    members=_if_any(members),
                    times=_if_any(times),
                    joined=tuple(index for index, seated in enumerate(joined) if seated),
                )
            )
        if digest:
            events.append(ScoresImported(season=season, digest=digest))
        for event in events:
            self.record_beside(f"scores/S{season}", event, at)
        self._new, self._opened, self._taken = [], [], []


def _pages(items: Sequence[Any]) -> Iterable[Sequence[Any]]:
    return (items[start : start + PAGE] for start in range(0, len(items), PAGE))


def _if_any(values: Sequence[Any]) -> tuple[Any, ...]:
    return tuple(values) if any(values) else ()
