"""What runs hand to the engine."""

from season.engine.features import Feature
from season.runs import projections, steps

RUNS = Feature([projections.project], steps.steps)
