"""Gathering every fault of an import, so that one message gives them all."""

import re
from collections.abc import Mapping
from typing import Any, Self

from domain.errors import Problem, Refusal
from domain.league.scoring import BadResult
from season.files.columns import refusal
from season.league.inputs import Located, Sheet


class Faults:
    def __init__(self, *sheets: Sheet[Any]) -> None:
        self.problems = [problem for sheet in sheets for problem in sheet.problems]
        self._notes = [note for sheet in sheets for note in sheet.notes]
        self._alone: Refusal | None = None
        self._row = Located()
        self._by_club: Mapping[str, Located] | None = None

    def add(self, row: Located, cause: str) -> None:
        self.problems.append(Problem(row.where, cause))

    def at(self, row: Located, by_club: Mapping[str, Located] | None = None) -> Self:
        """A refusal in the `with` block becomes a fault of this row, or of the row of the club that it blames."""
        self._row, self._by_club = row, by_club
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> bool:
        if not isinstance(error, Refusal):
            return False
        if self._by_club and isinstance(error, BadResult) and error.club:
            self._row = self._by_club[error.club]
        self.problems.append(Problem(self._row.where, error.phrase, error.code))
        self._alone = None if self._row.where else error
        return True

    def raise_any(self) -> None:
        # A program that sent one thing gets the error that is named for the rule.
        if self._alone and len(self.problems) == 1:
            raise self._alone
        if self.problems:
            raise refusal(sorted(self.problems, key=_in_file_order), self._notes)


def _in_file_order(problem: Problem) -> int:
    line = re.search(r"(\d+)\D*$", problem.where)
    return int(line[1]) if line else 0
