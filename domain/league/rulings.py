"""Where clubs start a season: where their moves lead, unless the organiser has placed or merged them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from domain.league.league import League


class Ruling(NamedTuple):
    """A club was placed on `island` or, while on it, took in the club `merged` of `origin`."""

    club: str
    island: str
    merged: str | None = None
    origin: str | None = None


def landings(league: League, season: int, to: Mapping[str, str], rulings: Iterable[Ruling]) -> dict[str, str]:
    """The island in `season` of each club that finished the season before and goes `to` one, or that a ruling names.

    The rulings are those that count from `season`, in the order in which they were made.
    """
    land = {island: league.landing(season, island) for island in set(to.values())}
    found = {club: land[island] for club, island in to.items()}
    levels = {rules.id: level for level, rules in enumerate(league.islands(season))}
    for club, island, merged, origin in rulings:
        if merged is None or origin is None:
            found[club] = league.landing(season, island)
            continue
        own = found.get(club) or league.landing(season, island)
        brought = found.pop(merged, None) or league.landing(season, origin)
        found[club] = max(own, brought, key=lambda name: levels.get(name, 0))
    return found
