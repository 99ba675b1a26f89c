"""Who is in a round. A club names no stage: its island, its results and its answer give the round."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from domain.league.entries import has_a_roster, is_coming
from domain.league.notation import count_of
from domain.league.rounds import Phase, Round
from domain.league.season import Among, Contender, IslandSeason


class Lock(NamedTuple):
    field: list[str]
    """In the order of entry, which seeds a head-to-head stage."""
    by_standing_order: Collection[str] = ()
    disbanded: Collection[str] = ()
    """Those that had a place, and are gone."""


def lock(season: IslandSeason, round_: Round) -> Lock:
    """A club is in one round a week: the first that locks."""
    found, ordered = qualified(season, round_), set[str]()
    if found is None:
        found, ordered = _volunteers(season, round_)
    alongside = [r.id for r in season.island.rounds.values() if r.week == round_.week and r.entrants]
    gone = found & set(season.gone())
    field = sorted(found - gone - (season.entered(alongside) if alongside else set()))
    return Lock(seeded(season, round_, field) if opens_a_stage(season, round_) else field, ordered, gone)


def opens_a_stage(season: IslandSeason, round_: Round) -> bool:
    """Whether its lock fixes the field, the seeding and the length of a head-to-head stage."""
    return season.stage(round_).head_to_head and not round_.plan.follows


def seeded(season: IslandSeason, round_: Round, field: Collection[str]) -> list[str]:
    return [tally.club for tally in season.table_before(round_.week, field)]


def qualified(
    season: IslandSeason, round_: Round, among: Among = None, table: Sequence[Contender] | None = None
) -> set[str] | None:
    """The clubs to which earlier rounds or the table give a place; None for a round that is open to its island."""
    plan, stage = round_.plan, season.stage(round_)
    if plan.fed_by:
        return season.sent_on(plan.fed_by, round_.id, among)
    if plan.follows:
        return season.entered([plan.follows], among)
    if stage.cut:
        return set(cut(season, round_, table))
    return set() if stage.enter == "routes" else None


def barring(season: IslandSeason, round_: Round) -> list[str]:
    """The rounds whose routes take a club out of this one."""
    return [name for name in round_.plan.after if season.stage(season.island.rounds[name]).routes]


def barred(season: IslandSeason, round_: Round, among: Among = None) -> set[str]:
    rounds = barring(season, round_)
    return season.sent_on(rounds, None, among) if rounds else set()


def open_rounds(season: IslandSeason, clubs: Collection[str], at: datetime) -> dict[str, Round]:
    """For each of the island's `clubs` that has one, the round that it can answer for: the one that locks first."""
    found: dict[str, Round] = {}
    open_now = [round_ for round_ in season.island.rounds.values() if round_.takes_answers(at)]
    for round_ in sorted(open_now, key=lambda round_: round_.moments.locks):
        elsewhere = barred(season, round_, clubs)
        found = {club: round_ for club in clubs if club not in elsewhere} | found
    return found


def _volunteers(season: IslandSeason, round_: Round) -> tuple[set[str], set[str]]:
    """The clubs that come to an open round, and those of them that come by a standing order."""
    elsewhere = barred(season, round_)
    able = [club for club in season.applicants() if club.club not in elsewhere]
    if season.stage(round_).enter == "all":
        return {club.club for club in able}, set()
    said = season.answers(round_.id)
    if round_.holds:
        # A lock that is done again takes those that it took before, and no standing order placed since.
        return {club.club for club in able if said.get(club.club)}, set()
    coming = {c.club for c in able if is_coming(c, said.get(c.club)) and has_a_roster(c, season.rosters)}
    return coming, coming - said.keys()


def cut(season: IslandSeason, round_: Round, table: Sequence[Contender] | None = None) -> list[str]:
    """The best of the stage that the cut names, else of the clubs that played. A disbanded club passes its place on.

    It goes by the table before the round or, to say how it stands, by the top of today's `table`.
    """
    rule = season.stage(round_).cut
    assert rule is not None
    table = None if table is None else [*table, *season.former()]
    pool = (
        _field_of(season, rule.of, None if table is None else [row.club for row in table])
        if rule.of
        else None
    )
    table = season.table_before(round_.week, pool) if table is None else table
    gone = season.gone()
    if round_.phase >= Phase.LOCKED and (gone := gone | season.missed(round_, Phase.LOCKED)):
        # One that disbanded after the cut keeps its place in it, also when a correction asks again.
        gone = gone - season.entered([round_.id]) - season.struck(round_.id)
    running = [row.club for row in table if (row.played > 0 if pool is None else row.club in pool)]
    places = count_of(rule.top, len(running))
    return [club for club in running if club not in gone][rule.skip : rule.skip + places]


def _field_of(season: IslandSeason, stage: str, among: Among) -> set[str]:
    """The clubs that have been in a stage, or have been sent to it."""
    rounds, found = season.island.rounds, set[str]()
    # The latest round usually holds them all, and then the earlier ones are asked about nobody.
    for round_ in reversed(season.island.of_stage(stage)):
        rest = None if among is None else [club for club in among if club not in found]
        if round_.phase >= Phase.LOCKED:
            found |= season.entered([round_.id], rest)
        elif feeders := [name for name in round_.plan.fed_by if rounds[name].phase == Phase.SETTLED]:
            found |= season.sent_on(feeders, round_.id, rest)
    return found
