"""What runs hand to the engine."""

from domain.runs import content  # noqa: F401 (its events have no projection)
from season.engine.features import Feature
from season.runs import projections, steps

RUNS = Feature([projections.project], steps.steps)
