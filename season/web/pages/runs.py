"""Runs: the season's best, and one run's map as its player sees it."""

from functools import partial

from fastapi import Response
from markupsafe import Markup

from season import draw_map
from season.api.doors import players
from season.web.pages.guards import MaybeCount, Reader, Text, page_router

router = page_router()
SHOWN = 30


@router.get("/runs")
def listing(viewer: Reader, club: Text = "", player: Text = "") -> Response:
    league = viewer.league
    owner = league.club(club) if club else None
    player, find = player.strip(), partial(league.runs.find, club=owner.club if owner else None, limit=SHOWN)
    latest = find(player=player or None)
    if player and not latest:
        latest = [row for one in players.called(league, player) for row in find(player=one)]
    best = league.runs.table()[:SHOWN]
    ids = [row.club for row in latest] + [row.club for row in best]
    names = league.names(filter(None, ids))
    people = players.names(league, [row.player for row in latest] + [row.member or "" for row in best])
    return viewer.page(
        "runs", latest=latest, best=best, names=names, people=people, owner=owner, player=player
    )


@router.get("/runs/{name}")
def run(viewer: Reader, name: str, level: MaybeCount = None) -> Response:
    league, language = viewer.league, viewer.words.language
    view = league.runs.show(name)
    chart = league.runs.map(name, level=level)
    return viewer.page(
        "run",
        run=view,
        chart=chart,
        people=players.names(league, [view.player]),
        picture=Markup(draw_map(chart, language=language)),
        names=league.names([view.club] if view.club else []),
    )
