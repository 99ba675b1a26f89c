"""The reward ledger. A grant to a whole roster is one row, which points at that version of the roster."""

from sqlalchemy import Column, Connection, Index, Integer, Text, bindparam, select, text

from domain.events import Recorded
from domain.league.gifts import GrantMade, GrantTakenBack
from domain.league.ledger import Claim, Granted, RewardsGranted
from season.engine.projection import Handlers, table
from season.engine.store.batches import Writer
from season.engine.store.columns import Id, Moment, Position
from season.engine.store.query import Query

_TO_ONE = text("member IS NOT NULL")
grants = table(
    "grants",
    [Column("position", Position), Column("number", Integer)],
    Column("season", Integer),
    Column("source", Id),
    Column("revision", Integer),
    Column("club", Id),
    Column("member", Id),
    Column("roster", Integer),
    Column("item", Text),
    Column("amount", Position),
    Column("reverses", Integer),
    Index("grants_by_source", "source"),
    Index("grants_by_member", "member", sqlite_where=_TO_ONE, postgresql_where=_TO_ONE),
)
gifts = table(
    "gifts",
    [Column("grant", Id)],
    Column("position", Position),
    Column("at", Moment),
    Column("season", Integer),
    Column("item", Text),
    Column("amount", Position),
    *(Column(name, Id) for name in ("to", "club", "member", "battlefield", "round", "island")),
    Column("reason", Text),
    Column("taken_back", Moment),
)
_OF_SOURCE = Query(select(grants).where(grants.c.source == bindparam("source")).order_by(*grants.primary_key))

project = Handlers()


@project.on(RewardsGranted)
def _granted(out: Writer, event: RewardsGranted, recorded: Recorded) -> None:
    shared = recorded.position, event.season, event.source, event.revision
    rows = (
        (*shared, n, g.club, g.member, g.roster, g.item, g.amount, g.reverses)
        for n, g in enumerate(event.grants)
    )
    out.insert_all(
        grants, "position season source revision number club member roster item amount reverses", rows
    )


@project.on(GrantMade)
def _made(out: Writer, event: GrantMade, recorded: Recorded) -> None:
    out.insert(gifts, position=recorded.position, at=recorded.at, **vars(event))


@project.on(GrantTakenBack)
def _taken_back(out: Writer, event: GrantTakenBack, recorded: Recorded) -> None:
    out.update(gifts, {"grant": event.grant}, taken_back=recorded.at)


def granted(db: Connection, source: str) -> list[Granted]:
    return [
        Granted(Claim(row.club, row.member, row.roster, row.item), row.amount, row.revision, row.reverses)
        for row in _OF_SOURCE.rows(db, source=source)
    ]
