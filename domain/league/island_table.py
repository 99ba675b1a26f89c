"""An island's table is made from its stages': the sum of their results and, for `stages`, how far each club came."""

from itertools import groupby
from operator import attrgetter

from domain.league import slots, stage_tables, table
from domain.league.pairing.bracket import THIRD
from domain.league.rounds import Phase, Round
from domain.league.rulebook import IslandRules, Stage
from domain.league.season import IslandSeason
from domain.league.stage_tables import Tables
from domain.league.table import Row
from domain.plugins import PluginFailed, PluginMissing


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
    try:
        first = [row.tally.club for row in of_island(season) if row.rank == 1]
    except (PluginFailed, PluginMissing):
        # The step that ranks the table waits, and says why.
        return None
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


def holds_ranks_back(rules: IslandRules) -> bool:
    """Whether its table goes by how far clubs come, which is not known of those that play on."""
    return rules.table[0] == "stages" or (rules.table[0] == "progress" and rules.stages[0].puts_out)


def unranked(season: IslandSeason) -> set[str]:
    """The clubs whose rank says nothing yet: they are still in a bracket, or in a group that is being played."""
    rules = season.rules
    if not holds_ranks_back(rules):
        return set()
    if rules.table[0] == "progress":
        return {tally.club for tally in season.tallies() if not (tally.out or tally.struck)}
    found = {tally.club: True for tally in season.tallies()}
    for stage in (stage for stage in rules.stages if stage.in_table):
        playing = {r.plan.group for r in season.island.of_stage(stage.id) if r.phase < Phase.SETTLED}
        for group, rows in of_stage(season, stage).items():
            for tally in (row.tally for row in rows):
                found[tally.club] = not tally.out if stage.puts_out else bool(group and group in playing)
    return {club for club, is_open in found.items() if is_open}


def ranks_by_week(season: IslandSeason) -> dict[int, dict[str, int]]:
    """For a table that adds results up: the ranks after each week that has one. The last are today's.

    As in the table before a draw, an adjustment counts from the start.
    """
    order, today = season.rules.table, [*season.tallies(), *season.former()]
    tallies = {t.club: t.unplayed().but(points=t.adjusted) for t in today}
    seated = [tallies[tally.club] for tally in season.tallies()]
    former = [tallies[tally.club] for tally in season.former()]
    counted = (
        r for r in season.island.rounds.values() if r.phase >= Phase.DRAWN and season.stage(r).in_table
    )
    meetings, found = list[table.Meeting](), {}
    for week, rounds in groupby(sorted(counted, key=attrgetter("week")), attrgetter("week")):
        results = [(season.stage(r).head_to_head, lines) for r in rounds for lines in season.results(r.id)]
        for match, lines in results:
            for line in (line for line in lines if line.club in tallies):
                tallies[line.club].count(line, lines, match)
            meetings += table.meetings_in(lines, 1) if match and table.needs_meetings(order) else ()
        if results:
            found[week] = {row.tally.club: row.rank for row in table.rank(seated, order, meetings, former)}
    if found:
        found[max(found)] = {row.tally.club: row.rank for row in of_island(season)}
    return found
