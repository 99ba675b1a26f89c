"""The league: its settings, its rulebooks and its seasons."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal

from domain.aggregate import Aggregate
from domain.errors import NotFound, Refusal
from domain.events import Event, added
from domain.league import succession
from domain.league.rulebook import IslandRules, Rulebook
from domain.league.succession import Successors
from domain.phrases import phrase


class LeagueCreated(Event, topic="league.created.v1"):
    timezone: str
    seed: int
    first_season: int
    manual_clock: bool
    demo: bool = False

    def public(self) -> dict[str, Any]:
        return self.model_dump(exclude={"seed"})


class RulebookAdopted(Event, topic="league.rulebook_adopted.v1"):
    revision: int
    rulebook: Rulebook
    successors: dict[str, str] = added({})
    """For each island that this rulebook or an earlier one did away with, where its clubs go."""


class WentLive(Event, topic="league.went_live.v1"):
    pass


class ClockConfirmed(Event, topic="league.clock_confirmed.v1"):
    """The league really was stopped until `today`. It has the time of the event before it."""

    today: date
    reason: str


class SeasonEvent(Event):
    season: int

    def in_season(self) -> int:
        return self.season


class SeasonScheduled(SeasonEvent, topic="season.scheduled.v1"):
    """Recorded again when the season gets another month or rulebook."""

    month: str
    rulebook: int
    history: str | None = None
    """For a past season, the digest of what was imported."""
    reason: str | None = None
    starts: datetime | None = added(None)
    """For a season that is not a month."""
    ends: datetime | None = added(None)
    """For a period."""
    listed: bool = added(False)
    """It goes by a published list of matches."""


class SeasonOpened(SeasonEvent, topic="season.opened.v1"):
    pass


class SeasonClosed(SeasonEvent, topic="season.closed.v1"):
    pass


class SeasonReopened(SeasonEvent, topic="season.reopened.v1"):
    """It stays closed, and an island's final ranks wait for a battlefield that is fought again."""

    island: str
    moves_kept: bool
    reason: str


class SeasonClosedAgain(SeasonEvent, topic="season.closed_again.v1"):
    pass


class UnknownSeason(NotFound):
    def __str__(self) -> str:
        number, known = self.args
        have = (
            phrase("the league has {known} to {last}", known=known[0], last=known[-1])
            if known
            else phrase("`season schedule` makes the first")
        )
        return phrase("there is no season {number}; {have}", number=number, have=have)


class SeasonsOutOfOrder(Refusal):
    pass


class BadRulebook(Refusal):
    pass


@dataclass
class Season:
    number: int
    month: str
    rulebook: int
    history: str | None
    state: Literal["scheduled", "open", "closed"] = "scheduled"
    opened: datetime | None = None
    starts: datetime | None = None
    reopened: dict[str, SeasonReopened] = field(default_factory=dict)
    """By island."""
    ends: datetime | None = None
    listed: bool = False


@dataclass
class League(Aggregate):
    kind = "league"
    snapshot_every = 300

    timezone: str = "UTC"
    seed: int = 0
    first_season: int = 1
    manual_clock: bool = False
    rulebooks: list[Rulebook] = field(default_factory=list)
    successors: list[dict[str, str]] = field(default_factory=list)
    seasons: dict[int, Season] = field(default_factory=dict)
    closed: int = 0
    """How many seasons have. They close in order, so nothing needs to look through them."""
    reopened: tuple[int, ...] = ()

    def apply(self, event: Event, at: datetime) -> None:
        match event:
            case LeagueCreated():
                self.timezone, self.seed = event.timezone, event.seed
                self.first_season, self.manual_clock = event.first_season, event.manual_clock
            case RulebookAdopted():
                self.rulebooks.append(event.rulebook)
                self.successors.append(event.successors)
            case WentLive():
                self.manual_clock = False
            case SeasonScheduled():
                new = Season(event.season, event.month, event.rulebook, event.history)
                season = self.seasons.setdefault(event.season, new)
                season.month, season.rulebook, season.starts = event.month, event.rulebook, event.starts
                season.ends = event.ends
                season.listed = event.listed
            case SeasonOpened():
                self.seasons[event.season].state = "open"
                self.seasons[event.season].opened = at
            case SeasonClosed():
                self.seasons[event.season].state = "closed"
                self.closed += 1
            case SeasonReopened():
                self.seasons[event.season].reopened[event.island] = event
                self.reopened = tuple(sorted({*self.reopened, event.season}))
            case SeasonClosedAgain():
                self.seasons[event.season].reopened = {}
                self.reopened = tuple(number for number in self.reopened if number != event.season)

    @property
    def open_season(self) -> Season | None:
        season = self.seasons.get(self.current_number)
        return season if season and season.state == "open" else None

    @property
    def reopened_seasons(self) -> list[Season]:
        return [self.seasons[number] for number in self.reopened]

    @property
    def waiting_seasons(self) -> list[Season]:
        return [self.seasons[number] for number in range(self.next_to_open, self.next_number)]

    @property
    def lacks_a_season(self) -> bool:
        """None waits to open, though the calendar could give one. After a list comes the next list."""
        last = self.seasons.get(self.next_number - 1)
        by_list = last and last.listed and not last.history
        return self.next_to_open == self.next_number and self.rulebooks[-1].calendar.dated and not by_list

    @property
    def next_number(self) -> int:
        return self.first_season + len(self.seasons)

    @property
    def levels(self) -> dict[str, int]:
        """Of every island that it has had, by the last rulebook to have it. The lowest is 0."""
        return {rules.id: at for book in self.rulebooks for at, rules in enumerate(book.islands)}

    @property
    def next_to_open(self) -> int:
        return self.current_number + bool(self.open_season)

    @property
    def current_number(self) -> int:
        """The open season, else the next to open."""
        return self.first_season + self.closed

    def season(self, number: int) -> Season:
        if number not in self.seasons:
            raise UnknownSeason(number, list(self.seasons))
        return self.seasons[number]

    def rules(self, season: int) -> Rulebook:
        """The rulebook that a season has, or will have once it is scheduled."""
        return self.rulebooks[self._index(season)]

    def _index(self, season: int) -> int:
        return self.seasons[season].rulebook - 1 if season in self.seasons else -1

    def islands(self, season: int) -> list[IslandRules]:
        return self.rules(season).islands_in(season)

    def landing(self, season: int, island: str) -> str:
        """Where a club of `island` plays in a season that may not have it: on its successor, else on the lowest."""
        island = succession.follow(self.rules(season), self.successors[self._index(season)], season, island)
        known = [rules.id for rules in self.islands(season)]
        return island if island in known or not known else known[0]

    def seeds(self, season: int, finishes: Iterable[tuple[str, str, int]]) -> dict[str, int]:
        """By each club's island and final rank in the season before: the higher island first, then the rank."""
        levels = {island.id: level for level, island in enumerate(self.rules(season - 1).islands)}
        order = sorted((-levels[island], rank, club) for club, island, rank in finishes)
        return {club: seed for seed, (_, _, club) in enumerate(order, 1)}

    def seeding(self, season: int) -> Literal["rating", "power"] | None:
        """What seeds the first season that is played under a `first_seeding`. Imported seasons do not count."""
        by, last = self.rules(season).first_seeding, self.seasons.get(season - 1)
        return None if last and not last.history and self.rules(last.number).first_seeding == by else by

    def resizes_rosters(self, season: int) -> bool:
        """Whether rosters may have been made to another size than this season's."""
        since = self.seasons[season - 1].rulebook if season - 1 in self.seasons else 1
        return len({book.rosters.size for book in self.rulebooks[since - 1 :]}) > 1

    def found(self, created: LeagueCreated, rulebook: Rulebook, at: datetime) -> None:
        if not self.exists:
            self.record(created, at)
            self.adopt(rulebook, at)

    def adopt(
        self, rulebook: Rulebook, at: datetime, said: Successors | None = None, held: Collection[str] = ()
    ) -> None:
        """`held` are the islands that have clubs, and `said` is where those of a lost island go."""
        if not rulebook.islands_in(self.next_to_open):
            raise BadRulebook(
                "this rulebook has no island in season {season}, the next to open", season=self.next_to_open
            )
        successors = self._succession(rulebook, said or {}, held) if self.rulebooks else {}
        if not self.rulebooks or (rulebook, successors) != (self.rulebooks[-1], self.successors[-1]):
            revision = len(self.rulebooks) + 1
            self.record(RulebookAdopted(revision=revision, rulebook=rulebook, successors=successors), at)

    def _succession(self, book: Rulebook, said: Successors, held: Collection[str]) -> dict[str, str]:
        number = self.next_to_open
        succession.check(book, number, said, {rules.id for old in self.rulebooks for rules in old.islands})
        successors = succession.carried_over(book, number, self.successors[-1], said)
        if held and self.open_season:
            # A new club may yet join the lowest.
            held = {*held, self.islands(self.open_season.number)[0].id}
        self._must_keep(book, successors, held)
        return successors

    def must_lead_on(self, island: str) -> None:
        """Before a club is put on an island: the next rulebook may have dropped that while it had no clubs."""
        if self.open_season:
            self._must_keep(self.rulebooks[-1], self.successors[-1], {island})

    def _must_keep(self, book: Rulebook, successors: Successors, held: Collection[str]) -> None:
        """The open season's moves are still to come, so the islands that they lead to count as held."""
        number, moving = self.next_to_open, self.islands(self.open_season.number) if self.open_season else ()
        held = {*held, *(move.to for rules in moving if rules.id in held for move in rules.moves)}
        planned = self.rules(self.open_season.number) if self.open_season else self.rulebooks[-1]
        for old in (planned, self.rulebooks[-1]):
            if missing := succession.lost(old, book, successors, number, held):
                raise succession.refusal(book, missing)

    def schedule(
        self,
        season: int,
        month: str,
        at: datetime,
        *,
        history: str | None = None,
        reason: str | None = None,
        starts: datetime | None = None,
        ends: datetime | None = None,
        listed: bool = False,
    ) -> None:
        known = self.seasons.get(season)
        # A season keeps the rulebook that it opened with.
        rulebook = known.rulebook if known and known.state != "scheduled" else len(self.rulebooks)
        event = SeasonScheduled(
            season=season,
            month=month,
            rulebook=rulebook,
            history=history,
            reason=reason,
            starts=starts,
            ends=ends,
            listed=listed,
        )
        self.record(event, at)

    def open(self, season: int, at: datetime) -> None:
        if self.season(season).state != "scheduled" or season != self.current_number:
            raise SeasonsOutOfOrder("season {season} is not the next to open", season=season)
        self.record(SeasonOpened(season=season), at)

    def close(self, season: int, at: datetime) -> None:
        if self.season(season).state != "open":
            raise SeasonsOutOfOrder("season {season} is not open", season=season)
        self.record(SeasonClosed(season=season), at)

    def reopen(self, season: int, island: str, moves_kept: bool, reason: str, at: datetime) -> None:
        if self.season(season).state != "closed":
            raise SeasonsOutOfOrder("season {season} has not closed", season=season)
        self.record(SeasonReopened(season=season, island=island, moves_kept=moves_kept, reason=reason), at)

    def close_again(self, season: int, at: datetime) -> None:
        if not self.season(season).reopened:
            raise SeasonsOutOfOrder("season {season} was not reopened", season=season)
        self.record(SeasonClosedAgain(season=season), at)

    def confirm_clock(self, today: date, reason: str, at: datetime) -> None:
        self.record(ClockConfirmed(today=today, reason=reason), at)

    def go_live(self, at: datetime) -> None:
        if self.manual_clock:
            self.record(WentLive(), at)
