"""A stage owns its tables: one, or one for each group. Each is a function of that stage's results."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import groupby
from math import ceil

from domain.amounts import ZERO
from domain.errors import NotFound, did_you_mean
from domain.league import table
from domain.league.notation import share
from domain.league.rounds import Phase, Round
from domain.league.rulebook import IslandRules, Stage
from domain.league.season import Entrant, IslandSeason
from domain.league.table import Meeting, Row, Tally
from domain.phrases import phrase
from domain.plugins import is_plugin

Tables = dict[str | None, list[Row]]
"""By group."""
# The place of a club that never came to the round that it was sent to.
_BEHIND_ALL = 2**31


class UnknownStage(NotFound):
    pass


def find(
    islands: Sequence[IslandRules], word: str | None, group: str | None
) -> dict[str, tuple[Stage, str | None]]:
    """By island, the stage that `word` names, else the first that has `group`, and that group as it is spelt there."""
    found: dict[str, tuple[Stage, str | None]] = {}
    for island, stage in ((one, own) for one in islands for own in one.stages):
        names = {name.casefold() for name in (stage.id, stage.name, stage.name_zh) if name}
        spelt = next((name for name in stage.groups if group and name.casefold() == group.casefold()), None)
        if (word is None or word.casefold() in names) and (group is None or spelt):
            found.setdefault(island.id, (stage, spelt))
    if not found:
        stages = list(dict.fromkeys(stage.id for island in islands for stage in island.stages))
        if word is None or word in stages:
            raise UnknownStage(
                phrase("there is no group {group!r}", group=group)
                + (phrase(" in {word!r}", word=word) if word else "")
            )
        raise UnknownStage(
            "there is no stage {word!r}{hint}; stages: {stages}",
            word=word,
            hint=did_you_mean(word, stages),
            stages=", ".join(stages),
        )
    return found


def order_of(rules: IslandRules, stage: Stage) -> tuple[str, ...]:
    if stage.table:
        return stage.table
    return (
        ("progress", "shared") if stage.knockout else tuple(word for word in rules.table if word != "stages")
    )


def of_stage(
    season: IslandSeason, stage: Stage, before: int | None = None, coming: Mapping[str, str] | None = None
) -> Tables:
    """Today's or, for a draw, without the results from the week `before` on.

    `coming` has clubs that are in it though no round of it has locked them, each with the round that it is sent to.
    """
    work_out = partial(_tables, season, stage, before, coming)
    return work_out() if before or coming else season.tables_of(stage, work_out)


def _tables(
    season: IslandSeason, stage: Stage, before: int | None, coming: Mapping[str, str] | None
) -> Tables:
    rounds = [round_ for round_ in season.island.of_stage(stage.id) if round_.phase >= Phase.LOCKED]
    showings = season.showings(round_.id for round_ in rounds)
    groups: dict[str | None, set[str]] = {group: set() for group in stage.groups} or {None: set(coming or ())}
    for entry in showings:
        groups[season.island.rounds[entry.round].plan.group].add(entry.club)
    tallies, meetings = _counted(season, stage, set[str]().union(*groups.values()), before)
    if stage.puts_out:
        _put_out(season.island.rounds, tallies, showings, coming or {})
    met, order = defaultdict[str, list[Meeting]](list), order_of(season.rules, stage)
    for meeting in meetings:
        met[meeting.club].append(meeting)
    said = season.values_for(stage, order)
    return {
        group: table.rank((tallies[c] for c in clubs), order, [m for c in clubs for m in met[c]], said=said)
        for group, clubs in groups.items()
    }


def across(season: IslandSeason, stage: Stage, tables: Tables) -> list[list[Tally]]:
    """The groups' winners, then their runners-up, and so on; each lot in order among themselves."""
    placed = sorted(
        ((at, row.tally) for rows in tables.values() for at, row in enumerate(rows)), key=lambda p: p[0]
    )
    lots = ([tally for _, tally in level] for _, level in groupby(placed, lambda pair: pair[0]))
    order, rows = order_of(season.rules, stage), [row for own in tables.values() for row in own]
    # By a plug-in, each club has what it has in its own group.
    said = {
        word: {row.tally.club: row.basis.value(word, row.tally.club) or ZERO for row in rows}
        for word in filter(is_plugin, order)
    }
    return [[row.tally for row in table.rank(lot, order, said=said)] for lot in lots]


def in_order(season: IslandSeason, stage: Stage) -> list[Tally]:
    return [tally for lot in across(season, stage, of_stage(season, stage)) for tally in lot]


def adjusted_in(season: IslandSeason, club: str) -> str | None:
    """The stage whose table an adjustment made now counts in: the last with points that the club has been in."""
    if not season.rules.by_stages:
        return None
    stages = (
        season.stage(season.island.rounds[e.round]) for e in season.entries_of(season.island.rounds, [club])
    )
    return next((s.id for s in reversed(list(stages)) if "points" in order_of(season.rules, s)), None)


def _counted(
    season: IslandSeason, stage: Stage, clubs: set[str], before: int | None
) -> tuple[dict[str, Tally], list[Meeting]]:
    tallies = {tally.club: tally.unplayed() for tally in season.tallies(clubs)}
    meetings: list[Meeting] = []
    if stage.carry:
        tallies, meetings = _counted(season, season.rules.stage(stage.carry.of), clubs, None)
        for tally in tallies.values() if share(stage.carry.share) < 1 else ():
            tally.points = Decimal(ceil(Fraction(tally.points) * share(stage.carry.share)))
    met = table.needs_meetings(order_of(season.rules, stage)) or any(s.carry for s in season.rules.stages)
    for round_ in season.island.of_stage(stage.id):
        if round_.phase >= Phase.LOCKED and (before is None or round_.week < before):
            for lines in season.results(round_.id):
                for line in (line for line in lines if line.club in tallies):
                    tallies[line.club].count(line, lines, stage.head_to_head)
                meetings += table.meetings_in(lines, 1) if met and stage.head_to_head else ()
    for club, counts_in, points in season.adjustments():
        if club in tallies and (counts_in or season.rules.stages[0].id) == stage.id:
            tallies[club].points += points
            tallies[club].adjusted += points
    return tallies, meetings


def _put_out(
    rounds: Mapping[str, Round],
    tallies: Mapping[str, Tally],
    showings: Sequence[Entrant],
    coming: Mapping[str, str],
) -> None:
    there = {(entry.round, entry.club) for entry in showings}
    settled: Iterable[Entrant] = (entry for entry in showings if rounds[entry.round].phase == Phase.SETTLED)
    sent = dict(coming)
    for entry in sorted(
        settled, key=lambda entry: (rounds[entry.round].week, not rounds[entry.round].plan.seeding)
    ):
        tallies[entry.club].out = (rounds[entry.round].week, entry.out) if entry.out else None
        sent[entry.club] = "" if entry.out else entry.onward or ""
    stages = {rounds[entry.round].plan.stage for entry in showings}
    for club, name in sent.items():
        round_ = rounds.get(name)
        if (
            round_
            and round_.plan.stage in stages
            and round_.phase >= Phase.LOCKED
            and (name, club) not in there
        ):
            # Not to come to a tie is to lose it, so a finalist stays ahead of the third-place match.
            tallies[club].out = round_.week, 2 if round_.plan.tie else _BEHIND_ALL
