"""Postponing a battlefield, a round or a whole season."""

from datetime import datetime, timedelta

from domain.errors import Refusal
from domain.league.fixture import Fixture
from domain.league.island import Phase, Round, RoundPostponed, RoundRewound
from domain.text import counted, printable
from schedulers.calendar import first_day, to_utc
from season.engine.transaction import Writing
from season.league.answers import Correction
from season.league.commands import planning, redo
from season.league.commands.scope import Scope
from season.league.inputs import Terms
from season.league.projections import entries


class CannotPostpone(Refusal):
    pass


def postpone(
    tx: Writing, name: str, to: datetime, same_time: bool, with_later: bool, terms: Terms
) -> Correction:
    """`to` is the new start or, with `same_time`, its day. `with_later` moves the later rounds as much."""
    fixture = tx.load(Fixture, printable(name))
    scope, round_ = Scope.with_round(tx, fixture.draw.round if fixture.exists else name)
    starts = fixture.starts if fixture.exists else round_.moments.starts
    if same_time:
        to = to_utc(datetime.combine(tx.local(to).date(), tx.local(starts).time()), tx.zone)
    if to == starts:
        return Correction(0, f"{name} already starts at {tx.show(to)}")
    earliest = round_.moments.starts if fixture.exists else round_.planned_start
    if to <= tx.now or to < earliest:
        raise CannotPostpone(
            f"{name} can only be put later: give a time after {tx.show(max(tx.now, earliest))}"
        )
    later = [
        r for r in scope.island.rounds.values() if r.plan.week > round_.plan.week and r.phase < Phase.SETTLED
    ]
    moving, shift = later if with_later else [], to - starts
    ends = to + (round_.moments.ends - round_.moments.starts)
    if fixture.exists:
        if len(fixture.draw.clubs) == 1:
            raise CannotPostpone(f"{name} is a walkover, with no battle to postpone")
        fixture.postpone(to, ends, terms.reason, tx.now)
        tx.save(fixture)
    for other in moving if fixture.exists else [round_, *moving]:
        _shift(tx, scope, other, shift, terms.reason)
    _must_not_clash(scope, round_, to, ends)
    for other in moving:
        _must_not_clash(scope, other, other.moments.starts, other.moments.ends)
    notes = [f"{other.id} now starts at {tx.show(other.moments.starts)}" for other in moving]
    notes += [
        f"{other.id} waits for it and will be late: postpone that too"
        for other in scope.island.depending_on([round_.id])
        if round_.id in other.plan.after
        and ends >= (other.moments.locks if other.moments.signup_opens else other.moments.starts)
    ]
    return Correction(1 + len(moving), f"{name} now starts at {tx.show(to)}", tuple(notes))


def _must_not_clash(scope: Scope, round_: Round, starts: datetime, ends: datetime) -> None:
    """With another round of its stage, or with a battlefield of one that was postponed by itself."""
    for other in scope.island.of_stage(round_.plan.stage):
        if other is not round_ and other.phase < Phase.SETTLED:
            fields = [field for field in entries.fields_of(scope.tx.db, other.id) if field.state == "open"]
            if any(battle.starts < ends and starts < battle.ends for battle in [other.moments, *fields]):
                advice = ", or add --with-later" if other.plan.week > round_.plan.week else ""
                raise CannotPostpone(
                    f"the clubs of {round_.id} would be in {other.id} at the same time; choose another{advice}"
                )


def _shift(tx: Writing, scope: Scope, round_: Round, by: timedelta, reason: str) -> None:
    if played := redo.played_in(scope, round_):
        raise CannotPostpone(f"{played} has a player or a result; postpone the other battlefields one by one")
    if round_.phase == Phase.SETTLED:
        raise CannotPostpone(f"{round_.id} is over")
    old, new = round_.moments, round_.moments.shifted(by)
    if old.signup_opens and new.signup_opens:
        # A sign-up that was due to be open stays so.
        new = (
            new.model_copy(update={"signup_opens": min(old.signup_opens, new.signup_opens)})
            if old.signup_opens <= tx.now
            else new
        )
        if (
            round_.phase < Phase.LOCKED
            and new.locks <= tx.now
            and (round_.phase == Phase.PLANNED or not round_.late)
        ):
            soonest = tx.show(tx.now + (old.starts - old.locks))
            raise CannotPostpone(f"{round_.id} needs time for its sign-up: give a start after {soonest}")
        if round_.phase == Phase.LOCKED and new.locks > tx.now:
            scope.island.mark(RoundRewound, round_, tx.now, to="open", holds=False, reason=reason)
    if round_.phase >= Phase.DRAWN:
        new = new.model_copy(update={"locks": old.locks, "draw": old.draw})
    scope.island.mark(RoundPostponed, round_, tx.now, moments=new, reason=reason)
    tx.save(scope.island)
    waiting = [field.battlefield for field in entries.fields_of(tx.db, round_.id) if field.state == "open"]
    for fixture in tx.each(Fixture, waiting, "Postponing"):
        # One that was itself postponed to later still keeps its time.
        if fixture.starts == old.starts or fixture.starts < new.starts:
            fixture.postpone(new.starts, new.ends, reason, tx.now)


def postpone_season(tx: Writing, number: int, month: str, terms: Terms) -> Correction:
    season = tx.league.season(number)
    first_day(month)
    if month == season.month:
        return Correction(0, f"season {number} is already in {month}")
    if season.state == "closed":
        raise CannotPostpone(f"season {number} has closed")
    if month < season.month:
        raise CannotPostpone(f"season {number} is in {season.month}, and can only be put later")
    rounds = [(scope, round_) for scope in Scope.all(tx, number) for round_ in scope.island.rounds.values()]
    for scope, round_ in rounds:
        if played := redo.played_in(scope, round_):
            raise CannotPostpone(
                f"{played} has a player or a result, so only single rounds can be postponed now"
            )
    planning.check_month(tx, number, month)
    for scope, round_ in reversed(rounds):
        if round_.phase > Phase.PLANNED:
            redo.rewind(tx, scope, round_, terms.reason, afresh=True)
    planning.set_month(tx, number, month, terms.reason)
    notes = planning.reschedule(tx, number + 1, terms.reason, anew=False)
    return Correction(
        1 + len(notes),
        f"season {number} is now in {month}, with {counted(len(rounds), 'round')}",
        tuple(notes),
    )
