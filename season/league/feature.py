"""What the league hands to the engine."""

from season.engine.features import Feature
from season.league import steps, stored
from season.league.commands import grace
from season.league.projections import (
    bans,
    clubs,
    cohorts,
    entries,
    ledger,
    mentions,
    ratings,
    rounds,
    rulings,
    seasons,
    tallying,
    tie_values,
)

LEAGUE = Feature(
    [
        part.project
        for part in (
            seasons,
            clubs,
            rulings,
            rounds,
            entries,
            tallying,
            tie_values,
            cohorts,
            ledger,
            bans,
            mentions,
            ratings,
        )
    ],
    steps.steps,
    before_steps=grace.note_awake,
    loaded=stored.complete_clubs,
)
