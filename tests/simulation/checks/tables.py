"""Results and tables, against a plain recount of what was acknowledged."""

from collections import Counter
from decimal import Decimal
from itertools import pairwise

from tests.simulation.checks.evidence import Evidence, Island, Line
from tests.simulation.notebook import expect, same


def results_are_as_acknowledged(evidence: Evidence) -> None:
    notes, standing = evidence.notes, set()
    for island in evidence.islands:
        rows = evidence.league.results(season=island.season, island=island.id)
        found = {(row.battlefield, row.club): (row.place, row.score, row.points) for row in rows}
        wanted = {(name, line.club): line[1:4] for name, lines in island.lines.items() for line in lines}
        same(found, wanted, f"the results of {island}")
        standing |= island.lines.keys()
    replaced = [name for name, lines in notes.reports.items() if len(lines) > 1 and name not in standing]
    same(replaced, [], "results that a redraw threw away")


def own_lines(island: Island, club: str, before: int = 1_000) -> list[Line]:
    counted = (fixture for fixture in island.fixtures if fixture.week < before)
    return [line for fixture in counted for line in island.lines[fixture.battlefield] if line.club == club]


def totals(island: Island, club: str, before: int = 1_000) -> tuple[Decimal, Decimal]:
    """Points and score from the weeks before one."""
    lines, adjustments = own_lines(island, club, before), island.evidence.notes.adjustments
    adjusted = sum(
        a.points for a in adjustments if (a.season, a.island, a.club) == (island.season, island.id, club)
    )
    return adjusted + sum(line.points for line in lines), sum(line.score or 0 for line in lines)


def recount(island: Island, before: int = 1_000) -> list[str]:
    """By points, score, countback and seed, with the monthly's entrants above the rest once it is drawn."""
    monthly = island.drawn("monthly", island.closing) if before > island.closing else set()

    def key(club: str) -> tuple:
        points, score = totals(island, club, before)
        places = Counter(line.place for line in own_lines(island, club, before))
        return club not in monthly, -points, -score, [-places[p] for p in range(1, 21)], island.seeds[club]

    return sorted(island.seeds, key=key)


def struck(island: Island, club: str, before: int = 1_000) -> bool:
    """Disqualified, and with no place left. By progress such a club is last."""
    lines = own_lines(island, club, before)
    return any(line.status == "disqualified" for line in lines) and not any(line.place for line in lines)


def _overall_rank(island: Island, clubs: list[str]) -> list[str]:
    """The later a club's last round, the better; within it, by merit. One that joined too late to play is last."""
    last = {
        line.club: (-f.week, island.merit(line))
        for f in island.fixtures
        for line in island.lines[f.battlefield]
    }
    return sorted(
        clubs,
        key=lambda club: (club not in last, struck(island, club), last.get(club, (0, island.seeds[club]))),
    )


def tables_equal_a_recount(evidence: Evidence) -> None:
    for island in evidence.islands:
        table, order = island.table, [row.club for row in island.table]
        found = {row.club: (row.points, row.score) for row in table}
        same(found, {club: totals(island, club) for club in order}, f"the points and scores of {island}")
        if island.matches:
            for above, below in pairwise(table):
                expect(above.points >= below.points, f"{above.club} stands too high in the table of {island}")
            continue
        same([row.rank for row in table], list(range(1, len(table) + 1)), f"the ranks of {island}")
        if "final" in island.stages:
            # The rules give no rank to a club that leaves while it is still in.
            stayed = [club for club in order if club not in evidence.unsettled]
            same(stayed, _overall_rank(island, stayed), f"the overall rank of {island}")
        else:
            same(order, [club for club in recount(island) if club in order], f"the table of {island}")
    _seeds_follow_the_last_season(evidence)


def _seeds_follow_the_last_season(evidence: Evidence) -> None:
    for closed in evidence.of_type("season.closed"):
        number, position = closed.data["season"], evidence.position_of
        later = [
            who
            for who, of, _ in evidence.notes.corrections
            if position.get(who, 0) > closed.position and of == number
        ]
        played_on = [island for island in reversed(evidence.islands) if island.season == number]
        order = [
            row.club for island in played_on for row in sorted(island.table, key=lambda r: (r.rank, r.club))
        ]
        for island in (island for island in evidence.islands if island.season == number + 1 and not later):
            wanted = {r.club: order.index(r.club) + 1 if r.club in order else None for r in island.table}
            same({row.club: row.seed for row in island.table}, wanted, f"the seeds of {island}")


def the_past_is_as_it_was_believed(evidence: Evidence) -> None:
    for position, number, believed in evidence.notes.believed:
        last, *following = evidence.events[position - 1 : position + 1]
        if not following or following[0].at.timestamp() > last.at.timestamp():
            rows = evidence.league.standings(season=number, as_of=last.at)
            same(
                [(r.island, r.rank, r.club, r.points) for r in rows], believed, f"the tables as of {last.at}"
            )
