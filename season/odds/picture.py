"""Odds beside the table: a bar for each chance and, where they are listed, a heat map of finishes."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import sqrt
from typing import Literal

from season.engine.argument_types import typed
from season.odds.rows import QUESTIONS, Odds
from season.svg.elements import DOWN, FAINT_INK, UP, Element, document, shortened
from season.text.plain import percent
from season.text.translator import Translator

_BLUE = "#2563a8"
_COLOURS = {"qualify": _BLUE, "promotion": UP, "relegation": DOWN, "first": "#9a7400"}
_ROW, _NAMES, _BAR, _COLUMN, _CELL, _MARGIN = 18, 230, 70, 124, 10, 20


@typed
def draw_odds(rows: Sequence[Odds], language: Literal["en", "zh"] = "en") -> str:
    """Rows of `League.odds`, or some of them, as SVG."""
    words, parts, top, width = Translator(language), [], 0, 480
    for _, group in groupby(rows, lambda row: row.island):
        own = list(group)
        asked = [name for name in QUESTIONS if getattr(own[0], name) is not None]
        parts.append(Element("g", *_island(own, asked, words), transform=f"translate({_MARGIN} {top})"))
        heat = max(200, _CELL * len(own[0].finishes)) if own[0].finishes else 0
        width = max(width, 2 * _MARGIN + _NAMES + _COLUMN * len(asked) + heat)
        top += 76 + _ROW * len(own)
    legend = Element(
        "text", words.say("picture.odds.legend"), x=_MARGIN, y=top + 22, fill=FAINT_INK, font_size=12
    )
    return document(width, top + 40, words.say("picture.odds.title"), *parts, legend, language=language)


def _island(rows: list[Odds], asked: list[str], words: Translator) -> Iterator[Element]:
    first, heat = rows[0], _NAMES + _COLUMN * len(asked)
    title = words.say("picture.odds.island", island=first.island, season=first.season, futures=first.futures)
    yield Element(
        "text",
        title,
        y=32,
        font_size=16,
        font_weight=600,
    )
    for column, name in enumerate(asked):
        head = shortened(words.say(f"picture.odds.{name}", stage=first.stage), _COLUMN - 8)
        yield Element("text", head, x=_NAMES + _COLUMN * column, y=62, fill=FAINT_INK)
    if ranks := len(rows[0].finishes):
        yield Element("text", words.say("picture.odds.finishes"), x=heat, y=48, fill=FAINT_INK)
        for rank in (1, *range(5, ranks + 1, 5)):
            x = heat + _CELL * rank - _CELL // 2
            yield Element("text", str(rank), x=x, y=64, fill=FAINT_INK, font_size=10, text_anchor="middle")
    for at, row in enumerate(rows):
        y = 70 + _ROW * at
        yield Element("text", str(row.rank), x=30, y=y + 12, fill=FAINT_INK, text_anchor="end")
        yield Element("text", shortened(row.name, _NAMES - 48), x=40, y=y + 12)
        for column, name in enumerate(asked):
            x, chance = _NAMES + _COLUMN * column, getattr(row, name)
            yield Element("rect", x=x, y=y + 2, width=_BAR, height=11, fill="#edf0f4")
            yield Element("rect", x=x, y=y + 2, width=round(_BAR * chance, 1), height=11, fill=_COLOURS[name])
            label = percent(chance, getattr(row, f"{name}_verdict"))
            yield Element("text", label, x=x + _BAR + 42, y=y + 12, font_size=12, text_anchor="end")
        for rank, chance in enumerate(row.finishes):
            if chance:
                shade = round(max(0.04, sqrt(chance)), 2)
                yield Element(
                    "rect",
                    x=heat + _CELL * rank,
                    y=y,
                    width=_CELL,
                    height=_ROW - 1,
                    fill=_BLUE,
                    opacity=shade,
                )
