"""The league: its settings, its rulebooks and its seasons."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from domain.aggregate import Aggregate
from domain.errors import NotFound
from domain.events import Event
from domain.league.rulebook import Rulebook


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


class WentLive(Event, topic="league.went_live.v1"):
    pass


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


class SeasonOpened(SeasonEvent, topic="season.opened.v1"):
    pass


class SeasonClosed(SeasonEvent, topic="season.closed.v1"):
    pass


class UnknownSeason(NotFound):
    def __str__(self) -> str:
        number, known = self.args
        have = f"the league has {known[0]} to {known[-1]}" if known else "`season schedule` makes the first"
        return f"there is no season {number}; {have}"


@dataclass
class Season:
    number: int
    month: str
    rulebook: int
    history: str | None
    state: Literal["scheduled", "open", "closed"] = "scheduled"
    opened: datetime | None = None


@dataclass
class League(Aggregate):
    kind = "league"

    timezone: str = "UTC"
    seed: int = 0
    first_season: int = 1
    manual_clock: bool = False
    rulebooks: list[Rulebook] = field(default_factory=list)
    seasons: dict[int, Season] = field(default_factory=dict)

    def apply(self, event: Event, at: datetime) -> None:
        match event:
            case LeagueCreated():
                self.timezone, self.seed = event.timezone, event.seed
                self.first_season, self.manual_clock = event.first_season, event.manual_clock
            case RulebookAdopted():
                self.rulebooks.append(event.rulebook)
            case WentLive():
                self.manual_clock = False
            case SeasonScheduled():
                new = Season(event.season, event.month, event.rulebook, event.history)
                season = self.seasons.setdefault(event.season, new)
                season.month, season.rulebook = event.month, event.rulebook
            case SeasonOpened():
                self.seasons[event.season].state = "open"
                self.seasons[event.season].opened = at
            case SeasonClosed():
                self.seasons[event.season].state = "closed"

    @property
    def open_season(self) -> Season | None:
        return next((season for season in self.seasons.values() if season.state == "open"), None)

    @property
    def waiting_seasons(self) -> list[Season]:
        return [season for season in self.seasons.values() if season.state == "scheduled"]

    @property
    def next_number(self) -> int:
        return self.first_season + len(self.seasons)

    @property
    def current_number(self) -> int:
        """The open season, else the next to open."""
        return next((s.number for s in self.seasons.values() if s.state != "closed"), self.next_number)

    def season(self, number: int) -> Season:
        if number not in self.seasons:
            raise UnknownSeason(number, list(self.seasons))
        return self.seasons[number]

    def rules(self, season: int) -> Rulebook:
        """The rulebook that a season has, or will have once it is scheduled."""
        return self.rulebooks[self.seasons[season].rulebook - 1 if season in self.seasons else -1]

    def adopt(self, rulebook: Rulebook, at: datetime) -> None:
        if not self.rulebooks or rulebook != self.rulebooks[-1]:
            self.record(RulebookAdopted(revision=len(self.rulebooks) + 1, rulebook=rulebook), at)

    def schedule(
        self, season: int, month: str, at: datetime, *, history: str | None = None, reason: str | None = None
    ) -> None:
        known = self.seasons.get(season)
        # A season keeps the rulebook that it opened with.
        rulebook = known.rulebook if known and known.state != "scheduled" else len(self.rulebooks)
        event = SeasonScheduled(season=season, month=month, rulebook=rulebook, history=history, reason=reason)
        self.record(event, at)

    def go_live(self, at: datetime) -> None:
        if self.manual_clock:
            self.record(WentLive(), at)
