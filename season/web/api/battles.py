"""Battles that are fought in the league itself."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

import fastapi
from fastapi import Query, Request, Response, WebSocket

from season import Acted, Action, BattleEvent, BattleState, Refused
from season.api.doors import crowds
from season.web import streams, threads
from season.web.battle_socket import BattleSocket
from season.web.captaincy import Captaincy
from season.web.paging import Count, Cursor, Page, page, place
from season.web.routing import (
    ANY_KEY,
    STAFF,
    Body,
    Follow,
    LastEventId,
    Moment,
    Reader,
    Together,
    Who,
    Writer,
    answering,
    require_reader,
    router,
)

routes = router("Battles")
After = Annotated[
    int, Query(ge=0, le=10**9, description="Begin after this position among the battle's events.")
]


class Order(Body):
    battlefield: str
    action: Action


class Orders(Body):
    items: list[Order]


@dataclass(frozen=True, slots=True)
class ActionOutcome:
    events: tuple[BattleEvent, ...]
    refused: Refused | None


@routes.get("/api/battlefields/{battlefield}/state")
def battle_state(league: Reader, battlefield: str, at: Moment = None) -> BattleState:
    """How things stand now, or stood at a time."""
    return league.battles.state(battlefield, at=at)


@routes.get("/api/battlefields/{battlefield}/events")
def battle_events(
    league: Reader,
    battlefield: str,
    after: After = 0,
    limit: Annotated[int, Query(ge=1, le=5_000)] = 100,
    cursor: Cursor = None,
) -> Page[BattleEvent]:
    rows = league.battles.feed(battlefield, after=place(cursor, Count) or after, limit=limit + 1)
    return page(rows, limit, lambda items: items[-1].position)


@routes.get("/api/battlefields/{battlefield}/live", **answering("text/event-stream"))
def battle_stream(
    league: Reader,
    request: Request,
    battlefield: str,
    after: After = 0,
    follow: Follow = True,
    last_event_id: LastEventId = None,
) -> Response:
    """The battle's events as Server-Sent Events. To join late, read its state and go on after its `position`."""
    start = after if last_event_id is None else last_event_id
    # What is wrong is refused now, while there is still a status to give.
    league.battles.feed(battlefield, after=start, limit=1)
    found = request.app.state.battle_news.stream((battlefield, start), streams.Listener.of(request), follow)
    return streams.Stream(request, start, found)


@routes.post("/api/battlefields/{battlefield}/actions", openapi_extra=ANY_KEY)
async def act(
    league: Writer, writes: Together, caller: Who, battlefield: str, action: Annotated[Action, fastapi.Body()]
) -> Acted:
    """One member's action. A club's key acts for the roster that it locked."""
    if caller.club:
        action = await Captaincy(league, caller.club, battlefield).over(action)
    return await writes.do(crowds.action(league, battlefield, action))


@routes.websocket("/api/battlefields/{battlefield}/socket")
async def battle_socket(socket: WebSocket, battlefield: str, after: After = 0, follow: Follow = True) -> None:
    await require_reader(socket)
    # What is wrong is refused now, while there is still a status to give.
    await threads.STREAMING.run(
        partial(socket.app.state.league.battles.feed, battlefield, after=after, limit=1)
    )
    with socket.app.state.streams.counting(socket):
        await BattleSocket(socket, battlefield).serve(after if follow else None)


@routes.post("/api/actions", openapi_extra=STAFF)
def act_all(league: Writer, body: Orders) -> Page[ActionOutcome]:
    """Many actions, in order and in one commit. One that is refused does not stop the others."""
    answers = league.battles.act_all((order.battlefield, order.action) for order in body.items)
    return Page(
        [ActionOutcome((), a) if isinstance(a, Refused) else ActionOutcome(a.events, None) for a in answers]
    )
