"""The one place that knows every projection and every source of due steps."""

from collections.abc import Callable, Iterable, Sequence

from sqlalchemy import Connection

from domain.events import Recorded
from season.battles import projections as battles
from season.battles import steps as battle_steps
from season.engine.projection import Projection
from season.engine.steps import Step
from season.engine.store.batches import Writer
from season.engine.transaction import Reading
from season.league.commands import agenda
from season.league.projections import clubs, entries, ledger, mentions, rounds, seasons, standings
from season.runs import projections as runs
from season.runs import steps as run_steps

PROJECTIONS: list[Projection] = [
    seasons.project,
    clubs.project,
    rounds.project,
    entries.project,
    standings.project,
    ledger.project,
    mentions.project,
    battles.project,
    runs.project,
]

# Each gives the steps that are next for its part, due or not. It is asked after every commit, so it must be quick.
AGENDAS: list[Callable[[Reading], Iterable[Step]]] = [
    agenda.steps,
    battle_steps.steps,
    run_steps.steps,
]


def project(db: Connection, batch: Sequence[Recorded]) -> None:
    out = Writer(db)
    for projection in PROJECTIONS:
        projection(out, batch)
    out.flush()


def steps(tx: Reading) -> list[Step]:
    """What is next, earliest first. Steps of one moment keep the order in which they were given."""
    return sorted((step for source in AGENDAS for step in source(tx)), key=lambda step: step.moment)
