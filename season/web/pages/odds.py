"""Odds for the tables. They take seconds, so a page shows the last that were worked out and never waits."""

import logging
from dataclasses import dataclass, field
from threading import Lock, Thread
from time import monotonic
from weakref import WeakKeyDictionary

from season import Odds
from season.web.forecasts import Forecasts

# On a battle night the log moves all the time, and the odds must not take every core for as long.
REST_SECONDS = 30
logger = logging.getLogger("season.web")


@dataclass(frozen=True)
class Forecast:
    season: int
    position: int
    """The length of the log that it was worked out from."""
    clubs: dict[str, Odds]

    @property
    def kinds(self) -> list[str]:
        """The two chances that matter most on this island."""
        one = next(iter(self.clubs.values()), None)
        if one is None:
            return []
        moves = [kind for kind in ("promotion", "relegation") if getattr(one, kind) is not None]
        # Where everyone goes down, or one chance is the rest of the other, relegation tells nothing new.
        if "relegation" in moves and all(
            (row.promotion or 0) + (row.relegation or 0) > 0.999 for row in self.clubs.values()
        ):
            moves.remove("relegation")
        ways = [*moves, *(["qualify"] if one.qualify is not None else [])]
        return [*ways, "first"][:2] if "promotion" in moves else ["first", *ways][:2]


@dataclass
class _Forecaster:
    latest: dict[str, Forecast] = field(default_factory=dict)
    rests_until: dict[str, float] = field(default_factory=dict)
    working: Lock = field(default_factory=Lock)

    def work(self, source: Forecasts, island: str, season: int, position: int) -> None:
        clubs: dict[str, Odds] = {}
        try:
            clubs = {row.club: row for row in source.of(island) if row.season == season}
        except Exception:
            logger.exception(
                "the odds of %s could not be worked out; its table is shown without them", island
            )
        finally:
            self.rests_until[island] = monotonic() + REST_SECONDS
            self.latest[island] = Forecast(season, position, clubs)
            self.working.release()


_FORECASTERS: WeakKeyDictionary[Forecasts, _Forecaster] = WeakKeyDictionary()


def forecast(source: Forecasts, island: str, season: int, position: int) -> Forecast | None:
    """The latest for this season, if any. One that is behind the log is renewed, one island at a time."""
    own = _FORECASTERS.setdefault(source, _Forecaster())
    known = own.latest.get(island)
    known = known if known and known.season == season else None
    due = known is None or (known.position != position and monotonic() >= own.rests_until[island])
    if due and own.working.acquire(blocking=False):
        Thread(
            target=own.work, args=(source, island, season, position), name="season-odds", daemon=True
        ).start()
    return known
