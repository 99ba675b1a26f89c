"""Odds take seconds, so a server keeps them, and gives them only a share of the machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock
from time import monotonic

from season import League, Odds
from season.api.doors.kept_odds import KeptOdds
from season.api.league import with_progress
from season.web.problems import Denied

_BURST_SECONDS = 30


class Stopping(Denied):
    def __init__(self) -> None:
        super().__init__(503, "server-stopping", "this server is stopping; try again", {"Retry-After": "1"})


class Forecasts:
    def __init__(self, league: League) -> None:
        self._league = with_progress(league, self._go_on)
        self._stopped, self._balancing = Event(), Lock()
        self._odds, self._paid_until = KeptOdds(self._league, self._playing), monotonic()

    def of(self, island: str | None) -> list[Odds]:
        """Of one island, or of all from the highest. They are no older than the call."""
        asked, season = self._odds.version(), self._league.about().season
        names = [top.island for top in self._league.standings(island=island, season=season, limit=1)]
        # A tournament has odds before it has a table.
        names = names or ([island] if island else [row.island for row in self._league.islands()])
        return [row for name in names for row in self._odds.of(name, asked)]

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
        self._stopped.set()

    def _go_on(self, *_: object) -> None:
        if self._stopped.is_set():
            raise Stopping

    @contextmanager
    def _playing(self) -> Iterator[None]:
        """Anyone may ask for odds, so past a first `_BURST_SECONDS` they are played for half of the time at most."""
        self._stopped.wait(max(0, self._paid_until - _BURST_SECONDS - monotonic()))
        self._go_on()
        began = monotonic()
        try:
            yield
        except (Exception, KeyboardInterrupt):
            # Ctrl-C reaches the worker processes too, and comes back from them as a failure.
            self._go_on()
            raise
        finally:
            self._paid_until = max(self._paid_until, began) + 2 * (monotonic() - began)
