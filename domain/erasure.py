"""The record of an erasure, and how a person is taken out of what people wrote."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import quote

from domain.aggregate import Aggregate
from domain.events import REWRITES, Event
from domain.people import PersonId

# A letter or digit of a script that parts its words. Thai, Chinese, Japanese and Korean run on into a name.
_LETTER = r"[^\W_\u0e00-\u0eff\u1100-\u11ff\u2e80-\ud7ff\uf900-\ufaff\U00020000-\U0003ffff]"
# A word this long does not turn up within another by chance.
_LONG = 8


class MemberErased(Event, topic="member.erased.v1"):
    stand_in: PersonId
    trace: str
    """Where the log first named the person, by which they are found again in a backup."""
    reason: str | None = None

    def public(self) -> dict[str, Any]:
        return {"stand_in": self.stand_in}


@dataclass
class Erasures(Aggregate):
    """It only records, so it is never loaded."""

    kind = "erasures"

    def note(self, stand_in: str, trace: str, reason: str | None, at: datetime) -> None:
        self.record_beside(REWRITES, MemberErased(stand_in=stand_in, trace=trace, reason=reason), at)


def is_number(word: str) -> bool:
    """One that a sentence may well hold as a count, a score or a date."""
    return len(word) < 6 and not any(map(str.isalpha, word))


def is_too_common(word: str) -> bool:
    return is_number(word) or len(word) == 1 or (len(word) == 2 and word.isascii() and word.isalpha())


def spellings(word: str) -> set[str]:
    """As it is typed, quoted in a message, and written in a grant's key."""
    return {word, repr(word)[1:-1], quote(word, safe="")}


def as_words(words: Iterable[str]) -> re.Pattern[str]:
    """Finds any of them in either case, the longest first, but not within a longer word."""

    def whole(word: str) -> str:
        before = f"(?<!{_LETTER})" if re.match(_LETTER, word) else ""
        after = f"(?!{_LETTER})" if re.match(_LETTER, word[-1]) else ""
        return f"{before}{re.escape(word)}{after}"

    return re.compile("|".join(map(whole, sorted(words, key=len, reverse=True))) or "(?!)", re.IGNORECASE)


class Wording:
    """A person's id and names, as free text may hold them.

    A word that is too common, or that is also what one of the `others` is called, is *doubtful*: it is taken for
    the person only in what is about them alone. Nor is "Ann" taken out of another's "Ann Lee".
    """

    def __init__(self, words: Collection[str], others: Iterable[str], stand_in: str) -> None:
        self.stand_in, self._others = stand_in, {other.lower() for other in others}
        doubtful = {word for word in words if is_too_common(word) or word.lower() in self._others}
        self._others -= {word.lower() for word in words}
        self.sure = {spelling for word in words if word not in doubtful for spelling in spellings(word)}
        self.doubtful = {word for word in doubtful if not is_number(word)}
        self._numbers = doubtful - self.doubtful
        self._any = as_words(self.sure | doubtful)
        self._long = {word.lower() for word in self.sure if len(word) >= _LONG}

    def reworded(self, text: str, *, theirs: bool = False) -> str:
        return self._replaced(text, self.sure | self.doubtful if theirs else self.sure)

    def relabelled(self, label: str, *, theirs: bool = False) -> str:
        """For an actor or a key, where a number is no count."""
        return self._replaced(label, self.sure | self.doubtful | self._numbers if theirs else self.sure)

    def may_be_in(self, key: str, *, theirs: bool = False) -> bool:
        """A long word counts within another too, since programs make keys by joining things up."""
        within = any(word in key.lower() for word in self._long)
        return within or self.relabelled(key, theirs=theirs) != key

    def may_be_in_key_of(self, other: str, key: str) -> bool:
        """A key of player-12's does not name player-1."""
        longer = any(word.lower() in other.lower() for word in self.sure)
        return self.may_be_in(key.replace(other, " ") if longer else key)

    def is_in(self, name: str) -> bool:
        return as_words(self.sure | self.doubtful).search(name) is not None

    def is_left_in(self, text: str) -> bool:
        return self.reworded(text, theirs=True) != text

    def _replaced(self, text: str, words: set[str]) -> str:
        if not self._any.search(text):
            return text
        lower = text.lower()
        longer = {other for other in self._others if other in lower}
        return as_words([*words, *longer]).sub(
            lambda m: m[0] if m[0].lower() in longer else self.stand_in, text
        )
