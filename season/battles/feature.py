"""What battles hand to the engine."""

from season.battles import projections, steps
from season.engine.features import Feature

BATTLES = Feature([projections.project], steps.steps)
