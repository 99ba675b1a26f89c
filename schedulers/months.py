"""When a season can be played: in which month, or from which moment."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from domain.errors import Refusal
from domain.league.league import BadRulebook, League, SeasonsOutOfOrder
from domain.phrases import phrase
from schedulers.calendar import BadMonth, first_moment, months_after, plan_island, to_utc

MOST_MONTHS = 240
_MOST_DAYS = 400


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

    def check(self, season: int, month: str, starts: datetime | None = None) -> None:
        book, islands = self.league.rules(season), self.league.islands(season)
        if not islands:
            raise BadRulebook("the rulebook has no island in season {season}", season=season)
        plans = (plan for one in islands for plan in plan_island(book, one, season, month, self.zone, starts))
        dates = [plan.moments for plan in plans if plan.moments]
        if not dates:
            return
        first_lock, live = min(moments.locks for moments in dates), book.calendar.live
        when, later = (self.show(starts), phrase("time")) if starts else (month, phrase("month"))
        # A period that is under way can still be opened.
        if (limit := dates[0].ends if live else first_lock) <= self.now:
            raise MonthPassed(
                "{when} cannot be scheduled: its {how} was {time}, and it is now {limit}. Choose a later "
                "{later}, or rehearse with `season init --manual-clock TIME`",
                when=when,
                how=phrase("end") if live else phrase("first lock"),
                time=self.show(limit),
                limit=self.show(self.now),
                later=later,
            )
        previous = self.league.seasons.get(season - 1)
        if previous and (previous.state != "closed" or (live and previous.ends)):
            ends = self.ends(season - 1)
            if (first_lock < ends if live else first_lock <= ends) or (
                not starts and month <= previous.month
            ):
                raise SeasonsOutOfOrder(
                    "{when} cannot be scheduled: season {season} ({month}) runs until {time}, and "
                    "seasons come in order. Choose a later {later}",
                    when=when,
                    season=season - 1,
                    month=previous.month,
                    time=self.show(ends),
                    later=later,
                )

    def month_of(self, moment: datetime) -> str:
        return f"{moment.astimezone(self.zone):%Y-%m}"

    def first_start(self, season: int, *, spaced: bool = True) -> datetime:
        """For a season that is not a month. `spaced` keeps it `every_months` from the one before."""
        previous, calendar = self.league.seasons.get(season - 1), self.league.rules(season).calendar
        since = self.now.replace(microsecond=0)
        if previous and previous.state != "closed":
            since = max(since, self.ends(season - 1))
        if previous and spaced and calendar.every_months > 1:
            since = max(since, first_moment(months_after(previous.month, calendar.every_months), self.zone))
        for starts in [since] if calendar.live else self._dates_from(season, since):
            try:
                self.check(season, self.month_of(starts), starts)
            except (BadMonth, MonthPassed, SeasonsOutOfOrder):
                continue
            return starts
        raise _no_dates(season)

    def _dates_from(self, season: int, since: datetime) -> Iterator[datetime]:
        calendar = self.league.rules(season).calendar
        today = datetime.combine(since.astimezone(self.zone), time())
        days = (today + timedelta(days) for days in range(_MOST_DAYS))
        return (to_utc(wall, self.zone) for wall in calendar.dates or days if wall >= today)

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
        raise _no_dates(season)


def _no_dates(season: int) -> BadMonth:
    return BadMonth(
        "the rulebook's calendar has no dates left for season {season}; add some, and `season rules use` it",
        season=season,
    )
