"""Matches with both their sides, and whole brackets: what pages show of head-to-head play."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from sqlalchemy import select

from domain.league import tree
from domain.league.rounds import Phase
from domain.league.rulebook import Source
from domain.league.tally import halves_of
from season.engine.store.query import Query, Record, one_of
from season.engine.transaction import Reading
from season.league.projections import entries
from season.league.projections.entries import battlefields
from season.league.queries import clubs, waits
from season.league.queries.lookup import find_seasons, rulebook
from season.league.stored import ShownSeason

_STANDING = select(battlefields).where(battlefields.c.state != "replaced").order_by(battlefields.c.drawn)
_OF_ROUNDS = Query(_STANDING.where(one_of(battlefields.c.round, "rounds")))
_NAMED = Query(_STANDING.where(one_of(battlefields.c.battlefield, "names")))


@dataclass(frozen=True, slots=True)
class Side:
    club: str
    name: str
    score: Decimal | None
    penalties: int | None
    status: str | None
    outcome: str | None
    """`won`, `drawn` or `lost`, as a table counts it."""
    first: bool
    """It alone has the first place, if only by a shoot-out."""


@dataclass(frozen=True, slots=True)
class Match:
    battlefield: str
    round: str
    label: str | None
    starts: datetime | None
    state: str
    """As a fixture's."""
    sides: tuple[Side, ...]
    """Home first. A bye has one."""
    extra_time: bool

    def seen_by(self, club: str) -> tuple[Side, Side | None]:
        own, *other = sorted(self.sides, key=lambda side: side.club != club)
        return own, next(iter(other), None)


@dataclass(frozen=True, slots=True)
class Place:
    """One side of a tie."""

    source: Source
    club: str | None
    name: str | None
    seed: int | None
    decided: bool


@dataclass(frozen=True, slots=True)
class Tie:
    """`domain.league.tree.Branch` explains its fields."""

    label: str
    places: tuple[Place, ...]
    rounds: tuple[str, ...]
    legs: tuple[Match, ...]
    """Those that are drawn."""
    over: bool
    won: str | None
    by_result: str | None


def shown(tx: Reading, season: int, island: str, as_of: datetime | None = None) -> ShownSeason:
    book = rulebook(tx, find_seasons(tx, season)[0].rulebook)
    return ShownSeason(tx, season, book, book.island(island), as_of)


def _match(tx: Reading, field: Record, lines: Sequence[Record], names: dict[str, str]) -> Match:
    sides = []
    for line in lines:
        other = next((other for other in lines if other is not line), None)
        outcome = None if line.points is None else ("lost", "drawn", "won")[halves_of(line, other)]
        first = line.place == 1 and not (other and other.place == 1)
        sides.append(
            Side(line.club, names[line.club], line.score, line.penalties, line.status, outcome, first)
        )
    return Match(
        *(field.battlefield, field.round, field.label or None, field.starts and tx.local(field.starts)),
        *(waits.state_of(tx, field), tuple(sides), any(line.extra_time for line in lines)),
    )


def matches(tx: Reading, rounds: Collection[str], among: Collection[str] | None = None) -> list[Match]:
    """Of head-to-head rounds, in the order of the draws; with `among`, only those clubs'."""
    if among is None:
        fields = _OF_ROUNDS.rows(tx.db, rounds=list(rounds))
    else:
        own = {entry.battlefield for entry in entries.of_clubs(tx.db, rounds, among) if entry.battlefield}
        fields = _NAMED.rows(tx.db, names=list(own))
    names = clubs.names(tx, {club for field in fields for club in field.clubs})
    lines = {(entry.round, entry.club): entry for entry in entries.of_clubs(tx.db, rounds, names)}
    return [_match(tx, f, [lines[f.round, club] for club in f.clubs], names) for f in fields]


def ties(tx: Reading, season: int, island: str, stage_id: str) -> list[Tie]:
    here = shown(tx, season, island)
    stage = here.rules.stage(stage_id)
    branches, seeds = tree.of_stage(here, stage), tree.seeds(here, stage)
    drawn = [round_.id for round_ in here.island.of_stage(stage_id) if round_.phase >= Phase.DRAWN]
    played = {(match.round, match.label): match for match in matches(tx, drawn)}
    names = clubs.names(tx, {slot.club for one in branches for slot in one.slots if slot.club})
    return [
        Tie(
            one.label,
            tuple(
                Place(source, club, names.get(club or ""), seeds.get(club or ""), decided)
                for source, club, decided in one.slots
            ),
            tuple(round_.id for round_ in one.rounds),
            tuple(played[r.id, one.label] for r in one.rounds if (r.id, one.label) in played),
            *(one.over, one.won, one.by_result),
        )
        for one in branches
    ]
