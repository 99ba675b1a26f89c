"""Opening a round's sign-up, and locking its entrants and rosters."""

from collections.abc import Collection, Sequence

from domain.league.entries import ClubsRouted, Entry, RostersLocked, Way, pages
from domain.league.island import Round, RoundLate, RoundLocked, RoundSettled, SignupOpened
from domain.text import counted
from season.engine.transaction import Writing
from season.league.commands import entrants, planning, rosters
from season.league.commands.scope import Scope
from season.league.projections.clubs import disbanded


def late(tx: Writing, scope: Scope, round_: Round, cause: str) -> str:
    scope.island.mark(RoundLate, round_, tx.now, cause=cause)
    tx.save(scope.island)
    return f"late: {cause}"


def open_signup(tx: Writing, scope: Scope, round_: Round) -> str:
    if tx.now >= round_.moments.locks and not round_.holds and planning.clubs_on(tx, scope.rules.id):
        return late(tx, scope, round_, "its sign-up was never open")
    scope.island.mark(SignupOpened, round_, tx.now)
    tx.save(scope.island)
    return f"sign-up is open until {tx.show(round_.moments.locks)}"


def lock(tx: Writing, scope: Scope, round_: Round) -> str:
    found, ordered = entrants.find(scope, round_)
    alongside = [r.id for r in scope.island.rounds.values() if r.plan.week == round_.plan.week and r.entrants]
    gone = found & disbanded(tx.db)
    coming = sorted(found - gone - entrants.entered(scope, alongside))
    if coming and tx.now >= round_.moments.starts:
        return late(tx, scope, round_, "its battle should have started before it could lock")
    first_of_stage = scope.stage(round_).head_to_head and not round_.plan.follows
    if first_of_stage:
        coming = [tally.club for tally in scope.table_before(round_, coming)]
    record_lock(tx, scope, round_, coming, ordered)
    put_out(tx, scope, round_, gone)
    if first_of_stage:
        planning.resize(tx, scope)
    return counted(len(coming), "club") if coming else "no entrants, so it is over"


def record_lock(
    tx: Writing, scope: Scope, round_: Round, coming: Sequence[str], ordered: Collection[str] = ()
) -> None:
    versions = rosters.lock(tx, scope, round_, coming) if coming else {}
    scope.island.mark(RoundLocked, round_, tx.now, entrants=len(coming))
    if not coming:
        scope.island.mark(RoundSettled, round_, tx.now)
    tx.save(scope.island)
    locked = [
        Entry(club=club, seat=seat, roster=versions[club], standing_order=club in ordered)
        for seat, club in enumerate(coming, 1)
    ]
    place, frozen = scope.place(round_), scope.stage(round_).roster != "fresh"
    tx.append(f"round/{round_.id}", (RostersLocked(**place, frozen=frozen, entries=p) for p in pages(locked)))


def put_out(tx: Writing, scope: Scope, round_: Round, gone: Collection[str]) -> None:
    """Clubs that disbanded while still in go out in this round, behind all that play it."""
    if scope.stage(round_).puts_out:
        behind = round_.entrants + len(gone) + 2
        record_ways(tx, scope, round_, [Way(club=club, out=behind) for club in sorted(gone)])


def record_ways(tx: Writing, scope: Scope, round_: Round, ways: Sequence[Way]) -> None:
    stage, place = scope.stage(round_), scope.place(round_)
    week, in_table = round_.plan.week, stage.in_table and stage.puts_out
    last = stage.crowns_in(week)
    events = (
        ClubsRouted(**place, week=week, in_table=in_table, last=last, ways=page) for page in pages(ways)
    )
    tx.append(f"round/{round_.id}", events)
