"""A studio's own rules. Each is registered under a name with a dot, such as `studio.rule`, or installed under it."""

from collections.abc import Callable
from typing import TypeVar

from domain.league.club_records import ClubRecord as ClubRecord
from domain.league.club_records import MatchRecord as MatchRecord
from domain.league.draw_rules import DRAWS, DrawFunction
from domain.league.draw_rules import Draw as Draw
from domain.league.tie_breaks import TIE_BREAKS, TieBreakFunction
from domain.runs.node_types import NODE_TYPES, NodeFunction
from domain.runs.node_types import Arrival as Arrival
from domain.runs.node_types import NodeOutcome as NodeOutcome
from season.operations.projecting import PROJECTIONS
from season.operations.projecting import Projection as Projection

_P = TypeVar("_P", bound=Callable[[], Projection])
_N = TypeVar("_N", bound=NodeFunction)
_D = TypeVar("_D", bound=DrawFunction)
_T = TypeVar("_T", bound=TieBreakFunction)


def register_draw(name: str) -> Callable[[_D], _D]:
    """Decorates a function from a `Draw` to its groups of clubs. Entry points: `season.draws`."""
    return DRAWS.register(name)


def register_tie_break(name: str) -> Callable[[_T], _T]:
    """Decorates a function from a club and its table to a number. Entry points: `season.tie_breaks`."""
    return TIE_BREAKS.register(name)


def register_node_type(name: str) -> Callable[[_N], _N]:
    """Decorates a function from an `Arrival` to one of its outcomes. Entry points: `season.node_types`."""
    return NODE_TYPES.register(name)


def register_projection(name: str) -> Callable[[_P], _P]:
    """Decorates a subclass of `Projection`, or whatever else makes one. Entry points: `season.projections`."""
    return PROJECTIONS.register(name)
