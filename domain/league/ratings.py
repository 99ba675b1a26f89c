"""How strong a club has shown itself to be, and the order that this, or its roster's power, gives."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from domain.league.tally import Line

if TYPE_CHECKING:
    from openskill.models import BradleyTerryFull

Places = Mapping[str, int]
"""One contest: the place of each club that took one. Equal places are a draw."""
Measure = Mapping[str, float] | Mapping[str, Decimal]

# The model counts every pair of a contest as a match of its own. With more clubs than this it would be sure of
# them after one contest, and take quadratic time.
_HEAT = 10
# How far a strength may have moved since the club's last contest, which keeps an old rating movable.
_DRIFT = 0.4
# Platforms differ in the last digit of `exp`, and a rebuild must not.
_DECIMALS = 4


class Rating(NamedTuple):
    rating: float = 25.0
    uncertainty: float = 8.3333
    """A standard deviation."""
    contests: int = 0


UNRATED = Rating()


@dataclass(frozen=True)
class Measures:
    """What a season that is kept in memory is told of its clubs' strength."""

    powers: Mapping[str, Decimal] = field(default_factory=dict)
    ratings: Mapping[str, Rating] = field(default_factory=dict)
    week: int = 1
    """The ratings hold every result before this week."""


def places_in(lines: Iterable[Line]) -> Places:
    """A no-show or a disqualification says nothing of strength, and nor does a place that nobody contested."""
    places = {line.club: line.place for line in lines if line.place}
    return places if len(places) > 1 else {}


def places_of(table: Sequence[str]) -> Places:
    """A cohort's, the best first."""
    return dict(zip(table, range(1, len(table) + 1), strict=True)) if len(table) > 1 else {}


@cache
def _model() -> "BradleyTerryFull":
    from openskill.models import BradleyTerryFull

    return BradleyTerryFull(tau=_DRIFT)


def rate(known: Mapping[str, Rating], places: Places) -> dict[str, Rating]:
    """The ratings of a contest's clubs after it. A large one is dealt out by place into heats.

    Those who share a place stay in the result's order, which an erasure does not change as it does an id.
    """
    model, order = _model(), sorted(places, key=places.__getitem__)
    heats, after = -(-len(order) // _HEAT), {}
    for heat in (order[first::heats] for first in range(heats)):
        before = [known.get(club, UNRATED) for club in heat]
        teams = [[model.rating(one.rating, one.uncertainty)] for one in before]
        rated = model.rate(teams, ranks=[places[club] for club in heat])
        for club, old, (new,) in zip(heat, before, rated, strict=True):
            after[club] = Rating(round(new.mu, _DECIMALS), round(new.sigma, _DECIMALS), old.contests + 1)
    return after


def after(known: Mapping[str, Rating], contests: Iterable[Places]) -> dict[str, Rating]:
    ratings = dict(known)
    for places in contests:
        ratings.update(rate(ratings, places))
    return ratings


def levels(known: Mapping[str, Rating], clubs: Iterable[str]) -> dict[str, float]:
    return {club: known.get(club, UNRATED).rating for club in clubs}


def strongest_first(clubs: Iterable[str], measure: Measure) -> list[str]:
    """Equals keep their order."""
    return sorted(clubs, key=lambda club: -measure.get(club, 0))
