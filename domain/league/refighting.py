"""What hangs on a battlefield that is fought again. Its new result is not known, so all of it may change."""

from collections.abc import Collection

from domain.league import decisions
from domain.league.decisions import Change, Decision
from domain.league.redo import Redo, S, obstacle_in
from domain.league.rounds import Round
from domain.league.season import IslandSeason
from domain.phrases import phrase


def at_stake(season: IslandSeason, round_: Round) -> list[Decision]:
    """What was published on the strength of a round's results."""
    if not round_.has_paid:
        return []
    waiting = [other.id for other in season.island.rounds.values() if round_.id in other.plan.after]
    later = {*waiting, *(other.id for other in season.island.depending_on(waiting))}
    made, routes = decisions.made_by(season), Decision("routes", round_.id)
    return [
        *([routes] if routes in made or round_.routes_kept else []),
        *(decision for decision in made if decision.kind in ("cut", "draw") and decision.subject in later),
        *([Decision("moves", season.id)] if season.closed and season.rules.moves else []),
    ]


def in_doubt(season: IslandSeason, decision: Decision, clubs: Collection[str]) -> list[Change]:
    published, what = decisions.as_published(season, decision), f"{decision.subject} {decision.kind}"
    return [
        Change(what, club, published.get(club, phrase("not in")), phrase("by the new battle"))
        for club in sorted(clubs)
    ]


class Awaiting(Redo[S]):
    """A redo that waits for the new result, and for which a closed season is opened again."""

    def obstacle(self, season: S, decision: Decision) -> str | None:
        if decision.kind == "moves":
            near = {season.rules.id, *(move.to for move in season.rules.moves)}
            later = (other for other in self._after(season) if other.rules.id in near)
            resting = [(other, round_) for other in later for round_ in other.island.rounds.values()]
        else:
            resting = self.resting_on(season, decision)
        # The clubs have moved on since, so only a round that is sent its entrants could be locked again.
        closed = [other.number for other, round_ in resting if other.closed and round_.open_entry]
        return obstacle_in(resting, closed)
