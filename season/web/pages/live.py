"""An open page asks for itself again every few seconds. It holds no connection, so any server can answer it.

It sends `X-Seen`: a stamp of the league as it last was, and a digest of what the page shows. While the stamp holds,
nothing is rendered; while the digest holds, nothing is sent. `Retry-After` says when to ask next.
"""

from collections.abc import Awaitable, Callable
from hashlib import sha256
from math import ceil
from time import monotonic

from fastapi import Request, Response

from season.api.doors.glances import Glance
from season.web import limits, threads

SEEN = "x-seen"
Render = Callable[[], Awaitable[Response]]
# How long Uvicorn keeps an idle connection.
_IDLE_SECONDS = 5


def stamp(glance: Glance) -> str:
    """The same on every server. Time alone makes a result overdue, so the minute is part of it."""
    manual, real = glance.clocks
    return _digest(repr((glance.head, glance.private, manual, real.timestamp() // 60)).encode())


def _digest(text: bytes | memoryview) -> str:
    return sha256(text).hexdigest()[:16]


class Pace:
    """Each who asks is given the next free turn, so many pages ask less often and cost no more than a few."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock, self._booked_until = clock, clock()

    def wait(self, seconds_booked: float) -> int:
        now = self._clock()
        ahead = min(max(0, self._booked_until - now) + seconds_booked, limits.LIVE_SLOWEST_SECONDS)
        self._booked_until = now + ahead
        return max(limits.LIVE_SECONDS, ceil(ahead))


class Refreshes:
    """Only the event loop may use it."""

    def __init__(self) -> None:
        self._asking, self._rendering = Pace(), Pace()

    async def answer(
        self,
        request: Request,
        glance: Glance,
        render: Render,
        shared: Callable[[Render], Awaitable[Response]],
    ) -> Response:
        """`shared` gives what has been rendered for another who sees the same, or else renders."""
        now, seen = stamp(glance), request.headers[SEEN]
        old, _, shown = seen.partition(".")
        wait = self._asking.wait(1 / limits.LIVE_ASKS_A_SECOND)

        async def stamped() -> Response:
            nonlocal wait
            page = await render()
            wait = max(wait, self._rendering.wait(sum(threads.SPENT.get([])) / limits.LIVE_RENDERING_SHARE))
            page.headers[SEEN] = f"{now}.{_digest(page.body)}"
            return page

        if old == now:
            answer = Response(status_code=204, headers={SEEN: seen})
        elif (answer := await shared(stamped)).status_code == 200 and shown == answer.headers[SEEN][17:]:
            answer = Response(status_code=204, headers={SEEN: answer.headers[SEEN]})
        answer.headers.update({"Retry-After": str(wait), "Cache-Control": "no-store"})
        if limits.connections() < 2 * _IDLE_SECONDS * limits.LIVE_ASKS_A_SECOND:
            answer.headers["Connection"] = "close"
        return answer
