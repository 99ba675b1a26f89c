"""Founding a league with its entrants and its first season, all at once or not at all.

It is built in a scratch file, and only its finished log goes to the league's own database.
"""

import hmac
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta
from hashlib import sha256
from pathlib import Path
from tempfile import gettempdir

from domain.errors import Problem, Refusal
from season.api.doors import access
from season.api.league import League, Location, create, import_log
from season.engine.answers import Outcome
from season.engine.scratch import scratch_file
from season.engine.store.database import Database
from season.engine.store.errors import LeagueExists as LeagueExists
from season.engine.store.format import stored_format
from season.engine.transaction import real_time
from season.files.columns import refusal
from season.files.rulebook import as_toml as as_toml
from season.files.rulebook import find_zone as find_zone
from season.files.rulebook import zone_names as zone_names
from season.files.source import ReadOptions, Upload
from season.files.table import read_table
from season.league import inputs
from season.league.answers import OutOfDate
from season.league.inputs import ClubInput, FixtureInput

FOUNDER = "organiser"
"""The name of the first key."""


@dataclass(frozen=True)
class Plan:
    rules: Upload
    seed: int
    clubs: tuple[ClubInput, ...] = ()
    fixtures: tuple[FixtureInput, ...] = ()
    begins: str = ""
    """As for `League.schedule`; by default at once."""
    held: bool = False
    """The first season waits for the organiser."""
    manual_clock: bool = False
    private: bool = False


@dataclass(frozen=True)
class Rehearsal:
    league: League
    """At its first draw, where that needs no sign-ups."""
    version: str
    notes: list[str]


def is_vacant(location: Location) -> bool:
    """Whether a league could be founded there. Asking makes no file."""
    with closing(Database(location, create=True)) as database:
        if database.path and not database.path.exists():
            return True
    with closing(Database(location)) as database, database.reading() as db:
        return not stored_format(db, database.name)


def place_name(location: Location) -> str:
    """Without its password."""
    with closing(Database(location, create=True)) as database:
        return database.name


def read_clubs(source: Upload, options: ReadOptions) -> tuple[list[ClubInput], tuple[Problem, ...]]:
    """The rows of a table or of a bare list of names, and the notes on them."""
    sheet = read_table(source, inputs.CLUBS, options, bare=True)
    if sheet.problems:
        raise refusal(sheet.problems, sheet.notes)
    return sheet.rows, sheet.notes


def import_clubs(league: League, source: Upload, options: ReadOptions) -> Outcome:
    rows, notes = read_clubs(source, options)
    done = league.import_clubs(rows)
    return replace(done, notes=(*done.notes, *(note.phrase for note in notes)))


def read_fixtures(source: Upload, options: ReadOptions) -> tuple[list[FixtureInput], tuple[Problem, ...]]:
    sheet = read_table(source, inputs.FIXTURES, options)
    if sheet.problems:
        raise refusal(sheet.problems, sheet.notes)
    return sheet.rows, sheet.notes


def founders_key(secret: str) -> str:
    """It follows from a browser's own secret, so that an answer which is lost does not lock the founder out."""
    return f"glk_{hmac.new(secret.encode(errors='replace'), b'key', sha256).hexdigest()}"


def check(plan: Plan) -> None:
    """Refuses what is wrong with a plan so far, though it may still lack entrants."""
    with _built(replace(plan, held=True), manual_clock=True):
        pass


@contextmanager
def rehearsed(plan: Plan) -> Iterator[Rehearsal]:
    """The league that the plan makes, to look at. Nothing of it is kept."""
    with _built(plan, manual_clock=True) as (league, notes, _):
        version, book = _version(plan, league), league.rulebook()
        first = book.islands[0].stages[0]
        if plan.held and not plan.begins:
            # It may well have too few entrants as yet.
            with suppress(Refusal):
                league.start()
        elif not book.calendar.dated:
            league.advance(plan.begins or None)
        elif first.head_to_head and first.enter == "all" and not plan.fixtures:
            league.advance(min((row.draw for row in league.calendar() if row.draw), default=None))
        yield Rehearsal(league, version, notes)


def found(location: Location, plan: Plan, key: str, version: str) -> None:
    """`version` is that of the rehearsal that was shown."""
    with _built(plan, manual_clock=plan.manual_clock) as (league, _, folder):
        if version != _version(plan, league):
            raise OutOfDate("the league would no longer be what its preview showed; look at it again")
        access.add_key(league, FOUNDER, "admin", key=key)
        access.set_private(league, plan.private)
        league.export_log(folder / "log")
        import_log(location, folder / "log").close()


@contextmanager
def _built(plan: Plan, *, manual_clock: bool) -> Iterator[tuple[League, list[str], Path]]:
    # On a clock that begins before them, the matches of a list are recorded when they were played.
    days = [datetime.combine(row.date, time(), UTC) for row in plan.fixtures if row.date]
    earliest = min([real_time(), *(day - timedelta(days=1) for day in days)])
    with (
        scratch_file(Path(gettempdir()), "season-founding-") as file,
        create(
            file, rules=plan.rules, seed=plan.seed, manual_clock=earliest if manual_clock or days else None
        ) as made,
    ):
        league = made.acting(actor=f"key:{FOUNDER}")
        notes = [*league.import_clubs(plan.clubs).notes]
        if plan.fixtures:
            notes += league.import_fixtures(plan.fixtures).notes
            if days and not plan.manual_clock:
                league.advance(real_time())
                league.go_live()
        elif plan.begins:
            league.schedule(plan.begins)
        elif not plan.held:
            league.start()
        yield league, notes, file.parent


def _version(plan: Plan, league: League) -> str:
    dates = [(row.round, row.ends) for row in league.calendar()] if league.seasons() else []
    # The length of a period that keeps to no hour depends on the second in which it begins.
    days = [(name, ends and ends.date()) for name, ends in dates]
    return sha256(repr((plan, plan.rules.data, days)).encode()).hexdigest()[:16]
