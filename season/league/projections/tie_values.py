"""What a studio's tie-breaks have said of each club, and which tables have changed since they were asked."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal

from sqlalchemy import Column, Connection, Integer, bindparam, select

from domain.events import Recorded
from domain.league import entries, fixture_events, rounds
from season.engine.projection import table
from season.engine.store.batches import Writer
from season.engine.store.columns import Amount, Id, Moment, Position
from season.engine.store.query import Query
from season.league.projections.standings import STILL

tie_values = table(
    "tie_values",
    [
        *(Column("season", Integer), Column("island", Id), Column("stage", Id), Column("position", Position)),
        *(Column("tie_break", Id), Column("club", Id)),
    ],
    Column("at", Moment),
    Column("value", Amount),
)
unvalued = table("unvalued", [Column("season", Integer), Column("island", Id)], Column("since", Moment))

_CHANGES = (
    *(fixture_events.Scored, rounds.RoundLocked, rounds.RoundRewound, entries.RostersLocked),
    *(entries.ClubsSeated, entries.ClubReseated, entries.PointsAdjusted, rounds.SeatTaken),
    *(rounds.RoundSettled, rounds.IslandPlanned, entries.BestCounted),
)
UNVALUED = Query(select(unvalued).order_by(*unvalued.primary_key))
_UNTIL = Query(
    select(*tie_values.c["tie_break", "club", "value"])
    .filter_by(season=bindparam("season"), island=bindparam("island"), stage=bindparam("stage"))
    .where(tie_values.c.at <= bindparam("as_of"))
    .order_by(tie_values.c.position)
)


def project(out: Writer, batch: Sequence[Recorded]) -> None:
    since: dict[tuple[int, str], datetime | None] = {}
    for recorded in batch:
        if isinstance(event := recorded.event, _CHANGES):
            since[event.season, event.island] = recorded.at
        elif isinstance(event, entries.TablesValued):
            since[event.season, event.island] = None
            rows = (
                (
                    event.season,
                    event.island,
                    one.stage or "",
                    recorded.position,
                    one.tie_break,
                    recorded.at,
                    *row,
                )
                for one in event.tables
                for row in zip(one.clubs, one.values, strict=True)
            )
            out.insert_all(tie_values, "season island stage position tie_break at club value", rows)
    for (season, island), moment in since.items():
        if moment:
            out.upsert(unvalued, season=season, island=island, since=moment)
        else:
            out.delete(unvalued, season=season, island=island)


def of_table(
    db: Connection, season: int, island: str, stage: str | None, as_of: datetime | None
) -> dict[str, dict[str, Decimal]]:
    found: dict[str, dict[str, Decimal]] = {}
    for word, club, value in _UNTIL.rows(
        db, season=season, island=island, stage=stage or "", as_of=as_of or STILL
    ):
        found.setdefault(word, {})[club] = value
    return found
