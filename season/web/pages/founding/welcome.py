"""What the league's own server answers at the founding's addresses."""

from fastapi import Request, Response

from season.api.doors import founding, sessions
from season.web.pages.founding.drafts import COOKIE, LASTING
from season.web.pages.guards import page_router
from season.web.pages.viewer import SESSION, Viewer

router = page_router()


@router.get("/found{rest:path}")
def welcome(request: Request, rest: str) -> Response:
    """The browser that has founded the league is signed in, and sees its key this once."""
    viewer, secret = Viewer(request), request.cookies.get(COOKIE, "")
    key = founding.founders_key(secret)
    if not secret or (token := sessions.begin(viewer.league, key)) is None:
        return viewer.page("founding/notice", 410, why="spent")
    viewer.token = token
    response = viewer.page("founding/done", key=key, site=str(request.base_url))
    viewer.remember(response, SESSION, token, sessions.LIFETIME)
    viewer.remember(response, COOKIE, "", LASTING)
    return response


@router.post("/found{rest:path}")
def too_late(request: Request, rest: str) -> Response:
    """A second click on the button that starts it, or another browser's first."""
    return Viewer(request).redirect("/found/done")
