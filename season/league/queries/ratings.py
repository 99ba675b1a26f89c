"""Clubs by rating."""

from sqlalchemy import select

from domain.errors import Refusal
from domain.league.joining import find_island
from domain.league.ratings import UNRATED, Rating
from season.engine.transaction import Reading
from season.engine.versions import Version
from season.league.projections import ratings
from season.league.projections.clubs import ACTIVE, clubs
from season.league.queries.lookup import find_club, rulebook
from season.league.quiet import IN_NO_TABLE
from season.league.rows import RatingRow

# Scores change the tables all the time, so those of a live league would be worked out for every request.
_MOST_COHORTS = 2_000


class RatingsNotKept(Refusal):
    pass


class Remembered:
    """Everyone's ratings, until the tables change: where they are not stored, they take long to work out."""

    def __init__(self) -> None:
        self._last: tuple[object, dict[str, Rating]] = None, {}
        self._version = Version(IN_NO_TABLE)

    def of(self, tx: Reading) -> dict[str, Rating]:
        state, last = self._version.read(tx.db), self._last
        if last[0] != state:
            last = self._last = state, ratings.of(tx.db)
        return last[1]


def listing(
    tx: Reading, memory: Remembered, island: str | None, club: str | None, offset: int, limit: int | None
) -> list[RatingRow]:
    query = select(clubs.c.club, clubs.c.name, clubs.c.island).where(ACTIVE)
    if island is not None:
        query = query.where(clubs.c.island == find_island(rulebook(tx).islands, island).id)
    wanted = None if club is None else find_club(tx, club).club
    many = select(ratings.contests.c.contest).offset(_MOST_COHORTS).limit(1)
    if tx.about.cohorts and not ratings.are_kept(tx.db) and tx.db.scalar(many):
        raise RatingsNotKept(
            "more than {most:,} cohorts have finished, which is too many to rate on request; adopt the "
            "rulebook with keep_ratings = true",
            most=_MOST_COHORTS,
        )
    known = memory.of(tx)
    order = sorted(tx.db.execute(query), key=lambda row: (-known.get(row.club, UNRATED).rating, row.club))
    ranked = [(rank, row) for rank, row in enumerate(order, 1) if wanted in (None, row.club)]
    return [RatingRow(rank, *row, *known.get(row.club, UNRATED)) for rank, row in ranked[offset:][:limit]]
