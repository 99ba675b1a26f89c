"""Whether a rulebook's parts fit together. Kept out of the model, so a stricter check never locks a league."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from domain.league import stage_check
from domain.league.draw_rules import DRAWS
from domain.league.notation import ranks
from domain.league.rulebook import IslandRules, Move, Reward, Rulebook
from domain.league.rulebook_faults import Fault, Path, is_given, unknown
from domain.league.tie_breaks import TIE_BREAKS
from domain.phrases import phrase
from domain.plugins import Lent, is_plugin

_MOST_IN_A_COHORT = 1_000
_NOT_FOR_COHORTS = (
    *("weeks", "enter", "cut", "roster", "scoring", "weight", "in_table", "lifts", "times"),
    *("personal_rewards", "table", "best_of", "slots", "allocation"),
)


def faults(book: Rulebook) -> Iterator[Fault]:
    yield from _twice(("islands",), [island.id for island in book.islands], "island")
    if not book.islands_in(book.first_season):
        yield ("first_season",), phrase("no island exists in season {season}", season=book.first_season)
    if book.rosters.least > book.rosters.size:
        yield (
            ("rosters", "least"),
            phrase(
                "no roster can hold {least}: its size is {size}",
                least=book.rosters.least,
                size=book.rosters.size,
            ),
        )
    prefixes = Counter(f"{i.id}-{stage}" for i in book.islands for stage in {s.id for s in i.stages})
    for number, island in enumerate(book.islands):
        here: Path = ("islands", number)
        yield from _island(island, here)
        yield from _cohorts(book, island, here)
        for index, stage in enumerate(island.stages):
            yield from stage_check.faults(book, island, index, (*here, "stages", index))
            if prefixes[f"{island.id}-{stage.id}"] > 1:
                yield (
                    (*here, "stages", index, "id"),
                    phrase(
                        "another stage's rounds are {island}-{stage} too", island=island.id, stage=stage.id
                    ),
                )
        for index, move in enumerate(island.moves):
            yield from _move(book, island, move, (*here, "moves", index))
            if index and island.moves[index - 1].takes_the_rest and not move.idle:
                yield (*here, "moves", index), phrase("no club is left: the move before it takes them all")


def missing_plugins(book: Rulebook) -> Iterator[Fault]:
    for number, island in enumerate(book.islands):
        tables: dict[Path, tuple[str, ...]] = {("islands", number): island.table}
        for index, stage in enumerate(island.stages):
            tables["islands", number, "stages", index] = stage.table
            if cause := DRAWS.fault(stage.draw):
                yield ("islands", number, "stages", index, "draw"), cause
        for here, order in tables.items():
            causes = map(TIE_BREAKS.fault, filter(is_plugin, order))
            yield from (((*here, "table"), cause) for cause in causes if cause)


def plugins_to_lend(islands: Iterable[IslandRules]) -> Lent:
    """What another process needs to play these islands."""
    found: dict[tuple[str, str], Callable[..., Any]] = {}
    for island in islands:
        found |= {**DRAWS.lent(stage.draw for stage in island.stages), **TIE_BREAKS.lent(island.tie_breaks)}
    return found


def _twice(here: Path, ids: list[str], what: str) -> Iterator[Fault]:
    for index, name in enumerate(ids):
        if name in ids[:index]:
            yield (
                (*here, index, "id"),
                phrase("there is already a {what} {name!r}", what=phrase(what), name=name),
            )


def _island(island: IslandRules, here: Path) -> Iterator[Fault]:
    yield from _twice((*here, "stages"), [stage.id for stage in island.stages], "stage")
    if island.last_season is not None and island.last_season < island.first_season:
        yield (
            (*here, "last_season"),
            phrase("it comes before first_season, {season}", season=island.first_season),
        )
    if {"seed", "shared"} & set(island.table[:-1]):
        yield (*here, "table"), phrase("'seed' and 'shared' leave nothing to decide, so they must come last")
    if island.drop_worst and any(stage.head_to_head and stage.in_table for stage in island.stages):
        yield (
            (*here, "drop_worst"),
            phrase("only a table of all against all drops results, and this one counts matches"),
        )
    entered: dict[int, str] = {}
    for index, stage in enumerate(island.stages):
        for week in stage.weeks:
            if stage.enter == "routes" or stage_check.is_fed(island, stage, week):
                continue
            if entered.setdefault(week, stage.id) != stage.id:
                cause = phrase(
                    "a club could be in both {entered!r} and {stage!r} in week {week}",
                    entered=entered[week],
                    stage=stage.id,
                    week=week,
                )
                yield (*here, "stages", index, "weeks"), cause


def _cohorts(book: Rulebook, island: IslandRules, here: Path) -> Iterator[Fault]:
    formats, stage = [stage.format for stage in island.stages], island.stages[0]
    if not book.calendar.live:
        if "cohorts" in formats:
            yield (
                (*here, "stages", formats.index("cohorts")),
                phrase('cohorts need a calendar of kind = "period"'),
            )
        for index in (index for index, move in enumerate(island.moves) if move.idle):
            yield (*here, "moves", index, "idle"), phrase("only an island of cohorts takes this key")
        return
    if formats != ["cohorts"]:
        yield (*here, "stages"), phrase('with kind = "period" an island has one stage, of format = "cohorts"')
        return
    at: Path = (*here, "stages", 0)
    unused = [(*at, key) for key in _NOT_FOR_COHORTS if is_given(stage, key)]
    unused += [(*here, key) for key in ("table", "drop_worst") if is_given(island, key)]
    for index, move in enumerate(island.moves):
        unused += [(*here, "moves", index, key) for key in ("placed_in", "by") if getattr(move, key)]
        if move.idle and (move.top or move.bottom or move.at_most or move.rewards or move.to == island.id):
            yield (
                (*here, "moves", index),
                phrase("a move for the idle has only `idle` and `to`, another island"),
            )
    yield from ((path, phrase("cohorts go by their scores alone, so take this out")) for path in unused)
    yield from _beyond_a_cohort(island, here)
    if stage.size > _MOST_IN_A_COHORT:
        yield (*at, "size"), phrase("a cohort holds up to {most:,}", most=_MOST_IN_A_COHORT)
    if stage.draw not in ("random", "region", "rating"):
        yield (*at, "draw"), phrase('cohorts fill one after the other, or by "region" or "rating"')


def _beyond_a_cohort(island: IslandRules, here: Path) -> Iterator[Fault]:
    """Zones that are larger than a full cohort, and rewards that begin behind its last."""
    stage = island.stages[0]
    named: dict[Path, object] = {}
    offered: dict[Path, tuple[Reward, ...]] = {here: island.rewards, (*here, "stages", 0): stage.rewards}
    for index, move in enumerate(island.moves):
        at = (*here, "moves", index)
        named |= {(*at, "top"): move.top, (*at, "bottom"): move.bottom}
        offered[at] = move.rewards
    for path, rewards in offered.items():
        named |= {(*path, "rewards", n, "ranks"): ranks(reward.ranks)[0] for n, reward in enumerate(rewards)}
    for path, rank in named.items():
        if isinstance(rank, int) and rank > stage.size:
            yield path, phrase("a cohort of {size} has no rank {rank}", size=stage.size, rank=rank)


def _move(book: Rulebook, island: IslandRules, move: Move, here: Path) -> Iterator[Fault]:
    islands, stages = [other.id for other in book.islands], [stage.id for stage in island.stages]
    if move.to not in islands:
        yield (*here, "to"), phrase("a move to nowhere: {cause}", cause=unknown(move.to, islands, "island"))
    else:
        target = book.island(move.to)
        if target.last_season is not None and target.last_season <= island.first_season:
            yield (
                (*here, "to"),
                phrase("{to!r} ends with season {season}", to=move.to, season=target.last_season),
            )
    if move.top is not None and move.bottom is not None:
        yield here, phrase("give top or bottom, not both")
    if move.placed_in is not None and move.placed_in not in stages:
        yield (*here, "placed_in"), unknown(move.placed_in, stages, "stage")
    if move.on and (move.on not in islands or not move.by):
        yield (
            (*here, "on"),
            unknown(move.on, islands, "island") if move.by else phrase("give the stage there too, as by"),
        )
        return
    host = book.island(move.on or island.id)
    if (host.first_season, host.last_season) != (island.first_season, island.last_season):
        yield (*here, "on"), phrase("{host!r} does not exist in the same seasons", host=host.id)
    if move.by and move.by not in (stages := [stage.id for stage in host.stages]):
        yield (*here, "by"), unknown(move.by, stages, "stage")
    elif move.by and not host.stage(move.by).puts_out:
        yield (
            (*here, "by"),
            phrase("{by!r} has no winner: it is no knockout and does not eliminate", by=move.by),
        )
