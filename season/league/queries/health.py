"""What comes next, and what is held up."""

from collections.abc import Iterator
from datetime import timedelta

from sqlalchemy import select

from domain.league import slots
from domain.league.rounds import Phase, Round
from domain.league.season import IslandSeason
from domain.phrases import phrase, recalled
from domain.text import counted
from season.engine import clock_jumps, failures
from season.engine.answers import Health, Waiting
from season.engine.steps import agenda
from season.engine.transaction import Reading
from season.league.projections.entries import battlefields
from season.league.projections.rounds import why_late
from season.league.queries import waits
from season.league.stored import islands_in_play, islands_of, league_of, rounds_of


def health(tx: Reading, patience: timedelta) -> Health:
    """A step counts as waiting once it has been due for `patience`."""
    steps = agenda(tx)
    waiting = list(_clock(tx))
    waiting += (item for season in islands_in_play(tx) for item in _held_up(tx, season))
    waiting += _overlap(tx)
    waiting += (failed := list(failures.waiting(tx)))
    named = {item.subject for item in failed}
    for step in (s for s in steps if tx.present - s.moment >= patience and s.subject not in named):
        detail = phrase(
            "{action} is due; run `season advance`, or start `season scheduler`", action=recalled(step.action)
        )
        waiting.append(Waiting(step.subject, "due", tx.local(step.moment), detail))
    if not steps:
        return Health(tx.local(tx.present), None, None, tuple(waiting))
    following = f"{steps[0].action} {steps[0].subject}"
    return Health(tx.local(tx.present), tx.local(steps[0].moment), following, tuple(waiting))


def _clock(tx: Reading) -> Iterator[Waiting]:
    if cause := clock_jumps.doubt(tx):
        yield Waiting("clock", "jumped", tx.local(clock_jumps.last_ran(tx)), cause)
    elif clock_jumps.lead(tx):
        detail = phrase(
            "league time is {time}, ahead of this machine's clock, and stands still until then. If the "
            "clock is slow, mend it; if a fast one has written to the league, wait, or restore the copy "
            "that `season backup FILE --before-fast-clock` makes",
            time=tx.show(tx.last_event),
        )
        yield Waiting("clock", "ahead", tx.local(tx.wall_clock()), detail)


def _overlap(tx: Reading) -> Iterator[Waiting]:
    """A stage that grew, or was postponed, may run into the next season."""
    for season in league_of(tx).waiting_seasons[:1] if league_of(tx).open_season else ():
        before, own = (rounds_of(islands_of(tx, n)).values() for n in (season.number - 1, season.number))
        ends = max((r.moments.ends for r in before if r.moments), default=None)
        locks = min((r.moments.locks for r in own if r.moments), default=None)
        if locks and ends and locks <= ends and not season.ends:
            detail = phrase(
                "season {season} runs until {time}, past its first lock; use `season postpone --season "
                "{other} --to YYYY-MM`",
                season=season.number - 1,
                time=tx.show(ends),
                other=season.number,
            )
            yield Waiting(f"season {season.number}", "blocked", tx.local(locks), detail)


def _held_up(tx: Reading, season: IslandSeason) -> Iterator[Waiting]:
    for round_ in season.island.rounds.values():
        if Phase.DRAWN <= round_.phase < Phase.SETTLED:
            yield from _interrupted(tx, round_)
            yield from _overdue(tx, round_)
        if (moments := round_.moments) is None:
            continue
        awaited = slots.waits_for(season, round_)
        first = (
            moments.signup_opens if round_.phase == Phase.PLANNED and moments.signup_opens else moments.locks
        )
        if round_.late:
            cause = recalled(why_late(tx.db, round_.id) or "")
            advice = phrase("`season postpone {round} --to TIME`, or move the whole season", round=round_.id)
            yield Waiting(
                round_.id,
                "late",
                tx.local(moments.starts),
                phrase("{cause}; use {advice}", cause=cause, advice=advice),
            )
        elif round_.phase < Phase.LOCKED and awaited and first <= tx.present:
            yield Waiting(
                round_.id, "blocked", tx.local(first), phrase("waits for {round}", round=awaited[0])
            )


def _interrupted(tx: Reading, round_: Round) -> Iterator[Waiting]:
    found = select(battlefields).where(battlefields.c.round == round_.id, battlefields.c.state == "open")
    for field in tx.db.execute(
        found.where(battlefields.c.outage.is_not(None)).order_by(battlefields.c.drawn)
    ):
        name = field.battlefield
        detail = phrase(
            "nothing ran for {outage} of its battle, so it does not count; use `season refight {name} "
            "--to TIME --reason TEXT`, or `season accept {name}`",
            outage=timedelta(seconds=field.outage),
            name=name,
        )
        yield Waiting(name, "interrupted", tx.local(min(field.ends, tx.present)), detail)


def _overdue(tx: Reading, round_: Round) -> Iterator[Waiting]:
    if missing := waits.of_round(tx, round_.id).get("overdue"):
        count, since = sum(row.fields for row in missing), min(row.ends for row in missing)
        detail = phrase(
            "{battlefields} without a result; `season fixtures --open` lists them",
            battlefields=counted(count, "battlefield"),
        )
        yield Waiting(round_.id, "overdue", tx.local(since), detail)
