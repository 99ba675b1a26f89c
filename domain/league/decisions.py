"""What a correction changes: what an island has published, and what the rules make of today's results instead."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from domain.league import draws, entering, routes, zones
from domain.league.entries import Destination
from domain.league.rounds import Phase, Round
from domain.league.routes import Destinations
from domain.league.season import IslandSeason
from domain.phrases import phrase


class Decision(NamedTuple):
    kind: Literal["cut", "draw", "routes", "moves"]
    subject: str
    """A round, or for moves the island."""


@dataclass(frozen=True, slots=True)
class Change:
    what: str
    club: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.what}: {self.club}: {self.before} -> {self.after}"


Verdicts = dict[str, str]
"""What a decision says of each club that it names."""


def made_by(season: IslandSeason) -> list[Decision]:
    """The decisions taken so far that hang on results, in the order in which they were taken."""
    made = []
    for round_ in () if season.imported and not season.listed else season.island.rounds.values():
        stage = season.stage(round_)
        by_table = (stage.cut and round_.open_entry) or entering.opens_a_stage(season, round_)
        by_table = by_table or any(source.outside for source in round_.plan.slots)
        if round_.phase >= Phase.LOCKED and by_table:
            made.append(Decision("cut", round_.id))
        by_results = stage.format == "swiss" if stage.head_to_head else stage.drawn_by_results
        if round_.phase >= Phase.DRAWN and by_results:
            made.append(Decision("draw", round_.id))
        if round_.phase == Phase.SETTLED and (stage.routes_in(round_.week) or stage.knockout):
            made.append(Decision("routes", round_.id))
    if season.closed and season.island.finished:
        made.append(Decision("moves", season.id))
    return made


def by_the_rules(season: IslandSeason, decision: Decision) -> Verdicts:
    if decision.kind == "moves":
        return {finish.club: finish.to for finish in zones.finishes(season)[0]}
    round_ = season.island.rounds[decision.subject]
    if decision.kind == "routes":
        return _of_ways(routes.destinations(season, round_))
    if decision.kind == "draw":
        return _of_groups(group.clubs for group in draws.draw(season, round_))
    return _of_field(season, round_, entering.asked_again(season, round_))


def as_published(season: IslandSeason, decision: Decision) -> Verdicts:
    if decision.kind == "moves":
        return {club: finish.to for club, finish in season.finishes().items()}
    round_ = season.island.rounds[decision.subject]
    if decision.kind == "routes":
        return _of_ways(published_ways(season, round_))
    if decision.kind == "draw":
        return _of_groups(clubs for _, clubs in season.pairings(round_.id))
    return _of_field(season, round_, season.entrants(round_.id))


def differences(season: IslandSeason, decision: Decision, before: Verdicts) -> list[Change]:
    """What a correction changes. What an earlier one changed, and the organiser kept, is not asked again."""
    after = by_the_rules(season, decision)
    if after == before:
        return []
    published, what = as_published(season, decision), f"{decision.subject} {decision.kind}"
    return [
        Change(what, club, published.get(club, phrase("not in")), after.get(club, phrase("not in")))
        for club in sorted(after.keys() | published.keys())
        if after.get(club) not in (before.get(club), published.get(club))
    ]


def published_ways(season: IslandSeason, round_: Round) -> Destinations:
    field = season.entries(round_.id)
    return {e.club: Destination(club=e.club, onward=e.onward, won=bool(e.won), out=e.out) for e in field}


def rerouted(season: IslandSeason, round_: Round, *, redo: bool) -> tuple[list[Destination], list[str]]:
    """The destinations that a correction changes, and the clubs that no longer go on.

    Unless it is redone, who goes on stays as published, and only the order of those put out follows the result.
    """
    published = published_ways(season, round_)
    ways = routes.destinations(season, round_, None if redo else published)
    changed = [w for c, w in ways.items() if replace(w, plays_off=None) != published[c]]
    return changed, [way.club for way in changed if published[way.club].onward and not way.onward]


def _of_ways(ways: Destinations) -> Verdicts:
    return {
        club: (phrase("wins, ") if way.won else "")
        + (phrase("on to {onward}", onward=way.onward) if way.onward else phrase("no further"))
        for club, way in ways.items()
    }


def _of_groups(groups: Iterable[Sequence[str]]) -> Verdicts:
    return {
        club: phrase("battlefield {number}", number=number)
        for number, group in enumerate(groups, 1)
        for club in group
    }


def _of_field(season: IslandSeason, round_: Round, field: list[str]) -> Verdicts:
    seeded = season.stage(round_).head_to_head
    return {
        club: phrase("seed {seat}", seat=seat) if seeded else phrase("in")
        for seat, club in enumerate(field, 1)
    }
