"""The desk's first screen: what needs doing now, and the battlefields that wait for a result."""

from datetime import timedelta

from fastapi import Response

from season.web.pages.guards import Count, Organiser, Text, page_router
from season.web.pages.organiser import result_form, results, todo

router = page_router("/organiser")
PAGE = 25
LATER_SHOWN = 5


@router.get("")
def desk(viewer: Organiser, page: Count = 1, q: Text = "") -> Response:
    league, (ready, later) = viewer.league, results.waiting(viewer)
    # No scheduler is about to do what a manual clock has made due.
    health = league.health(patience=timedelta(0)) if viewer.about.clock == "manual" else league.health()
    found, upcoming = ready, later
    if q.strip():
        sought = {row.club for row in league.clubs(search=q.strip())}
        found, upcoming = ([row for row in rows if sought.intersection(row.clubs)] for rows in (ready, later))
    pages = -(-len(found) // PAGE)
    page = max(1, min(page, pages))
    shown, upcoming = found[(page - 1) * PAGE : page * PAGE], upcoming[:LATER_SHOWN]
    return viewer.page(
        "organiser/desk",
        next_moment=min(filter(None, (health.next_due, *(row.starts for row in later))), default=None),
        tasks=todo.tasks(viewer, health, ready),
        ready=shown,
        later=upcoming,
        counts={"ready": len(ready), "later": len(later)},
        names=league.names(club for row in shown + upcoming if len(row.clubs) == 2 for club in row.clubs),
        page=page,
        pages=pages,
        q=q,
        just_saved=result_form.just_saved(viewer),
    )
