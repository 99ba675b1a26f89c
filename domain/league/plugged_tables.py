"""A studio's tie-break is asked whenever a table has changed, and its answers are recorded.

Cuts, draws and final ranks ask it afresh. Whatever only shows a table reads the record, and so never needs it.
"""

from collections.abc import Iterator
from decimal import Decimal

from domain.league import island_table, stage_tables
from domain.league.entries import TieValues
from domain.league.season import IslandSeason
from domain.league.table import Row
from domain.plugins import is_plugin


def tables_of(season: IslandSeason) -> Iterator[tuple[str | None, str, list[Row]]]:
    """For each plug-in of each table: the stage, or None for the island's own; its name; and the rows."""
    for stage in (None, *season.rules.stages):
        order = stage_tables.order_of(season.rules, stage) if stage else season.rules.table
        if words := [word for word in dict.fromkeys(order) if is_plugin(word)]:
            tables = (
                island_table.of_stage(season, stage).values() if stage else [island_table.of_island(season)]
            )
            rows = [row for own in tables for row in own]
            yield from ((stage.id if stage else None, word, rows) for word in words)


def news(season: IslandSeason, shown: IslandSeason) -> list[TieValues]:
    """What the plug-ins say of `season` that is not on record in `shown`."""
    found = []
    for stage, word, rows in tables_of(season):
        known = (shown.tie_values(stage) or {}).get(word, {})
        values = {row.tally.club: Decimal(row.basis.value(word, row.tally.club) or 0) for row in rows}
        if new := {club: value for club, value in values.items() if known.get(club) != value}:
            found.append(TieValues(stage=stage, tie_break=word, clubs=tuple(new), values=tuple(new.values())))
    return found
