"""The commands that come in crowds, each as a call that can share its reads and its commit with others."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from season.engine.answers import Outcome
from season.engine.handle import Handle
from season.league import commands
from season.league.answers import Scored
from season.league.inputs import FigureInput, MatchInput, ResultInput, ScoreInput, Sheet
from season.league.rows import Status

if TYPE_CHECKING:
    from season.engine.calls import Call


def signup(handle: Handle, clubs: tuple[str, ...], coming: bool) -> "Call[list[Status]]":
    command = commands.signups.sign_up if coming else commands.signups.withdraw
    return handle.call(command, clubs, prepare=commands.signups.Desk, rows=len(clubs))


def results(
    handle: Handle, sheet: Sheet[ResultInput | MatchInput], figures: Sheet[FigureInput] | None
) -> "Call[Outcome]":
    rows = len(sheet.rows) + (len(figures.rows) if figures else 0)
    prepare = commands.results.for_all
    return handle.call(commands.results.import_results, sheet, figures, prepare=prepare, rows=rows)


def score(handle: Handle, row: ScoreInput) -> "Call[Scored]":
    return handle.call(commands.scores.submit_one, row, prepare=commands.scores.count_all)


def scores(handle: Handle, given: Iterable[ScoreInput]) -> "Call[list[Scored]]":
    rows = list(given)
    return handle.call(commands.scores.submit, rows, prepare=commands.scores.count_all, rows=len(rows))
