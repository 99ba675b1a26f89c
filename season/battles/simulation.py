"""Bots playing battlefields on a manual clock. Each turn is one commit, and a stopped run goes on."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from domain.battle.battlefield import Battlefield
from domain.battle.resolver import Resolver
from domain.errors import Refusal
from domain.league.fixture import Fixture
from domain.phrases import phrase
from season.battles import bots
from season.battles.commands import act, open_fixture
from season.battles.terms import entry_of, terms_of
from season.engine.transaction import Writing
from season.league.commands.clock import RealClock
from season.league.commands.postponing import postpone
from season.league.inputs import Terms
from season.league.queries.lookup import find_fixture

_LEAST_NOTICE = timedelta(minutes=1)


class NoMembers(Refusal):
    pass


class Plan(NamedTuple):
    turns: dict[str, datetime]
    """Each battle's first. One that was already fought here has none."""
    last_end: datetime
    notes: list[str]


def prepare(tx: Writing, names: Sequence[str]) -> Plan:
    if not tx.about.manual_clock:
        raise RealClock(
            "bots turn the clock, and this league follows the real one; "
            "to rehearse, make a league with `season init --manual-clock TIME`"
        )
    turns, last, notes = {}, tx.now, []
    for name in names:
        if (fixture := find_fixture(tx, name)).source == "battle" and fixture.state != "open":
            notes.append(phrase("{name} was already fought", name=name))
            continue
        terms = terms_of(tx, open_fixture(tx, name))
        if not any(entrant.roster for entrant in terms.entrants):
            raise NoMembers(
                "no club of {name} has a roster; `season import members` before the lock", name=name
            )
        # Refuses a map that is too small before the clock has moved.
        Battlefield(name).open(terms, tx.now)
        if fixture.source is None and tx.now > fixture.starts:
            # The clock only goes forward, so a battle that has missed its start is held late, and in full.
            starts = tx.now + max(terms.starts - terms.entry, _LEAST_NOTICE)
            postponed = postpone(
                tx, name, starts, same_time=False, with_later=False, terms=Terms(reason="played late by bots")
            )
            notes += [
                phrase(
                    "{name} had missed its start, and was postponed to {time}",
                    name=name,
                    time=tx.show(starts),
                ),
                *postponed.notes,
            ]
            fixture = find_fixture(tx, name)
        turns[name] = max(entry_of(tx, fixture), tx.now)
        last = max(last, fixture.ends)
    return Plan(turns, last, notes)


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
        if not field.is_set_for(fixture.times):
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
