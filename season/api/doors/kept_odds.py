"""Odds for a server, which are played again only when something that they depend on has changed."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from hashlib import sha256
from io import BytesIO
from pickle import Pickler
from threading import Lock
from typing import Any, NamedTuple

from pydantic import BaseModel

from season import League, Odds
from season.engine import workers
from season.engine.versions import Version
from season.league.quiet import IN_NO_ODDS


class _Kept(NamedTuple):
    version: int
    digest: bytes
    rows: list[Odds]


class KeptOdds:
    def __init__(self, league: League, playing: Callable[[], AbstractContextManager[None]]) -> None:
        """Futures are played within `playing`, one island at a time, on half of the cores."""
        self._handle, self._playing = league._handle, playing
        self._version, self._lock = Version(IN_NO_ODDS), Lock()
        self._kept: dict[str, _Kept] = {}

    def version(self) -> int:
        return self._handle.read(lambda tx: self._version.read(tx.db))

    def of(self, island: str, asked: int) -> list[Odds]:
        """No older than the version `asked`."""
        if self._is_behind(island, asked):
            with self._lock:
                if self._is_behind(island, asked):
                    self._kept[island] = self._renewed(island)
        return self._kept[island].rows

    def _is_behind(self, island: str, asked: int) -> bool:
        return island not in self._kept or self._kept[island].version < asked

    def _renewed(self, island: str) -> _Kept:
        from season.odds import reading, report

        version, found = self.version(), self._handle.read(reading.open_season, island)
        digest = _digest([today._replace(names={}) for today in found])
        if (old := self._kept.get(island)) and old.digest == digest:
            names = {club: name for today in found for club, name in today.names.items()}
            return _Kept(version, digest, [replace(r, name=names.get(r.club, r.club)) for r in old.rows])
        with self._playing(), workers.half_of_the_cores():
            played = [report.odds_of(today, None, 1, None, self._handle.progress) for today in found]
        return _Kept(version, digest, [row for rows in played for row in rows])


class _ByValue(Pickler):
    def reducer_override(self, value: Any) -> Any:
        # A rulebook is shared, and remembers more of itself the more it is used.
        return (str, (repr(value),)) if isinstance(value, BaseModel) else NotImplemented


def _digest(value: object) -> bytes:
    """Different values never share one. Equal ones seldom differ, and then the odds are only played again."""
    _ByValue(file := BytesIO()).dump(value)
    return sha256(file.getbuffer()).digest()
