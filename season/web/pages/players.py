"""A player's page, and what it shares with a club's and a captain's: a cohort, and rewards."""

from collections import Counter
from dataclasses import dataclass

from fastapi import HTTPException, Response

from season import Standing, Status
from season.api.doors import players
from season.web.pages.guards import MaybeCount, Reader, Text, page_router
from season.web.pages.links import club_url
from season.web.pages.viewer import Viewer

router = page_router()
_RUNS, _SEASONS_OFFERED = 10, 6


@dataclass(frozen=True)
class Rewards:
    season: int | None
    seasons: list[int]
    totals: dict[tuple[str, bool], dict[str, int]]
    """Items by what earned them and whether they went to members, the newest first, less what was taken back."""


def rewards_of(
    viewer: Viewer, season: int | None, *, club: str | None = None, member: str | None = None
) -> Rewards:
    """By default in the open season or, if that has paid them nothing yet, in the one before."""
    begun = [row.season for row in viewer.league.seasons() if row.opened][::-1]
    asked = [season] if season else begun[:2]
    paid = ((n, viewer.league.rewards(season=n, club=club, member=member)) for n in asked)
    shown, rows = next(((n, rows) for n, rows in paid if rows), (next(iter(asked), None), []))
    totals: dict[tuple[str, bool], Counter[str]] = {}
    for row in reversed(rows):
        totals.setdefault((row.source, row.member is not None), Counter())[row.item] += row.amount
    near = sorted(sorted(begun, key=lambda n: abs(n - (shown or 0)))[:_SEASONS_OFFERED], reverse=True)
    return Rewards(
        shown, near, {key: dict(sorted((+items).items())) for key, items in totals.items() if +items}
    )


def cohort_of(viewer: Viewer, status: Status | None) -> list[Standing]:
    if status is None or status.group is None:
        return []
    return viewer.league.standings(island=status.island, season=status.season, group=status.group)


@router.get("/players")
def by_id(viewer: Reader, id: Text = "", season: MaybeCount = None) -> Response:
    return player(viewer, id, season)


@router.get("/players/{name}")
def player(viewer: Reader, name: str, season: MaybeCount = None) -> Response:
    league, found = viewer.league, players.find(viewer.league, name)
    if found is None:
        if league.names([name]):
            # They are a club of their own, as in a cohort league.
            return viewer.redirect(club_url(name))
        raise HTTPException(404)
    status = league.status(found.club) if found.club else None
    listed = league.members(found.club) if found.club else []
    return viewer.page(
        "player",
        player=found,
        club=found.club and league.club(found.club),
        member=next((row for row in listed if row.member == found.id), None),
        status=status,
        cohort=cohort_of(viewer, status),
        runs=league.runs.find(player=found.id, limit=_RUNS),
        rewards=rewards_of(viewer, season, member=found.id),
    )
