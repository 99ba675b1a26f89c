"""What battles hand to the engine."""

from season.battles import projections, steps, watching
from season.engine.features import Feature

BATTLES = Feature([projections.project], steps.steps, before_steps=watching.note_running)
