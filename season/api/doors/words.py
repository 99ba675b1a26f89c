"""What the league's newest rulebook calls things, without the cost of reading that rulebook."""

from domain.words import PEOPLE, Words
from season.api.league import League


def of(league: League) -> Words:
    return league._handle.read(lambda tx: tx.words())


def are_people(words: Words) -> bool:
    """Whether they say that each club is a person."""
    return (words.get("club", {}).get("one") or "").lower() in PEOPLE
