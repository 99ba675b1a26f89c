"""A preview of any commands: they are done in one transaction, which is looked at and then rolled back."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from hashlib import sha256
from typing import Any, TypeVar

from season.api.doors.edits import Edits, between
from season.api.league import League
from season.engine.answers import Outcome
from season.engine.calls import Call
from season.engine.handle import Handle, Time
from season.engine.transaction import Writing
from season.league.answers import Correction, OutOfDate
from season.league.commands import clock
from season.league.commands.previews import events_since, promised
from season.league.inputs import Terms
from season.league.rows import FixtureRow, RoundRow
from season.league.stored import open_islands

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Foreseen(Correction):
    dates: tuple[RoundRow, ...] = ()
    """The rounds that get a date, or another one."""
    opened: tuple[FixtureRow, ...] = ()
    """The battlefields that come to wait for a result, or get another time."""
    edits: Edits = field(default_factory=Edits)


@dataclass(frozen=True)
class _Deed:
    # A retry is known by its arguments' `repr`, and a function's holds its address.
    do: Callable[[League], Outcome] = field(repr=False)
    outer: Handle = field(repr=False)

    def within(self, tx: Writing) -> League:
        class Within(Handle):
            def read(self, call: Any, /, *args: Any, **kwargs: Any) -> Any:  # type: ignore[override]
                return call(tx, *args, **kwargs)

            write = read  # type: ignore[assignment]

            def share(self, call: Call[T]) -> T:
                call.actor = tx.actor
                prepared = (call.prepare(tx, [call]),) if call.prepare else ()
                return call.command(tx, *call.arguments, *prepared)

        return League(Within(self.outer.database, self.outer.wiring, self.outer.clock))


def foresee(league: League, do: Callable[[League], Outcome], look: Callable[[League, Foreseen], T]) -> T:
    """`look` is handed the league as it would be. Writers wait for it."""
    deed = _Deed(do, league._handle)
    return league._handle.try_out(lambda tx: look(deed.within(tx), _done(tx, deed)))


def carry_out(league: League, do: Callable[[League], Outcome], version: str | None) -> Outcome:
    """Refused unless it does what was foreseen under this `version`."""
    return league._handle.write(_carry_out, _Deed(do, league._handle), version)


def turn_clock(league: League, to: Time) -> Outcome:
    """`League.advance` commits each step by itself. This is the same for `foresee` and `carry_out`."""

    def turn(tx: Writing) -> Outcome:
        before = tx.present
        clock.turn(tx, moment)
        tx.do_due_steps()
        return Outcome(int(tx.present != before), "")

    moment = league._handle.moment(to)
    return league._handle.write(turn)


def _carry_out(tx: Writing, deed: _Deed, version: str | None) -> Outcome:
    done = _done(tx, deed)
    if done.version != version:
        raise OutOfDate("this would no longer do what its preview showed; look at it again")
    return Outcome(done.changed, done.summary, done.notes)


def _done(tx: Writing, deed: _Deed) -> Foreseen:
    league = deed.within(tx)

    def do() -> Correction:
        done = deed.do(league)
        # A transaction reads the league's row once, and the deed may have changed its rulebook.
        vars(tx).pop("about", None)
        return Correction(done.changed, done.summary, done.notes)

    def ahead() -> tuple[dict[object, RoundRow], dict[object, FixtureRow]]:
        seasons = [row.season for row in league.seasons() if row.state != "closed"]
        rounds = (row for number in seasons for row in league.calendar(season=number) if row.ends)
        return (
            # By the day, since a period that begins now ends a little later each second.
            {(row.round, row.ends and row.ends.date()): row for row in rounds},
            {(row.battlefield, row.clubs, row.starts): row for row in league.fixtures(open=True)},
        )

    was, head = ahead(), tx.head
    done = promised(tx, open_islands(tx), Terms("a preview"), do)
    now = ahead()
    dates = {key: row for key, row in now[0].items() if key not in was[0]}
    opened = {key: row for key, row in now[1].items() if key not in was[1]}
    # Nothing is committed yet, so any other transaction reads the league as it was.
    edits = between(League(deed.outer), league, events_since(tx, head))
    # Its events hold the time at which they are written, so the version goes by what is shown.
    shown = replace(done, summary="", notes=(), version=""), list(dates), list(opened), edits.promise()
    parts = {part.name: getattr(done, part.name) for part in fields(done)}
    parts["version"] = sha256(repr(shown).encode()).hexdigest()[:16]
    return Foreseen(**parts, dates=tuple(dates.values()), opened=tuple(opened.values()), edits=edits)
