"""The parts of a `Rulebook` that a door names."""

from domain.league.rulebook import IslandRules as IslandRules
