"""Who may open a page or send a form. Every router of pages is made here."""

import hmac
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from functools import partial
from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import FormData
from starlette.routing import BaseRoute

from season import League
from season.api.doors import sessions
from season.web import threads
from season.web.lookout import glance_for
from season.web.pages import live
from season.web.pages.links import url
from season.web.pages.typed import LARGEST_UPLOAD
from season.web.pages.viewer import EMBED, SESSION, Viewer
from season.web.shortcut import QuickRoute
from season.web.threads import Work

Count = Annotated[int, Query(ge=1, le=10**9)]
MaybeCount = Annotated[int | None, Query(ge=1, le=10**9)]
Text = Annotated[str, Query(max_length=400)]
# Three fields for each club of the largest battlefield that a rulebook allows.
_MOST_FIELDS = 30_100
# A preview sends its file back as a field, in base 64.
FORM_LIMITS = {"max_files": 1, "max_fields": _MOST_FIELDS, "max_part_size": 2 * LARGEST_UPLOAD}


class SignInFirst(Exception):
    pass


class Forbidden(Exception):
    """Its argument is a phrase of the section `error`."""


class _PageRoute(QuickRoute):
    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        if set(options["methods"]) == {"GET"}:
            self._work = endpoint if isinstance(endpoint, Work) else Work(endpoint, threads.READING)
            endpoint = self._work.as_endpoint()
        super().__init__(path, endpoint, **options)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def show(request: Request) -> Response:
            state, cookies, glance = request.app.state, request.cookies, await glance_for(request)
            render: live.Render = partial(state.queues.in_turn, request, self._work, lambda: handle(request))
            asks_again = live.SEEN in request.headers

            async def shared(make: live.Render) -> Response:
                if not (self._work.kept or asks_again) or cookies.get(SESSION) or glance.private:
                    return await make()
                ours = sorted(cookie for cookie in cookies.items() if cookie[0].startswith("season_"))
                asked = map(request.headers.get, ("accept-language", "host"))
                variant = repr((ours, *asked, request.scope["scheme"], asks_again))
                # Every page shows the time.
                page: Response = await state.kept.answer(
                    request, (glance.tables, glance.clocks), make, variant
                )
                return page

            refreshes: live.Refreshes = state.refreshes
            return await (refreshes.answer(request, glance, render, shared) if asks_again else shared(render))

        async def guarded(request: Request) -> Response:
            try:
                if request.method == "POST" and _from_elsewhere(request):
                    raise Forbidden("stale")
                return await (show if request.method == "GET" else handle)(request)
            except SignInFirst:
                viewer = Viewer(request)
                if request.method == "POST" and "content-type" in request.headers:
                    # The browser sends the form on, so that nothing of it is lost.
                    return RedirectResponse(url("sign-in", "again", to=viewer.here()), 307)
                back = viewer.here() if request.method == "GET" else None
                return viewer.redirect(url("sign-in", next=back))
            except Forbidden as why:
                return Viewer(request).page("error", 403, kind=str(why), code="forbidden")

        return guarded


def _from_elsewhere(request: Request) -> bool:
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != urlsplit(str(request.base_url)).netloc


def page_router(prefix: str = "") -> APIRouter:
    return APIRouter(prefix=prefix, route_class=_PageRoute)


def embedded(routes: Iterable[BaseRoute]) -> list[BaseRoute]:
    """Every view of an island again, for other sites' frames."""
    return [
        _PageRoute(EMBED + route.path, route._work, methods=["GET"])
        for route in routes
        if isinstance(route, _PageRoute) and route.path.startswith("/islands/")
    ]


def _reader(request: Request) -> Viewer:
    viewer = Viewer(request)
    if viewer.private and viewer.caller is None:
        raise Forbidden("private") if viewer.embedded else SignInFirst
    viewer.is_reading = request.method == "GET"
    return viewer


def _organiser(request: Request) -> Viewer:
    viewer = Viewer(request)
    if viewer.caller is None:
        raise SignInFirst
    if viewer.caller.role != "admin":
        raise Forbidden("forbidden")
    return viewer


def _captain(request: Request) -> Viewer:
    viewer = Viewer(request)
    if viewer.caller is None:
        raise SignInFirst
    if viewer.caller.club is None:
        raise Forbidden("no_club")
    viewer.is_reading = request.method == "GET"
    return viewer


Captain = Annotated[Viewer, Depends(_captain)]
Reader = Annotated[Viewer, Depends(_reader)]
Organiser = Annotated[Viewer, Depends(_organiser)]


def check_token(sent: str, secret: str) -> None:
    if not secret or not hmac.compare_digest(
        sent.encode(errors="replace"), sessions.form_token(secret).encode()
    ):
        raise Forbidden("stale")


def field(form: FormData, name: str) -> str:
    value = form.get(name)
    return value.strip() if isinstance(value, str) else ""


async def form_of(request: Request) -> AsyncIterator[FormData]:
    async with request.form(**FORM_LIMITS) as form:
        yield form


async def signed_form(viewer: Organiser, form: Annotated[FormData, Depends(form_of)]) -> FormData:
    sent, own = field(form, "csrf"), sessions.form_token(viewer.token)
    try:
        check_token(sent, viewer.token)
    except Forbidden:
        if len(sent) == len(own):
            # The page is from before this sign-in.
            raise SignInFirst from None
        raise
    return form


Sent = Annotated[FormData, Depends(signed_form)]


def acting(viewer: Viewer, retry_key: str | None = None) -> League:
    """The league, with the organiser's key on whatever it records."""
    return viewer.league.acting(actor=viewer.caller.actor if viewer.caller else None, retry_key=retry_key)
