"""Finding a club, and a club's own page."""

from typing import Annotated

from fastapi import Form, Query, Response
from markupsafe import Markup

from season import NotFound
from season.web.pages.guards import Reader, Text, page_router
from season.web.pages.links import club_url
from season.web.pages.story import Story
from season.web.pages.visit import A_YEAR, FOLLOWED

router = page_router()
PAGE, EVENTS = 60, 30
Position = Annotated[int | None, Query(ge=1, le=10**15)]


@router.get("/clubs")
def directory(
    visit: Reader, q: Text = "", island: Text = "", after: Text = "", id: Text = "", before: Position = None
) -> Response:
    if id:
        return club(visit, id, before)
    q = q.strip()
    found = visit.league.clubs(
        search=q, island=island or None, disbanded=bool(q), after=after or None, limit=PAGE + 1
    )
    if q and len(found) == 1 and not after:
        return visit.redirect(club_url(found[0].club))
    # A name that many others begin with must not be lost among them.
    found_first = sorted(found[:PAGE], key=lambda row: q.casefold() not in (row.name.casefold(), row.club))
    return visit.page(
        "clubs",
        clubs=found_first,
        following=found[PAGE - 1].club if len(found) > PAGE else None,
        islands=visit.league.islands(),
        q=q,
        island=island,
        after=after,
    )


@router.get("/clubs/{name}")
def club(visit: Reader, name: str, before: Position = None) -> Response:
    league = visit.league
    row = league.club(name)
    try:
        standing = next(iter(league.standings(around=row.club, limit=1)), None)
    except NotFound:
        standing = None
    events = league.history(club=row.club, before=before or 10**15, limit=EVENTS + 1, public=True)
    story = Story(visit, row.club)
    return visit.page(
        "club",
        club=row,
        status=league.status(row.club),
        standing=standing,
        voyage=Markup(league.voyage(row.club, language=visit.words.language)),
        results=league.results(club=row.club, season=standing.season) if standing else [],
        members=league.members(row.club),
        story=[line for event in events[::-1][:EVENTS] if (line := story.line(event))],
        earlier=events[1].position if len(events) > EVENTS else None,
        before=before,
    )


@router.post("/follow")
def follow(visit: Reader, club: Annotated[str, Form()], stop: Annotated[bool, Form()] = False) -> Response:
    """It changes nothing but a cookie of this browser."""
    found = visit.league.club(club).club
    response = visit.redirect(club_url(found))
    visit.remember(response, FOLLOWED, "" if stop else found, A_YEAR)
    return response
