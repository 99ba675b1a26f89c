"""What a server must know afresh for each request: whose key it is, and whether a kept answer still holds."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from season.api.doors import access
from season.api.doors.access import Caller
from season.api.league import League
from season.engine.store.errors import StorageFailure
from season.engine.store.tables import SETTINGS, Mark
from season.engine.versions import Version
from season.league.quiet import IN_NO_TABLE


@dataclass(frozen=True, slots=True)
class Glance:
    private: bool
    callers: dict[str, Caller]
    """By key, for those of the keys that are valid."""
    tables: int | None
    """The version of tables, rounds and clubs, if it was asked for."""
    clocks: tuple[str | None, datetime]
    """The manual clock and the real one, to the second."""
    head: Mark | None
    """The last event, if `tables` was asked for."""


class Glances:
    def __init__(self, league: League) -> None:
        self._handle, self._tables = league._handle, Version(IN_NO_TABLE)
        self.is_local = self._handle.database.path is not None
        """Then `quick` takes microseconds, and never waits."""

    def quick(self, keys: Collection[str], tables: bool) -> Glance | None:
        """None if it takes `patient` to get an answer."""
        try:
            with self._handle.database.glancing() as db:
                return self._read(db, keys, tables)
        except StorageFailure:
            return None

    def patient(self, keys: Collection[str], tables: bool) -> Glance:
        return self._handle.read(lambda tx: self._read(tx.db, keys, tables))

    def _read(self, db: Connection, keys: Collection[str], tables: bool) -> Glance:
        names = {access.setting_of(key): key for key in keys}
        stored = dict(SETTINGS.rows(db, names=["private", "clock", *names]))
        return Glance(
            "private" in stored,
            {key: access.caller_in(stored[name]) for name, key in names.items() if name in stored},
            self._tables.read(db) if tables else None,
            (stored.get("clock"), self._handle.clock().replace(microsecond=0)),
            self._tables.seen,
        )
