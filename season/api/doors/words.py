"""What the league's newest rulebook calls things, without the cost of reading that rulebook."""

from typing import TYPE_CHECKING

from domain.words import PEOPLE
from domain.words import Words as Words
from season.api.league import League

if TYPE_CHECKING:
    from domain.league.rulebook import Rulebook


def of(league: League) -> Words:
    return league._handle.read(lambda tx: tx.words())


def are_people(words: Words) -> bool:
    """Whether they say that each club is a person."""
    return (words.get("club", {}).get("one") or "").lower() in PEOPLE


def in_book(book: "Rulebook") -> Words:
    return book.words.model_dump(exclude_none=True) if book.words else {}
