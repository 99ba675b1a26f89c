"""Opening a season with empty tables, and closing it with every move at once."""

from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import select

from domain.league import zones
from domain.league.club import Club
from domain.league.entries import Finish
from domain.text import counted
from season.engine.transaction import Reading, Writing
from season.league.commands import payouts, planning
from season.league.projections.clubs import ACTIVE, clubs
from season.league.projections.standings import STILL, finishes
from season.league.stored import StoredSeason, islands_of, league_of

_EVERYONE = select(clubs.c.club, clubs.c.island).where(ACTIVE).order_by(clubs.c.club)


def open_season(tx: Writing, number: int, only: Collection[str] | None = None) -> str:
    league = league_of(tx)
    league.open(number, tx.now)
    tx.save(league)
    enter_era(tx, number)
    everyone = [row for row in tx.db.execute(_EVERYONE) if only is None or row.club in only]
    if league.resizes_rosters(number):
        for club in tx.each(Club, [row.club for row in everyone], "Resizing rosters"):
            club.refresh_roster(league.rules(number).rosters.size, tx.now)
    seeded = seeds(tx, number)
    for season in islands_of(tx, number):
        seat(tx, season, [row.club for row in everyone if row.island == season.rules.id], seeded)
    return f"{league.seasons[number].month}, {counted(len(everyone), 'club')}"


def close_season(tx: Writing, number: int) -> str:
    moved = 0
    for season in islands_of(tx, number):
        ranked, placed = zones.finishes(season)
        season.island.finish(ranked, tx.now)
        tx.save(season.island)
        moved += move_clubs(tx, season, [finish for finish in ranked if finish.to != season.rules.id])
        payouts.for_season(tx, season, ranked, placed, closes=True)
    league = league_of(tx)
    league.close(number, tx.now)
    tx.save(league)
    enter_era(tx, number + 1)
    return counted(moved, "move")


def seat(tx: Writing, season: StoredSeason, names: Sequence[str], seeded: Mapping[str, int]) -> None:
    season.island.seat(names, seeded, tx.now)
    tx.save(season.island)
    planning.resize(tx, season)


def seeds(tx: Reading, number: int) -> dict[str, int]:
    query = select(finishes.c.club, finishes.c.island, finishes.c.rank)
    last = tx.db.execute(query.where(finishes.c.season == number - 1, finishes.c.until == STILL))
    return league_of(tx).seeds(number, last)


def enter_era(tx: Writing, number: int) -> None:
    league = league_of(tx)
    if islands := [island.id for island in league.islands(number)]:
        stranded = list(tx.db.scalars(_EVERYONE.where(clubs.c.island.not_in(islands))))
        for club in tx.each(Club, stranded, "Entering the new era"):
            club.place(league.landing(number, club.island), tx.now, start=False)


def move_clubs(tx: Writing, season: StoredSeason, moving: Sequence[Finish], reason: str | None = None) -> int:
    to = {finish.club: finish.to for finish in moving}
    for club in tx.each(Club, list(to), "Moving clubs"):
        club.move(season.number, to[club.name], season.book, tx.now, reason)
    return len(to)
