"""Finding a club, and a club's own page."""

from typing import Annotated

from fastapi import Form, Query, Response
from markupsafe import Markup

from season.api.doors import competitions
from season.text.plain import folded
from season.web.pages.guards import MaybeCount, Reader, Text, page_router
from season.web.pages.history import UNSHOWN, PageNarrator
from season.web.pages.links import club_url
from season.web.pages.matches import matches_of
from season.web.pages.players import cohort_of, rewards_of
from season.web.pages.viewer import A_YEAR, FOLLOWED

router = page_router()
PAGE, EVENTS, SEASONS = 60, 30, 3
Position = Annotated[int | None, Query(ge=1, le=10**15)]


@router.get("/clubs")
def directory(
    viewer: Reader,
    q: Text = "",
    island: Text = "",
    after: Text = "",
    id: Text = "",
    before: Position = None,
    season: MaybeCount = None,
) -> Response:
    if id:
        return club(viewer, id, before, season)
    q = q.strip()
    found = viewer.league.clubs(
        search=q, island=island or None, disbanded=bool(q), after=after or None, limit=PAGE + 1
    )
    if q and len(found) == 1 and not after:
        return viewer.redirect(club_url(found[0].club))
    # A name that many others begin with must not be lost among them.
    found_first = sorted(found[:PAGE], key=lambda row: folded(q) not in (folded(row.name), folded(row.club)))
    return viewer.page(
        "clubs",
        clubs=found_first,
        following=found[PAGE - 1].club if len(found) > PAGE else None,
        islands=viewer.league.islands(),
        q=q,
        island=island,
        after=after,
    )


@router.get("/clubs/{name}")
def club(viewer: Reader, name: str, before: Position = None, season: MaybeCount = None) -> Response:
    league = viewer.league
    row = league.club(name)
    standing, status = viewer.standing(row.club), league.status(row.club)
    events = league.history(club=row.club, before=before or 10**15, limit=EVENTS + 1, public=True)
    tell = PageNarrator(viewer, row.club).tell
    table = (standing.island, standing.season) if standing else None
    matches = matches_of(viewer, [row.club], *table) if table else []
    # On a lone island, a voyage of matches would only repeat their list.
    sails = not status.ends and not (matches and len(viewer.titles.book().islands) == 1)
    return viewer.page(
        "club",
        club=row,
        status=status,
        cohort=cohort_of(viewer, status),
        rewards=rewards_of(viewer, season, club=row.club) if status.ends else None,
        standing=standing,
        still_in=table and row.club in competitions.unranked(league, table[1], table[0]),
        matches=matches,
        voyage=sails and Markup(league.voyage(row.club, last=SEASONS, language=viewer.words.language)),
        results=league.results(club=row.club, season=standing.season) if standing and not matches else [],
        members=league.members(row.club),
        history=[(e, tell(e.type, e.data)) for e in events[::-1][:EVENTS] if e.type not in UNSHOWN],
        earlier=events[1].position if len(events) > EVENTS else None,
        before=before,
    )


@router.post("/follow")
def follow(viewer: Reader, club: Annotated[str, Form()], stop: Annotated[bool, Form()] = False) -> Response:
    """It changes nothing but a cookie of this browser."""
    found = viewer.league.club(club).club
    response = viewer.redirect(club_url(found))
    viewer.remember(response, FOLLOWED, "" if stop else found, A_YEAR)
    return response
