"""What runs do by themselves: a dungeon's warning, and its time limit."""

from collections.abc import Iterator
from functools import partial

from sqlalchemy import select

from domain.runs.run import Run
from season.engine.steps import Step
from season.engine.transaction import Reading, Writing
from season.runs.projections import room_groups

# The agenda is read after every commit, so it holds only the nearest limits; more than one, lest a step
# that fails hold up the rest.
_NEAREST = select(room_groups).order_by(room_groups.c.due, room_groups.c.run).limit(20)


def steps(tx: Reading) -> Iterator[Step]:
    for group in tx.db.execute(_NEAREST).all():
        action = "time-limit" if group.due == group.deadline else "time-warning"
        yield Step(group.due, action, group.run, partial(_keep_time, name=group.run))


def _keep_time(tx: Writing, name: str) -> str:
    run = tx.load(Run, name)
    run.keep_time(tx.now)
    tx.save(run)
    player = run.setup.owner.player
    return f"{player} ran out of time; the room group is free" if run.ended else f"{player} is warned"
