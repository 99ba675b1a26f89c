"""Cohorts' tables, today or as of any moment."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from decimal import Decimal

from sqlalchemy import bindparam, select, tuple_

from domain.amounts import ZERO
from domain.league.cohorts import Cohort, Zoning, name_of
from domain.league.stage_tables import UnknownStage
from domain.phrases import phrase
from season.engine.store.query import Query, one_of
from season.engine.transaction import Reading
from season.league.projections import bans, clubs
from season.league.projections import cohorts as stored
from season.league.projections.cohorts import cohorts, seats
from season.league.projections.standings import STILL, finishes
from season.league.queries.lookup import find_seasons, rulebook
from season.league.rows import Standing

Way = tuple[str | None, str | None]
"""A zone, and the island that it leads to."""
_STAYS: Way = None, None
_AT_ONCE = 200
_SEATS = Query(
    select(seats.c.cohort)
    .where(seats.c.season == bindparam("season"), seats.c.club == bindparam("club"))
    .order_by(seats.c.vacated)
)
_SIZES = Query(
    select(*cohorts.c["cohort", "lane", "size", "opened", "resized"])
    .where(
        cohorts.c.season == bindparam("season"),
        cohorts.c.island == bindparam("island"),
        tuple_(cohorts.c.lane, cohorts.c.cohort) > tuple_(bindparam("lane"), bindparam("cohort")),
    )
    .order_by(cohorts.c.lane, cohorts.c.cohort)
    .limit(_AT_ONCE)
)
FINISHES = Query(
    select(finishes.c.club, finishes.c.to).where(
        finishes.c.season == bindparam("season"),
        one_of(finishes.c.club, "clubs"),
        finishes.c.since <= bindparam("as_of"),
        finishes.c.until > bindparam("as_of"),
    )
)


class Outlooks:
    """Where the players of some tables go: as the tables stand or, after the close, as was published."""

    def __init__(self, tx: Reading, tables: Sequence[Sequence[str]], as_of: datetime | None = None) -> None:
        self._tx, self._as_of = tx, as_of
        self.disbanded, self.banned = (
            (clubs.disbanded(tx.db, as_of), bans.clubs(tx.db, as_of)) if as_of else stored.gone(tx.db, tables)
        )
        self._islands: dict[tuple[int, str], tuple[Zoning | None, dict[str, Way], list[Way]]] = {}
        self._published: dict[tuple[int, int], dict[str, str]] = {}

    def way(self, cohort: Cohort, index: int) -> Way:
        table = cohort.clubs
        zoning, ways, of_moves = self._islands.get((cohort.season, cohort.island)) or self._island(cohort)
        if zoning is None:
            if (key := (cohort.season, cohort.number)) not in self._published:
                then = self._as_of or STILL - timedelta(1)
                rows = FINISHES.rows(self._tx.db, season=cohort.season, clubs=table, as_of=then)
                self._published[key] = dict(rows)
            return ways.get(self._published[key].get(table[index], ""), _STAYS)
        if table[index] in self.disbanded:
            return "disbanded", None
        zone = zoning.of(table)[index]
        return _STAYS if zone is None else of_moves[zone]

    def _island(self, cohort: Cohort) -> tuple[Zoning | None, dict[str, Way], list[Way]]:
        (season,) = find_seasons(self._tx, cohort.season)
        book = rulebook(self._tx, season.rulebook)
        rules, level = book.island(cohort.island), book.level(cohort.island)
        ways: dict[str, Way] = {
            move.to: ("promotion" if book.level(move.to) > level else "relegation", move.to)
            for move in rules.moves
            if move.to != rules.id
        }
        over = season.closed and season.closed <= (self._as_of or STILL)
        zoning = None if over else Zoning(rules, self.disbanded | self.banned, self.banned - self.disbanded)
        found = zoning, ways, [ways.get(move.to, _STAYS) for move in rules.moves]
        self._islands[cohort.season, cohort.island] = found
        return found


def seats_of(tx: Reading, season: int, club: str) -> list[int]:
    """The cohorts that it has been in. The one that it is in comes first."""
    return _SEATS.column(tx.db, season=season, club=club)


def cohorts_of(tx: Reading, season: int, club: str, as_of: datetime | None = None) -> Iterator[Cohort]:
    return _at(tx, season, seats_of(tx, season, club), as_of)


def of_club(tx: Reading, season: int, club: str, as_of: datetime | None = None) -> Cohort | None:
    """The cohort in whose table it is."""
    return next((cohort for cohort in cohorts_of(tx, season, club, as_of) if club in cohort.clubs), None)


def _at(tx: Reading, season: int, numbers: list[int], as_of: datetime | None) -> Iterator[Cohort]:
    found = stored.numbered(tx.db, season, numbers) if numbers else {}
    tables = (found[number] for number in numbers if number in found)
    return (stored.recounted(tx.db, cohort, as_of) for cohort in tables) if as_of else tables


def named(tx: Reading, season: int, group: str, as_of: datetime | None) -> Cohort:
    number = re.fullmatch(r"[Cc]?([0-9]{1,9})", group)
    for cohort in _at(tx, season, [int(number[1])] if number else [], as_of):
        return cohort
    last = stored.LAST.value(tx.db, season=season)
    have = phrase("C1 to {last}", last=name_of(last)) if last else phrase("none yet")
    raise UnknownStage(
        "there is no group {group!r}; of cohorts, season {season} has {have}",
        group=group,
        season=season,
        have=have,
    )


def of_island(
    tx: Reading, season: int, island: str, as_of: datetime | None, offset: int, limit: int | None
) -> list[tuple[Cohort, range]]:
    """One cohort after the other, each with the part of its table that is asked for."""
    shown, left = dict[int, range](), limit or 2**62
    for number, size in _sizes(tx, season, island, as_of):
        if part := range(size)[offset:][:left]:
            shown[number] = part
        offset, left = max(0, offset - size), left - len(part)
        if not left:
            break
    return list(zip(_at(tx, season, list(shown), as_of), shown.values(), strict=True))


def _sizes(tx: Reading, season: int, island: str, as_of: datetime | None) -> Iterator[tuple[int, int]]:
    """Only a cohort that was filling at the time, or has lost a player since, must be counted again."""
    lane, number = "", 0
    while rows := _SIZES.rows(tx.db, season=season, island=island, lane=lane, cohort=number):
        for number, lane, size, opened, resized in rows:  # noqa: B007 (the next page begins after the last)
            if as_of is None or resized <= as_of:
                yield number, size
            elif opened <= as_of:
                yield number, len(next(_at(tx, season, [number], as_of)).clubs)


def listed(tx: Reading, parts: Sequence[tuple[Cohort, range]], as_of: datetime | None) -> list[Standing]:
    outlooks, rows = Outlooks(tx, [cohort.clubs for cohort, _ in parts], as_of), []
    names = dict(clubs.NAMES.rows(tx.db, clubs=[c.clubs[index] for c, shown in parts for index in shown]))
    for cohort, shown in parts:
        for index in shown:
            club, total = cohort.clubs[index], Decimal(cohort.totals[index])
            behind_on = None if not index else "time" if cohort.totals[index - 1] == total else "points"
            zone, to = outlooks.way(cohort, index)
            rows.append(
                Standing(
                    *(cohort.season, cohort.island, index + 1, club, names[club], total, total),
                    *(cohort.played[index], 0, 0, 0, ZERO, None, behind_on),
                    cut=None,
                    zone=zone,
                    to=to,
                    tie_breaks={"score": total},
                    group=name_of(cohort.number),
                )
            )
    return rows
