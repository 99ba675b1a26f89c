"""A slot has a source: a seed, a rank in a table, or the winner or loser of a match, on any island."""

from collections.abc import Iterator
from functools import cache

from domain.league import stage_tables
from domain.league.notation import groups_in
from domain.league.pairing.bracket import FINAL, RESET
from domain.league.plans import round_id
from domain.league.rounds import Phase, Round
from domain.league.rulebook import Source, Stage
from domain.league.schedule import decides
from domain.league.season import IslandSeason


def resting_on(season: IslandSeason, stage: Stage, source: Source) -> tuple[IslandSeason, list[Round]]:
    """The rounds that decide a source outside `stage`, with their island."""
    there = season.on(source.island)
    own = stage if there is season else None
    read = there.rules.source_stage(source, own)
    stages = {other.id: other for other in there.rules.stages_before(own)}
    rounds = (round_ for round_ in there.island.rounds.values() if round_.plan.stage in stages)
    return there, [r for r in rounds if decides(source, read, stages[r.plan.stage], r.plan.group, r.plan.tie)]


def elsewhere(season: IslandSeason, round_: Round) -> Iterator[Round]:
    """The rounds of other islands that fill its slots."""
    for source in round_.plan.slots:
        if source.island not in (None, season.rules.id):
            yield from resting_on(season, season.rules.stage(round_.plan.stage), source)[1]


def waits_for(season: IslandSeason, round_: Round) -> list[str]:
    """A round is ready when this is empty."""
    return season.island.waits_for(round_) + [
        r.id for r in elsewhere(season, round_) if r.phase < Phase.SETTLED
    ]


def first_weeks(season: IslandSeason) -> dict[str, int]:
    """For each stage that another island sends clubs to, the week after the last round that it waits for there."""
    return {
        stage.id: 1 + max((r.week for s in foreign for r in resting_on(season, stage, s)[1]), default=0)
        for stage in season.rules.stages
        if (foreign := [source for source in stage.sources if source.island not in (None, season.rules.id)])
    }


def is_decided(season: IslandSeason, stage: Stage, source: Source) -> bool:
    return all(round_.phase == Phase.SETTLED for round_ in resting_on(season, stage, source)[1])


def fill(season: IslandSeason, round_: Round, *, afresh: bool = False) -> list[str]:
    """The clubs in a round's slots; in a match, home first. The better seed is at home in a second leg.

    After a correction that was kept, a club may hold one slot and have earned another. That one goes to the club
    that it displaced, unless the slots are asked about `afresh`.
    """
    plan = round_.plan
    if not plan.slots:
        clubs = [entry.club for entry in season.entries(plan.fed_by[0]) if entry.onward == round_.id]
        # A list may have given the first leg to the other side.
        hosts = [pair[0] for _, pair in season.pairings(plan.fed_by[0])] if plan.leg else []
        return sorted(clubs, key=hosts.__contains__)
    clubs = list(dict.fromkeys(filter(None, by_slot(season, round_, afresh=afresh))))
    return clubs[::-1] if plan.leg else clubs


def by_slot(season: IslandSeason, round_: Round, *, afresh: bool = False) -> list[str | None]:
    """Who each of its slots stands for today."""
    plan, reader = round_.plan, Reader(season, season.rules.stage(round_.plan.stage))
    held = {} if afresh or not any(source.outside for source in plan.slots) else _held(season, round_)
    clubs = []
    for source in plan.slots:
        club = _seated(season, round_, source.seed) if source.seed else reader.club(source)
        while club in held:
            club = reader.club(held.pop(club))
        clubs.append(club)
    return clubs


def sent_to(season: IslandSeason, stage: Stage, *, as_it_stands: bool = False) -> dict[str, str]:
    """The clubs that have earned a slot of a stage from outside it, each with its round. Of a round that has locked,
    only those that are gone are given."""
    reader, found = Reader(season, stage), dict[str, str]()
    for round_ in season.island.of_stage(stage.id):
        for source in (source for source in round_.plan.slots if source.outside):
            if round_.phase >= Phase.LOCKED:
                if (gone := season.gone()) and (club := reader.club(source)) and club in gone:
                    found.setdefault(club, round_.id)
            elif (as_it_stands or is_decided(season, stage, source)) and (club := reader.club(source)):
                found.setdefault(club, round_.id)
    return found


def _seated(season: IslandSeason, round_: Round, seat: int) -> str | None:
    seeding = [str(round_.plan.follows)]
    return next(
        (e.club for e in season.entries_of(seeding, season.sent_on(seeding, round_.id)) if e.seat == seat),
        None,
    )


def _held(season: IslandSeason, round_: Round) -> dict[str, Source]:
    held: dict[str, Source] = {}
    for other in season.island.of_stage(round_.plan.stage):
        if other.plan.tie and other.phase >= Phase.LOCKED and any(s.outside for s in other.plan.slots):
            order = -1 if other.plan.leg else 1
            pairs = zip(season.entrants(other.id), other.plan.slots[::order], strict=False)
            held |= {club: source for club, source in pairs if source.outside}
    return held


class Reader:
    """Who the sources of a stage stand for today. It works each table out once, so it must not outlive a change."""

    def __init__(self, season: IslandSeason, stage: Stage) -> None:
        self._season, self._stage = season, stage
        self._tables = cache(self._tables_of)

    def club(self, source: Source) -> str | None:
        there = self._season.on(source.island)
        if source.match:
            return _of_match(there, source.of or self._stage.id, source)
        assert source.rank
        read = there.rules.source_stage(source, self._stage if there is self._season else None)
        if read is None:
            own = there.island.of_stage(self._stage.id) if there is self._season else ()
            week = own[0].week if own else max(r.week for r in there.island.rounds.values()) + 1
            return _nth([tally.club for tally in there.table_before(week)], source.rank)
        tables = self._tables(there.rules.id, read.id)
        if source.group:
            return _nth([row.tally.club for row in tables[source.group]], source.rank)
        lots = [[tally.club for tally in lot] for lot in stage_tables.across(there, read, tables)]
        if not source.best:
            return _nth([club for lot in lots for club in lot], source.rank)
        best = lots[source.rank - 1] if source.rank <= len(lots) else []
        return _nth(self._allocated(best, tables), source.best)

    def _tables_of(self, island: str, stage: str) -> stage_tables.Tables:
        there = self._season.on(island)
        return stage_tables.of_stage(there, there.rules.stage(stage))

    def _allocated(self, best: list[str], tables: stage_tables.Tables) -> list[str]:
        group_of = {row.tally.club: group for group, rows in tables.items() for row in rows}
        for qualified, order in self._stage.allocation.items():
            clubs = {group_of[club]: club for club in best[: len(groups_in(qualified))]}
            if clubs.keys() == set(groups_in(qualified)):
                return [clubs[group] for group in groups_in(order)]
        return best


def _nth(clubs: list[str], rank: int) -> str | None:
    return clubs[rank - 1] if rank <= len(clubs) else None


def _of_match(season: IslandSeason, stage: str, source: Source) -> str | None:
    """As it was published. If nobody won, the club that was named first has the loser's slot."""
    endings = [(RESET,)] * (source.match == FINAL) + [(source.match, "leg2"), (source.match,)]
    rounds = (
        season.island.rounds.get(round_id(season.number, season.rules.id, stage, *end)) for end in endings
    )
    last = next(
        (round_ for round_ in rounds if round_ and round_.entrants and round_.phase == Phase.SETTLED), None
    )
    field = season.entries(last.id) if last else ()
    return next((entry.club for entry in field if bool(entry.won) == bool(source.winner)), None)
