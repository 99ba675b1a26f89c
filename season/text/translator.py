"""The one translator. Babel is imported with the first message, so a command that says none does not wait for it.

A message in `catalogues/` has its key as `msgctxt`, its English as `msgid` and its Chinese as `msgstr`. It is in
the file that is named after its key's first part, or else in `pages.po`.
"""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from domain.words import Words, reworded, spoken
from season.text.plain import number

if TYPE_CHECKING:
    from babel.plural import PluralRule

    from domain.league.rulebook import IslandRules, Stage

LANGUAGES = ("en", "zh")
CATALOGUES = Path(__file__).parent / "catalogues"
_VERBATIM = {"upload.how", "found.ask.who.club"}
"""They name a file's columns, or a word to choose."""
Forms = dict[str, tuple[str, ...]]
"""A message by language: its one form, or its singular and its plural."""


@cache
def read_catalogue(path: Path) -> dict[str, Forms]:
    from babel.messages.pofile import read_po

    def forms(text: str | Iterable[str] | None) -> tuple[str, ...]:
        return (text,) if isinstance(text, str) else tuple(text or ())

    with path.open("rb") as file:
        messages = read_po(file, abort_invalid=True)
    return {one.context: {"en": forms(one.id), "zh": forms(one.string)} for one in messages if one.context}


@cache
def _catalogue_of(section: str) -> dict[str, Forms]:
    own = CATALOGUES / f"{section}.po"
    return read_catalogue(own if own.exists() else CATALOGUES / "pages.po")


def message(key: str) -> Forms | None:
    return _catalogue_of(key.partition(".")[0]).get(key)


@cache
def _ordinal_form() -> "PluralRule":
    """English's rule. `Locale("en")` has it too, but loading a locale would slow the command line."""
    from babel.plural import PluralRule

    ends = {"one": 1, "two": 2, "few": 3}
    return PluralRule({form: f"n % 10 = {end} and n % 100 != 1{end}" for form, end in ends.items()})


def preferred(accept_language: str) -> str:
    """Browsers list their languages best first."""
    from babel import negotiate_locale

    asked = [part.partition(";")[0].strip() for part in accept_language.lower().split(",")]
    return negotiate_locale(asked, LANGUAGES, sep="-") or LANGUAGES[0]


class Translator:
    """Any language tag that starts `zh` gets Simplified Chinese, and any other English.

    Without `words`, it has those of the league whose transaction makes it.
    """

    def __init__(self, language: str = "en", words: Words | None = None) -> None:
        self._words = spoken() if words is None else words
        self.language, self.tag = ("zh", "zh-Hans") if language.lower().startswith("zh") else ("en", "en")

    def literal(self, text: str) -> str:
        """Plain text in the form that this translator answers in. A page's escapes it."""
        return text

    def reworded(self, text: str) -> str:
        return reworded(text, self._words, self.language)

    def say(self, key: str, /, **values: object) -> str:
        """The count `n` chooses between singular and plural."""
        if (found := message(key)) is None:
            raise KeyError(key)
        forms, count = found[self.language], values.get("n")
        if isinstance(count, int | Decimal):
            values["n"] = number(count)
        text = forms[0 if count == 1 else -1]
        return self.literal(text if key in _VERBATIM else self.reworded(text)).format(**values)

    def term(self, section: str, word: str) -> str:
        """A word from the league. One that has no message, such as a rulebook's own item, stands as it is."""
        return self.say(f"{section}.{word}") if message(f"{section}.{word}") else self.literal(word)

    def listed(self, parts: Iterable[str]) -> str:
        return self.say("common.comma").join(parts)

    def tallied(self, section: str, words: Iterable[str]) -> str:
        """A list of terms, each once and with its count beside it."""
        counts = Counter(self.term(section, word) for word in words)
        return self.listed(term if n == 1 else term + f" ×{n}" for term, n in counts.items())

    def name(self, named: "IslandRules | Stage") -> str:
        return (self.language == "zh" and named.name_zh) or named.name or named.id

    def place(self, place: int) -> str:
        return self.say(f"common.place.{_ordinal_form()(place)}", n=place)

    def date(self, moment: datetime, form: str = "moment") -> str:
        """`form` is a message of the section `date`."""
        from babel.dates import format_datetime

        return format_datetime(moment, str(self.say(f"date.{form}")), locale=self.language)

    def until(self, moment: datetime, now: datetime) -> str:
        # By timestamps, since two times of one zone subtract by the wall clock.
        left = timedelta(seconds=moment.timestamp() - now.timestamp())
        for unit, least in (("days", 2), ("hours", 2), ("minutes", 1)):
            if (count := left // timedelta(**{unit: 1})) >= least:
                return self.say(f"until.{unit}", n=count)
        return self.say("until.now")
