"""The web application of a place that has no league yet."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from season import Refusal
from season.api.doors.founding import is_vacant
from season.web import problems
from season.web.app import is_for_programs
from season.web.pages import assets
from season.web.pages.founding import steps
from season.web.pages.founding.drafts import Drafts, Founder

_POLL_SECONDS = 1


def create_founding_app(location: str, hand_over: Callable[[], None]) -> FastAPI:
    """`hand_over` is called on the event loop once there is a league, whoever has made it."""

    async def watch() -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            with suppress(Refusal):
                if not await asyncio.to_thread(is_vacant, location):
                    return hand_over()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        watching = asyncio.create_task(watch())
        yield
        watching.cancel()

    app = FastAPI(openapi_url=None, lifespan=lifespan)
    app.router.routes += [*assets.router.routes, *steps.router.routes]
    app.state.drafts = drafts = Drafts(location)
    app.state.league = None
    app.state.link = f"/found/link/{drafts.link}"

    @app.middleware("http")
    async def handing_over(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        response = await answer(request)
        # No connection is kept, so that the next request finds whichever server is there by then.
        response.headers["Connection"] = "close"
        if drafts.spent:
            hand_over()
        return response

    for kind in (HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _turn_away)
    return app


def _turn_away(request: Request, error: Exception) -> Response:
    if is_for_programs(request.scope["path"]):
        detail = "there is no league here yet; `season serve` has printed the link that founds one"
        response = problems.as_response(problems.describe(problems.Denied(503, "no-league", detail)))
        response.headers["Retry-After"] = "5"
        return response
    founder = Founder(request)
    if founder.known and getattr(error, "status_code", None) == 404:
        return founder.redirect("/found")
    status = problems.describe(error).status
    why = "too_large" if status == 413 else "stale" if founder.known else "no_league"
    return founder.page("founding/notice", 503 if status == 404 else status, why=why)
