"""The pinned leagues: a rulebook, so many clubs on each island, and so many seasons."""

from dataclasses import dataclass

import season

from .pins import FIXTURES

_PRIZES = 'rewards = [{ ranks = "1", items = { coin = 7 } }, { ranks = "1-2", to = "members", items = { gem = 2 } }]\n'


@dataclass(frozen=True)
class Book:
    text: str
    clubs: dict[str, int]
    seasons: int = 1
    first_season: int | None = None
    history: str | None = None
    """The kind of past season that is imported first."""


def _edited(name, *edits):
    text = season.rulebook_text(name)
    for old, new in edits:
        assert old in text, old
        text = text.replace(old, new)
    return text


_SMALL = _edited(
    "grand-line",
    ("size = 20\n", ""),
    ("client_name =", "size = 4\nclient_name ="),
    ("size = 30", "size = 2"),
    ("top = 320", "top = 4"),
    ("top = 200", "top = 3"),
    ("limit = 10", "limit = 2"),
)
_SWISS = _edited(
    "football",
    ('format = "round-robin"', 'format = "swiss"'),
    ("legs = 2", "rounds = 4"),
    ("draw_at_once = true", _PRIZES),
    ('"difference", "score", "head-to-head", "shared"', '"buchholz", "wins", "seed"'),
    ("every_months = 12", "every_months = 2"),
)

BOOKS = {
    "grand-line": Book(_edited("grand-line"), {"grey": 24, "bronze": 3, "moon": 1, "golden": 5}),
    "small-groups": Book(_SMALL, {"grey": 11, "bronze": 5, "golden": 9}, seasons=2),
    "two-eras": Book(_SMALL, {"salt": 9}, seasons=2, first_season=5, history="placings"),
    "grace": Book('grace = "2d"\n' + _SMALL.replace("least = 0", "least = 1"), {"grey": 9, "golden": 6}),
    "football": Book(_edited("football"), {"league": 5}, history="matches"),
    "grand-prix": Book(_edited("grand-prix"), {"championship": 4}, history="placings"),
    "double-elimination": Book(_edited("double-elimination"), {"cup": 6}, seasons=2),
    "swiss": Book(_SWISS, {"league": 9}, seasons=2),
    "pyramid": Book(
        (FIXTURES / "pyramid/pyramid.toml").read_text("utf-8"), {"second": 6, "first": 4}, seasons=2
    ),
}
