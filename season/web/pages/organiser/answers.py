"""The founding's questions about a league's own rulebook, and the answers that it gives now."""

import tomllib
from functools import cache

from season import Rulebook, load_rulebook
from season.api.doors.founding import as_toml
from season.web.pages.organiser.fields import Field
from season.web.pages.organiser.kinds import KINDS, OF_STAGE, WHO, Book, Kind


def kind_of(book: Rulebook) -> Kind | None:
    """None for a rulebook whose shape no kind has, or whose kind asks nothing about its rules."""
    kinds = (kind for kind in KINDS.values() if kind.rules and kind.of_rules)
    return next((kind for kind in kinds if _shipped_shape(kind.rules) == _shape(book)), None)


def _shape(book: Rulebook) -> object:
    return book.calendar.kind, [(one.id, [stage.format for stage in one.stages]) for one in book.islands]


@cache
def _shipped_shape(name: str) -> object:
    return _shape(load_rulebook(name))


def written(book: Rulebook) -> Book:
    return tomllib.loads(as_toml(book))


def asked_again(kind: Kind, book: Rulebook) -> tuple[Field, ...]:
    """A word of the rulebook's own is none of those on offer, and stays."""
    return tuple(one for one in kind.of_rules if one.name != "who" or given_by(book)["who"] in WHO)


def given_by(book: Rulebook) -> dict[str, str]:
    """As a form would send them."""
    island, scoring = book.islands[0], book.scoring
    stage, moves = island.stages[-1], [move for one in book.islands for move in one.moves]
    found = {name: getattr(stage, name) for name in OF_STAGE} | {
        "who": book.words.club.one if book.words and book.words.club else "club",
        "best_of": stage.best_of or 1,
        "groups": len(island.stages[0].groups),
        "win": scoring.win,
        "draw": scoring.draw,
        "loss": scoring.loss,
        "places": ", ".join(map(str, scoring.places or ())),
        "races": len(stage.weeks or ()),
        "drop_worst": island.drop_worst,
        "length": written(book)["calendar"].get("length"),
        "up": next((move.top for move in moves if move.top), None),
        "down": next((move.bottom for move in moves if move.bottom), None),
    }
    return {name: str(value) for name, value in found.items() if value is not None and value is not False}
