"""The kinds of refusal. Each area names its own after the rule broken."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import islice

# Past these, a message is no longer read and a suggestion takes too long to find.
PROBLEMS_SHOWN = 100
NAMES_SEARCHED = 5_000


class Refusal(Exception):
    """A request that was not carried out and changed nothing. The message says why, and what to do."""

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
        return f"{self.where}: {self.cause}" if self.where else self.cause


class BadInput(Refusal):
    """Input with one or more faults, all of them in `problems`."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[:PROBLEMS_SHOWN]]
        if len(self.problems) > PROBLEMS_SHOWN:
            lines.append(f"and {len(self.problems) - PROBLEMS_SHOWN} more")
        return "\n".join(lines)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """` (did you mean 'x'?)` for the nearest known word, or nothing."""
    by_folded = {name.casefold(): name for name in islice(known, NAMES_SEARCHED)}
    nearest = get_close_matches(word.casefold()[:200], by_folded, n=1)
    return f" (did you mean {by_folded[nearest[0]]!r}?)" if nearest else ""
