"""What is still to come in the battles under way. All else is read from a battle's own events."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Column, Index

from domain.battle import events as happened
from domain.battle.state import BattlefieldState
from domain.events import Recorded
from season.engine.projection import table
from season.engine.store.batches import Writer
from season.engine.store.columns import Id, Moment

live_battles = table(
    "live_battles", [Column("battlefield", Id)], Column("ends", Moment), Index("live_battles_by_end", "ends")
)
battle_timers = table(
    "battle_timers",
    [Column("battlefield", Id), Column("member", Id)],
    Column("due", Moment),
    Index("battle_timers_by_due", "due"),
)

_STREAM = f"{BattlefieldState.kind}/"


def project(out: Writer, batch: Sequence[Recorded]) -> None:
    # Only each player's last timer of the batch is written, which makes it two statements in all.
    timers: dict[tuple[str, str], datetime | None] = {}
    for recorded in batch:
        if not recorded.originator_id.startswith(_STREAM):
            continue
        name = recorded.originator_id.removeprefix(_STREAM)
        # By exact type: `isinstance` on pydantic's classes costs more than all the rest.
        event = recorded.event
        if type(event) is happened.MarchStarted or type(event) is happened.MarchSpedUp:
            timers[name, event.member] = event.arrives
        elif type(event) is happened.Arrived or type(event) is happened.Revived:
            timers[name, event.member] = None
        elif type(event) is happened.Fought and event.free:
            timers[name, event.loser] = event.revives
        elif type(event) is happened.CityFell:
            timers |= {(name, member): None for member in event.players}
        elif type(event) is happened.Ejected:
            timers |= {(name, member): None for member in event.members}
        elif type(event) is happened.Opened:
            out.upsert(live_battles, battlefield=name, ends=event.terms.ends)
        elif type(event) is happened.Ended or type(event) is happened.CalledOff:
            timers = {key: due for key, due in timers.items() if key[0] != name}
            out.delete(live_battles, battlefield=name)
            out.delete(battle_timers, battlefield=name)
    for (name, member), due in sorted(timers.items(), key=lambda timer: timer[1] is None):
        if due:
            out.upsert(battle_timers, battlefield=name, member=member, due=due)
        else:
            out.delete(battle_timers, battlefield=name, member=member)
