"""The battlefields that hold up their rounds."""

from sqlalchemy import bindparam, func, select

from domain.league import lateness
from season.engine.store.query import Query, Record
from season.engine.transaction import Reading
from season.league.projections.entries import battlefields

_ALIKE = battlefields.c["state", "ends", "outage"]
_OF_ROUND = Query(
    select(*_ALIKE, func.count().label("fields"))
    .where(battlefields.c.round == bindparam("round"), battlefields.c.state == "open")
    .group_by(*_ALIKE)
)


def of_field(tx: Reading, field: Record) -> str | None:
    return lateness.of_result(field.state, field.ends, field.outage, tx.present)


def of_round(tx: Reading, round_id: str) -> dict[str | None, list[Record]]:
    """Its open battlefields by why they hold it up. A row counts the `fields` that are alike."""
    found: dict[str | None, list[Record]] = {}
    for row in _OF_ROUND.rows(tx.db, round=round_id):
        found.setdefault(of_field(tx, row), []).append(row)
    return found


def state_of(tx: Reading, field: Record) -> str:
    alone = field.state in ("open", "finished") and len(field.clubs) == 1
    return "walkover" if alone else of_field(tx, field) or field.state
