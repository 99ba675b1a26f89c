"""Odds take seconds, so each island's are worked out once for each state of the league, and one at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from season import League, Odds
from season.api.doors import log
from season.api.league import with_progress
from season.web.problems import Denied


class Stopping(Denied):
    def __init__(self) -> None:
        super().__init__(503, "server-stopping", "this server is stopping; try again", {"Retry-After": "1"})


class Forecasts:
    def __init__(self, league: League) -> None:
        self._league = with_progress(league, self._go_on)
        self._lock, self._stopped = Lock(), False
        self._balancing = Lock()
        self._kept: dict[str, tuple[int, list[Odds]]] = {}

    def of(self, island: str | None) -> list[Odds]:
        """Of one island, or of all from the highest. They are no older than the call."""
        asked, season = log.head(self._league), self._league.about().season
        names = [top.island for top in self._league.standings(island=island, season=season, limit=1)]
        # A tournament has odds before it has a table.
        names = names or ([island] if island else [row.island for row in self._league.islands()])
        return [row for name in names for row in self._of_island(name, asked)]

    @contextmanager
    def balancing(self) -> Iterator[League]:
        """The league, for one balance at a time, which is given up as odds are."""
        if not self._balancing.acquire(blocking=False):
            raise Denied(503, "busy", "another balance is being played; try again", {"Retry-After": "10"})
        try:
            yield self._league
        except (Exception, KeyboardInterrupt):
            self._go_on()
            raise
        finally:
            self._balancing.release()

    def stop(self) -> None:
        """Odds under way are given up at their next report of progress, which also ends their workers."""
        self._stopped = True

    def _go_on(self, *_: object) -> None:
        if self._stopped:
            raise Stopping

    def _of_island(self, island: str, asked: int) -> list[Odds]:
        if self._kept.get(island, (0, []))[0] < asked:
            with self._lock:
                if self._kept.get(island, (0, []))[0] < asked:
                    self._kept[island] = log.head(self._league), self._work_out(island)
        return self._kept[island][1]

    def _work_out(self, island: str) -> list[Odds]:
        self._go_on()
        try:
            return self._league.odds(island=island)
        except (Exception, KeyboardInterrupt):
            # Ctrl-C reaches the worker processes too, and comes back from them as a failure.
            self._go_on()
            raise
