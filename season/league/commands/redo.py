"""Taking published decisions back. The ordinary steps then take them again."""

from collections.abc import Collection, Sequence

from sqlalchemy import select

from domain.errors import Refusal
from domain.league.entries import Finish, SignedUp, Way
from domain.league.fixture import Fixture
from domain.league.island import Phase, Round, RoundRewound
from season.engine.transaction import Writing
from season.league.commands import decisions, locking, payouts, seasons, settling
from season.league.commands.decisions import Decision
from season.league.commands.scope import Scope
from season.league.projections import entries
from season.league.projections.clubs import disbanded
from season.league.projections.entries import signups


class TooLateToRedo(Refusal):
    pass


def played_in(scope: Scope, round_: Round) -> str | None:
    """A battlefield of the round that has a player or a result. A walkover has neither."""
    fields = entries.fields_of(scope.tx.db, round_.id) if round_.phase >= Phase.DRAWN else ()
    return next(
        (f.battlefield for f in fields if f.taken or (f.state == "finished" and len(f.clubs) > 1)), None
    )


def resting_on(scope: Scope, decision: Decision) -> list[tuple[Scope, Round]]:
    """The rounds that would have to be done again."""
    tx, island = scope.tx, scope.island
    if decision.kind != "moves":
        own = [] if decision.kind == "routes" else [island.rounds[decision.subject]]
        later = island.depending_on([decision.subject])
        return [(scope, round_) for round_ in (*own, *later) if round_.phase >= Phase.LOCKED]
    published = decisions.as_published(scope, decision)
    ways = {(to, published[club]) for club, to in decisions.by_the_rules(scope, decision).items()}
    landings = ({seasons.landing(scope, name) for name in pair} for pair in ways)
    islands = {name for pair in landings if len(pair) > 1 for name in pair}
    following = [number for number in tx.league.seasons if number > scope.season]
    scopes = [s for number in following for s in Scope.all(tx, number) if s.rules.id in islands]
    return [
        (s, round_) for s in scopes for round_ in s.island.rounds.values() if round_.phase >= Phase.LOCKED
    ]


def obstacle(scope: Scope, decision: Decision) -> str | None:
    """Why a decision can no longer be taken again."""
    resting = resting_on(scope, decision)
    for other, round_ in resting:
        if played := played_in(other, round_):
            return f"{played}, which depends on it, has a player or a result"
    closed = [other.season for other, _ in resting if scope.tx.league.seasons[other.season].state == "closed"]
    return f"season {closed[0]}, which depends on it, has closed" if closed else None


def redo_round(tx: Writing, scope: Scope, decision: Decision, reason: str) -> list[str]:
    """Returns the rounds that will be locked or drawn again."""
    round_, resting = scope.island.rounds[decision.subject], resting_on(scope, decision)
    for _, other in reversed(resting):
        rewind(tx, scope, other, reason, keep_lock=other is round_ and decision.kind == "draw")
    if decision.kind == "routes":
        published, ways = decisions.published_ways(scope, round_), settling.ways_from(scope, round_)
        locking.record_ways(tx, scope, round_, [way for club, way in ways.items() if way != published[club]])
        sent_back = [club for club, way in ways.items() if published[club].onward and not way.onward]
        _let_in(tx, scope, sent_back, round_.plan.week)
    return [other.id for _, other in resting]


def redo_moves(
    tx: Writing, scope: Scope, moving: Sequence[Finish], resting: list[tuple[Scope, Round]], reason: str
) -> None:
    for other, round_ in reversed(resting):
        rewind(tx, other, round_, reason)
    seasons.move_clubs(tx, scope, moving, reason)
    if moving:
        seasons.enter_era(tx, scope.season + 1)
    season, gone = tx.league.open_season, disbanded(tx.db)
    if season is None:
        return
    seeds, scopes = seasons.seeds(tx, season.number), Scope.all(tx, season.number)
    rounds = [name for other in scopes for name in other.island.rounds]
    asked = select(signups.c.club).where(signups.c.round.in_(rounds), signups.c.entered)
    signed = set(tx.db.scalars(asked.where(signups.c.club.in_([finish.club for finish in moving]))))
    for other in scopes:
        landed = (finish.club for finish in moving if seasons.landing(scope, finish.to) == other.rules.id)
        if arriving := [club for club in landed if club not in gone]:
            here = [row.tally for row in other.table()]
            reseeded = [tally.club for tally in here if tally.seed != seeds.get(tally.club)]
            seasons.seat(tx, other, arriving + reseeded, seeds)
            _let_in(tx, other, arriving, 0, signed)


def _let_in(
    tx: Writing, scope: Scope, clubs: Sequence[str], after: int, signed: Collection[str] = ()
) -> None:
    """Enter clubs in the sign-up that they never had the chance to answer, or answered on another island."""
    for round_ in scope.island.rounds.values():
        if round_.plan.week > after and round_.phase == Phase.OPEN:
            late = round_.moments.locks <= tx.now
            events = (SignedUp(**scope.place(round_), club=club) for club in clubs if late or club in signed)
            tx.append(f"round/{round_.id}", events)


def rewind(
    tx: Writing, scope: Scope, round_: Round, reason: str, *, keep_lock: bool = False, afresh: bool = False
) -> None:
    """Take back a round's draw and, unless `keep_lock`, its lock. `afresh` is for a round that gets new dates."""
    settled = round_.phase == Phase.SETTLED
    names = [field.battlefield for field in entries.fields_of(tx.db, round_.id)]
    for fixture in tx.each(Fixture, names, "Taking back the draw"):
        fixture.replace(reason, tx.now)
    if settled:
        routed = [
            club for club, way in decisions.published_ways(scope, round_).items() if way != Way(club=club)
        ]
        locking.record_ways(tx, scope, round_, [Way(club=club) for club in routed])
        if round_.moments.signup_opens:
            _let_in(tx, scope, routed, round_.plan.week)
        payouts.for_round(tx, scope, round_)
    to = "locked" if keep_lock else "open" if round_.moments.signup_opens and not afresh else "planned"
    scope.island.mark(RoundRewound, round_, tx.now, to=to, holds=not keep_lock and not afresh, reason=reason)
    tx.save(scope.island)
