"""Signing in with a key, and out again."""

import secrets
from typing import Annotated

from fastapi import Form, Request, Response

from season.api.doors import access, sessions
from season.web.pages import links
from season.web.pages.guards import check_token, page_router
from season.web.pages.visit import SESSION, Visit

router = page_router()
Field = Annotated[str, Form()]
# Before there is a session, the form is tied to a cookie of its own, so that no other site can sign a visitor in.
_GUEST = "season_guest"


@router.get("/sign-in")
def ask(request: Request, next: str = "") -> Response:
    return _form(Visit(request), next, 200)


@router.post("/sign-in")
def sign_in(request: Request, key: Field = "", csrf: Field = "", next: Field = "") -> Response:
    visit = Visit(request)
    check_token(csrf, request.cookies.get(_GUEST, ""))
    token = sessions.begin(visit.league, key.strip())
    if token is None:
        return _form(visit, next, 403)
    sessions.end(visit.league, visit.token)
    response = visit.redirect(links.local(next))
    visit.remember(response, SESSION, token, sessions.LIFETIME)
    return response


@router.post("/sign-out")
def sign_out(request: Request, csrf: Field = "") -> Response:
    visit = Visit(request)
    check_token(csrf, visit.token)
    sessions.end(visit.league, visit.token)
    response = visit.redirect("/")
    visit.remember(response, SESSION, "", sessions.LIFETIME)
    return response


def _form(visit: Visit, next: str, status: int) -> Response:
    guest = visit.request.cookies.get(_GUEST, "")
    guest = guest if guest.isascii() and guest.isalnum() else secrets.token_hex(32)
    response = visit.page(
        "sign_in",
        status,
        guest_token=sessions.form_token(guest),
        next=links.local(next),
        refused=status != 200,
        private=access.is_private(visit.league),
    )
    visit.remember(response, _GUEST, guest, sessions.LIFETIME)
    return response
