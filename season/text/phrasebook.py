"""The league's phrases as a page says them: in the visitor's language, with no flag and no command.

An entry in `phrases/` has a template as `msgid` and its Chinese as `msgstr`. Where a page words it otherwise, the
template is the `msgctxt`, and the `msgid` is the page's English. Either language names a page's control by the key
of its label, as in `<act.amend>`.
"""

import re
from collections.abc import Callable
from datetime import datetime
from functools import cache
from pathlib import Path
from string import Formatter

from domain.phrases import Phrase as Phrase
from domain.phrases import phrase as phrase
from domain.phrases import recalled
from season.text.translator import Translator

PHRASES = Path(__file__).parent / "phrases"
CONTROL = re.compile(r"<(\w+\.[\w.-]+)>")
# Every row of a file has its place, so that is plain text: `clubs.xlsx, sheet Clubs, row 7`.
_PLACE = re.compile(r"(?:^|, )(?:(line|row|item|column|season) (\d+)(?=$|, |\))|(sheet|cells?) ([^,]+))")
_PLACES = {
    "line": phrase("line {n}"),
    "row": phrase("row {n}"),
    "item": phrase("item {n}"),
    "column": phrase("column {n}"),
    "season": phrase("season {n}"),
    "sheet": phrase("sheet {n}"),
    "cell": phrase("cell {n}"),
    "cells": phrase("cells {n}"),
}
_NAMES = ("club", "home", "away", "host", "champion", "holders", "here")
"""Placeholders of one thing that has a name. Chinese quotes it, having no spaces to set it apart."""
_CRAMPED = re.compile("[\u4e00-\u9fff][A-Za-z0-9']|[A-Za-z0-9'…][\u4e00-\u9fff]")


@cache
def entries() -> dict[str, dict[str, str]]:
    from babel.messages.pofile import read_po

    found = {}
    for path in PHRASES.glob("*.po"):
        with path.open("rb") as file:
            for entry in (entry for entry in read_po(file, abort_invalid=True) if entry.id):
                chinese = entry.string if isinstance(entry.string, str) else (entry.string or [""])[0]
                for english in [entry.id] if isinstance(entry.id, str) else entry.id:
                    found[entry.context or english] = {"en": english, "zh": chinese}
    return found


class Phrasebook:
    """It answers in plain text. `named` is given a placeholder's name and its id, and may know a better name."""

    def __init__(self, words: Translator, named: Callable[[str, str], str] = lambda _, text: text) -> None:
        self._words, self._named, self._chinese = words, named, words.language == "zh"

    def say(self, text: str) -> str:
        """What has no entry stays English."""
        told = recalled(text)
        if not told.template:
            return self._joined([self._value("", value) for value in told.values.values()])
        entry = entries().get(told.template)
        if entry is None and not told.values:
            return str(told)
        # Every other part is a control's key, whose nouns are not the rulebook's to change.
        parts = enumerate(CONTROL.split(entry[self._words.language] if entry else told.template))
        template = "".join(
            f"“{self._words.say(part)}”" if at % 2 else self._words.reworded(part) for at, part in parts
        )
        if not told.values:
            return template
        pieces = []
        for literal, name, spec, conversion in Formatter().parse(template):
            pieces += [literal, self._value(name, told.values[name], spec or "", conversion) if name else ""]
        return self._joined(pieces)

    def sentences(self, text: str) -> list[str]:
        """One for each line."""
        told = recalled(text)
        lines = (
            [part for part in told.values.values() if part != "\n"]
            if "\n" in told.values.values()
            else [told]
        )
        said, stop = [self.label(line) for line in lines], "。" if self._chinese else "."
        return [line if line.rstrip(")）").endswith(tuple(".?。？")) else line + stop for line in said]

    def label(self, text: str) -> str:
        """With a capital, unless it begins with a name."""
        said = self.say(text)
        return said[:1].upper() + said[1:] if self._is_ours(text) else said

    def _is_ours(self, text: object) -> bool:
        """Whether it begins with a word of ours."""
        if not isinstance(text, Phrase):
            return text in entries()
        if not text.template:
            return self._is_ours(text.values.get(0))
        first = re.match(r"\{(\w+)", entries().get(text.template, {"en": text.template})["en"])
        return not first or (isinstance(value := text.values.get(first[1]), Phrase) and self._is_ours(value))

    def _value(self, name: str, value: object, spec: str = "", conversion: str | None = None) -> str:
        if name in _NAMES and isinstance(value, str) and (conversion or self._chinese):
            return f"“{self._named(name, value)}”"
        if conversion:
            shown = repr(value)
            return format(f"“{shown[1:-1]}”" if isinstance(value, str) else shown, spec)
        if isinstance(value, Phrase):
            return self.say(value)
        if isinstance(value, datetime) and not spec:
            return self._words.date(value, "full")
        if isinstance(value, str):
            named = self._named(name, value)
            return _PLACE.sub(self._place, named) if name == "where" else named
        return format(value, spec)

    def _place(self, found: re.Match[str]) -> str:
        step = self.say(phrase(_PLACES[found[1] or found[3]], n=found[2] or found[4]))
        return step if found.start() == 0 else ("，" if self._chinese else ", ") + step

    def _joined(self, pieces: list[str]) -> str:
        """Chinese leaves a space beside Latin letters and digits, which only the values can show."""
        text = ""
        for piece in pieces:
            text += " " * bool(self._chinese and _CRAMPED.match(text[-1:] + piece[:1])) + piece
        return text
