"""Odds take seconds, so each island's are worked out once for each state of the league, and one at a time."""

from threading import Lock

from season.analysis.odds.rows import Odds
from season.api.league import League
from season.web import log


class Forecasts:
    def __init__(self, league: League) -> None:
        self._league, self._lock = league, Lock()
        self._kept: dict[str, tuple[int, list[Odds]]] = {}

    def of(self, island: str | None) -> list[Odds]:
        """Of one island, or of all from the highest. They are no older than the call."""
        asked, season = log.head(self._league), self._league.about().season
        tops = self._league.standings(island=island, season=season, limit=1)
        return [row for top in tops for row in self._of_island(top.island, asked)]

    def _of_island(self, island: str, asked: int) -> list[Odds]:
        if self._kept.get(island, (0, []))[0] < asked:
            with self._lock:
                if self._kept.get(island, (0, []))[0] < asked:
                    self._kept[island] = log.head(self._league), self._league.odds(island=island)
        return self._kept[island][1]
