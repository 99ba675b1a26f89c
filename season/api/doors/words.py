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


def on_pages(book: "Rulebook") -> Words:
    """Its own, and for the rest those that fit it. The rulebooks of the first release have none, and must stay so."""
    stages = [stage for island in book.islands for stage in island.stages]
    fitting = {}
    if not any(island.theme for island in book.islands):
        fitting["island"] = "division" if book.islands[1:] else "league"
    if all(stage.head_to_head for stage in stages):
        fitting["battlefield"] = "match"
    elif all(stage.id == "race" for stage in stages):
        fitting["battlefield"] = "race"
    own = book.words.model_dump(exclude_none=True) if book.words else {}
    return {noun: usual_forms(word) for noun, word in fitting.items()} | own
