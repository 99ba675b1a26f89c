"""Scheduling seasons, and giving their rounds dates."""

from sqlalchemy import func, select

from domain.errors import Refusal
from domain.league.island import Island, Phase
from domain.league.rulebook import Rulebook
from domain.league.schedule import RoundPlan, island_id
from domain.text import counted
from schedulers.calendar import BadMonth, first_day, months_after, plan_island
from season.engine.answers import Outcome
from season.engine.transaction import Reading, Writing
from season.league.commands.scope import Scope
from season.league.projections.clubs import ACTIVE, clubs

MOST_MONTHS = 240


class MonthPassed(Refusal):
    pass


class SeasonsOutOfOrder(Refusal):
    pass


class BadRulebook(Refusal):
    pass


def schedule(tx: Writing, month: str, months: int) -> Outcome:
    first_day(month)
    if not 1 <= months <= MOST_MONTHS:
        raise BadMonth(f"schedule from 1 to {MOST_MONTHS} seasons at a time, not {months}")
    league, notes, new = tx.league, [], 0
    for index in range(months):
        known = next((s.number for s in reversed(league.seasons.values()) if s.month == month), None)
        number = known or league.next_number
        if known is None:
            check_month(tx, number, month)
            set_month(tx, number, month)
            new += 1
        notes.append(f"season {number}: {month}{' (already scheduled)' if known else ''}")
        if index + 1 < months:
            month = (
                league.seasons[number + 1].month if number + 1 in league.seasons else next_month(tx, number)
            )
    return Outcome(new, f"scheduled {counted(new, 'season')}", tuple(notes))


def keep_scheduled(tx: Writing) -> Outcome:
    """Make sure that a season waits behind the open one."""
    if tx.league.waiting_seasons:
        return Outcome(0, "the next season is scheduled")
    return schedule(tx, next_month(tx, tx.league.next_number - 1), 1)


def next_month(tx: Writing, after: int) -> str:
    """The first month in which the season that follows `after` can be played."""
    previous, calendar = tx.league.seasons.get(after), tx.league.rules(after + 1).calendar
    month = months_after(previous.month, calendar.every_months) if previous else ""
    month = max(month, f"{tx.local(tx.now):%Y-%m}")
    for _ in range(MOST_MONTHS):
        try:
            check_month(tx, after + 1, month)
        except (BadMonth, MonthPassed, SeasonsOutOfOrder):
            month = months_after(month, 1)
        else:
            return month
    raise BadMonth(
        f"the rulebook's calendar has no dates left for season {after + 1}; add some, and `season rules use` it"
    )


def check_month(tx: Writing, season: int, month: str) -> None:
    book = tx.league.rules(season)
    if not book.islands_in(season):
        raise BadRulebook(f"the rulebook has no island in season {season}")
    plans = [plan for i in book.islands_in(season) for plan in plan_island(book, i, season, month, tx.zone)]
    first_lock = min(plan.moments.locks for plan in plans)
    if first_lock <= tx.now:
        raise MonthPassed(
            f"{month} cannot be scheduled: its first lock was {tx.show(first_lock)}, and it is now "
            f"{tx.show(tx.now)}. Choose a later month, or rehearse with `season init --manual-clock TIME`"
        )
    previous = tx.league.seasons.get(season - 1)
    if previous and previous.state != "closed":
        ends = max(r.moments.ends for s in Scope.all(tx, season - 1) for r in s.island.rounds.values())
        if month <= previous.month or first_lock <= ends:
            raise SeasonsOutOfOrder(
                f"{month} cannot be scheduled: season {season - 1} ({previous.month}) runs until "
                f"{tx.show(ends)}, and seasons come in order. Choose a later month"
            )


def set_month(tx: Writing, season: int, month: str, reason: str | None = None) -> None:
    """Schedule a season, or schedule it again, by the rulebook that it has or will have."""
    league = tx.league
    before = {scope.rules.id for scope in Scope.all(tx, season)} if season in league.seasons else set()
    league.schedule(season, month, tx.now, reason=reason)
    tx.save(league)
    for scope in Scope.all(tx, season):
        before.discard(scope.rules.id)
        plan(tx, scope, _plans(scope, {}))
    for name in sorted(before):
        island = tx.load(Island, island_id(season, name))
        island.plan(season, name, (), [], tx.now)
        tx.save(island)


def plan(tx: Writing, scope: Scope, plans: list[RoundPlan]) -> None:
    scope.island.plan(scope.season, scope.rules.id, scope.rules.table, plans, tx.now)
    tx.save(scope.island)


def resize(tx: Writing, scope: Scope) -> None:
    """Give each head-to-head stage as many rounds as its field needs. A postponed round keeps its dates."""
    if not any(stage.head_to_head for stage in scope.rules.stages) or scope.is_history:
        return
    rounds = scope.island.rounds
    fields = {
        r.plan.stage: r.entrants for r in rounds.values() if r.phase >= Phase.LOCKED and not r.plan.follows
    }
    plans = [
        plan.model_copy(update={"moments": rounds[plan.round].moments}) if plan.round in rounds else plan
        for plan in _plans(scope, fields)
    ]
    plan(tx, scope, plans)


def _plans(scope: Scope, entrants: dict[str, int]) -> list[RoundPlan]:
    tx, month = scope.tx, scope.tx.league.seasons[scope.season].month
    size = clubs_on(tx, scope.rules.id) if any(stage.head_to_head for stage in scope.rules.stages) else 0
    return plan_island(scope.book, scope.rules, scope.season, month, tx.zone, size, entrants)


def clubs_on(tx: Reading, island: str) -> int:
    query = select(func.count()).where(ACTIVE, clubs.c.island == island)
    return tx.db.execute(query).scalar_one()


def adopt(tx: Writing, rulebook: Rulebook, reason: str) -> Outcome:
    """Use a rulebook from the next season that opens."""
    league = tx.league
    first = league.waiting_seasons[0].number if league.waiting_seasons else league.next_number
    if not rulebook.islands_in(first):
        raise BadRulebook(f"this rulebook has no island in season {first}, the next to open")
    league.adopt(rulebook, tx.now)
    if not tx.save(league):
        return Outcome(0, "the league already has this rulebook")
    notes = reschedule(tx, first, reason, anew=True)
    if league.open_season:
        notes.insert(
            0, f"season {league.open_season.number} is open, and keeps the rulebook that it opened with"
        )
    return Outcome(1, f"adopted {rulebook.name!r} from season {first}", tuple(notes))


def reschedule(tx: Writing, first: int, reason: str, *, anew: bool) -> list[str]:
    """Move waiting seasons from `first` on to later months where theirs no longer fit; `anew` plans all again."""
    notes = []
    for season in (season for season in tx.league.waiting_seasons if season.number >= first):
        month = season.month
        if anew:
            set_month(tx, season.number, month, reason)
        try:
            check_month(tx, season.number, month)
        except (MonthPassed, SeasonsOutOfOrder):
            set_month(tx, season.number, next_month(tx, season.number - 1), reason)
        if anew or season.month != month:
            notes.append(f"season {season.number} is rescheduled for {season.month}")
    return notes
