"""A season's dates, and the battlefields of one round."""

from itertools import groupby

from fastapi import HTTPException, Response

from season.web.pages.guards import Count, MaybeCount, Reader, page_router
from season.web.pages.titles import season_of

router = page_router()
PAGE = 12


@router.get("/calendar")
def calendar(viewer: Reader, season: MaybeCount = None) -> Response:
    seasons = viewer.league.seasons()
    current = [row.season for row in seasons if row.state != "closed"] or [r.season for r in seasons[-1:]]
    season = season or next(iter(current), None)
    rounds = [row for row in viewer.titles.rounds(season).values() if not row.seeding] if season else []
    weeks = [(week, list(rows)) for week, rows in groupby(rounds, lambda row: row.week)]
    return viewer.page(
        "calendar",
        seasons=seasons,
        season=season,
        weeks=weeks,
        this_week=next((row.week for row in rounds if row.state != "settled"), None),
    )


@router.get("/rounds/{name}")
def round_(viewer: Reader, name: str, page: Count = 1) -> Response:
    league, season = viewer.league, season_of(name)
    row = viewer.titles.rounds(season).get(name) if season else None
    if row is None:
        raise HTTPException(404)
    drawn = [f for f in league.fixtures(season=season, island=row.island, week=row.week) if f.round == name]
    shown = drawn[(page - 1) * PAGE : page * PAGE]
    if page > 1 and not shown:
        raise HTTPException(404)
    return viewer.page(
        "round",
        round=row,
        count=len(drawn),
        fixtures=[(one, league.results(battlefield=one.battlefield)) for one in shown],
        names=league.names(club for one in shown for club in one.clubs),
        page=page,
        pages=-(-len(drawn) // PAGE),
    )
