"""What a league can be told. Each call is all or nothing, and is durable when it returns."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, TypeVar

from domain.text import one_by_one
from season import files
from season.api import calls
from season.api.queries import Queries
from season.engine import replay
from season.engine.answers import Advance, Outcome
from season.engine.handle import Time
from season.files.columns import Table
from season.files.source import ReadOptions, Source, Upload
from season.league import commands, inputs
from season.league.answers import Correction
from season.league.inputs import Choice as Choice
from season.league.inputs import Sheet, Terms
from season.league.rows import Status

T = TypeVar("T")
Answer = TypeVar("Answer", bound=Outcome)
Rows = Source | Iterable[T]
"""A CSV, TSV, xlsx or JSON file, or the rows themselves."""
_AUTO = ReadOptions()


def _sheet(rows: Rows[T], table: Table[T], options: ReadOptions) -> Sheet[T]:
    if isinstance(rows, str | os.PathLike | Upload):
        return files.table.read_table(rows, table, options)
    return Sheet(list(rows))


def _noted(outcome: Answer, *sheets: Sheet[Any] | None) -> Answer:
    notes = (note.phrase for sheet in sheets if sheet for note in sheet.notes)
    return replace(outcome, notes=(*outcome.notes, *notes))


def is_a_date(given: Time) -> bool:
    return len(str(given).strip()) <= len("YYYY-MM-DD")


class Commands(Queries):
    def import_clubs(self, rows: Rows[inputs.ClubInput], *, options: ReadOptions = _AUTO) -> Outcome:
        """Register clubs, or update those that are known."""
        sheet = _sheet(rows, inputs.CLUBS, options)
        return _noted(self._handle.write(commands.clubs.import_clubs, sheet), sheet)

    def update_club(
        self,
        club: str,
        *,
        name: str | None = None,
        region: str | None = None,
        auto_signup: bool | None = None,
        seed: int | None = None,
        group: str | None = None,
    ) -> Outcome:
        """None leaves a detail as it is. The seed 0, and the region or group "", clear them."""
        # Passed only when given, since stored retry receipts hash the arguments.
        more = () if seed is None and group is None else (seed, group)
        return self._handle.write(commands.clubs.update_club, club, name, region, auto_signup, *more)

    def disband(self, *clubs: str) -> Outcome:
        return self._handle.write(commands.clubs.disband, one_by_one(clubs))

    def import_members(self, rows: Rows[inputs.MemberInput], *, options: ReadOptions = _AUTO) -> Outcome:
        """Add or update members. One who is in another club is transferred."""
        sheet = _sheet(rows, inputs.MEMBERS, options)
        return _noted(self._handle.write(commands.members.import_members, sheet), sheet)

    def remove_members(self, *members: str) -> Outcome:
        return self._handle.write(commands.members.remove_members, one_by_one(members))

    def pick_roster(self, club: str, members: Iterable[str]) -> Outcome:
        """Picking nobody goes back to the strongest."""
        return self._handle.write(commands.members.pick_roster, club, tuple(members))

    def schedule(self, month: Time, *, months: int = 1, seasons: int | None = None) -> Outcome:
        """Schedule seasons from `month`, written YYYY-MM, or from a date or time. `months` counts them too."""
        when, count = self._month_or_moment(month), months if seasons is None else seasons
        if isinstance(when, str):
            return self._handle.write(commands.planning.schedule, when, count)
        return self._handle.write(commands.planning.schedule_at, when, count)

    def _month_or_moment(self, given: Time) -> str | datetime:
        is_month = isinstance(given, str) and not re.match(r"\s*\d{4}-\d\d-\d", given)
        return str(given) if is_month else self._handle.moment(given)

    def start(self) -> Outcome:
        """Open the next season now. One with dates gets the first that are still to come."""
        return self._handle.write(commands.starting.start)

    def use_rules(
        self,
        rules: Source,
        *,
        reason: str = "a new rulebook",
        dry_run: bool = False,
        moves: Mapping[str, str] | None = None,
        version: str | None = None,
    ) -> Correction:
        """Adopt a rulebook from the next season that opens.

        `moves` says where the clubs go of each island that it does away with: `{"bronze": "copper"}`.
        """
        run = self._handle.try_out if dry_run else self._handle.write
        # Passed only when given, since stored retry receipts hash the arguments.
        more = (dict(moves or {}), version) if moves or version is not None else ()
        return run(commands.rulebooks.adopt, files.rulebook.load_rulebook(rules), Terms(reason).reason, *more)

    def sign_up(self, *clubs: str) -> list[Status]:
        """Each for the round that is open to it, which is the answer."""
        return self._handle.share(calls.signup(self._handle, one_by_one(clubs), True))

    def sign_up_all(self) -> Outcome:
        return self._handle.write(commands.signups.everyone, True)

    def withdraw(self, *clubs: str) -> list[Status]:
        return self._handle.share(calls.signup(self._handle, one_by_one(clubs), False))

    def withdraw_all(self) -> Outcome:
        return self._handle.write(commands.signups.everyone, False)

    def advance(self, to: Time | None = None) -> Advance:
        """Do every step that is due, in order, after turning a manual clock to `to`."""
        from season.engine.runner import Steps

        steps, moment = Steps(), None if to is None else self._handle.moment(to)
        if moment:
            self._handle.runner.run(lambda tx: commands.clock.turn(tx, moment), steps=steps)
        else:
            self._handle.runner.catch_up(steps)
        now, failed = self.health(patience=timedelta.max), tuple(steps.failed.values())
        told = {(item.subject, item.state) for item in failed}
        waiting = (*failed, *(item for item in now.waiting if (item.subject, item.state) not in told))
        return Advance(now.now, now.next_due, now.next_step, waiting, tuple(steps.done))

    def go_live(self) -> Outcome:
        """Leave the manual clock for the real one, for good."""
        return self._handle.write(commands.clock.go_live)

    def import_results(
        self,
        rows: Rows[inputs.ResultInput | inputs.MatchInput],
        *,
        figures: Rows[inputs.FigureInput] | None = None,
        options: ReadOptions = _AUTO,
    ) -> Outcome:
        members = None if figures is None else _sheet(figures, inputs.FIGURES, options)
        results = _sheet(rows, inputs.RESULTS, options)
        return _noted(self._handle.share(calls.results(self._handle, results, members)), results, members)

    def import_figures(
        self,
        rows: Rows[inputs.FigureInput],
        *,
        reason: str | None = None,
        dry_run: bool = False,
        version: str | None = None,
        options: ReadOptions = _AUTO,
    ) -> Correction:
        """Members' figures for finished battlefields. With a `reason` they replace earlier ones."""
        sheet = _sheet(rows, inputs.FIGURES, options)
        run = self._handle.try_out if dry_run else self._handle.write
        # Stored retry receipts hash the arguments, which had no version.
        return _noted(
            run(commands.results.import_figures, sheet, reason, *([version] if version else [])), sheet
        )

    def import_history(
        self, rows: Rows[inputs.PlacingInput | inputs.MatchInput], *, options: ReadOptions = _AUTO
    ) -> Outcome:
        """One whole past season, which becomes the next season and is closed."""
        sheet = _sheet(rows, inputs.HISTORY, options)
        return _noted(self._handle.write(commands.history.import_history, sheet), sheet)

    def amend(
        self,
        rows: Rows[inputs.ResultInput | inputs.MatchInput],
        *,
        reason: str,
        published: Choice | None = None,
        dry_run: bool = False,
        version: str | None = None,
        options: ReadOptions = _AUTO,
    ) -> Correction:
        """Replace results. Like every correction it raises `AlreadyPublished` if it would change a draw, a cut or
        a move, unless `published` says what to do about that, and `OutOfDate` unless it does what the dry run
        with this `version` showed."""
        sheet = _sheet(rows, inputs.RESULTS, options)
        return _noted(
            self._correct(commands.corrections.amend, Terms(reason, published, dry_run, version), sheet),
            sheet,
        )

    def void(
        self,
        *battlefields: str,
        reason: str,
        published: Choice | None = None,
        dry_run: bool = False,
        version: str | None = None,
    ) -> Correction:
        return self._correct(
            commands.corrections.void, Terms(reason, published, dry_run, version), one_by_one(battlefields)
        )

    def disqualify(
        self,
        club: str,
        *battlefields: str,
        reason: str,
        season: int | None = None,
        published: Choice | None = None,
        dry_run: bool = False,
        version: str | None = None,
    ) -> Correction:
        """In the battlefields named, else in all that it has finished in the open season, else the latest."""
        terms = Terms(reason, published, dry_run, version)
        return self._correct(commands.corrections.disqualify, terms, club, one_by_one(battlefields), season)

    def adjust(
        self,
        club: str,
        points: inputs.Number,
        *,
        reason: str,
        season: int | None = None,
        published: Choice | None = None,
        dry_run: bool = False,
        version: str | None = None,
    ) -> Correction:
        """Add or deduct points. Every call counts, so give a retry key where it might be sent twice."""
        sheet = Sheet([inputs.AdjustmentInput(club, points, reason)])
        return self._correct(
            commands.corrections.adjust, Terms(reason, published, dry_run, version), sheet, season, False
        )

    def draw_lots(
        self,
        *clubs: str,
        reason: str,
        season: int | None = None,
        published: Choice | None = None,
        dry_run: bool = False,
        version: str | None = None,
    ) -> Correction:
        """Record the order of these clubs, the best first, for a table that goes by `lots`."""
        terms = Terms(reason, published, dry_run, version)
        return self._correct(commands.corrections.draw_lots, terms, one_by_one(clubs), season)

    def import_adjustments(
        self,
        rows: Rows[inputs.AdjustmentInput],
        *,
        season: int | None = None,
        published: Choice | None = None,
        dry_run: bool = False,
        version: str | None = None,
        options: ReadOptions = _AUTO,
    ) -> Correction:
        """Rows that the season already has are passed over."""
        sheet, terms = (
            _sheet(rows, inputs.ADJUSTMENTS, options),
            Terms("adjustments", published, dry_run, version),
        )
        return _noted(self._correct(commands.corrections.adjust, terms, sheet, season, True), sheet)

    def postpone(
        self,
        round_or_battlefield: str,
        to: Time,
        *,
        reason: str,
        with_later: bool = False,
        dry_run: bool = False,
        version: str | None = None,
    ) -> Correction:
        """`to` is the new start; a date alone keeps the time of day. `with_later` moves the later rounds as much."""
        terms, start = Terms(reason, None, dry_run, version), self._handle.moment(to)
        return self._correct(
            commands.postponing.postpone, terms, round_or_battlefield, start, is_a_date(to), with_later
        )

    def postpone_season(
        self, season: int, month: Time, *, reason: str, dry_run: bool = False, version: str | None = None
    ) -> Correction:
        """To a later `month`, written YYYY-MM, or to a date or time."""
        terms, when = Terms(reason, None, dry_run, version), self._month_or_moment(month)
        return self._correct(commands.postponing.postpone_season, terms, season, when)

    def acknowledge(self, consumer: str, cursor: str) -> Outcome:
        """`consumer` has paid every grant up to and including the one with this cursor."""
        return self._handle.write(commands.collecting.acknowledge, consumer, cursor)

    def replay(self) -> Outcome:
        """Rebuild every projection from the events."""
        with self._handle.runner.writing() as tx:
            outcome = replay.replay(tx)
            tx.commit()
        return outcome

    def _correct(self, command: Callable[..., Correction], terms: Terms, *args: Any) -> Correction:
        return (self._handle.try_out if terms.dry_run else self._handle.write)(command, *args, terms=terms)
