"""How events change the tables of `standings`."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cached_property
from operator import attrgetter
from typing import Any

from sqlalchemy import (
    select,
)

from domain.events import Event, Recorded
from domain.league import table as rules
from domain.league.cohort_ends import CohortFinished, IdleMoved
from domain.league.entries import (
    BestCounted,
    ClubReseated,
    ClubsFinished,
    ClubsRouted,
    ClubsSeated,
    Finish,
    LotsDrawn,
    PointsAdjusted,
)
from domain.league.fixture_events import BattlefieldDrawn, BattlefieldReplaced, Scored
from domain.league.rounds import IslandEvent, IslandPlanned
from domain.league.table import Tally
from season.engine.projection import Handlers
from season.engine.store.batches import Writer
from season.league.projections.standings import (
    BEST,
    OF_CLUBS,
    ORDERS,
    PLAIN,
    STILL,
    TALLY,
    adjustments,
    as_json,
    finishes,
    former,
    meetings,
    rest_of,
    spelt,
    standings,
    table_orders,
    tally_of,
)

_plain_fields = attrgetter(*PLAIN)


_records = Handlers()


@_records.on(IslandPlanned)
def _planned(out: Writer, event: IslandPlanned, _: Recorded) -> None:
    out.upsert(table_orders, season=event.season, island=event.island, rules=event.table)


@_records.on(BestCounted)
def _best_counted(out: Writer, event: BestCounted, _: Recorded) -> None:
    out.update(table_orders, {"season": event.season, "island": event.island}, best=event.results)


@_records.on(PointsAdjusted)
def _adjusted(out: Writer, event: PointsAdjusted, recorded: Recorded) -> None:
    row = {"club": event.club, "points": event.points, "reason": event.reason}
    where = {"season": event.season, "island": event.island, "stage": event.stage}
    out.insert(adjustments, **where, position=recorded.position, at=recorded.at, **row)


@_records.on(ClubsFinished)
def _finished(out: Writer, event: ClubsFinished, recorded: Recorded) -> None:
    _finish(out, event, recorded, event.finishes, [f.club for f in event.finishes] if event.reason else ())


@_records.on(CohortFinished)
def _cohort_finished(out: Writer, event: CohortFinished, recorded: Recorded) -> None:
    """Only those whom a move took have a row. The cohort's own row has everyone's rank."""
    again = [*(finish.club for finish in event.moves), *event.unmoved] if event.reason else ()
    _finish(out, event, recorded, event.moves, again)


@_records.on(IdleMoved)
def _idle_moved(out: Writer, event: IdleMoved, recorded: Recorded) -> None:
    _finish(
        out, event, recorded, [Finish(club=c, rank=0, to=event.to, zone=event.zone) for c in event.clubs], ()
    )


def _finish(
    out: Writer, event: IslandEvent, recorded: Recorded, new: Iterable[Finish], replaced: Iterable[str]
) -> None:
    for club in replaced:
        out.update(finishes, {"season": event.season, "club": club, "until": STILL}, until=recorded.at)
    shared = event.season, recorded.at, STILL, event.island
    rows = ((*shared, finish.club, finish.rank, finish.to, finish.zone) for finish in new)
    out.insert_all(finishes, "season since until island club rank to zone", rows, upsert=True)


def _changes_tallies(event: Event) -> bool:
    if isinstance(event, BattlefieldDrawn):
        return event.lifts
    if isinstance(event, Scored):
        return event.in_table or (isinstance(event, BattlefieldReplaced) and event.lifts)
    return (
        event.in_table
        if isinstance(event, ClubsRouted)
        else isinstance(event, ClubsSeated | ClubReseated | PointsAdjusted | LotsDrawn)
    )


def project(out: Writer, batch: Sequence[Recorded]) -> None:
    _records(out, batch)
    by_season: dict[int, list[tuple[Recorded, IslandEvent]]] = {}
    for recorded in batch:
        if isinstance(recorded.event, IslandEvent) and _changes_tallies(recorded.event):
            by_season.setdefault(recorded.event.season, []).append((recorded, recorded.event))
    for season, changes in by_season.items():
        working = _Working(out, season, {club for _, event in changes for club in event.concerns()})
        for recorded, event in changes:
            working.apply(event, recorded)
        working.write()


class _Working:
    """The tallies that one batch touches. Changes at one league time share a row."""

    def __init__(self, out: Writer, season: int, clubs: set[str]) -> None:
        self._out, self._season = out, season
        self._orders: dict[str, list[str]] = dict(ORDERS.rows(out.db, season=season))
        stored = OF_CLUBS.each(out.db, season=season, clubs=sorted(clubs))
        self._current = {row.club: (tally_of(row), row.since) for row in stored}
        self._changed: set[str] = set()
        self._aside: dict[str, Tally] = {}
        self._ended: list[tuple[Any, ...]] = []
        self._rows: list[tuple[Any, ...]] = []

    @cached_property
    def _best(self) -> dict[str, int | None]:
        return dict(BEST.rows(self._out.db, season=self._season))

    def apply(self, event: IslandEvent, recorded: Recorded) -> None:
        at = recorded.at
        if isinstance(event, ClubsSeated):
            for seat in event.seats:
                self._current.setdefault(seat.club, (Tally(seat.club, event.island), at))
                tally = self._edit(seat.club, at)
                if tally.island != event.island:
                    self._take_former(event, seat.club, at)
                tally.island, tally.seed, tally.best = event.island, seat.seed, self._best[event.island] or 0
                tally.order = seat.order or tally.order
        elif isinstance(event, ClubReseated):
            self._reseat(event, recorded)
        elif isinstance(event, PointsAdjusted):
            self._of(event, event.club, at).adjust(event.points)
        elif isinstance(event, LotsDrawn):
            for place, club in enumerate(event.clubs, 1):
                self._of(event, club, at).lots += ((event.drawing, place),)
        elif isinstance(event, ClubsRouted):
            for way in event.ways:
                tally = self._current[way.club][0]
                tally = tally if tally.island == event.island else self._of(event, way.club, at)
                progress = tally.routed(event.week, way.out, way.plays_off)
                if progress != (tally.out, tally.play_off):
                    tally = self._of(event, way.club, at)
                    tally.out, tally.play_off = progress
        elif isinstance(event, BattlefieldDrawn | BattlefieldReplaced) and event.lifts:
            for club in event.clubs:
                self._of(event, club, at).lifts += 1 if isinstance(event, BattlefieldDrawn) else -1
        if isinstance(event, Scored) and event.in_table:
            for lines, sign in ((event.before, -1), (event.lines, 1)):
                sides = rules.as_drawn(lines, event.clubs)
                for line in lines:
                    self._of(event, line.club, at).count(line, sides, event.match, sign)
            self._meet(event, recorded)
        while self._aside:
            club, tally = self._aside.popitem()
            tally.places = dict(sorted(tally.places.items()))
            key = {
                "season": self._season,
                "island": tally.island,
                "club": club,
                "position": recorded.position,
            }
            self._out.insert(former, **key, since=at, until=STILL, tally=spelt(tally))

    def write(self) -> None:
        self._out.update_all(standings, "until", "season club since", sorted(self._ended))
        rows = [*self._rows, *(self._row(club, STILL) for club in sorted(self._changed))]
        self._out.insert_all(standings, f"{' '.join(TALLY)} season since until sort_key", rows, upsert=True)

    def _meet(self, event: Scored, recorded: Recorded) -> None:
        if event.match and rules.needs_meetings(self._orders[event.island]):
            where = {"season": event.season, "island": event.island, "round": event.round}
            for number, meeting in enumerate(
                rules.meetings_in(event.before, -1) + rules.meetings_in(event.lines, 1)
            ):
                self._out.insert(
                    meetings,
                    **where,
                    position=recorded.position,
                    number=number,
                    at=recorded.at,
                    **meeting._asdict(),
                )

    def _reseat(self, event: ClubReseated, recorded: Recorded) -> None:
        club, at = event.club, recorded.at
        self._current.setdefault(club, (Tally(club, event.island), at))
        tally = self._edit(club, at)
        order = event.order or tally.order
        if tally.island != event.island:
            self._aside[club] = tally
            tally = self._take_former(event, club, at) or Tally(club, event.island)
            self._current[club] = tally, at
        tally.best, tally.order = self._best[event.island] or 0, order
        tally.seed, tally.out = event.seed, (0, 1) if event.late else tally.out

    def _take_former(self, event: IslandEvent, club: str, at: datetime) -> Tally | None:
        key = {"season": self._season, "island": event.island, "club": club, "until": STILL}
        stored = self._out.db.scalar(select(former.c.tally).filter_by(**key))
        self._out.update(former, key, until=at)
        return as_json().validate_json(stored) if stored else None

    def _of(self, event: IslandEvent, club: str, at: datetime) -> Tally:
        """Its tally on the event's island, to be changed."""
        left = self._current[club][0].island != event.island
        if left and (tally := self._aside.get(club) or self._take_former(event, club, at)):
            return self._aside.setdefault(club, tally)
        return self._edit(club, at)

    def _edit(self, club: str, at: datetime) -> Tally:
        tally, since = self._current[club]
        if since != at:
            if club in self._changed:
                self._rows.append(self._row(club, at))
            else:
                self._ended.append((at, self._season, club, since))
            self._current[club] = tally, at
        self._changed.add(club)
        return tally

    def _row(self, club: str, until: datetime) -> tuple[Any, ...]:
        tally, since = self._current[club]
        places = " ".join([f"{place} {times}" for place, times in sorted(tally.places.items())])
        key = rules.sort_key(tally, self._orders[tally.island])
        return (
            *_plain_fields(tally),
            places,
            tally.lifts,
            *(tally.out or (None, None)),
            tally.play_off,
            *rest_of(tally),
            " ".join(map(str, tally.earned)) if tally.earned else "",
            tally.lots or None,
            tally.order,
            self._season,
            since,
            until,
            key,
        )
