"""Whether a rulebook's parts fit together. Kept out of the model, so a stricter check never locks a league."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from domain.errors import did_you_mean
from domain.league.draw_rules import DRAWS
from domain.league.pairing.bracket import FINAL, RESET, THIRD
from domain.league.rulebook import IslandRules, Move, Route, Rulebook, Stage
from domain.league.schedule import LAST_ROUNDS
from domain.league.stage_tables import order_of
from domain.league.tie_breaks import TIE_BREAKS
from domain.phrases import phrase, series
from domain.plugins import Lent, is_plugin

Path = tuple[str | int, ...]
Fault = tuple[Path, str]

_IN_GROUPS, _KNOCKOUTS = ("round-robin", "swiss"), ("single-elimination", "double-elimination")
_MOST_IN_A_COHORT = 1_000
_NOT_FOR_COHORTS = (
    *("weeks", "enter", "cut", "roster", "scoring", "weight", "in_table", "lifts", "times"),
    *("personal_rewards", "table", "best_of", "slots", "allocation"),
)
_ONLY_FOR = {
    "legs": ("round-robin", "single-elimination"),
    "draw_at_once": ("round-robin",),
    "rounds": ("swiss",),
    "balance_sides": ("swiss",),
    "reset": ("double-elimination",),
    "size": ("battlefields", "cohorts"),
    "draw": ("battlefields", "cohorts"),
    **dict.fromkeys(("combine", "cap", "rating_band"), ("cohorts",)),
    "routes": ("battlefields",),
    "eliminates": ("battlefields",),
    "groups": _IN_GROUPS,
    "late_entry": ("swiss", *_KNOCKOUTS),
    "lower_slots": ("double-elimination",),
    "third_place": ("single-elimination",),
    "away_goals": ("single-elimination",),
    "ties": _KNOCKOUTS,
}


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
            yield from _stage(book, island, index, (*here, "stages", index))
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


def unknown(name: str, known: Iterable[str], what: str) -> str:
    return phrase(
        "there is no {what} {name!r}{hint}", what=phrase(what), name=name, hint=did_you_mean(name, known)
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
            if stage.enter == "routes" or _is_fed(island, stage, week):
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
    unused = [(*at, key) for key in _NOT_FOR_COHORTS if _is_given(stage, key)]
    unused += [(*here, key) for key in ("table", "drop_worst") if _is_given(island, key)]
    for index, move in enumerate(island.moves):
        unused += [(*here, "moves", index, key) for key in ("placed_in", "by") if getattr(move, key)]
        if move.idle and (move.top or move.bottom or move.at_most or move.rewards or move.to == island.id):
            yield (
                (*here, "moves", index),
                phrase("a move for the idle has only `idle` and `to`, another island"),
            )
    yield from ((path, phrase("cohorts go by their scores alone, so take this out")) for path in unused)
    if stage.size > _MOST_IN_A_COHORT:
        yield (*at, "size"), phrase("a cohort holds up to {most:,}", most=_MOST_IN_A_COHORT)
    if stage.draw not in ("random", "region", "rating"):
        yield (*at, "draw"), phrase('cohorts fill one after the other, or by "region" or "rating"')


def _is_given(part: Stage | IslandRules, key: str) -> bool:
    return bool(getattr(part, key) != type(part).model_fields[key].default)


def _is_fed(island: IslandRules, stage: Stage, week: int) -> bool:
    before = max((other for other in stage.weeks if other < week), default=0)
    return any(
        route.to == stage.id and before <= source_week < week
        for source in island.stages
        for source_week in source.weeks
        for route in source.routes_in(source_week)
    )


def _stage(book: Rulebook, island: IslandRules, index: int, here: Path) -> Iterator[Fault]:
    stage = island.stages[index]
    for key, formats in _ONLY_FOR.items():
        by_lot = key == "draw" and stage.groups and stage.draw == "snake"
        paired = key == "draw" and stage.format == "swiss" and is_plugin(stage.draw)
        if stage.format not in formats and _is_given(stage, key) and not (by_lot or paired):
            yield (
                (*here, key),
                phrase(
                    "only a stage whose format is {names} takes this key",
                    names=series(map(repr, formats), " or "),
                ),
            )
    yield from _tables(island, index, here)
    yield from _ties(stage, here)
    if stage.balance_sides and is_plugin(stage.draw):
        yield (*here, "balance_sides"), phrase("{draw!r} gives the sides, so take this out", draw=stage.draw)
    if list(stage.weeks) != sorted(set(stage.weeks)):
        yield (*here, "weeks"), phrase("weeks must rise, each once")
    if stage.head_to_head and len(stage.weeks) > 1:
        yield (
            (*here, "weeks"),
            phrase("give the first week only: a {format} takes as many as it needs", format=stage.format),
        )
    if stage.weeks and any(other.head_to_head for other in island.stages[:index]):
        yield (
            (*here, "weeks"),
            phrase("leave weeks out: it follows a stage whose length depends on its entrants"),
        )
    if stage.routes and not stage.weeks:
        yield (*here, "routes"), phrase("a stage with routes must list its weeks")
    if (stage.enter == "table") != (stage.cut is not None):
        yield (*here, "enter"), phrase('enter = "table" and a cut go together: give both or neither')
    if stage.cut and stage.cut.of:
        yield from _earlier(island, index, stage.cut.of, (*here, "cut", "of"))
    if stage.from_outside and (stage.enter != "signup" or stage.routes):
        yield (*here, "enter"), phrase("its slots say who is in it, so give it no enter, cut or routes")
    if stage.enter == "table" and index == 0:
        yield (*here, "enter"), phrase("no stage comes before it to make a table")
    if stage.enter == "routes":
        if not stage.weeks and not any(r.to == stage.id for other in island.stages for r in other.routes):
            yield (*here, "enter"), phrase("no route leads to it")
        for week in stage.weeks:
            if not _is_fed(island, stage, week):
                yield (*here, "weeks"), phrase("no route leads to its round in week {week}", week=week)
    scored = stage.format != "battlefields" or (stage.scoring or book.scoring).places
    if not scored and stage.weight and stage.in_table and "points" in (*island.table, *stage.table):
        yield here, phrase("no place earns points: give [scoring] places, or weight = 0")
    for number, route in enumerate(stage.routes):
        yield from _route(island, index, route, (*here, "routes", number))


def _tables(island: IslandRules, index: int, here: Path) -> Iterator[Fault]:
    stage = island.stages[index]
    if len({name.casefold() for name in stage.groups}) < len(stage.groups):
        yield (*here, "groups"), phrase("two groups have one name")
    if "stages" in stage.table or {"seed", "shared"} & set(stage.table[:-1]):
        yield (
            (*here, "table"),
            phrase("'seed' and 'shared' must come last, and 'stages' is for an island's table"),
        )
    if "stages" in island.table and not set(order_of(island, stage)) - {"seed", "shared"}:
        yield (
            here,
            phrase('its island goes by its stages, so give it a table, such as ["points", "difference"]'),
        )
    if stage.carry:
        yield from _earlier(island, index, stage.carry.of, (*here, "carry", "of"))
        if stage.carry.of == stage.beside:
            yield (
                (*here, "carry"),
                phrase(
                    "{beside!r} is played beside it, so it has no points to carry yet", beside=stage.beside
                ),
            )
    if stage.beside:
        yield from _earlier(island, index, stage.beside, (*here, "beside"))
        if stage.weeks:
            yield (*here, "weeks"), phrase("leave weeks out: it begins with {beside!r}", beside=stage.beside)
    if stage.late_entry and (stage.groups or stage.from_outside or stage.enter not in ("all", "signup")):
        yield (
            (*here, "late_entry"),
            phrase("only a stage that is open to its island, and has no groups, takes late entries"),
        )


def _ties(stage: Stage, here: Path) -> Iterator[Fault]:
    legs = {stage.legs, *(rules.legs or 1 for rules in stage.ties.values())}
    if stage.knockout and max(legs) > (2 if stage.format == "single-elimination" else 1):
        yield (
            (*here, "legs" if stage.legs > 1 else "ties"),
            phrase("a tie has one leg, or in a single elimination two"),
        )
    if stage.away_goals and 2 not in legs:
        yield (*here, "away_goals"), phrase("away goals count only in a tie over two legs")
    names = (FINAL, THIRD, *LAST_ROUNDS) if stage.format == "single-elimination" else (FINAL, RESET)
    for name, rules in stage.ties.items():
        if name not in names and not re.fullmatch(r"[WL][1-9]\d?(-[1-9]\d{0,3})?", name):
            yield (
                (*here, "ties", name),
                phrase(
                    "there is no round {name!r}; write W1, L2, or one of {names}",
                    name=name,
                    names=", ".join(names),
                ),
            )
        if name == THIRD and rules.legs == 2:
            yield (*here, "ties", name, "legs"), phrase("a third-place match has one leg")
        if rules.best_of and rules.best_of % 2 == 0:
            yield (
                (*here, "ties", name, "best_of"),
                phrase("a knockout match needs a winner, so give an odd number"),
            )


def _earlier(island: IslandRules, index: int, name: str, here: Path) -> Iterator[Fault]:
    ids = [stage.id for stage in island.stages]
    if name not in ids:
        yield here, unknown(name, ids, "stage")
        return
    stage, source = island.stages[index], island.stage(name)
    overlaps = stage.weeks and source.weeks and max(source.weeks) >= min(stage.weeks)
    if overlaps or ids.index(name) >= index:
        yield (
            here,
            phrase("{stage!r} is fed by {name!r}, which is not over before it", stage=stage.id, name=name),
        )


def _route(island: IslandRules, index: int, route: Route, here: Path) -> Iterator[Fault]:
    stage, ids = island.stages[index], [stage.id for stage in island.stages]
    if route.to not in ids:
        yield (*here, "to"), phrase("a route to nowhere: {cause}", cause=unknown(route.to, ids, "stage"))
        return
    target = island.stage(route.to)
    if target.enter in ("signup", "table") and target is not stage:
        yield (*here, "to"), phrase('{target!r} takes no routes: give it enter = "routes"', target=target.id)
    for week in route.weeks or stage.weeks:
        if week not in stage.weeks:
            yield (
                (*here, "weeks"),
                phrase("{stage!r} is not played in week {week}", stage=stage.id, week=week),
            )
        elif max(target.weeks) <= week if target.weeks else ids.index(route.to) <= index:
            yield (
                (*here, "to"),
                phrase(
                    "{target!r} is fed by a later round: it has none after week {week}",
                    target=target.id,
                    week=week,
                ),
            )
    if route.at_most and route.top is None:
        yield (*here, "at_most"), phrase("at_most needs a top")
    if route.limit_like and route.limit_like not in ids:
        yield (*here, "limit_like"), unknown(route.limit_like, ids, "stage")
    elif route.limit_like:
        like = island.stage(route.limit_like)
        sent = [week for week in like.weeks for other in like.routes_in(week) if other.to == route.to]
        if not sent or max(sent) >= min(route.weeks or stage.weeks or (0,)):
            yield (
                (*here, "limit_like"),
                phrase("{like!r} sends nobody to {to!r} before this round", like=like.id, to=route.to),
            )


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
