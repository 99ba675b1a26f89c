"""The reward ledger. A grant to a whole roster is one row, which points at that version of the roster."""

from sqlalchemy import Column, Index, Integer, Text

from domain.events import Recorded
from domain.league.rewards import RewardsGranted
from season.engine.projection import Handlers, table
from season.engine.store.batches import Writer
from season.engine.store.columns import Id, Position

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
)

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
