"""Matches, one at a time or as a published list."""

from season.api.commands import _AUTO, Commands, Rows, _noted, _sheet
from season.engine.answers import Outcome
from season.files.source import ReadOptions
from season.league import commands
from season.league.answers import Reported
from season.league.inputs import FIXTURES, FixtureInput, MatchInput, Number, Status

Score = Number | Status | None
"""A number, `no-show` or `disqualified`. A side whose opponent has a status needs no score."""


def match_of(
    club: str,
    score: Score,
    other: str,
    other_score: Score,
    *,
    extra_time: bool = False,
    penalties: tuple[int, int] | None = None,
    fair_play: tuple[Number, Number] | None = None,
    battlefield: str | None = None,
) -> MatchInput:
    made = [None if isinstance(side, str) else side for side in (score, other_score)]
    status = [side if isinstance(side, str) else None for side in (score, other_score)]
    (kicks, other_kicks), (fair, other_fair) = penalties or (None, None), fair_play or (None, None)
    return MatchInput(
        *(club, other, made[0], made[1]),
        extra_time=extra_time,
        home_penalties=kicks,
        away_penalties=other_kicks,
        home_fair_play=fair,
        away_fair_play=other_fair,
        home_status=status[0],
        away_status=status[1],
        battlefield=battlefield,
    )


class Reporting(Commands):
    def report(
        self,
        club: str,
        score: Score,
        other: str,
        other_score: Score,
        *,
        extra_time: bool = False,
        penalties: tuple[int, int] | None = None,
        fair_play: tuple[Number, Number] | None = None,
        battlefield: str | None = None,
        dry_run: bool = False,
    ) -> Reported:
        """The result of the open match between two clubs. Of several, it is one with `club` at home, else the earliest.

        Pairs are in the order of the clubs. To put a result right, give `amend` a `MatchInput`.
        """
        row = match_of(
            *(club, score, other, other_score),
            extra_time=extra_time,
            penalties=penalties,
            fair_play=fair_play,
            battlefield=battlefield,
        )
        return (self._handle.try_out if dry_run else self._handle.write)(commands.reporting.report, row)

    def import_fixtures(
        self,
        rows: Rows[FixtureInput],
        *,
        island: str | None = None,
        complete: bool | None = None,
        options: ReadOptions = _AUTO,
    ) -> Outcome:
        """Open the next season with the matches of a published list, played or not, or bring it up to date.

        `complete` says whether the list has all its matches. By default, one that has only results, and fewer than
        the format needs, has not, and its season stays open.
        """
        sheet = _sheet(rows, FIXTURES, options)
        return _noted(self._handle.write(commands.lists.import_fixtures, sheet, island, complete), sheet)
