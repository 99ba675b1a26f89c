"""Bots playing battlefields on a manual clock. Each turn is one commit, and a stopped run goes on."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from domain.battle.battlefield import Battlefield
from domain.battle.refusals import BattleOver
from domain.battle.resolver import Resolver
from domain.errors import Refusal
from domain.league.fixture import Fixture
from season.battles import bots
from season.battles.commands import act, is_current, open_fixture
from season.battles.terms import entry_of, terms_of
from season.commands.clock import RealClock
from season.commands.results import find_fixture
from season.transaction import Writing


class NoMembers(Refusal):
    pass


def prepare(tx: Writing, names: Sequence[str]) -> tuple[dict[str, datetime], datetime]:
    """Each battle's first turn, and the last end. One that was already fought here has no turn."""
    if not tx.about.manual_clock:
        raise RealClock(
            "bots turn the clock, and this league follows the real one; "
            "to rehearse, make a league with `season init --manual-clock TIME`"
        )
    turns, last = {}, tx.now
    for name in names:
        if (fixture := find_fixture(tx, name)).source == "battle" and fixture.state != "open":
            continue
        terms = terms_of(tx, open_fixture(tx, name))
        if tx.now >= terms.ends:
            raise BattleOver(f"{name} ended at {tx.show(terms.ends)}; import its result, or postpone it")
        if not any(entrant.roster for entrant in terms.entrants):
            raise NoMembers(f"no club of {name} has a roster; `season import members` before the lock")
        Battlefield(name).open(terms, tx.now)
        turns[name] = max(entry_of(tx, fixture), tx.now)
        last = max(last, terms.ends)
    return turns, last


def turn(
    tx: Writing, names: Sequence[str], seed: int, pace: timedelta, resolver: Resolver
) -> dict[str, datetime]:
    """Let the bots of these battles act now, and say when each that goes on has its next turn."""
    turns = {}
    for fixture in tx.load_many(Fixture, names):
        if fixture.state != "open" or tx.now >= fixture.ends:
            continue
        field = tx.load(Battlefield, fixture.name)
        roster = field
        if not is_current(field, fixture):
            roster = Battlefield(fixture.name)
            roster.open(terms_of(tx, fixture), tx.now)
        for action in bots.muster(roster):
            act(tx, field.name, action, resolver)
        played, odd = divmod(tx.now - fixture.starts, pace)
        # A move at this very moment means that the turn was committed before a stop.
        if played >= 0 and not odd and field.last_move != tx.now:
            for action in bots.turn(field, tx.now, seed):
                act(tx, field.name, action, resolver)
        if field.live:
            turns[field.name] = min(fixture.starts + pace * max(0, played + 1), fixture.ends)
    return turns
