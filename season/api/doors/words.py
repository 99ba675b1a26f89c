"""What the league's newest rulebook calls things, without the cost of reading that rulebook."""

from domain.words import Words
from season.api.league import League


def of(league: League) -> Words:
    return league._handle.read(lambda tx: tx.words())
