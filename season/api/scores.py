"""Running scores, for a rulebook of cohorts."""

from collections.abc import Iterable

from domain.text import one_by_one
from season.api import calls
from season.api.commands import _AUTO, Choice, Commands, Rows, _noted, _sheet
from season.engine.answers import Outcome
from season.engine.handle import Time, check_range
from season.files.source import ReadOptions
from season.league import commands, inputs, queries
from season.league.answers import Correction, Scored
from season.league.inputs import Number, ScoreInput, Terms
from season.league.rows import ScoreRow


class Scores(Commands):
    def submit_score(
        self,
        club: str | None,
        score: Number,
        *,
        key: str | None = None,
        at: Time | None = None,
        member: str | None = None,
        region: str | None = None,
    ) -> Scored:
        """Count one score in the open season. One that is sent again under its `key` is not counted again."""
        row = ScoreInput(club, score, key, at, member, region)
        return self._handle.share(calls.score(self._handle, row))

    def submit_scores(self, rows: Iterable[ScoreInput]) -> list[Scored]:
        """An answer for each row, in their order. One that is refused says so, and holds up no other."""
        return self._handle.share(calls.scores(self._handle, rows))

    def import_scores(self, rows: Rows[ScoreInput], *, options: ReadOptions = _AUTO) -> Outcome:
        """All or nothing. A season takes the same rows only once."""
        sheet = _sheet(rows, inputs.SCORES, options)
        return _noted(self._handle.write(commands.scores.import_scores, sheet), sheet)

    def take_back_scores(
        self,
        *scores: str,
        reason: str,
        club: str | None = None,
        season: int | None = None,
        published: Choice | None = None,
        dry_run: bool = False,
        version: str | None = None,
    ) -> Correction:
        """Those with these ids or keys, and all of `club`'s in `season`: by default the open one, else the latest."""
        terms = Terms(reason, published, dry_run, version)
        return self._correct(commands.taking_back.take_back, terms, one_by_one(scores), club, season)

    def scores(
        self,
        *,
        season: int | None = None,
        club: str | None = None,
        group: str | None = None,
        key: str | None = None,
        after: str | None = None,
        limit: int | None = None,
    ) -> list[ScoreRow]:
        """Submissions, in the order in which they were taken. `after` is the id of the last one seen."""
        check_range(1, limit=limit)
        return self._handle.read(queries.scores.listing, season, club, group, key, after, limit)
