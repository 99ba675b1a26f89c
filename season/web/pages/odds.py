"""Odds for the tables. They take seconds, so a page shows the last that were worked out and never waits."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from threading import Lock, Thread
from time import monotonic

from season import Odds
from season.web.forecasts import Forecasts, Stopping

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


class Forecaster:
    def __init__(self, source: Forecasts) -> None:
        self._source, self._working = source, Lock()
        self._latest: dict[str, Forecast] = {}
        self._rests_until: dict[str, float] = {}

    def latest(self, island: str, season: int, position: int) -> Forecast | None:
        """For this season, if there is any. One that is behind the log is renewed, one island at a time."""
        known = self._latest.get(island)
        known = known if known and known.season == season else None
        due = known is None or (known.position != position and monotonic() >= self._rests_until[island])
        if due and self._working.acquire(blocking=False):
            # No daemon: it has worker processes to end before the server goes.
            Thread(
                target=self._work, args=(island, season, position), name="season-odds", daemon=False
            ).start()
        return known

    def _work(self, island: str, season: int, position: int) -> None:
        clubs: dict[str, Odds] = {}
        try:
            with suppress(Stopping):
                clubs = {row.club: row for row in self._source.of(island) if row.season == season}
        except Exception:
            logger.exception(
                "the odds of %s could not be worked out; its table is shown without them", island
            )
        finally:
            self._rests_until[island] = monotonic() + REST_SECONDS
            self._latest[island] = Forecast(season, position, clubs)
            self._working.release()
