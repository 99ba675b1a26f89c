"""The kinds of refusal. Each area names its own after the rule broken."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import islice

from domain.phrases import phrase, recalled, series

# Past these, a message is no longer read and a suggestion takes too long to find.
PROBLEMS_SHOWN = 100
NAMES_SEARCHED = 5_000


class Refusal(Exception):
    """A request that was not carried out and changed nothing. The message says why, and what to do."""

    def __init__(self, *args: object, **values: object) -> None:
        """With `values`, the message is their template."""
        super().__init__(*([phrase(str(args[0]), **values)] if values else args))

    def __str__(self) -> str:
        return str(self.phrase)

    @property
    def phrase(self) -> str:
        """The message, in the form that can be translated."""
        own = self.args[0] if len(self.args) == 1 else None
        return recalled(own if isinstance(own, str) else super().__str__())

    @property
    def code(self) -> str:
        """A stable name for programs: `SignupClosed` is `signup-closed`."""
        return re.sub(r"(?<!^)(?=[A-Z])", "-", type(self).__name__).lower()


class NotFound(Refusal):
    """The request names something that does not exist."""


class Banned(Refusal):
    """A ban keeps this member or club from it."""


@dataclass(frozen=True, slots=True)
class Problem:
    """One fault in some input, and its place, such as `clubs.csv, line 7`."""

    where: str
    cause: str
    code: str = field(default="bad-input", compare=False)
    """That of the rule that it breaks."""

    def __str__(self) -> str:
        return str(self.phrase)

    @property
    def phrase(self) -> str:
        return phrase("{where}: {cause}", where=self.where, cause=self.cause) if self.where else self.cause


class BadInput(Refusal):
    """Input with one or more faults, all of them in `problems`."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    @property
    def phrase(self) -> str:
        lines = [problem.phrase for problem in self.problems[:PROBLEMS_SHOWN]]
        if len(self.problems) > PROBLEMS_SHOWN:
            lines.append(phrase("and {count} more", count=len(self.problems) - PROBLEMS_SHOWN))
        return series(lines, "\n")


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """` (did you mean 'x'?)` for the nearest known word, or nothing."""
    by_folded = {name.casefold(): name for name in islice(known, NAMES_SEARCHED)}
    nearest = get_close_matches(word.casefold()[:200], by_folded, n=1)
    return phrase(" (did you mean {meant!r}?)", meant=by_folded[nearest[0]]) if nearest else ""
