"""League time never goes back, so a clock that is far ahead of the league is not believed on its own word."""

from datetime import datetime, timedelta

from domain.errors import Refusal
from domain.phrases import phrase
from season.engine.transaction import Reading, real_time

# A scheduler leaves its mark once a day, so a week without one is already strange. A league that is run by hand
# may rest for a summer.
MARK_EVERY, _FAR_IF_DRIVEN, _FAR = timedelta(days=1), timedelta(days=7), timedelta(days=100)
# Machines' clocks differ a little.
_SKEW = timedelta(minutes=1)


class ClockJumped(Refusal):
    pass


def last_ran(tx: Reading) -> datetime:
    return max(tx.last_event, tx.last_written, tx.times.get("driven") or tx.last_event)


def doubt(tx: Reading) -> str | None:
    """Why this process's clock is not believed, if it is not."""
    if tx.about.manual_clock or tx.present - tx.last_event <= _FAR_IF_DRIVEN:
        return None
    ran, driven = last_ran(tx), tx.times.get("driven")
    if tx.wall_clock is not real_time:
        # A program that brings its own clock turns it from one step to the next, however far off that is.
        believed = max(ran, tx.times.get("next_due") or ran) + _FAR
    else:
        believed = ran + (_FAR_IF_DRIVEN if driven and ran - driven <= 2 * MARK_EVERY else _FAR)
    if tx.present <= believed:
        return None
    return phrase(
        "this machine's clock shows {today:%Y-%m-%d}, and the league last ran on {ran:%Y-%m-%d}, "
        "so nothing is done or recorded. If the clock is wrong, mend it; if the league really was "
        "stopped for so long, run `season clock confirm --reason TEXT`",
        today=tx.local(tx.present),
        ran=tx.local(ran),
    )


def lead(tx: Reading) -> timedelta | None:
    """How far league time is ahead of the real clock, if it is."""
    ahead = tx.last_event - tx.wall_clock()
    return ahead if ahead > _SKEW and not tx.about.manual_clock else None


def must_be_believable(tx: Reading) -> None:
    if cause := doubt(tx):
        raise ClockJumped(cause)
