"""Keeping the evidence of when the league ran while battles were on. It is a setting, and no part of the history."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import bindparam, select

from domain.battle import outages
from domain.battle.outages import Watch
from domain.league.rounds import Phase
from season.battles.projections import live_battles
from season.engine.transaction import Reading, Writing
from season.league.projections.entries import battlefields
from season.league.projections.rounds import rounds
from season.league.stored import league_of

_UNDER_WAY = select(rounds.c.round, rounds.c.season).where(rounds.c.phase.in_([Phase.DRAWN, Phase.STARTED]))
_ENTERED = select(live_battles).where(live_battles.c.battlefield == battlefields.c.battlefield).exists()
_TO_END = (
    select(battlefields.c.starts, battlefields.c.ends, _ENTERED)
    .where(battlefields.c.round == bindparam("round"), battlefields.c.state == "open")
    .where(battlefields.c.ends > bindparam("now"))
    .distinct()
)


class Window(NamedTuple):
    """When some battles are on: from their start, or from when one was entered."""

    since: datetime
    ends: datetime
    limit: timedelta


def watch_of(tx: Reading) -> Watch:
    return Watch.model_validate_json(tx.setting("watch") or "{}")


def windows(tx: Reading) -> list[Window]:
    now, rules = tx.present, league_of(tx).rules
    return [
        Window(now if entered else starts, ends, outages.limit(rules(season).battle, starts, ends))
        for name, season in ([] if tx.about.manual_clock else tx.db.execute(_UNDER_WAY).all())
        for starts, ends, entered in tx.db.execute(_TO_END, {"round": name, "now": now})
    ]


def next_beat(tx: Reading, known: list[Window]) -> datetime | None:
    """When a scheduler should next call `beat`."""
    coming, due = [window for window in known if window.ends > tx.present], tx.times.get("watch_due")
    watch = watch_of(tx) if coming else Watch()
    moments = [window.since for window in coming if not watch.covers(window.ends, tx.present)]
    return min([*moments, due] if due else moments, default=None)


def beat(tx: Writing) -> None:
    """A scheduler is running."""
    watch = watch_of(tx).running(tx.present, all_along=tx.attended)
    for window in (window for window in windows(tx) if window.since <= tx.present):
        watch = watch.over(window.ends, window.limit, tx.present)
    if watch.ran:
        _keep(tx, watch)


def note_running(tx: Writing) -> None:
    """Any write shows that players could have acted. All but a few have nothing to note."""
    if (due := tx.times.get("watch_due")) and due <= tx.present:
        _keep(tx, watch_of(tx).running(tx.present, all_along=tx.attended))


def _keep(tx: Writing, watch: Watch) -> None:
    tx.set_setting("watch", watch.model_dump_json())
    tx.set_time("watch_due", watch.due)
