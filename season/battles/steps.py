"""What battles do by themselves: arrivals and revivals, and the end."""

from collections.abc import Iterator
from functools import partial
from heapq import heapify, heappop, heappush

from sqlalchemy import bindparam, select

from domain.battle.battlefield import Battlefield
from domain.phrases import phrase
from domain.text import counted
from season.battles.commands import conclude
from season.battles.projections import battle_timers, live_battles
from season.engine.steps import Step
from season.engine.transaction import Reading, Writing

# More than the first, so that an end which fails does not hold up the next.
_ENDS = select(live_battles).order_by(live_battles.c.ends, live_battles.c.battlefield).limit(20)
_NEXT = (
    select(battle_timers.c.due)
    .where(
        battle_timers.c.due
        < select(live_battles.c.ends)
        .where(live_battles.c.battlefield == battle_timers.c.battlefield)
        .scalar_subquery()
    )
    .order_by(battle_timers.c.due)
    .limit(1)
)
_WAKING = select(battle_timers.c.battlefield).where(battle_timers.c.due <= bindparam("until"))


def steps(tx: Reading) -> Iterator[Step]:
    ends = tx.db.execute(_ENDS).all()
    if ends and (due := tx.db.execute(_NEXT).scalar()):
        yield Step(due, "play", "battles", _play, frequent=True)
    for name, moment in ends:
        yield Step(moment, "end", name, partial(_end, name))


def _play(tx: Writing) -> str:
    """Every battle's arrivals and revivals up to the next other step, in the order of their moments."""
    fields = tx.load_many(Battlefield, sorted(set(tx.db.scalars(_WAKING, {"until": tx.until}))))
    queue = [(due, number) for number, field in enumerate(fields) if (due := field.due)]
    heapify(queue)
    before = tx.head
    while queue and queue[0][0] <= tx.until:
        moment, number = heappop(queue)
        field = fields[number]
        field.wake(max(moment, tx.last_event))
        tx.save(field)
        if due := field.due:
            heappush(queue, (due, number))
    return phrase("{head:,} arrived or revived", head=tx.head - before)


def _end(name: str, tx: Writing) -> str:
    field = tx.load(Battlefield, name)
    field.end("time", tx.now)
    tx.save(field)
    if field.result is None:
        return phrase("nobody played here")
    if not conclude(tx, field):
        return phrase("interrupted: it does not count unless it is accepted")
    return phrase(
        "{club} came first, {players}",
        club=field.result.clubs[0].club,
        players=counted(len(field.players), "player"),
    )
