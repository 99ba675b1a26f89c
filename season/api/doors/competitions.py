"""An island's season as its pages show it: matches, whole brackets, and how its table came about."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from decimal import Decimal

from sqlalchemy import select

from domain.league import island_table
from season.api.league import League
from season.engine.transaction import Reading
from season.league.looking_back import exactly
from season.league.projections.entries import battlefields
from season.league.projections.rounds import rounds
from season.league.projections.standings import STILL, adjustments
from season.league.queries import matches as queries
from season.league.queries.matches import Match as Match
from season.league.queries.matches import Place as Place
from season.league.queries.matches import Tie as Tie
from season.svg.ranks import Course as Course
from season.svg.ranks import ranks_picture as ranks_picture


def moment(league: League, given: str) -> datetime:
    """A time as `as_of` takes it, in the league's zone."""
    then = league._handle.moment(given)
    return league._handle.read(lambda tx: tx.local(then))


def matches(league: League, rounds: Collection[str], clubs: Collection[str] | None = None) -> list[Match]:
    return league._handle.read(queries.matches, rounds, clubs)


def ties(league: League, season: int, island: str, stage: str) -> list[Tie]:
    """A knockout's, played or not."""
    return league._handle.read(queries.ties, season, island, stage)


def feeders(league: League, season: int, island: str) -> dict[str, list[str]]:
    """For each round, those that send it its clubs."""
    query = select(rounds.c.round, rounds.c.fed_by).filter_by(season=season, island=island)
    return league._handle.read(lambda tx: dict(tx.db.execute(query).all()))


def starts(league: League, season: int) -> dict[str, list[datetime]]:
    """For each round that is drawn, the times of its battlefields. One that was postponed has its own."""
    query = (
        select(battlefields.c.round, battlefields.c.starts)
        .join(rounds, rounds.c.round == battlefields.c.round)
        .where(rounds.c.season == season, battlefields.c.starts.is_not(None))
        .where(battlefields.c.state != "replaced")
    )

    def read(tx: Reading) -> dict[str, list[datetime]]:
        found = defaultdict(list)
        for name, moment in tx.db.execute(query.distinct().order_by(battlefields.c.starts)):
            found[name].append(tx.local(moment))
        return dict(found)

    return league._handle.read(read)


def unranked(league: League, season: int, island: str, as_of: datetime | None = None) -> set[str]:
    """The clubs that are still in a bracket or a group, so that their rank on the island says nothing."""

    def read(tx: Reading) -> set[str]:
        shown = queries.shown(tx, season, island, as_of)
        # Looking back exactly reads the island's whole history.
        return island_table.unranked(exactly(shown)) if island_table.holds_ranks_back(shown.rules) else set()

    return league._handle.read(read)


def ranks_by_week(league: League, season: int, island: str) -> dict[int, dict[str, int]]:
    return league._handle.read(lambda tx: island_table.ranks_by_week(queries.shown(tx, season, island)))


def adjusted(
    league: League, season: int, island: str, as_of: datetime | None = None
) -> list[tuple[str, Decimal, str]]:
    """The points that the organiser gave or took: the club, how many, and why."""
    query = select(*adjustments.c["club", "points", "reason"]).filter_by(season=season, island=island)
    query = query.where(adjustments.c.at <= (as_of or STILL))
    rows = league._handle.read(lambda tx: tx.db.execute(query.order_by(adjustments.c.position)).all())
    return [(row.club, row.points, row.reason) for row in rows]
