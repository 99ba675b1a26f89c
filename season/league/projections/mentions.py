"""The index of the history: which events concern which season and club."""

from collections.abc import Sequence

from sqlalchemy import Column, Integer, Select, literal, select

from domain.events import Recorded
from season.engine.projection import table
from season.engine.store.batches import Writer
from season.engine.store.columns import Id, Position
from season.league.projections.cohorts import chained, cohorts, seats
from season.league.projections.seasons import league, seasons

# Season 0 holds what belongs to no season, and club "" the season as a whole. The season leads the key so that
# a league's twentieth season writes to as few pages as its first.
mentions = table("mentions", [Column("season", Integer), Column("club", Id), Column("position", Position)])


def project(out: Writer, batch: Sequence[Recorded]) -> None:
    rows = []
    for recorded in batch:
        season, position = recorded.event.in_season() or 0, recorded.position
        rows += [(season, club, position) for club in recorded.event.concerns()]
        if season:
            rows.append((season, "", position))
    out.insert_all(mentions, "season club position", rows)


def positions(season: int | None, club: str | None) -> Select[int]:
    """The events of a season, of a club, or of a club in a season."""
    # A run may fall in the next season before that is scheduled.
    any_season = select(seasons.c.season + 1).union_all(select(league.c.first_season), select(literal(0)))
    in_season = mentions.c.season.in_(any_season) if season is None else mentions.c.season == season
    return select(mentions.c.position).where(in_season, mentions.c.club == (club or ""))


def with_scores(season: int | None, club: str) -> Select[int]:
    """A club's events, and those in which it scored or its cohort finished, which are found through its seats."""
    in_season = seats.c.season.in_(select(seasons.c.season)) if season is None else seats.c.season == season
    own = (
        in_season,
        seats.c.club == club,
        cohorts.c.season == seats.c.season,
        cohorts.c.cohort == seats.c.cohort,
    )
    chain = chained(*own)
    finished = select(cohorts.c.finished).where(*own, cohorts.c.finished.is_not(None), ~seats.c.vacated)
    found = positions(season, club).union(select(chain.c.position).where(chain.c.club == club), finished)
    return select(found.subquery().c.position)
