"""The one place that hands the features to the engine."""

from functools import cache

from sqlalchemy import select

from season.engine.features import Feature, Wiring
from season.engine.store.query import Query
from season.league.projections.seasons import league


@cache
def _features() -> list[Feature]:
    """Steps of one moment are done in this order."""
    from domain import erasure  # noqa: F401 (its event belongs to no feature)
    from season.battles.feature import BATTLES
    from season.league.feature import LEAGUE
    from season.runs.feature import RUNS

    return [LEAGUE, BATTLES, RUNS]


WIRING = Wiring(about=Query(select(league)), features=_features)
