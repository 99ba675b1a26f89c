"""Making and opening leagues."""

import os
import secrets
from dataclasses import replace
from datetime import UTC
from typing import TYPE_CHECKING, Self

from sqlalchemy import Connection, MetaData, select

from domain.league.league import BadRulebook, LeagueCreated
from domain.phrases import phrase
from domain.text import checked
from season import files
from season.api.bans_and_grants import BansAndGrants
from season.api.outages import Outages
from season.api.people import People
from season.api.placing import Placing
from season.api.reporting import Reporting
from season.api.scores import Scores
from season.api.wiring import WIRING
from season.engine import replay
from season.engine.answers import Outcome
from season.engine.argument_types import typed, typed_methods
from season.engine.handle import Handle, Time, check_range, moment_in
from season.engine.store.database import Database
from season.engine.store.errors import LeagueExists, NoLeague
from season.engine.store.format import FORMAT, stored_format
from season.engine.transaction import Clock, Progress, real_time
from season.files.source import Source
from season.league import commands
from season.league.projections.seasons import league

if TYPE_CHECKING:
    from season.api.battles import Battles
    from season.api.runs import Runs
    from season.operations.scheduler import Scheduler

Location = str | os.PathLike[str]
"""A SQLite file, or a PostgreSQL URL."""


@typed_methods
class League(BansAndGrants, Outages, People, Placing, Reporting, Scores):
    """An open league. It may be shared between threads, and any number of processes may open the same one."""

    def acting(self, *, actor: str | None = None, retry_key: str | None = None) -> "League":
        """The same league, whose commands are recorded as caused by `actor`.

        A command that is sent again under its `retry_key` is not done again, and gets its first answer.
        """
        actor = self._handle.actor if actor is None else checked(actor, "the actor")
        key = self._handle.retry_key if retry_key is None else checked(retry_key, "the retry key")
        return League(self._handle.acting(actor, key))

    def scheduler(self, *, keep_scheduled: bool = False) -> "Scheduler":
        """Not yet started: use `with`, or `start` and `stop`. `keep_scheduled` keeps a season waiting for ever."""
        from season.operations.scheduler import Scheduler

        return Scheduler(self._handle, keep_scheduled)

    @property
    def runs(self) -> "Runs":
        """Runs through node maps and dungeons."""
        from season.api.runs import Runs

        return Runs(self._handle)

    def voyage(
        self, club: str, *, season: int | None = None, last: int | None = None, language: str = "en"
    ) -> str:
        """SVG of a club's rounds through its seasons, or its `last` few, with the branches that it did not take."""
        from season.league.queries.voyage import voyage

        check_range(1, last=last)
        return self._handle.read(voyage, club, season, last, language)

    @property
    def battles(self) -> "Battles":
        """Battles that are fought in the league itself."""
        from season.api.battles import Battles

        return Battles(self._handle)

    def backup(self, file: str | os.PathLike[str], *, before_fast_clock: bool = False) -> Outcome:
        """Copy the league as it is now, from either database, to a new SQLite file that `open` can open.

        With `before_fast_clock` it is as it was before its first event that was written at a time still to come.
        """
        from season.operations import clock_back, copies

        return self._handle.read(clock_back.backup if before_fast_clock else copies.backup, file)

    def export_log(self, file: str | os.PathLike[str]) -> Outcome:
        """Save every event and setting in a new JSON Lines file, compressed if its name ends in `.gz`."""
        from season.operations import copies

        return self._handle.read(copies.export_log, file)

    def project(self, name: str, *, rebuild: bool = False) -> Outcome:
        """Give a studio's `Projection` the events that it lacks. After an erasure or a restore, it starts again."""
        from season.operations import projecting

        return projecting.project(self._handle, name, rebuild)

    def close(self) -> None:
        self._handle.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@typed
def open(location: Location, *, clock: Clock = real_time, progress: Progress | None = None) -> League:
    """Open a league, bringing one that an earlier version stored up to this one's format.

    `clock` stands in for the real clock, and `progress` is told of long work.
    """
    handle = Handle(Database(location), WIRING, clock, progress)
    try:
        with handle.database.reading() as db:
            found = stored_format(db, handle.database.name)
        if not found:
            raise NoLeague(
                "there is no league at {database}; make one with `season init`", database=handle.database.name
            )
        if found < FORMAT:
            replay.upgrade(handle, found)
    except BaseException:
        handle.database.close()
        raise
    return League(handle)


@typed
def create(
    location: Location,
    *,
    rules: Source = "grand-line",
    timezone: str | None = None,
    first_season: int | None = None,
    seed: int | None = None,
    manual_clock: Time | None = None,
    clock: Clock = real_time,
    progress: Progress | None = None,
) -> League:
    """Make a league. With `manual_clock` it starts at that time and moves only when it is advanced."""
    return found(location, rules, timezone, first_season, seed, manual_clock, clock, progress, demo=False)


@typed
def import_log(
    location: Location,
    file: str | os.PathLike[str],
    *,
    clock: Clock = real_time,
    progress: Progress | None = None,
) -> League:
    """Make a league from what `League.export_log` saved: all of it, or nothing."""
    from season.operations import copies

    return League(copies.import_log(location, file, WIRING, clock, progress))


def with_progress(league: League, progress: Progress) -> League:
    """The same league, whose long work reports to `progress`, which may stop it by raising."""
    return League(replace(league._handle, progress=progress))


def found(
    location: Location,
    rules: Source,
    timezone: str | None,
    first_season: int | None,
    seed: int | None,
    manual_clock: Time | None,
    clock: Clock,
    progress: Progress | None,
    *,
    demo: bool,
) -> League:
    """A demo takes the place of an earlier demo, and of nothing else."""
    book = files.rulebook.load_rulebook(rules)
    zone = files.rulebook.find_zone(timezone or book.timezone)
    check_range(1, 10**6, first_season=first_season)
    check_range(-(2**63), 2**64, seed=seed)
    created = LeagueCreated(
        timezone=zone.key,
        seed=secrets.randbits(63) if seed is None else seed,
        first_season=first_season or book.first_season,
        manual_clock=manual_clock is not None,
        demo=demo,
    )
    if not book.islands_in(created.first_season):
        raise BadRulebook(
            "{book!r} has no island in season {season}", book=book.name, season=created.first_season
        )
    at = clock().astimezone(UTC) if manual_clock is None else moment_in(zone, manual_clock)
    handle = Handle(Database(location, create=True), WIRING, clock, progress)
    try:
        with handle.runner.founding(lambda db: _make_room(db, handle.database.name, demo)) as tx:
            commands.clock.found(tx, created, book, at)
    except BaseException:
        handle.database.close()
        raise
    return League(handle)


def _make_room(db: Connection, name: str, demo: bool) -> None:
    if not stored_format(db, name):
        return
    if not demo or not db.execute(select(league.c.demo & league.c.manual_clock)).scalar():
        what = phrase("a league that is not a demo") if demo else phrase("a league")
        raise LeagueExists(
            "{name} already holds {what}, which is never overwritten; name another with --db",
            name=name,
            what=what,
        )
    everything = MetaData()
    everything.reflect(db)
    everything.drop_all(db)
