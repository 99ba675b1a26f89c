"""A season's dates, and the battlefields of one round."""

from fastapi import HTTPException, Response

from season import RoundRow
from season.api.doors import competitions
from season.web.pages.guards import Count, MaybeCount, Reader, page_router
from season.web.pages.matches import match_list
from season.web.pages.titles import season_of

router = page_router()
PAGE = 12


@router.get("/calendar")
def calendar(viewer: Reader, season: MaybeCount = None) -> Response:
    seasons, titles = viewer.league.seasons(), viewer.titles
    current = [row.season for row in seasons if row.state != "closed"] or [r.season for r in seasons[-1:]]
    season = season or next(iter(current), None)
    rounds = [row for row in titles.rounds(season).values() if not row.seeding] if season else []
    # The ties and groups of a stage are played together, and so are a past season's matches of one month.
    weeks: dict[object, dict[tuple[str, str, bool], list[RoundRow]]] = {}
    for row in (row for row in rounds if not (row.tie and row.state == "settled" and not row.entrants)):
        by_days = titles.names(row.island, row.season).by_days
        week = weeks.setdefault(f"{row.starts:%Y-%m}" if by_days else row.week, {})
        week.setdefault((row.island, row.stage, row.awaited), []).append(row)
    times = competitions.starts(viewer.league, season) if season else {}
    return viewer.page(
        "calendar",
        seasons=seasons,
        season=season,
        weeks=[list(week.values()) for week in weeks.values()],
        times_of=lambda rows: sorted(
            {at for row in rows for at in times.get(row.round, [row.starts]) if at is not None}
        ),
        this_week=_this_week(viewer, rounds),
    )


def _this_week(viewer: Reader, rounds: list[RoundRow]) -> int | None:
    left = [row for row in rounds if row.state != "settled"]
    ahead = (row for row in left if not row.ends or row.ends >= viewer.about.now or row.locks)
    return next((row.week for row in (*ahead, *left)), None)


@router.get("/rounds/{name}")
def round_(viewer: Reader, name: str, page: Count = 1) -> Response:
    league, season = viewer.league, season_of(name)
    row = viewer.titles.rounds(season).get(name) if season else None
    if row is None:
        raise HTTPException(404)
    drawn = [f for f in league.fixtures(season=season, island=row.island, week=row.week) if f.round == name]
    listed = match_list(viewer, [row], page) if viewer.titles.stage_of(row).head_to_head else None
    shown = [] if listed else drawn[(page - 1) * PAGE : page * PAGE]
    pages = listed.pages if listed else -(-len(drawn) // PAGE)
    if page > max(1, pages):
        raise HTTPException(404)
    return viewer.page(
        "round",
        round=row,
        count=len(drawn),
        times=sorted({one.starts for one in drawn if one.starts} or filter(None, [row.starts])),
        listed=listed,
        fixtures=[(one, league.results(battlefield=one.battlefield)) for one in shown],
        names=league.names(club for one in shown for club in one.clubs),
        page=page,
        pages=pages,
    )
