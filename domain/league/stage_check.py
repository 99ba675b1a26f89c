"""Whether a stage's keys fit its format, and the stages around it."""

import re
from collections.abc import Iterator

from domain.league.pairing.bracket import FINAL, RESET, THIRD
from domain.league.rulebook import IslandRules, Route, Rulebook, Stage
from domain.league.rulebook_faults import Fault, Path, is_given, unknown
from domain.league.schedule import LAST_ROUNDS
from domain.league.stage_tables import order_of
from domain.phrases import phrase, series
from domain.plugins import is_plugin

_IN_GROUPS, _KNOCKOUTS = ("round-robin", "swiss"), ("single-elimination", "double-elimination")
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


def faults(book: Rulebook, island: IslandRules, index: int, here: Path) -> Iterator[Fault]:
    stage = island.stages[index]
    for key, formats in _ONLY_FOR.items():
        by_lot = key == "draw" and stage.groups and stage.draw == "snake"
        paired = key == "draw" and stage.format == "swiss" and is_plugin(stage.draw)
        if stage.format not in formats and is_given(stage, key) and not (by_lot or paired):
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
            if not is_fed(island, stage, week):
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


def is_fed(island: IslandRules, stage: Stage, week: int) -> bool:
    before = max((other for other in stage.weeks if other < week), default=0)
    return any(
        route.to == stage.id and before <= source_week < week
        for source in island.stages
        for source_week in source.weeks
        for route in source.routes_in(source_week)
    )
