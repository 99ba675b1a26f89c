"""Opening a season with empty tables, and closing it with every move at once."""

from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import select

from domain.league import ratings, rulings, seeding, zones
from domain.league.club import Club
from domain.league.rulebook import Rulebook
from domain.text import counted
from season.engine.store.batches import among
from season.engine.transaction import Reading, Writing
from season.league.commands import cohorts, payouts, planning
from season.league.projections import ratings as rated
from season.league.projections import rulings as made
from season.league.projections.clubs import ACTIVE, clubs, powers, seeded_for
from season.league.projections.standings import STILL, finishes
from season.league.stored import StoredSeason, islands_of, league_of

_EVERYONE = select(clubs.c.club, clubs.c.island).where(ACTIVE).order_by(clubs.c.club)


def open_season(tx: Writing, number: int, only: Collection[str] | None = None) -> str:
    league = league_of(tx)
    league.open(number, tx.now)
    tx.save(league)
    enter_era(tx, number)
    live = league.rules(number).calendar.live
    asked = _EVERYONE.where(clubs.c.roster > 0) if live else _EVERYONE
    resizes = league.resizes_rosters(number)
    everyone = (
        [] if live and not resizes else [r for r in tx.db.execute(asked) if only is None or r.club in only]
    )
    if resizes:
        for club in tx.each(Club, [row.club for row in everyone], "Resizing rosters"):
            club.refresh_roster(league.rules(number).rosters.size, tx.now)
    if live:
        for season in islands_of(tx, number):
            season.island.open_cohorts(tx.now)
            tx.save(season.island)
        return planning.when(tx, league.seasons[number])
    seeded = seeds(tx, number)
    for season in islands_of(tx, number):
        if season.rules.drop_worst:
            rounds = ((round_.plan.stage, round_.week) for round_ in season.island.rounds.values())
            season.island.count_the_best(season.rules.results_that_count(rounds), tx.now)
        seat(tx, season, [row.club for row in everyone if row.island == season.rules.id], seeded)
    return f"{league.seasons[number].month}, {counted(len(everyone), 'club')}"


def close_season(tx: Writing, number: int) -> str:
    league, islands = league_of(tx), islands_of(tx, number)
    live = league.rules(number).calendar.live
    moved = cohorts.close(tx, islands) if live else sum(_finish(tx, season) for season in islands)
    league.close(number, tx.now)
    tx.save(league)
    enter_era(tx, number + 1)
    follow_rulings(tx, number + 1)
    planning.roll_over(tx)
    return counted(moved, "move")


def _finish(tx: Writing, season: StoredSeason) -> int:
    ranked, placed = zones.finishes(season)
    season.island.finish(ranked, tx.now)
    tx.save(season.island)
    moved = move_clubs(
        tx, season.number, {f.club: f.to for f in ranked if f.to != season.rules.id}, season.book
    )
    payouts.for_season(tx, season, ranked, placed, closes=True)
    return moved


def seat(tx: Writing, season: StoredSeason, names: Sequence[str], seeded: Mapping[str, int]) -> None:
    if season.live:
        return
    season.island.seat(names, seeded, tx.now)
    tx.save(season.island)
    planning.resize(tx, season)


def seeds(tx: Reading, number: int) -> dict[str, int]:
    query = select(finishes.c.club, finishes.c.island, finishes.c.rank)
    last = tx.db.execute(query.where(finishes.c.season == number - 1, finishes.c.until == STILL))
    earned = league_of(tx).seeds(number, last)
    if by := league_of(tx).seeding(number):
        names = sorted(tx.db.scalars(_EVERYONE), key=lambda club: earned.get(club, len(earned) + 1))
        measure = (
            powers(tx.db) if by == "power" else ratings.levels(rated.of(tx.db, None, (number, 0)), names)
        )
        earned = {club: seed for seed, club in enumerate(ratings.strongest_first(names, measure), 1)}
    return seeding.seeds(
        {club: row.seed for club, row in seeded_for(tx.db, number).items() if row.seed}, earned
    )


def enter_era(tx: Writing, number: int) -> None:
    league = league_of(tx)
    islands = {island.id for island in league.islands(number)}
    if islands and (lost := {island.id for book in league.rulebooks for island in book.islands} - islands):
        stranded = sorted(tx.db.scalars(_EVERYONE.where(clubs.c.island.in_(lost)).order_by(None)))
        for club in tx.each(Club, stranded, "Entering the new era"):
            club.place(league.landing(number, club.island), tx.now, start=False)


def follow_rulings(tx: Writing, number: int) -> None:
    """Before a season opens: give each club that has taken in another the higher island of the two."""
    ordered = made.of_season(tx.db, number)
    named = {club for ruling in ordered for club in (ruling.club, ruling.merged) if club}
    last = select(finishes.c.club, finishes.c.to).where(
        finishes.c.season == number - 1, finishes.c.until == STILL
    )
    landings = rulings.landings(
        league_of(tx), number, dict(among(tx.db, last, finishes.c.club, named)), ordered
    )
    for club in tx.each(Club, sorted(landings), "Merging islands"):
        if not club.disbanded:
            club.place(landings[club.name], tx.now, start=False)


def move_clubs(
    tx: Writing, number: int, to: Mapping[str, str], book: Rulebook, reason: str | None = None
) -> int:
    for club in tx.each(Club, list(to), "Moving clubs"):
        club.move(number, to[club.name], book, tx.now, reason)
    return len(to)
