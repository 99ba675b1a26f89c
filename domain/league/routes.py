"""Where the places of a round lead."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from domain.amounts import ZERO
from domain.league import draws, ties
from domain.league.entries import Destination
from domain.league.notation import count_of
from domain.league.rounds import Round
from domain.league.rulebook import Route
from domain.league.schedule import format_of
from domain.league.season import IslandSeason
from domain.league.table import by_seed


class Showing(NamedTuple):
    """How one club did in a round."""

    club: str
    place: int | None
    score: Decimal | None
    seed: bytes
    """Anything that sorts the clubs by seed."""


Destinations = dict[str, Destination]


def destinations(season: IslandSeason, round_: Round, kept: Destinations | None = None) -> Destinations:
    """What the rules make of a round's results. With `kept`, only the order of those put out is worked out anew."""
    return {
        way.club: way for way in _in_play_off(season, round_, _destinations(season, round_, kept).values())
    }


def _destinations(season: IslandSeason, round_: Round, kept: Destinations | None) -> Destinations:
    stage = season.stage(round_)
    if round_.plan.listed and not stage.knockout:
        return {}
    if round_.plan.tie or round_.plan.seeding:
        return ties.destinations(season, round_, kept)
    pairs_by_results = stage.head_to_head and not format_of(stage).independent
    if season.imported or not (stage.routes_in(round_.week) or pairs_by_results or stage.puts_out):
        return {}
    field = list(season.placings(round_.id))
    if stage.head_to_head:
        return kept or _after_matches(season, round_, {entry.club: entry.place == 1 for entry in field})
    seeds = {tally.club: by_seed(tally) for tally in season.seedings([entry.club for entry in field])}
    showings, groups = [], defaultdict(list)
    for entry in field:
        showings.append(Showing(entry.club, entry.place, entry.score, seeds[entry.club]))
        groups[entry.battlefield].append(showings[-1])
    if kept is None:
        onward = _by_routes(season, round_, list(groups.values()))
    else:
        onward = {club: way.onward for club, way in kept.items() if way.onward}
    out = order_out(showings, onward) if stage.puts_out else {}
    return {club: Destination(club=club, onward=onward.get(club), out=out.get(club)) for club, *_ in showings}


def of_disbanded(season: IslandSeason, round_: Round, gone: Collection[str]) -> list[Destination]:
    """Clubs that disbanded while still in go out in this round, behind all that play it."""
    behind = 5 if round_.plan.tie else round_.entrants + len(gone) + 2
    ways = [Destination(club=club, out=behind) for club in sorted(gone) if season.stage(round_).puts_out]
    return _in_play_off(season, round_, ways)


def _in_play_off(season: IslandSeason, round_: Round, ways: Collection[Destination]) -> list[Destination]:
    stage = season.stage(round_)
    if not (ways and stage.for_lower_places):
        return list(ways)
    field = season.entered([round_.plan.follows or round_.id]) | {way.club for way in ways}
    stood = [tally.out for tally in season.tallies(field) if tally.out and tally.out[0] < round_.week]
    # Clubs that no earlier stage has put out are simply ranked by this one.
    last = min(stood, key=lambda out: (out[0], -out[1])) if len(stood) == len(field) else None
    return [replace(way, plays_off=last) for way in ways]


def ends_the_stage(season: IslandSeason, round_: Round, ways: Destinations) -> bool:
    last = ties.ends_the_stage(season, round_) if round_.plan.tie else not round_.plan.seeding
    return last and season.stage(round_).knockout and not any(way.onward for way in ways.values())


def _by_routes(season: IslandSeason, round_: Round, groups: list[list[Showing]]) -> dict[str, str]:
    island, routes = season.island, season.stage(round_).routes_in(round_.week)
    targets = {route.to: target.id for route in routes if (target := island.next_of(route.to, round_.week))}
    sent = {
        (like, route.to): len(season.sent_on([r.id for r in island.of_stage(like)], targets[route.to]))
        for route in routes
        if (like := route.limit_like)
    }
    # One that disbanded after it was sent on keeps its spot, also when a correction asks again.
    gone = season.gone() | season.missed(round_)
    stages = follow(routes, groups, gone and gone - season.sent_on([round_.id]), sent)
    return {club: targets[stage] for club, stage in stages.items()}


def _after_matches(season: IslandSeason, round_: Round, won: dict[str, bool]) -> Destinations:
    stage = season.stage(round_)
    following = season.island.next_of(stage.id, round_.week, round_.plan.group)
    if not stage.knockout:
        return {club: Destination(club=club, onward=following.id if following else None) for club in won}
    seeded, past = draws.stage_so_far(season, round_)
    alive = format_of(stage).survivors(seeded, [*past, draws.as_played(season, round_, won)])
    onward = following.id if following and len(alive) > 1 else None
    return {
        club: Destination(club=club, won=has_won, onward=onward)
        if onward and club in alive
        else Destination(club=club, won=has_won, out=1 if club in alive else 2)
        for club, has_won in won.items()
    }


def merit(showing: Showing) -> tuple[bool, int, Decimal, bytes]:
    """Across battlefields: place, then score, then seed. Those with no place come last, by seed."""
    return showing.place is None, showing.place or 0, -(showing.score or ZERO), showing.seed


def follow(
    routes: Sequence[Route],
    battlefields: Sequence[Sequence[Showing]],
    gone: Collection[str],
    sent: Mapping[tuple[str, str], int],
) -> dict[str, str]:
    """The stage that each club goes on to. Each route takes from those that the routes before it left.

    `gone` clubs pass their spots to the next in line. `sent` counts the clubs that one stage sent to another.
    """
    onward: dict[str, str] = {}
    for route in routes:
        limit = route.limit
        if route.limit_like:
            like = max(1, sent.get((route.limit_like, route.to), 0))
            limit = min(like, limit or like)
        takes_all = route.top is None and limit is None
        taken: list[Showing] = []
        for field in battlefields:
            left = [
                s for s in field if s.club not in onward and s.club not in gone and (s.place or takes_all)
            ]
            spots = min(count_of(size, len(field)) for size in (route.top, route.at_most, len(field)) if size)
            taken += sorted(left, key=merit)[:spots]
        if limit is not None:
            taken = sorted(taken, key=merit)[:limit]
        onward.update((showing.club, route.to) for showing in taken)
    return onward


def order_out(showings: Sequence[Showing], onward: Collection[str]) -> dict[str, int]:
    """The clubs that go no further, each with its place among them."""
    out = sorted((showing for showing in showings if showing.club not in onward), key=merit)
    return {showing.club: place for place, showing in enumerate(out, 1)}
