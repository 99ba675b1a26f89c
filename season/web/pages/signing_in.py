"""Signing in with a key, and out again."""

import secrets
from typing import Annotated

from fastapi import Form, Request, Response

from season.api.doors import access, sessions
from season.web.pages import links
from season.web.pages.guards import check_token, page_router
from season.web.pages.viewer import SESSION, Viewer

router = page_router()
Field = Annotated[str, Form()]
# Before there is a session, the form is tied to a cookie of its own, so that no other site can sign a visitor in.
GUEST = "season_guest"


@router.get("/sign-in")
def ask(request: Request, next: str = "") -> Response:
    return _form(Viewer(request), next, 200)


@router.post("/sign-in")
def sign_in(request: Request, key: Field = "", csrf: Field = "", next: Field = "") -> Response:
    """A whole link that holds the key will do."""
    viewer = Viewer(request)
    check_token(csrf, request.cookies.get(GUEST, ""))
    token = sessions.begin(viewer.league, key.rpartition("#")[2].strip())
    if token is None:
        return _form(viewer, next, 403)
    sessions.end(viewer.league, viewer.token)
    caller, back = sessions.find(viewer.league, token), links.local(next)
    # A captain who came by the menu's "Organiser" has nothing to do there.
    is_lost = caller and caller.club and (back == "/" or back.startswith("/organiser"))
    response = viewer.redirect("/captain" if is_lost else back)
    viewer.remember(response, SESSION, token, sessions.LIFETIME)
    return response


@router.post("/sign-out")
def sign_out(request: Request, csrf: Field = "") -> Response:
    viewer = Viewer(request)
    check_token(csrf, viewer.token)
    sessions.end(viewer.league, viewer.token)
    response = viewer.redirect("/")
    viewer.remember(response, SESSION, "", sessions.LIFETIME)
    return response


def guest_of(request: Request) -> str:
    guest = request.cookies.get(GUEST, "")
    return guest if guest.isascii() and guest.isalnum() else secrets.token_hex(32)


def _form(viewer: Viewer, next: str, status: int) -> Response:
    guest = guest_of(viewer.request)
    response = viewer.page(
        "sign_in",
        status,
        guest_token=sessions.form_token(guest),
        next=links.local(next),
        refused=status != 200,
        private=access.is_private(viewer.league),
    )
    viewer.remember(response, GUEST, guest, sessions.LIFETIME)
    return response
