"""Drawing of lots: an order that the organiser gives, for clubs that a table leaves level."""

from collections.abc import Sequence

from domain.errors import Refusal
from domain.league.season import IslandSeason
from domain.phrases import phrase


class BadLots(Refusal):
    pass


def next_drawing(season: IslandSeason, clubs: Sequence[str]) -> int | None:
    """The number that a drawing with this order gets; None if it is the order of their last one."""
    rules, lots = season.rules, {tally.club: tally.lots for tally in season.tallies()}
    if "lots" not in rules.tie_breaks:
        raise BadLots(
            "no table of {island} goes by lots; its rulebook would have to list 'lots' in `table`",
            island=rules.id,
        )
    if len(clubs) < 2 or len(set(clubs)) < len(clubs):
        raise BadLots(phrase("name two clubs or more, each once, the best first"))
    if elsewhere := [club for club in clubs if club not in lots]:
        raise BadLots(
            "lots are drawn within one table, and {club} is not in that of {island}",
            club=elsewhere[0],
            island=rules.id,
        )
    last = max((drawing for own in lots.values() for drawing, _ in own), default=0)
    theirs = max((drawing for club in clubs for drawing, _ in lots[club]), default=0)
    known = all((theirs, place) in lots[club] for place, club in enumerate(clubs, 1))
    return None if known else last + 1
