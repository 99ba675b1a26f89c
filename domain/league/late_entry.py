"""A late entrant takes a bye, if nothing that would change has been played. A Swiss pairs one in its next round."""

from collections.abc import Iterable

from domain.league.pairing.bracket import seeding
from domain.league.plans import RoundPlan
from domain.league.redo import played_in
from domain.league.rounds import Phase, Round
from domain.league.rulebook import Stage
from domain.league.season import IslandSeason


def open_bracket(season: IslandSeason) -> Round | None:
    """The seeding round of a bracket that has begun, and takes late entries."""
    rounds = (
        r for r in season.island.rounds.values() if r.plan.seeding and r.phase == Phase.SETTLED and r.entrants
    )
    return next((r for r in rounds if season.stage(r).late_entry and not r.plan.listed), None)


def empty_seats(stage: Stage, first: Round) -> list[int]:
    """The best first, which meets the worst seed that has a bye."""
    seats = len(stage.sources) or len(seeding(first.entrants))
    return [seat for seat in range(first.entrants + 1, seats + 1) if seat not in first.late_seats]


def disturbed(season: IslandSeason, plans: Iterable[RoundPlan]) -> list[Round] | None:
    """The rounds that must be done again for these to be the plans, in order; None if one has been played."""
    rounds = season.island.rounds
    changed = {
        p.round for p in plans if p.tie and p.round in rounds and rounds[p.round].plan.slots != p.slots
    }
    changed |= {round_.id for round_ in season.island.depending_on(changed)}
    locked = [round_ for round_ in rounds.values() if round_.id in changed and round_.phase >= Phase.LOCKED]
    return None if any(played_in(season, round_) for round_ in locked) else locked
