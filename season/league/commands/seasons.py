"""Opening a season with empty tables, and closing it with every move at once."""

from collections.abc import Collection, Sequence

from sqlalchemy import select

from domain.league.club import Club
from domain.league.entries import ClubsFinished, ClubsSeated, Finish, Seat, pages
from domain.league.league import SeasonClosed, SeasonOpened
from domain.league.zones import make_moves
from domain.text import counted
from season.engine.transaction import Reading, Writing
from season.league.commands import payouts, planning
from season.league.commands.scope import Scope
from season.league.projections import outcomes
from season.league.projections.clubs import ACTIVE, clubs, disbanded
from season.league.projections.standings import STILL, finishes

_EVERYONE = select(clubs.c.club, clubs.c.island).where(ACTIVE).order_by(clubs.c.club)


def open_season(tx: Writing, season: int, only: Collection[str] | None = None) -> str:
    league = tx.league
    league.record(SeasonOpened(season=season), tx.now)
    tx.save(league)
    enter_era(tx, season)
    everyone = [row for row in tx.db.execute(_EVERYONE) if only is None or row.club in only]
    since = league.seasons[season - 1].rulebook if season - 1 in league.seasons else 1
    if len({book.rosters.size for book in league.rulebooks[since - 1 :]}) > 1:
        for club in tx.each(Club, [row.club for row in everyone], "Resizing rosters"):
            club.refresh_roster(league.rules(season).rosters.size, tx.now)
    seeded = seeds(tx, season)
    for scope in Scope.all(tx, season):
        seat(tx, scope, [row.club for row in everyone if row.island == scope.rules.id], seeded)
    return f"{league.seasons[season].month}, {counted(len(everyone), 'club')}"


def seat(tx: Writing, scope: Scope, names: Sequence[str], seeded: dict[str, int]) -> None:
    seats = [Seat(club=club, seed=seeded.get(club)) for club in names]
    tx.append(f"table/{scope.id}", (ClubsSeated(**scope.place(), seats=page) for page in pages(seats)))
    planning.resize(tx, scope)


def seeds(tx: Reading, season: int) -> dict[str, int]:
    """Each club's standing when the season before closed: the higher island first, then the final rank."""
    query = select(finishes.c.club, finishes.c.island, finishes.c.rank)
    rows = tx.db.execute(query.where(finishes.c.season == season - 1, finishes.c.until == STILL)).all()
    levels = {island.id: level for level, island in enumerate(tx.league.rules(season - 1).islands)}
    order = sorted(rows, key=lambda row: (-levels[row.island], row.rank, row.club))
    return {row.club: seed for seed, row in enumerate(order, 1)}


def enter_era(tx: Writing, season: int) -> None:
    """A club whose island is no more starts again on the lowest."""
    if islands := [island.id for island in tx.league.rules(season).islands_in(season)]:
        stranded = list(tx.db.scalars(_EVERYONE.where(clubs.c.island.not_in(islands))))
        for club in tx.each(Club, stranded, "Entering the new era"):
            club.place(islands[0], tx.now, start=False)


def landing(scope: Scope, island: str) -> str:
    """Where a move to `island` puts a club in the next season, which may be of another era."""
    following = [rules.id for rules in scope.tx.league.rules(scope.season + 1).islands_in(scope.season + 1)]
    return island if island in following or not following else following[0]


def close_season(tx: Writing, season: int) -> str:
    moved = 0
    for scope in Scope.all(tx, season):
        ranked, placed = finishes_of(scope)
        record_finishes(tx, scope, ranked)
        moved += move_clubs(tx, scope, [finish for finish in ranked if finish.to != scope.rules.id])
        payouts.for_season(tx, scope, ranked, placed)
    league = tx.league
    league.record(SeasonClosed(season=season), tx.now)
    tx.save(league)
    enter_era(tx, season + 1)
    return counted(moved, "move")


def finishes_of(scope: Scope) -> tuple[list[Finish], set[str]]:
    """What the rules make of an island's table, and the clubs that took a place on it."""
    db, rules, table = scope.tx.db, scope.rules, scope.table()
    rounds = {stage.id: [r.id for r in scope.island.of_stage(stage.id)] for stage in rules.stages}
    placed = {m.placed_in: outcomes.placed_in(db, rounds[m.placed_in]) for m in rules.moves if m.placed_in}
    ended = {m.by: outcomes.winner_first(db, rounds[m.by]) for m in rules.moves if m.by}
    # One that disbanded after it had moved keeps its move, also when a correction asks again.
    moved = (finishes.c.season == scope.season, finishes.c.until == STILL, finishes.c.zone.is_not(None))
    gone = disbanded(db)
    gone = gone and gone - set(
        db.scalars(select(finishes.c.club).where(*moved, finishes.c.island == rules.id))
    )
    zones = make_moves(rules.moves, [row.tally for row in table], placed, ended, gone)
    ranked = [
        Finish(club=club, rank=rank, zone=zone, to=rules.id if zone is None else rules.moves[zone].to)
        for rank, club, zone in ((row.rank, row.tally.club, zones.get(row.tally.club)) for row in table)
    ]
    return ranked, {row.tally.club for row in table if row.tally.places}


def record_finishes(tx: Writing, scope: Scope, ranked: Sequence[Finish], reason: str | None = None) -> None:
    events = (ClubsFinished(**scope.place(), finishes=page, reason=reason) for page in pages(ranked))
    tx.append(f"table/{scope.id}", events)


def move_clubs(tx: Writing, scope: Scope, moving: Sequence[Finish], reason: str | None = None) -> int:
    to = {finish.club: finish.to for finish in moving}
    levels = {island.id: level for level, island in enumerate(scope.book.islands)}
    for club in tx.each(Club, list(to), "Moving clubs"):
        up = levels[to[club.name]] > levels.get(club.island, 0)
        club.move(scope.season, to[club.name], tx.now, up=up, reason=reason)
    return len(to)
