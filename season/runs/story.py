"""A run's start and end as sentences, for the history of its club."""

from domain.events import Event
from domain.runs.events import RunEnded, RunStarted
from domain.text import counted

_ENDS = {
    "won": "won",
    "extracted": "extracted from",
    "fell": "fell in",
    "left": "gave up",
    "disconnected": "lost the connection in",
    "timed-out": "ran out of time in",
}


def tell_of_run(event: Event) -> str | None:
    if isinstance(event, RunStarted):
        where = "a dungeon" if event.kind == "dungeon" else "node maps"
        return f"{event.owner.player} started run {event.run}, through {where}"
    if isinstance(event, RunEnded):
        battles = counted(event.summary.battles, "battle")
        return f"{event.owner.player} {_ENDS[event.outcome]} run {event.run}, with {battles} won"
    return None
