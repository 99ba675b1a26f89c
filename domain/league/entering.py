"""Who is in a round. A club names no stage: its island, its results and its answer give the round."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from domain.errors import Refusal
from domain.league import groups, slots, stage_tables
from domain.league.entries import Applicant, has_a_roster, is_coming
from domain.league.notation import count_of
from domain.league.rounds import Phase, Round
from domain.league.rulebook import Stage
from domain.league.schedule import MOST_IN_A_BRACKET
from domain.league.season import Among, Contender, IslandSeason


class TooManyEntrants(Refusal):
    pass


class Lock(NamedTuple):
    field: list[str]
    """In the order of entry, which seeds a head-to-head stage."""
    by_standing_order: Collection[str] = ()
    disbanded: Collection[str] = ()
    """Those that had a place, and are gone."""


def lock(season: IslandSeason, round_: Round) -> Lock:
    """Where no slots say who it has, a club is in one round a week: the first that locks."""
    if round_.plan.matches:
        return Lock([club for clubs in listed_pairs(season, round_) for club in clubs])
    if round_.plan.slots or round_.plan.tie:
        filled, absent = slots.fill(season, round_), season.gone()
        field = _own_part(season, round_, [club for club in filled if club not in absent])
        return Lock(field, (), [club for club in filled if club in absent])
    found, ordered = qualified(season, round_), set[str]()
    if found is None:
        found, ordered = _volunteers(season, round_)
    week = (r for r in season.island.rounds.values() if r.week == round_.week and r.entrants)
    alongside = [other.id for other in week if other.plan.stage != round_.plan.stage]
    gone = found & set(season.gone())
    field = sorted(found - gone - (season.entered(alongside) if alongside else set()))
    return Lock(opening(season, round_, field) if opens_a_stage(season, round_) else field, ordered, gone)


def takes_anyone(stage: Stage) -> bool:
    """Whether a list may give its matches to any clubs of its island, even to one that it names only later."""
    return stage.enter in ("signup", "all") and not (stage.groups or stage.from_outside)


def listed_pairs(season: IslandSeason, round_: Round) -> list[tuple[str, str]]:
    """Without those of a club that is gone, or that a correction has since put in another field."""
    gone = season.gone()
    pairs = [match.clubs for match in round_.plan.matches if gone.isdisjoint(match.clubs)]
    if takes_anyone(season.stage(round_)):
        return pairs
    field = season.entered([str(round_.plan.follows)])
    return [pair for pair in pairs if field.issuperset(pair)]


def asked_again(season: IslandSeason, round_: Round) -> list[str]:
    """The field that today's results would give a round that has locked."""
    entrants, struck = season.entrants(round_.id), season.struck(round_.id)
    if round_.plan.slots:
        absent = (season.gone() | season.missed(round_, Phase.LOCKED)) - set(entrants)
        field = _own_part(
            season, round_, [c for c in slots.fill(season, round_, afresh=True) if c not in absent]
        )
    elif not (stage := season.stage(round_)).cut:
        return seeded(season, round_, entrants)
    else:
        field = cut(season, round_)
        field = opening(season, round_, field) if stage.groups or owner_of_the_cut(season, stage) else field
    return [club for club in field if club not in struck]


def opens_a_stage(season: IslandSeason, round_: Round) -> bool:
    """Whether its lock fixes the field, the seeding and the length of a head-to-head stage or group."""
    return season.stage(round_).head_to_head and not round_.plan.follows and not round_.plan.tie


def opening(season: IslandSeason, round_: Round, field: Collection[str]) -> list[str]:
    """Those of a stage's `field` that its first round takes, by seed."""
    stage, order = season.stage(round_), seeded(season, round_, field)
    if round_.plan.seeding and len(order) > MOST_IN_A_BRACKET:
        raise TooManyEntrants(
            "{round} would have {count:,} clubs, and such a bracket holds up to {most:,}",
            round=round_.id,
            count=len(order),
            most=MOST_IN_A_BRACKET,
        )
    return _own_part(season, round_, order[: len(stage.sources) or None])


def _own_part(season: IslandSeason, round_: Round, field: list[str]) -> list[str]:
    return groups.share_of(season, round_, field) if round_.plan.group else field


def seeded(season: IslandSeason, round_: Round, field: Collection[str]) -> list[str]:
    stage, listed = season.stage(round_), round_.plan.listed
    if listed and listed.line:
        return [club for club in listed.line if club and club in field]
    if (source := owner_of_the_cut(season, stage)) is None:
        return [tally.club for tally in season.table_before(round_.week, field)]
    tables, wanted = stage_tables.of_stage(season, source), set(field)
    order = [t.club for lot in stage_tables.across(season, source, tables) for t in lot if t.club in wanted]
    if not (stage.knockout and source.groups) or stage.slots:
        return order
    places = {row.tally.club: (group, at) for group, rows in tables.items() for at, row in enumerate(rows)}
    return groups.kept_apart(order, places)


def owner_of_the_cut(season: IslandSeason, stage: Stage) -> Stage | None:
    source = season.rules.stage(stage.cut.of) if stage.cut and stage.cut.of else None
    return source if source and season.rules.goes_by_own_tables(source) else None


def qualified(
    season: IslandSeason, round_: Round, among: Among = None, table: Sequence[Contender] | None = None
) -> set[str] | None:
    """The clubs to which earlier rounds or the table give a place; None for a round that is open to its island."""
    plan, stage = round_.plan, season.stage(round_)
    if plan.follows and plan.until_lock:
        return _stay_or_join(season, round_, among)
    if plan.fed_by:
        # Routes lead to the first of a stage's groups, which stands for them all.
        return season.sent_on(plan.fed_by, (round_ if plan.follows else _first(season, round_)).id, among)
    if plan.follows:
        return season.entered([plan.follows], among)
    if stage.cut:
        return set(cut(season, round_, table))
    return set() if stage.enter == "routes" else None


def _first(season: IslandSeason, round_: Round) -> Round:
    """The round that takes the answers and the routes for it."""
    stage = season.stage(round_)
    own = season.island.of_stage(stage.id) if stage.groups else [round_]
    return next(other for other in own if other.plan.group == (stage.groups or [None])[0])


def _stay_or_join(season: IslandSeason, round_: Round, among: Among) -> set[str]:
    """A later round of a Swiss has all that have been in it and any late entrants, less those that sit it out."""
    stage, said = season.stage(round_), season.answers(round_.id, among)
    found = season.entered((r.id for r in season.island.of_field(round_) if r.week < round_.week), among)
    if stage.late_entry:
        at_first = {**season.answers(str(round_.plan.follows), among), **said}
        able = (club for club in season.applicants() if among is None or club.club in among)
        found |= {c.club for c in able if at_first.get(c.club, stage.enter == "all" or c.auto_signup)}
    return {club for club in found if said.get(club, True)}


def as_applicant(season: IslandSeason, round_: Round, club: Applicant) -> Applicant:
    """In a round that takes it unless it withdraws, it is as if the club had a standing order."""
    taken = round_.plan.until_lock and (round_.plan.follows or season.stage(round_).enter == "all")
    return Applicant(club.club, True, club.roster_size) if taken else club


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
    for round_ in sorted(open_now, key=lambda round_: round_.moments.locks if round_.moments else at):
        elsewhere = barred(season, round_, clubs)
        if round_.plan.follows and not season.stage(round_).late_entry:
            elsewhere |= set(clubs) - season.entered([round_.plan.follows], clubs)
        found = {club: round_ for club in clubs if club not in elsewhere} | found
    return found


def _volunteers(season: IslandSeason, round_: Round) -> tuple[set[str], set[str]]:
    """The clubs that come to an open round, and those of them that come by a standing order."""
    elsewhere = barred(season, round_)
    able = [club for club in season.applicants() if club.club not in elsewhere]
    said = season.answers(_first(season, round_).id)
    if season.listed:
        # Its table holds the clubs of its list, and the list has entered them.
        return {club.club for club in able} & {tally.club for tally in season.tallies()}, set()
    if season.stage(round_).enter == "all":
        return {club.club for club in able if said.get(club.club, True)}, set()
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
    table, pool = None if table is None else [*table, *season.former()], None
    if source := owner_of_the_cut(season, season.stage(round_)):
        table = stage_tables.in_order(season, source)
        pool = {row.club for row in table}
    elif rule.of:
        pool = _field_of(season, rule.of, None if table is None else [row.club for row in table])
    table = season.table_before(round_.week, pool) if table is None else table
    gone = season.gone()
    if round_.phase >= Phase.LOCKED and (gone := gone | season.missed(round_, Phase.LOCKED)):
        # One that disbanded after the cut keeps its place in it, also when a correction asks again.
        firsts = [r.id for r in season.island.of_stage(round_.plan.stage) if r.week == round_.week]
        gone = gone - season.entered(firsts) - season.struck(round_.id)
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
