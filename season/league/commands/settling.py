"""Settling a round: where its clubs go next, and what they have earned."""

from collections import defaultdict
from collections.abc import Mapping

from domain.league import routes
from domain.league.entries import Way
from domain.league.island import Phase, Round, RoundSettled
from domain.league.routes import Showing
from domain.league.schedule import format_of
from domain.league.table import by_seed
from domain.text import counted
from season.engine.transaction import Writing
from season.league.commands import drawing, entrants, locking, payouts
from season.league.commands.scope import Scope
from season.league.projections import entries, standings
from season.league.projections.clubs import disbanded


def settle(tx: Writing, scope: Scope, round_: Round) -> str:
    ways = [way for way in ways_from(scope, round_).values() if way.onward or way.out]
    scope.island.mark(RoundSettled, round_, tx.now)
    tx.save(scope.island)
    locking.record_ways(tx, scope, round_, ways)
    granted = payouts.for_round(tx, scope, round_)
    going = sum(way.onward is not None for way in ways)
    if scope.stage(round_).knockout and not going:
        # A reset that is not needed must not keep the season open until its date.
        for spare in scope.island.of_stage(round_.plan.stage):
            if spare.phase < Phase.LOCKED:
                locking.record_lock(tx, scope, spare, [])
    return ", ".join([*([f"{counted(going, 'club')} on"] if going else []), counted(granted, "reward")])


def ways_from(scope: Scope, round_: Round, kept: Mapping[str, Way] | None = None) -> dict[str, Way]:
    """What the rules make of a round's results. With `kept`, only the order of those put out is worked out anew."""
    stage = scope.stage(round_)
    leads_on = bool(stage.routes_in(round_.plan.week)) or (
        stage.head_to_head and not format_of(stage).independent
    )
    if scope.is_history or not (leads_on or stage.puts_out):
        return {}
    field = entries.of_round(scope.tx.db, round_.id)
    if stage.head_to_head:
        return dict(kept) if kept else _after_matches(scope, round_, {e.club: e.place == 1 for e in field})
    seeds = {
        t.club: by_seed(t) for t in standings.tallies(scope.tx.db, scope.season, (e.club for e in field))
    }
    showings, groups = [], defaultdict(list)
    for entry in field:
        showings.append(Showing(entry.club, entry.place, entry.score, seeds[entry.club]))
        groups[entry.battlefield].append(showings[-1])
    if kept is None:
        onward = _by_routes(scope, round_, list(groups.values()))
    else:
        onward = {club: way.onward for club, way in kept.items() if way.onward}
    out = routes.order_out(showings, onward) if stage.puts_out else {}
    return {s.club: Way(club=s.club, onward=onward.get(s.club), out=out.get(s.club)) for s in showings}


def _by_routes(scope: Scope, round_: Round, groups: list[list[Showing]]) -> dict[str, str]:
    island, week = scope.island, round_.plan.week
    of_week = scope.stage(round_).routes_in(week)
    targets = {route.to: target.id for route in of_week if (target := island.next_of(route.to, week))}
    sent = {
        (route.limit_like, route.to): len(
            entrants.sent_on(scope, (r.id for r in island.of_stage(route.limit_like)), targets[route.to])
        )
        for route in of_week
        if route.limit_like
    }
    # One that disbanded after it was sent on keeps its spot, also when a correction asks again.
    gone = disbanded(scope.tx.db)
    stages = routes.follow(of_week, groups, gone and gone - entrants.sent_on(scope, [round_.id]), sent)
    return {club: targets[stage] for club, stage in stages.items()}


def _after_matches(scope: Scope, round_: Round, won: dict[str, bool]) -> dict[str, Way]:
    stage = scope.stage(round_)
    following = scope.island.next_of(stage.id, round_.plan.week)
    if not stage.knockout:
        return {club: Way(club=club, onward=following.id if following else None) for club in won}
    seeded, past = drawing.stage_so_far(scope, round_)
    alive = format_of(stage).survivors(seeded, [*past, drawing.as_played(scope, round_, won)])
    onward = following.id if following and len(alive) > 1 else None
    return {
        club: Way(club=club, won=has_won, onward=onward)
        if onward and club in alive
        else Way(club=club, won=has_won, out=1 if club in alive else 2)
        for club, has_won in won.items()
    }
