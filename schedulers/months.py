"""Which month a season can be played in."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from domain.errors import Refusal
from domain.league.league import BadRulebook, League, SeasonsOutOfOrder
from schedulers.calendar import BadMonth, months_after, plan_island

MOST_MONTHS = 240


class MonthPassed(Refusal):
    pass


@dataclass
class Months:
    league: League
    zone: ZoneInfo
    now: datetime
    ends: Callable[[int], datetime]
    """When a scheduled season's last round ends."""
    show: Callable[[datetime], str]

    def check(self, season: int, month: str) -> None:
        book, islands = self.league.rules(season), self.league.islands(season)
        if not islands:
            raise BadRulebook(f"the rulebook has no island in season {season}")
        plans = (plan for island in islands for plan in plan_island(book, island, season, month, self.zone))
        first_lock = min((plan.moments.locks for plan in plans if plan.moments), default=None)
        if first_lock is None:
            return
        if first_lock <= self.now:
            raise MonthPassed(
                f"{month} cannot be scheduled: its first lock was {self.show(first_lock)}, and it is now "
                f"{self.show(self.now)}. Choose a later month, or rehearse with `season init --manual-clock TIME`"
            )
        previous = self.league.seasons.get(season - 1)
        if previous and previous.state != "closed":
            ends = self.ends(season - 1)
            if month <= previous.month or first_lock <= ends:
                raise SeasonsOutOfOrder(
                    f"{month} cannot be scheduled: season {season - 1} ({previous.month}) runs until "
                    f"{self.show(ends)}, and seasons come in order. Choose a later month"
                )

    def first_for(self, season: int) -> str:
        previous, calendar = self.league.seasons.get(season - 1), self.league.rules(season).calendar
        month = months_after(previous.month, calendar.every_months) if previous else ""
        month = max(month, f"{self.now.astimezone(self.zone):%Y-%m}")
        for _ in range(MOST_MONTHS):
            try:
                self.check(season, month)
            except (BadMonth, MonthPassed, SeasonsOutOfOrder):
                month = months_after(month, 1)
            else:
                return month
        raise BadMonth(
            f"the rulebook's calendar has no dates left for season {season}; add some, and `season rules use` it"
        )
