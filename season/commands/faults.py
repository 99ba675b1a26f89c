"""Gathering every fault of an import, so that one message gives them all."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from domain.errors import BadInput, Problem, Refusal
from season.inputs import Located, Sheet


class Faults:
    def __init__(self, *sheets: Sheet[Any]) -> None:
        self.problems = [problem for sheet in sheets for problem in sheet.problems]
        self._alone: Refusal | None = None

    def add(self, row: Located, cause: str) -> None:
        self.problems.append(Problem(row.where, cause))

    @contextmanager
    def at(self, row: Located) -> Iterator[None]:
        """A refusal in the block becomes a fault of this row."""
        try:
            yield
        except Refusal as refusal:
            self.problems.append(Problem(row.where, str(refusal), refusal.code))
            self._alone = None if row.where else refusal

    def raise_any(self) -> None:
        # A program that sent one thing gets the error that is named for the rule.
        if self._alone and len(self.problems) == 1:
            raise self._alone
        if self.problems:
            raise BadInput(*sorted(self.problems, key=_in_file_order))


def _in_file_order(problem: Problem) -> int:
    line = re.search(r"(\d+)\D*$", problem.where)
    return int(line[1]) if line else 0
