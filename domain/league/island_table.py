"""An island's table is made from its stages': the sum of their results and, for `stages`, how far each club came."""

from domain.league import slots, stage_tables, table
from domain.league.pairing.bracket import THIRD
from domain.league.rounds import Phase, Round
from domain.league.rulebook import Stage
from domain.league.season import IslandSeason
from domain.league.stage_tables import Tables
from domain.league.table import Row


def of_island(season: IslandSeason) -> list[Row]:
    order, tallies = season.rules.table, season.tallies()
    if "stages" in order:
        standing = _standing(season)
        tallies = [tally.but(standing=standing.get(tally.club, tally.standing)) for tally in tallies]
    if table.needs_meetings(order):
        return table.rank(tallies, order, season.meetings(), season.former(), season.values_for(None, order))
    return table.rank(tallies, order)


def champion(season: IslandSeason, last: Round) -> str | None:
    """The club that is first for good, if the round `last` has decided that. Play-offs may still be open."""

    def decides(round_: Round) -> bool:
        return round_.plan.tie != THIRD and season.stage(round_).in_table

    if not decides(last) or any(
        r.phase < Phase.SETTLED and decides(r) for r in season.island.rounds.values()
    ):
        return None
    first = [row.tally.club for row in of_island(season) if row.rank == 1]
    return first[0] if len(first) == 1 else None


def of_stage(season: IslandSeason, stage: Stage) -> Tables:
    """With the clubs that have earned a slot in it, and wait for an opponent."""
    return stage_tables.of_stage(
        season, stage, coming=slots.sent_to(season, stage) if stage.knockout else None
    )


def _standing(season: IslandSeason) -> dict[str, tuple[int, int, int]]:
    """A later stage is above an earlier one, and of those side by side the one that the rulebook lists first."""
    found: dict[str, tuple[int, int, int]] = {}
    for number, stage in enumerate(season.rules.stages):
        if stage.in_table and (rounds := season.island.of_stage(stage.id)):
            rows = (row for rows in of_stage(season, stage).values() for row in rows)
            found |= {row.tally.club: (rounds[0].week, number, row.rank) for row in rows}
    return found
