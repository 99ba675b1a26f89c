"""For a server, whose requests have no thread each: calls that it gathers, and then has done together."""

from collections.abc import Sequence
from typing import Any

from domain.battle.actions import Action
from season.api import calls
from season.api.league import League
from season.battles.answers import Acted
from season.engine.answers import Outcome
from season.engine.calls import Call as Call
from season.engine.calls import how_many_fit as how_many_fit
from season.league.answers import Scored
from season.league.inputs import FigureInput, MatchInput, ResultInput, ScoreInput, Sheet
from season.league.rows import Status


def signup(league: League, club: str, *, coming: bool) -> Call[list[Status]]:
    return calls.signup(league._handle, (club,), coming)


def results(
    league: League, rows: list[ResultInput | MatchInput], figures: list[FigureInput] | None
) -> Call[Outcome]:
    return calls.results(league._handle, Sheet(rows), None if figures is None else Sheet(figures))


def score(league: League, row: ScoreInput) -> Call[Scored]:
    return calls.score(league._handle, row)


def scores(league: League, rows: list[ScoreInput]) -> Call[list[Scored]]:
    return calls.scores(league._handle, rows)


def action(league: League, battlefield: str, action: Action) -> Call[Acted]:
    return league.battles._action(battlefield, action)


def do(league: League, group: Sequence[Call[Any]]) -> None:
    league._handle.runner.group_commit.run(group)
