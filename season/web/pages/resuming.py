"""A form that was sent after its sign-in had ended is held in the page, and can be sent again after signing in."""

from typing import Annotated

from fastapi import Depends, Request, Response
from starlette.datastructures import FormData

from season.api.doors import sessions
from season.web.pages import links
from season.web.pages.guards import check_token, field, form_of, page_router
from season.web.pages.signing_in import GUEST, guest_of
from season.web.pages.typed import carried
from season.web.pages.viewer import SESSION, Viewer

router = page_router()


@router.post("/sign-in/again")
def again(request: Request, sent: Annotated[FormData, Depends(form_of)], to: str = "") -> Response:
    viewer, guest, token = Viewer(request), guest_of(request), None
    if "own_key" in sent:
        check_token(field(sent, "csrf"), request.cookies.get(GUEST, ""))
        token = sessions.begin(viewer.league, field(sent, "own_key"))
        viewer.token = token or viewer.token
    signed_in = viewer.caller is not None
    response = viewer.page(
        "resume",
        403 if "own_key" in sent and not token else 200,
        signed_in=signed_in,
        refused="own_key" in sent and not token,
        to=links.local(to),
        held=carried(sent, "own_key"),
        guest_token=sessions.form_token(guest),
    )
    viewer.remember(response, SESSION if token else GUEST, token or guest, sessions.LIFETIME)
    return response
