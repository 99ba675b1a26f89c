"""Whether a rulebook's slots can be filled: each by something, none by a club that fills another, and in no circle."""

from collections.abc import Iterator
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, islice, pairwise
from math import comb
from typing import NamedTuple

from domain.league.notation import MOST_SLOTS, groups_in
from domain.league.plans import Draft
from domain.league.rulebook import IslandRules, Rulebook, Source, Stage
from domain.league.rulebook_faults import Fault, Path, unknown
from domain.league.schedule import lay_out
from domain.phrases import phrase, series

_ALL = range(1, 10**9)


class _Place(NamedTuple):
    """Where a club may come from. With no `stage` it is the island's table, after `turn` stages."""

    island: str
    stage: str | None
    turn: int
    source: Source
    ranks: range = _ALL


def faults(book: Rulebook) -> Iterator[Fault]:
    """Of a rulebook that is otherwise sound. Each check needs those before it to have found nothing."""
    stages = [
        (island, stage, ("islands", number, "stages", index))
        for number, island in enumerate(book.islands)
        for index, stage in enumerate(island.stages)
    ]
    yield from (
        [fault for stage in stages for fault in _shape(book, *stage)]
        or list(_circle(book))
        or [fault for stage in stages for fault in _unfilled(book, *stage)]
        or list(_Overlaps(book).faults(stages))
    )


def _slots(stage: Stage, here: Path) -> Iterator[tuple[Source, Path]]:
    for key in ("slots", "lower_slots"):
        yield from ((source, (*here, key, at)) for at, source in enumerate(getattr(stage, key)) if source)


def _shape(book: Rulebook, island: IslandRules, stage: Stage, here: Path) -> Iterator[Fault]:
    for key in ("slots", "lower_slots"):
        if stage.knockout and (size := len(getattr(stage, key))).bit_count() > 1:
            yield (
                (*here, key),
                phrase(
                    'a bracket has 2, 4, 8… slots, not {size}; write "bye" for one that is empty', size=size
                ),
            )
    if stage.lower_slots and not stage.slots:
        yield (*here, "lower_slots"), phrase("give the winners' bracket its slots too")
    if stage.slots and len(stage.sources) < 2:
        yield (*here, "slots"), phrase("at least two slots must have something to fill them")
    if not stage.from_outside:
        seeds = sorted(source.seed or 0 for source in stage.sources)
        if stage.slots and not stage.knockout:
            yield (*here, "slots"), phrase("only a bracket has slots for seeds")
        elif (
            all(seeds)
            and len(set(seeds)) == len(seeds)
            and (missing := set(range(1, len(seeds) + 1)) - set(seeds))
        ):
            yield (*here, "slots"), phrase("seed {low} has no slot", low=min(missing))
    for source, path in _slots(stage, here):
        if cause := _ill_formed(book, island, stage, source):
            yield path, cause


def _ill_formed(book: Rulebook, island: IslandRules, stage: Stage, source: Source) -> str | None:
    given = set(source.model_dump()) - {"of", "island"}
    if given not in ({"seed"}, {"rank"}, {"rank", "group"}, {"rank", "best"}, {"winner"}, {"loser"}):
        return phrase("give a seed, a winner, a loser, or a rank with at most one of group and best")
    if source.seed:
        mixed = stage.from_outside or source.island
        return (
            phrase("seeds are the stage's own entrants, so they go with no other kind of slot")
            if mixed
            else None
        )
    if source.match and not source.of:
        return phrase("say which stage the match is in, as of")
    if source.island not in (None, *(islands := [other.id for other in book.islands])):
        return unknown(str(source.island), islands, "island")
    there = book.island(source.island or island.id)
    if (there.first_season, there.last_season) != (island.first_season, island.last_season):
        return phrase("{there!r} does not exist in the same seasons", there=there.id)
    if there is not island and stage.in_table:
        return phrase(
            "a club of another island cannot count in this one's table: give the stage in_table = false"
        )
    if source.of not in (None, *(stages := [other.id for other in there.stages])):
        return unknown(str(source.of), stages, "stage")
    read = there.source_stage(source, stage if there is island else None)
    if (
        there is island
        and read
        and (island.stages.index(read) >= island.stages.index(stage) or read.id == stage.beside)
    ):
        return phrase(
            "a circle: {stage!r} would wait for {read!r}, which does not come before it",
            stage=stage.id,
            read=read.id,
        )
    if (source.group or source.best) and not (read and read.groups):
        return (
            phrase("nothing fills it: {read!r} has no groups", read=read.id)
            if read
            else phrase("nothing fills it: no stage before it has groups")
        )
    if read and source.group not in (None, *read.groups):
        return phrase("nothing fills it: {cause}", cause=unknown(str(source.group), read.groups, "group"))
    if read and (source.best or 0) > len(read.groups):
        return phrase("nothing fills it: {read!r} has {count} groups", read=read.id, count=len(read.groups))
    if not read and not any(other.in_table for other in there.stages_before(stage)):
        return phrase("nothing fills it: no stage comes before it to make a table")
    return None


def _circle(book: Rulebook) -> Iterator[Fault]:
    waits: TopologicalSorter[tuple[int, int]] = TopologicalSorter()
    for number, island in enumerate(book.islands):
        for index, stage in enumerate(island.stages):
            waits.add((number, index), *([(number, index - 1)] if index else []))
            for source in (source for source in stage.sources if source.island not in (None, island.id)):
                there = book.island(str(source.island))
                read = there.source_stage(source)
                needed = (
                    at for at, other in enumerate(there.stages) if (other is read if read else other.in_table)
                )
                waits.add((number, index), *((book.level(there.id), at) for at in needed))
    try:
        waits.prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        names = series(
            (
                phrase(
                    "{stage!r} of {island!r}", stage=book.islands[n].stages[i].id, island=book.islands[n].id
                )
                for n, i in circle
            ),
            " waits for ",
        )
        number, index = next(own for own, other in pairwise(circle) if own[0] != other[0])
        yield ("islands", number, "stages", index, "slots"), phrase("a circle: {names}", names=names)


def _most(stage: Stage) -> int | None:
    """How many clubs it can have, where the rulebook says."""
    cut = stage.cut.top if stage.cut and isinstance(stage.cut.top, int) else None
    return min(filter(None, (len(stage.sources), cut)), default=None)


def _matches(book: Rulebook, island: IslandRules, stage: Stage) -> list[Draft]:
    drafts = lay_out(1, island, _most(stage) or MOST_SLOTS, {}, dated=book.calendar.dated)
    return [draft for draft in drafts if draft.tie and draft.stage is stage]


def _unfilled(book: Rulebook, island: IslandRules, stage: Stage, here: Path) -> Iterator[Fault]:
    known: dict[tuple[str, str], set[str | None]] = {}
    for source, path in _slots(stage, here):
        there = book.island(source.island or island.id)
        read = there.source_stage(source, stage if there is island else None)
        if source.seed and stage.cut and source.seed > (_most(stage) or 0) and isinstance(stage.cut.top, int):
            yield path, phrase("nothing fills it: the cut takes {top} clubs", top=stage.cut.top)
        elif read and source.match:
            if (there.id, read.id) not in known:
                known[there.id, read.id] = {draft.tie for draft in _matches(book, there, read)}
            if not known[there.id, read.id]:
                yield (
                    path,
                    phrase(
                        "nothing fills it: {read!r} is no bracket with slots of its own; give a rank in it instead",
                        read=read.id,
                    ),
                )
            elif source.match not in known[there.id, read.id]:
                yield (
                    path,
                    phrase(
                        "nothing fills it: {read!r} has no match {match!r}", read=read.id, match=source.match
                    ),
                )
        elif read and source.rank and (most := _most(read)):
            most = -(-most // len(read.groups)) if source.group or source.best else most
            if source.rank > most:
                yield (
                    path,
                    phrase(
                        "nothing fills it: that table of {read!r} has up to {most} clubs",
                        read=read.id,
                        most=most,
                    ),
                )
    yield from _allocation(book, island, stage, (*here, "allocation"))


def _allocation(book: Rulebook, island: IslandRules, stage: Stage, here: Path) -> Iterator[Fault]:
    best = [source for source in stage.sources if source.best]
    if not stage.allocation:
        return
    kinds = {source.model_copy(update={"best": None}) for source in best}
    if len(kinds) != 1 or sorted(source.best or 0 for source in best) != list(range(1, len(best) + 1)):
        yield here, phrase("it needs slots with best = 1, 2, 3… of one rank in one stage")
        return
    there = book.island(best[0].island or island.id)
    read = there.source_stage(best[0], stage if there is island else None)
    assert read
    cases = {frozenset(groups_in(qualified)) for qualified in stage.allocation}
    for qualified, order in stage.allocation.items():
        groups = groups_in(qualified)
        if len(set(groups) & set(read.groups)) != len(best) or sorted(groups) != sorted(groups_in(order)):
            yield (
                (*here, qualified),
                phrase(
                    "give {count} of the groups, and then the same ones in the order of their slots",
                    count=len(best),
                ),
            )
            return
    if len(cases) < comb(len(read.groups), len(best)):
        missing = (case for case in combinations(read.groups, len(best)) if frozenset(case) not in cases)
        yield (
            here,
            phrase(
                "nothing fills these slots if the best come from the groups {names}",
                names=" ".join(*islice(missing, 1)),
            ),
        )


class _Overlaps:
    """Two places are apart if they are so in one table, or if one's clubs all come from places that are."""

    def __init__(self, book: Rulebook) -> None:
        self._book = book
        self._apart, self._entry, self._feeds = (
            cache(self._are_apart),
            cache(self._entry_of),
            cache(self._feeding),
        )

    def faults(self, stages: list[tuple[IslandRules, Stage, tuple[str, int, str, int]]]) -> Iterator[Fault]:
        for island, stage, here in stages:
            places = [(self._place(island, stage, source), path) for source, path in _slots(stage, here)]
            for at, (place, path) in enumerate(places):
                if other := next((other for other, _ in places[:at] if not self._apart(place, other)), None):
                    yield (
                        path,
                        phrase("one club could fill both this slot and {slot}", slot=_written(other.source)),
                    )
            if stage.beside:
                own, beside = (self._entry(island.id, name) for name in (stage.id, stage.beside))
                if not (own and beside and all(self._apart(a, b) for a in own for b in beside)):
                    yield (
                        (*here, "beside"),
                        phrase(
                            "a club could be in both {beside!r} and {stage!r}: their cuts or slots overlap",
                            beside=stage.beside,
                            stage=stage.id,
                        ),
                    )

    def _place(self, island: IslandRules, stage: Stage, source: Source, ranks: range | None = None) -> _Place:
        there = self._book.island(source.island or island.id)
        read = there.source_stage(source, stage if there is island else None)
        earlier = there.stages_before(
            there.stage(stage.beside) if stage.beside and there is island else stage
        )
        counted = [other for other in earlier if other.in_table]
        if read is None and len(counted) == 1 and not (counted[0].owns_tables or counted[0].knockout):
            read = counted[0]
        number = source.rank or source.seed
        ranks = ranks or (range(number, number + 1) if number else _ALL)
        turn = there.stages.index(read) if read else len(counted)
        return _Place(there.id, read.id if read else None, turn, source, ranks)

    def _entry_of(self, island_id: str, stage_id: str | None) -> tuple[_Place, ...]:
        """Where its clubs come from; nowhere in particular if it is open to its island."""
        island = self._book.island(island_id)
        stage = island.stage(stage_id) if stage_id else None
        if stage and stage.from_outside:
            return tuple(self._place(island, stage, source) for source in stage.sources)
        if not (stage and stage.cut):
            return ()
        last = stage.cut.skip + stage.cut.top if isinstance(stage.cut.top, int) else _ALL[-1]
        return (self._place(island, stage, Source(of=stage.cut.of), range(stage.cut.skip + 1, last + 1)),)

    def _are_apart(self, a: _Place, b: _Place) -> bool:
        if a[:3] == b[:3]:
            return self._in_one_table(a, b)
        for later, other in ((a, b), (b, a)):
            entry = self._entry(later.island, later.stage)
            if entry and all(self._apart(place, other) for place in entry):
                return True
        hosts = (self._book.island(place.island).stage(place.stage) for place in (a, b) if place.stage)
        return a.island != b.island and all(stage.in_table for stage in hosts)

    def _in_one_table(self, a: _Place, b: _Place) -> bool:
        x, y = a.source, b.source
        if x.match and y.match:
            feeds = self._feeds(a.island, str(a.stage))
            ends = [Source(winner=source.winner, loser=source.loser) for source in (x, y)]
            return ends[0] != ends[1] and ends[0] not in feeds[y.match] and ends[1] not in feeds[x.match]
        if x.match or y.match or bool(x.group or x.best) != bool(y.group or y.best):
            return False
        if a.ranks.stop <= b.ranks.start or b.ranks.stop <= a.ranks.start:
            return True
        return bool((x.group and y.group and x.group != y.group) or (x.best and y.best and x.best != y.best))

    def _feeding(self, island_id: str, stage_id: str) -> dict[str | None, set[Source]]:
        """For each match of a bracket, the winners and losers that can come to it."""
        island, feeds = self._book.island(island_id), dict[str | None, set[Source]]()
        for draft in _matches(self._book, island, island.stage(stage_id)):
            inside = [source for source in draft.slots if source.match and not source.outside]
            feeds.setdefault(draft.tie, set()).update(inside, *(feeds[source.match] for source in inside))
        return feeds


def _written(source: Source) -> str:
    return (
        "{ "
        + ", ".join(f"{key} = {value!r}" for key, value in source.model_dump().items()).replace("'", '"')
        + " }"
    )
