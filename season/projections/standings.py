"""Every club's tally, with a row for each time that it changed: today's table and last week's are one query."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, Index, Integer, LargeBinary, Select, Text, select

from domain.events import Event, Recorded
from domain.league import table as rules
from domain.league.entries import ClubsFinished, ClubsRouted, ClubsSeated, PointsAdjusted
from domain.league.fixture import BattlefieldDrawn, BattlefieldReplaced, Scored
from domain.league.island import IslandEvent, IslandPlanned
from domain.league.table import Meeting, Tally
from season.projections.projection import Handlers, table
from season.store.batches import Writer, among
from season.store.columns import Amount, Id, Json, Moment, Position

STILL = datetime(9999, 1, 1, tzinfo=UTC)
_PLAIN = ("club", "island", "seed", "points", "score", "against", "played", "wins", "draws", "losses")

standings = table(
    "standings",
    [Column("season", Integer), Column("club", Id), Column("since", Moment)],
    Column("until", Moment),
    Column("island", Id),
    Column("sort_key", LargeBinary),
    *(Column(name, Amount) for name in ("points", "score", "against")),
    *(Column(name, Integer) for name in ("seed", "played", "wins", "draws", "losses", "lifts")),
    Column("places", Text),
    Column("out_week", Integer),
    Column("out_place", Integer),
    Index("standings_in_order", "season", "island", "until", "sort_key"),
)
table_orders = table("table_orders", [Column("season", Integer), Column("island", Id)], Column("rules", Json))
meetings = table(
    "meetings",
    [
        Column("season", Integer),
        Column("island", Id),
        Column("position", Position),
        Column("number", Integer),
    ],
    Column("at", Moment),
    Column("round", Id),
    Column("club", Id),
    Column("opponent", Id),
    Column("times", Integer),
    *(Column(name, Amount) for name in ("points", "score", "against")),
)
adjustments = table(
    "adjustments",
    [Column("season", Integer), Column("position", Position)],
    Column("club", Id),
    Column("points", Amount),
    Column("reason", Text),
)
finishes = table(
    "finishes",
    [Column("season", Integer), Column("club", Id), Column("since", Moment)],
    Column("until", Moment),
    Column("island", Id),
    Column("rank", Integer),
    Column("to", Id),
    Column("zone", Integer),
)

TALLIES = select(*(standings.c[name] for name in (*_PLAIN, "places", "lifts", "out_week", "out_place")))


def valid(columns: Any, as_of: datetime | None) -> list[ColumnElement[bool]]:
    """The rows that hold after the last event at or before `as_of`; by default, today's."""
    return [columns.until == STILL] if as_of is None else [columns.until > as_of, columns.since <= as_of]


def of_island(season: int, island: str, as_of: datetime | None = None) -> Select[*tuple[Any, ...]]:
    return TALLIES.where(
        standings.c.season == season, standings.c.island == island, *valid(standings.c, as_of)
    )


def tally_of(row: Sequence[Any]) -> Tally:
    pairs = list(map(int, row[10].split()))
    places = dict(zip(pairs[::2], pairs[1::2], strict=True))
    return Tally(*row[:10], places, row[11], (row[12], row[13]) if row[12] else None)  # type: ignore[call-arg]


def tallies(db: Connection, season: int, clubs: Iterable[str]) -> list[Tally]:
    query = TALLIES.where(standings.c.season == season, standings.c.until == STILL)
    return [tally_of(row) for row in among(db, query, standings.c.club, clubs)]


def meetings_of(
    db: Connection, season: int, island: str, as_of: datetime | None = None, without: Sequence[str] = ()
) -> list[Meeting]:
    query = select(*(meetings.c[name] for name in Meeting._fields)).where(
        meetings.c.season == season, meetings.c.island == island, meetings.c.round.not_in(without)
    )
    return [Meeting(*row) for row in db.execute(query.where(meetings.c.at <= (as_of or STILL)))]


_records = Handlers()


@_records.on(IslandPlanned)
def _planned(out: Writer, event: IslandPlanned, _: Recorded) -> None:
    out.upsert(table_orders, season=event.season, island=event.island, rules=event.table)


@_records.on(PointsAdjusted)
def _adjusted(out: Writer, event: PointsAdjusted, recorded: Recorded) -> None:
    row = {"club": event.club, "points": event.points, "reason": event.reason}
    out.insert(adjustments, season=event.season, position=recorded.position, **row)


@_records.on(ClubsFinished)
def _finished(out: Writer, event: ClubsFinished, recorded: Recorded) -> None:
    for finish in event.finishes if event.reason else ():
        out.update(finishes, {"season": event.season, "club": finish.club, "until": STILL}, until=recorded.at)
    for finish in event.finishes:
        out.upsert(
            finishes, season=event.season, since=recorded.at, until=STILL, island=event.island, **vars(finish)
        )


def _changes_tallies(event: Event) -> bool:
    if isinstance(event, BattlefieldDrawn):
        return event.lifts
    if isinstance(event, Scored):
        return event.in_table or (isinstance(event, BattlefieldReplaced) and event.lifts)
    return (
        event.in_table if isinstance(event, ClubsRouted) else isinstance(event, ClubsSeated | PointsAdjusted)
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
        orders = select(table_orders.c.island, table_orders.c.rules).where(table_orders.c.season == season)
        self._orders: dict[str, list[str]] = dict(out.db.execute(orders).all())
        query = TALLIES.add_columns(standings.c.since).where(
            standings.c.season == season, standings.c.until == STILL
        )
        self._current = {
            row[0]: (tally_of(row), row[-1]) for row in among(out.db, query, standings.c.club, clubs)
        }
        self._changed: set[str] = set()
        self._rows: list[dict[str, Any]] = []

    def apply(self, event: IslandEvent, recorded: Recorded) -> None:
        at = recorded.at
        if isinstance(event, ClubsSeated):
            for seat in event.seats:
                self._current.setdefault(seat.club, (Tally(seat.club, event.island), at))
                tally = self._edit(seat.club, at)
                tally.island, tally.seed = event.island, seat.seed
        elif isinstance(event, PointsAdjusted):
            self._edit(event.club, at).points += event.points
        elif isinstance(event, ClubsRouted):
            for way in event.ways:
                out = self._current[way.club][0].out
                if way.out or (out and out[0] == event.week):
                    self._edit(way.club, at).out = (event.week, way.out) if way.out else None
        elif isinstance(event, BattlefieldDrawn | BattlefieldReplaced) and event.lifts:
            for club in event.clubs:
                self._edit(club, at).lifts += 1 if isinstance(event, BattlefieldDrawn) else -1
        if isinstance(event, Scored) and event.in_table:
            for lines, sign in ((event.before, -1), (event.lines, 1)):
                for line in lines:
                    self._edit(line.club, at).count(line, lines, event.match, sign)
            self._meet(event, recorded)

    def write(self) -> None:
        for row in (*self._rows, *(self._row(club, STILL) for club in sorted(self._changed))):
            self._out.upsert(standings, **row)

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

    def _edit(self, club: str, at: datetime) -> Tally:
        tally, since = self._current[club]
        if since != at:
            if club in self._changed:
                self._rows.append(self._row(club, at))
            else:
                self._out.update(standings, {"season": self._season, "club": club, "since": since}, until=at)
            self._current[club] = tally, at
        self._changed.add(club)
        return tally

    def _row(self, club: str, until: datetime) -> dict[str, Any]:
        tally, since = self._current[club]
        out_week, out_place = tally.out or (None, None)
        return {name: getattr(tally, name) for name in _PLAIN} | {
            "season": self._season,
            "since": since,
            "until": until,
            "sort_key": rules.sort_key(tally, self._orders[tally.island]),
            "places": " ".join(f"{place} {times}" for place, times in sorted(tally.places.items())),
            "lifts": tally.lifts,
            "out_week": out_week,
            "out_place": out_place,
        }
