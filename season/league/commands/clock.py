"""Founding a league, and turning its clock."""

from datetime import UTC, datetime

from domain.errors import Refusal
from domain.league.league import LeagueCreated
from domain.league.rulebook import Rulebook
from domain.phrases import phrase
from season.engine import clock_jumps
from season.engine.answers import Outcome
from season.engine.transaction import Writing
from season.league.answers import Correction
from season.league.commands.previews import promised
from season.league.inputs import Terms
from season.league.stored import league_of, open_islands


class RealClock(Refusal):
    pass


class ClockAhead(Refusal):
    pass


def found(tx: Writing, created: LeagueCreated, rulebook: Rulebook, at: datetime) -> None:
    league = league_of(tx)
    league.found(created, rulebook, at)
    tx.save(league)
    if created.manual_clock:
        tx.set_time("clock", at)
    tx.set_time("next_due", None)


def turn(tx: Writing, to: datetime) -> None:
    """Turn a manual clock to `to`. A time that has passed changes nothing, so the call can be repeated."""
    if tx.about.manual_clock:
        tx.move_clock(to)
    elif to > tx.present:
        raise RealClock(
            "this league follows the real clock, which shows {time}, and cannot pass it; to rehearse, "
            "make a league with `season init --manual-clock TIME`",
            time=tx.show(tx.present),
        )


def go_live(tx: Writing) -> Outcome:
    league = league_of(tx)
    if not league.manual_clock:
        return Outcome(0, phrase("the league already follows the real clock"))
    if tx.present > tx.wall_clock():
        raise ClockAhead(
            "the league's clock shows {time}, ahead of the real one, and league time never goes back; "
            "wait until then, or start a new league",
            time=tx.show(tx.present),
        )
    league.go_live(tx.now)
    tx.save(league)
    tx.set_setting("clock", None)
    # From here on, this transaction too reads the real clock.
    tx.present = tx.wall_clock().astimezone(UTC)
    return Outcome(1, phrase("the league now follows the real clock"))


def confirm(tx: Writing, terms: Terms) -> Correction:
    """It comes before the steps that are due, so that each is still done as of its own moment."""

    def do() -> Correction:
        if not clock_jumps.doubt(tx):
            return Correction(0, phrase("the clock is not in doubt"))
        league, today = league_of(tx), tx.local(tx.present).date()
        league.confirm_clock(today, terms.reason, tx.last_event)
        tx.save(league)
        return Correction(1, phrase("the league has caught up with {today}", today=today))

    return promised(tx, open_islands(tx), terms, do)
