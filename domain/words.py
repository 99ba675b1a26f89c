"""What a rulebook calls clubs, islands and battlefields.

Only our own text is reworded, before any value goes into it. So a club named "Fight Club" keeps its name.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

Words = Mapping[str, Mapping[str, str | None]]
"""For each of our nouns that has another: `one`, `many`, `zh`, and the Chinese measure word `zh_counter`."""

_USUAL = {
    "player": "位选手",
    "driver": "位车手",
    "entrant": "位参赛者",
    "team": "支队伍",
    "pair": "对组合",
    "guild": "个公会",
    "clan": "支战队",
    "division": "个级别",
    "league": "个联赛",
    "tier": "个级别",
    "tournament": "项赛事",
    "event": "项赛事",
    "cup": "项杯赛",
    "match": "场比赛",
    "game": "场对局",
    "race": "场比赛",
    "heat": "组比赛",
    "table": "张牌桌",
}
PEOPLE = ("player", "driver", "entrant", "person", "participant", "competitor", "athlete", "rider", "user")
"""A rulebook that calls its clubs by one of these says that each is a person."""
# Placeholders, `commands`, and the names of columns and keys are passed over.
_ENGLISH = re.compile(
    r"\{[^}]*\}|`[^`]*`|(?<![\w=-])(an? )?(club|island|battlefield)(s?)(?![\w-]| column| = )", re.IGNORECASE
)
_CHINESE = {
    "club": ("俱乐部", r"(?<=\} )家|(?<=哪一)家"),
    "island": ("岛屿|(?<=本)岛", "座(?=岛屿)"),
    "battlefield": ("战场", "个(?=战场)"),
}
_IN_CHINESE = re.compile(
    "|".join(
        f"(?P<{noun}__zh>{word})|(?P<{noun}__zh_counter>{counter})"
        for noun, (word, counter) in _CHINESE.items()
    )
)
_SPOKEN: ContextVar[Callable[[], Words]] = ContextVar("words", default=dict)


def usual_forms(word: str) -> dict[str, str]:
    """A word's regular plural, and its Chinese if it is a usual one."""
    stem = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|x|z|ch|sh)$", r"\1e", word))
    chinese = _USUAL.get(word.lower())
    return {"one": word, "many": f"{stem}s"} | (
        {"zh_counter": chinese[0], "zh": chinese[1:]} if chinese else {}
    )


def reworded(text: str, words: Words, language: str = "en") -> str:
    def english(found: re.Match[str]) -> str:
        article, noun, plural = found.groups()
        if not noun or noun.lower() not in words:
            return found[0]
        word = words[noun.lower()]["many" if plural else "one"] or noun
        word = word[0].upper() + word[1:] if noun[0].isupper() else word
        vowel = re.match("(?!uni|use|eu)[aeiou]", word.lower())
        return f"{article[0]}{'n' if vowel else ''} {word}" if article else word

    def chinese(found: re.Match[str]) -> str:
        noun, _, form = str(found.lastgroup).partition("__")
        own = words.get(noun, {})
        return (own.get(form) or "个") if own.get("zh") else found[0]

    if not words:
        return text
    return _IN_CHINESE.sub(chinese, text) if language == "zh" else _ENGLISH.sub(english, text)


@contextmanager
def speaking(words: Callable[[], Words]) -> Iterator[None]:
    """Every transaction speaks its league's words, so that no rule has to be handed them for its messages."""
    before = _SPOKEN.set(words)
    try:
        yield
    finally:
        _SPOKEN.reset(before)


def spoken() -> Words:
    return _SPOKEN.get()()


@lru_cache(maxsize=2048)
def _has_a_noun(text: str) -> bool:
    return any(found[2] for found in _ENGLISH.finditer(text))


def ours(text: str) -> str:
    """A piece of a message, in the league's words. Give it no text of a user's."""
    return reworded(text, spoken()) if _has_a_noun(text) else text
