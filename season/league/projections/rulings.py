"""The placings and merges that the organiser has ordered, by the season from which each counts."""

from datetime import datetime

from sqlalchemy import Column, Connection, Integer, bindparam, select

from domain.events import Recorded
from domain.league.club_events import ClubMerged, ClubReassigned, ClubRestored
from domain.league.rulings import Ruling
from season.engine.projection import Handlers, table
from season.engine.store.batches import Writer
from season.engine.store.columns import Id, Moment, Position
from season.engine.store.query import Query

rulings = table(
    "rulings",
    [Column("season", Integer), Column("position", Position)],
    *(Column(name, Id) for name in Ruling._fields),
    Column("since", Moment),
    Column("called_off", Moment),
)
_OF_SEASON = Query(
    select(*rulings.c[Ruling._fields])
    .where(rulings.c.season == bindparam("season"), rulings.c.called_off.is_(None))
    .order_by(rulings.c.position)
)
_MERGED = Query(select(rulings).where(rulings.c.season > bindparam("season"), rulings.c.merged.is_not(None)))

project = Handlers()


@project.on(ClubReassigned)
def _reassigned(out: Writer, event: ClubReassigned, recorded: Recorded) -> None:
    out.insert(rulings, season=event.season, position=recorded.position, club=event.club, island=event.island)


@project.on(ClubMerged)
def _merged(out: Writer, event: ClubMerged, recorded: Recorded) -> None:
    ruling = Ruling(event.into, event.island, event.club, event.origin)
    out.insert(
        rulings, season=event.counts_from, position=recorded.position, since=recorded.at, **ruling._asdict()
    )


@project.on(ClubRestored)
def _restored(out: Writer, event: ClubRestored, recorded: Recorded) -> None:
    # A merge that does not count yet is called off.
    key = {"season": event.season + 1, "merged": event.club, "called_off": None}
    out.update(rulings, key, called_off=recorded.at)


def of_season(db: Connection, season: int) -> list[Ruling]:
    return [Ruling(*row) for row in _OF_SEASON.rows(db, season=season)]


def merged_after(db: Connection, season: int, as_of: datetime | None) -> set[str]:
    """The clubs whose merge counts from a later season."""
    rows = _MERGED.rows(db, season=season)
    if as_of is None:
        return {row.merged for row in rows if not row.called_off}
    return {r.merged for r in rows if r.since <= as_of and (not r.called_off or as_of < r.called_off)}
