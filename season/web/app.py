"""The web application: the API, the feeds and the pages on one league."""

from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from functools import cache

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError, WebSocketRequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.routing import BaseRoute

from season import League, Refusal
from season.web import description, limits, pages, problems
from season.web.api import (
    admin,
    balance,
    bans,
    battles,
    clubs,
    corrections,
    feeds,
    files,
    grants,
    outages,
    people,
    placing,
    results,
    rewards,
    runs,
    scores,
    tables,
)
from season.web.api import league as about
from season.web.battle_news import BattleNews
from season.web.delivery import WebhookSender
from season.web.forecasts import Forecasts
from season.web.gate import Gate, is_stream
from season.web.kept import Kept
from season.web.lookout import Lookout
from season.web.metrics import Metrics
from season.web.origins import OtherOrigins
from season.web.pages.live import Refreshes
from season.web.pages.odds import Forecaster
from season.web.pages.viewer import error_page
from season.web.parameters import Parameters
from season.web.queues import Queues
from season.web.rate import RateLimit
from season.web.routing import Route
from season.web.streams import Streams, come_back
from season.web.writes import Writes

ROUTES = [
    route
    for part in (
        scores,
        tables,
        battles,
        clubs,
        results,
        rewards,
        feeds,
        runs,
        about,
        corrections,
        placing,
        bans,
        grants,
        outages,
        people,
        files,
        balance,
        admin,
    )
    for route in part.routes.routes
]
_FOR_PROGRAMS = ("api", "health", "metrics", "calendar.ics", "openapi.json")


def create_app(
    league: League,
    *,
    scheduler: bool = False,
    keep_scheduled: bool = False,
    webhooks: bool = False,
    allow_private_webhooks: bool = False,
    rate_limit: int = limits.REQUESTS_A_MINUTE,
    worker: int | None = None,
) -> FastAPI:
    """While it is served it also does the calendar's steps, with `scheduler`, and sends `webhooks`.

    `worker` tells its metrics from those of other processes on the same port.
    """

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with ExitStack() as running:
            if scheduler:
                running.enter_context(league.scheduler(keep_scheduled=keep_scheduled))
            if webhooks:
                running.enter_context(WebhookSender(league, allow_private=allow_private_webhooks).running())
            running.callback(app.state.forecasts.stop)
            yield

    # The stock documentation pages load their scripts from another host.
    app = FastAPI(docs_url=None, redoc_url=None, lifespan=lifespan)
    # Routes are tried in order, so the busiest come first.
    app.router.routes += [*sorted(ROUTES, key=_is_quiet), *pages.ROUTES]
    vars(app)["openapi"] = cache(lambda: description.describe(ROUTES))
    app.state.league, app.state.allow_private_webhooks = league, allow_private_webhooks
    app.state.writes = writes = Writes(league)
    app.state.lookout, app.state.kept, app.state.queues = Lookout(league), Kept(), Queues(writes)
    app.state.parameters = Parameters(route for route in ROUTES if isinstance(route, Route))
    app.state.streams, app.state.forecasts = Streams(league), Forecasts(league)
    app.state.forecaster, app.state.refreshes = Forecaster(app.state.forecasts), Refreshes()
    app.state.metrics = metrics = Metrics(league, app.state.streams, worker)
    app.state.battle_news, app.state.rate = BattleNews(league, app.state.lookout), RateLimit(rate_limit)
    app.add_middleware(Gate, rate=app.state.rate, metrics=metrics, refuse=_refuse)
    app.add_middleware(OtherOrigins)
    invalid = RequestValidationError, WebSocketRequestValidationError
    for kind in (Refusal, HTTPException, *invalid, ClientDisconnect, Exception):
        app.add_exception_handler(kind, _refuse_at_once)
    return app


def _is_quiet(route: BaseRoute) -> bool:
    return not (isinstance(route, Route) and (route.work.waits or route.work.kept))


def is_for_programs(path: str) -> bool:
    return path.lstrip("/").partition("/")[0] in _FOR_PROGRAMS


async def _refuse_at_once(request: Request, error: Exception) -> Response:
    """Starlette would find a plain function a thread."""
    return _refuse(request, error)


def _refuse(request: HTTPConnection, error: Exception) -> Response:
    problem, path = problems.describe(error), request.scope["path"]
    passing = problem.status == 429 or problem.status >= 500
    if passing and is_stream(path) and request.headers.get("accept") == "text/event-stream":
        return come_back(problem.code, int(problems.headers_for(error).get("Retry-After", 5)))
    if request.scope["type"] == "http" and not is_for_programs(path):
        response = error_page(Request(request.scope), problem, error)
    else:
        response = problems.as_response(problem)
    response.headers.update(problems.headers_for(error))
    if problem.status == 405 and path.startswith("/api/"):
        # Starlette names only the first route's methods.
        same = [route for route in ROUTES if isinstance(route, Route) and route.path_regex.match(path)]
        response.headers["Allow"] = ", ".join(sorted({m for route in same for m in route.methods or ()}))
    return response
