"""Runs: the season's best, and one run's map as its player sees it."""

from fastapi import Response
from markupsafe import Markup

from season.runs.pictures import map_picture
from season.runs.words import Words
from season.web.pages.guards import MaybeCount, Reader, Text, page_router

router = page_router()
SHOWN = 30


@router.get("/runs")
def listing(visit: Reader, club: Text = "", player: Text = "") -> Response:
    league = visit.league
    owner = league.club(club) if club else None
    latest = league.runs.find(club=owner.club if owner else None, player=player.strip() or None, limit=SHOWN)
    best = league.runs.table()[:SHOWN]
    ids = [row.club for row in latest] + [row.club for row in best]
    names = league.names(filter(None, ids))
    return visit.page("runs", latest=latest, best=best, names=names, owner=owner, player=player)


@router.get("/runs/{name}")
def run(visit: Reader, name: str, level: MaybeCount = None) -> Response:
    league, language = visit.league, visit.words.language
    view = league.runs.show(name)
    chart = league.runs.map(name, level=level)
    return visit.page(
        "run",
        run=view,
        chart=chart,
        picture=Markup(map_picture(chart, language)),
        named=Words(language).name,
        names=league.names([view.club] if view.club else []),
    )
