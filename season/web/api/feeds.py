"""History, live events, calendars, health and metrics."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal

from fastapi import Query, Request, Response

from season import HistoryRow
from season.api.doors import access, log
from season.web import calendars, streams, threads
from season.web.paging import Count, Cursor, Limit, Page, page, place
from season.web.routing import (
    EVERYONE,
    Club,
    Follow,
    Island,
    LastEventId,
    Reader,
    Season,
    Types,
    answering,
    router,
)

routes = router("Feeds")
After = Annotated[int | None, Query(ge=0, le=10**14, description="Begin after the event at this position.")]


@dataclass(frozen=True, slots=True)
class Alive:
    status: Literal["ok"]
    position: int | None
    """Of the last event; null in a private league."""


@routes.get("/api/history")
def history(
    league: Reader,
    request: Request,
    club: Club = None,
    season: Season = None,
    type: Types = None,
    after: After = None,
    limit: Limit = 100,
    cursor: Cursor = None,
) -> Page[HistoryRow]:
    """Events in order, without their secrets. An admin's key is also told who caused each."""
    start = (place(cursor, Count) or after or 0) + 1
    read = partial(league.history, club=club, season=season, types=type or (), start=start)
    rows = read(limit=limit + 1, public=True)
    if rows and request.state.caller and request.state.caller.role == "admin":
        whole = read(before=rows[-1].position + 1)
        actors = {row.position: row.actor for row in whole}
        rows = [replace(row, actor=actors.get(row.position)) for row in rows]
    return page(rows, limit, lambda items: items[-1].position)


@routes.get("/api/events", **answering("text/event-stream"))
def events(
    league: Reader,
    request: Request,
    club: Club = None,
    season: Season = None,
    type: Types = None,
    after: After = None,
    follow: Follow = True,
    last_event_id: LastEventId = None,
) -> Response:
    """Server-Sent Events: each has a row of the history as its data, and its position as its id.

    The stream begins after `Last-Event-ID`, else after `after`, else now.
    """
    given = after if last_event_id is None else last_event_id
    wanted, position = log.subscribe(league, log.Filter(club, season, type or ()), given)
    fetch = partial(log.events_after, league, wanted=wanted, most=streams.BATCH)
    found = request.app.state.streams.events(fetch, position, follow, streams.Listener.of(request))
    return streams.Stream(request, position, found)


@routes.get("/calendar.ics", **answering("text/calendar"))
def calendar_feed(
    league: Reader,
    island: Island = None,
    club: Club = None,
    season: Season = None,
    lang: Annotated[str, Query(max_length=35, description="`en` or `zh`.")] = "en",
) -> Response:
    """The league's, an island's or a club's. In a private league, a key will do as the password."""
    return Response(calendars.feed(league, island, club, season, lang), media_type="text/calendar")


@routes.get("/health", openapi_extra=EVERYONE)
@threads.ADMITTING.runs()
def health(league: Reader) -> Alive:
    """For a load balancer: 200 while this server can read the league. An overdue result does not fail it."""
    return Alive("ok", None if access.is_private(league) else log.head(league))


@routes.get("/metrics", **answering("text/plain"))
def metrics(request: Request) -> Response:
    """For Prometheus."""
    return Response(request.app.state.metrics.text(), media_type="text/plain; version=0.0.4")
