"""An island's season as a graph of rounds: which stage plays in which week, and what each waits for."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import count, pairwise
from types import MappingProxyType
from typing import Any

from domain.league.notation import count_of, spread
from domain.league.pairing import Format, format_named
from domain.league.pairing.bracket import FINAL, RESET, THIRD, Line, Tie, seeding, ties_of
from domain.league.plans import Draft, Listed, RoundPlan, field_name, round_id
from domain.league.rulebook import IslandRules, Source, Stage, TieRules

MOST_IN_A_BRACKET = 2_048
"""Where each tie is a round. Every step looks at each round of its island."""
LAST_ROUNDS = ("semi-final", "quarter-final")
_NONE: Mapping[str, Any] = MappingProxyType({})
_Name = Callable[..., str]


def format_of(stage: Stage) -> Format:
    return format_named(
        stage.format,
        legs=stage.legs,
        rounds=stage.rounds,
        reset=stage.reset,
        balance_sides=stage.balance_sides,
    )


def most_in(stage: Stage, clubs: int) -> int:
    """How many entrants a stage can have, on an island of so many clubs."""
    if stage.from_outside:
        return len(stage.sources)
    return min(clubs, count_of(stage.cut.top, clubs)) if stage.cut else clubs


def lay_out(
    season: int,
    island: IslandRules,
    clubs: int,
    entrants: Mapping[str, int],
    *,
    dated: bool = True,
    late: Mapping[str, Collection[int]] = _NONE,
    not_before: Mapping[str, int] = _NONE,
    listed: Sequence[RoundPlan] = (),
) -> list[Draft]:
    """A head-to-head stage is as long as its `entrants` need or, until it has them, as the most it could have.

    By stage, `late` has the seats that late entrants took, and `not_before` the week that another island allows.
    In a season that goes by a published list, `listed` has the rounds of which the list says something.
    """
    drafts: list[Draft] = []
    firsts: dict[str | None, int] = {}
    for stage in island.stages:
        first = stage.weeks[0] if stage.weeks else max((draft.week for draft in drafts), default=0) + 1
        if listed:
            # A list may take more weeks than the rulebook allowed for.
            ahead = (draft.week + 1 for draft in drafts if draft.stage.weeks != stage.weeks)
            first = max(first, max(ahead, default=1))
        first = firsts[stage.id] = max(firsts.get(stage.beside, first), not_before.get(stage.id, 1))
        name = partial(round_id, season, island.id, stage.id)
        most = most_in(stage, clubs)
        given = [plan for plan in listed if plan.stage == stage.id]
        if stage.by_ties(dated):
            size = min(entrants.get(stage.id, most), MOST_IN_A_BRACKET)
            drafts += _bracket(
                name, stage, first, size, late.get(stage.id, ()), given[0].listed if given else None
            )
        elif given:
            for group in stage.groups or (None,):
                drafts += _as_listed(name, stage, group, first, [p for p in given if p.group == group])
        elif stage.head_to_head:
            for group in stage.groups or (None,):
                size = entrants.get(field_name(stage.id, group), -(-most // (len(stage.groups) or 1)))
                drafts += _dates(name, stage, group, first, size, dated)
        else:
            drafts += [Draft(name(week), stage, week) for week in stage.weeks or [first]]
        for draft in (draft for draft in drafts if draft.stage is stage and not draft.tie):
            draft.slots = tuple(stage.sources) if stage.from_outside and not draft.follows else ()
    drafts.sort(key=lambda draft: draft.week)
    _join(island, drafts, dated)
    return drafts


def _dates(name: _Name, stage: Stage, group: str | None, first: int, size: int, dated: bool) -> list[Draft]:
    weeks = range(first, first + format_of(stage).rounds(size))
    own = [Draft(name(group, week), stage, week, group=group) for week in weeks]
    for previous, draft in pairwise(own):
        draft.follows = own[0].round
        draft.until_lock = stage.format == "swiss" and (stage.late_entry or not dated)
        if not format_of(stage).independent:
            draft.fed_by.append(previous.round)
    return own


def _as_listed(
    name: _Name, stage: Stage, group: str | None, first: int, given: Sequence[RoundPlan]
) -> Iterator[Draft]:
    """A round that fixes the field, the rounds that the list gives, and one for what it has yet to give."""
    field = name(group, "seeding")
    yield Draft(field, stage, first, group=group, seeding=True, listed=Listed())
    last = max((plan.week for plan in given if plan.matches), default=first)
    for plan in sorted((plan for plan in given if not plan.seeding), key=lambda plan: plan.awaited):
        week = last if plan.awaited else plan.week
        yield Draft(plan.round, stage, week, follows=field, group=group, listed=plan.listed)


def _bracket(
    name: _Name, stage: Stage, week: int, size: int, late: Collection[int], listed: Listed | None
) -> Iterator[Draft]:
    follows = None if stage.from_outside else name("seeding")
    if follows:
        yield Draft(follows, stage, week, seeding=True, listed=listed)
    sources, dates = _shape(_lined_up(stage, listed) if listed and listed.line else stage, size, late)
    # For each place that a tie fills, the round that decides it.
    filled: dict[int, str] = {}
    last = max(dates.values(), default=0)
    for date in range(1, last + 1):
        today = [(tie, _rules_of(stage, tie, last - date)) for tie in dates if dates[tie] == date]
        for tie, rules in today:
            feeding = [filled[place] for place in (tie.first, tie.second) if place in filled]
            slots = (sources[tie.first], sources[tie.second])
            for leg in (1, 2) if rules.legs == 2 else (0,):
                draft = Draft(name(tie.label, leg and f"leg{leg}"), stage, week + (leg == 2), follows=follows)
                draft.tie, draft.leg, draft.best_of = tie.label, leg, rules.best_of
                draft.slots, draft.fed_by = slots, list(dict.fromkeys(feeding))
                slots, feeding = (), [draft.round]  # type: ignore[assignment]
                yield draft
            sources[tie.winner], sources[tie.loser] = Source(winner=tie.label), Source(loser=tie.label)
            filled[tie.winner] = filled[tie.loser] = draft.round
            if tie.label == FINAL and stage.format == "double-elimination" and stage.reset:
                best_of = stage.ties.get(RESET, rules).best_of or rules.best_of
                yield Draft(name(RESET), stage, week + 1, [], feeding, follows, tie=RESET, best_of=best_of)
        week += max((rules.legs or 1 for _, rules in today), default=0)


def _lined_up(stage: Stage, listed: Listed) -> Stage:
    """The stage with the bracket that a list shows. Its clubs have their seats from top to bottom."""
    seats = count(1)
    slots = tuple(Source(seed=next(seats)) if club else None for club in listed.line)
    return stage.model_copy(update={"slots": slots, "third_place": listed.third_place})


def _shape(stage: Stage, size: int, late: Collection[int]) -> tuple[dict[int, Source], dict[Tie, int]]:
    """What fills each of a bracket's first places, and its ties. A seat that nobody has is a bye."""
    upper = list(stage.slots) or [Source(seed=seed + 1) for seed in seeding(size)]
    width = max(len(upper), len(stage.lower_slots), 2 if stage.lower_slots else 1)
    slots = dict(enumerate(spread(upper, width) + spread(stage.lower_slots, width)))
    sources = {at: s for at, s in slots.items() if s and (not s.seed or s.seed <= size or s.seed in late)}
    line: Line = [at if at in sources else None for at in slots]
    double = stage.format == "double-elimination"
    return sources, ties_of(line[:width], double, line[width:], stage.third_place)


def _rules_of(stage: Stage, tie: Tie, from_the_end: int) -> TieRules:
    names = [tie.label, tie.label.partition("-")[0]]
    if stage.format == "single-elimination" and 0 < from_the_end <= len(LAST_ROUNDS):
        names.append(LAST_ROUNDS[from_the_end - 1])
    own = next((stage.ties[name] for name in names if name in stage.ties), TieRules())
    two_legs = (own.legs or stage.legs) == 2 and tie.label != THIRD
    return TieRules(best_of=own.best_of or stage.best_of, legs=2 if two_legs else 1)


def decides(source: Source, stage: Stage | None, other: Stage, group: str | None, tie: str | None) -> bool:
    """Whether a round of `other`, with this group and tie, has a say in a source that reads `stage`."""
    if stage is None:
        return other.in_table
    if source.match:
        return other.id == stage.id and source.match in (tie, tie == RESET and FINAL)
    return other.id == stage.id and source.group in (None, group)


def _join(island: IslandRules, drafts: list[Draft], dated: bool) -> None:
    routed = [draft for draft in drafts if draft.stage.routes_in(draft.week)]
    for source in routed:
        for name in {route.to for route in source.stage.routes_in(source.week)}:
            week = min(d.week for d in drafts if d.stage.id == name and d.week > source.week)
            for draft in (d for d in drafts if d.stage.id == name and d.week == week and not d.follows):
                draft.fed_by.append(source.round)
    asked: set[tuple[str, int]] = set()
    for draft in drafts:
        stage, earlier = draft.stage, (other for other in drafts if other.week < draft.week)
        if not draft.open_entry:
            draft.after = [*draft.fed_by, *_sources_of(island, draft, drafts)]
        elif stage.enter == "table" or stage.drawn_by_results or stage.head_to_head or not dated:
            draft.after = [other.round for other in earlier]
        else:
            # Who may enter is known only once earlier rounds have sent their best elsewhere.
            draft.after = [o.round for o in routed if o.week < draft.week and not o.fed_by]
        if draft.open_entry and stage.enter in ("signup", "all") and (stage.id, draft.week) not in asked:
            # The first group takes the answers for them all.
            draft.until_lock = not dated
            asked.add((stage.id, draft.week))
    for draft in routed:
        for route in draft.stage.routes_in(draft.week):
            like = [o.round for o in routed if o.stage.id == route.limit_like and o.week < draft.week]
            draft.after += [name for name in like if name not in draft.after]


def _sources_of(island: IslandRules, draft: Draft, drafts: list[Draft]) -> list[str]:
    """The rounds of its own island, and outside its own bracket, that fill its slots."""
    found = [draft.follows] if draft.follows and any(source.seed for source in draft.slots) else []
    for source in (s for s in draft.slots if s.outside and s.island in (None, island.id)):
        stage = island.source_stage(source, draft.stage)
        before = island.stages_before(draft.stage)
        earlier = (other for other in drafts if other.week < draft.week and other.stage in before)
        found += [o.round for o in earlier if decides(source, stage, o.stage, o.group, o.tie)]
    return list(dict.fromkeys(found))
