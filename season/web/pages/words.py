"""Everything that the pages say, and how they write numbers and times, in each language."""

import tomllib
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path

from markupsafe import Markup, escape

LANGUAGES = ("en", "zh")


@cache
def catalogue() -> dict[str, list[str]]:
    """Each phrase as `section.key`, in the order of `LANGUAGES`."""
    return {
        f"{section}.{key}": phrases
        for path in (Path(__file__).parent / "phrases").glob("*.toml")
        for section, entries in tomllib.loads(path.read_text("utf-8")).items()
        for key, phrases in entries.items()
    }


def preferred(accept_language: str) -> str:
    """Browsers list their languages best first."""
    asked = (part.strip()[:2].lower() for part in accept_language.split(","))
    return next((code for code in asked if code in LANGUAGES), LANGUAGES[0])


def number(value: Decimal | int | None) -> str:
    return "–" if value is None else f"{value:,f}" if isinstance(value, Decimal) else f"{value:,}"


def signed(value: Decimal | int) -> str:
    return f"{'+' if value > 0 else ''}{number(value)}"


class Words:
    def __init__(self, language: str) -> None:
        self.language = language
        self.tag = "zh-Hans" if language == "zh" else language

    def say(self, key: str, /, **values: object) -> Markup:
        """Values are escaped unless they are markup. `one|many` is chosen by the count `n`."""
        forms = catalogue()[key][LANGUAGES.index(self.language)].split("|")
        count = values.get("n")
        if isinstance(count, int | Decimal):
            values["n"] = number(count)
        return escape(forms[0] if count == 1 else forms[-1]).format(**values)

    def term(self, section: str, word: str) -> Markup:
        """A word that comes from the league. One that has no phrase, such as a rulebook's own item, stands as it is."""
        return self.say(f"{section}.{word}") if f"{section}.{word}" in catalogue() else escape(word)

    def listed(self, parts: list[Markup]) -> Markup:
        return self.say("common.comma").join(parts)

    def place(self, place: int) -> Markup:
        ending = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
        return self.say("common.place", n=place, ending=ending)

    def date(self, moment: datetime, form: str = "moment") -> Markup:
        """`form` is a phrase of the section `date`."""
        return self.say(
            f"date.{form}",
            weekday=self.say("date.weekdays").split()[moment.weekday()],
            month=self.say("date.months").split()[moment.month - 1],
            day=moment.day,
            year=moment.year,
            time=f"{moment:%H:%M}",
        )

    def when(self, moment: datetime, form: str = "moment") -> Markup:
        return Markup('<time datetime="{}">{}</time>').format(moment.isoformat(), self.date(moment, form))

    def until(self, moment: datetime, now: datetime) -> Markup:
        # By timestamps, since two times of one zone subtract by the wall clock.
        left = timedelta(seconds=moment.timestamp() - now.timestamp())
        for unit, least in (("days", 2), ("hours", 2), ("minutes", 1)):
            if (count := left // timedelta(**{unit: 1})) >= least:
                return self.say(f"until.{unit}", n=count)
        return self.say("until.now")
