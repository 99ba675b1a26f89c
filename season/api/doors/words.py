"""What the league's newest rulebook calls things."""

from typing import TYPE_CHECKING

from domain.words import PEOPLE, usual_forms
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


def on_pages(league: League) -> Words:
    """Where all play is head to head, a battlefield that the rulebook has no word for is a match."""
    own = of(league)
    if "battlefield" in own or not all(s.head_to_head for i in league.rulebook().islands for s in i.stages):
        return own
    return {**own, "battlefield": usual_forms("match")}
