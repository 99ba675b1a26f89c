"""The league's refusals, warnings and previews on a page, which has names where the league has ids."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from markupsafe import Markup

from season import League, NotFound
from season.text.phrasebook import Phrase, Phrasebook, phrase
from season.text.translator import Translator
from season.web.pages.titles import Titles, season_of

# By the names of a template's placeholders.
_CLUBS = {"club", "home", "away", "host", "other", "champion", "around", "holders", "left_out"}
_ISLANDS = {"island", "to", "old", "new", "here"}
_OWN_REASONS = (
    phrase("its time is over"),
    phrase("accepted as it stood"),
    phrase("to be fought again"),
    phrase("played late by bots"),
    phrase("no result within the grace of {grace}"),
    phrase("{club} is banned"),
    phrase("{club} entered late"),
)
"""The league stores them as text, where an organiser's reason would stand."""


class Messages:
    """It answers in plain text. Without a league, ids stay as they are."""

    def __init__(self, words: Translator, league: League | None = None, titles: Titles | None = None) -> None:
        self._league, self._titles, self._words = league, titles, words
        self._phrases = Phrasebook(words, cache(self._named))

    def sentences(self, texts: Iterable[str]) -> list[str]:
        return [sentence for text in texts for sentence in self._phrases.sentences(text)]

    def side(self, text: str) -> str:
        """What a club has before a change, or after it. That of a move is an island."""
        return self._phrases.label(text) if isinstance(text, Phrase) else self._named("island", text)

    def reason(self, text: str) -> str:
        """An event's reason. An organiser's stays as it was typed."""
        for own in _OWN_REASONS:
            if found := re.fullmatch(re.sub(r"\{(\w+)\}", r"(?P<\1>.+)", own), text):
                club = found.groupdict().get("club")
                if not club or (self._league and self._league.names([club])):
                    return self._phrases.say(phrase(own, **found.groupdict()))
        return text

    def _named(self, placeholder: str, text: str) -> str:
        """`text` is an id, a list of them, or anything else."""
        if not (self._league and self._titles):
            return text
        if placeholder in _ISLANDS:
            return self._titles.island(text)
        if placeholder == "item":
            return self._words.term("item", text)
        ids = text.split(", ")
        if placeholder in _CLUBS and (names := self._league.names(ids)):
            return self._words.listed(names.get(one, one) for one in ids)
        if all(map(season_of, ids)):
            # A file may be named like a season that there is not.
            with suppress(NotFound):
                titles = [Markup(self._titles.subject(one)).unescape() for one in ids]
                return self._phrases.say("; ").join(titles)
        return text
