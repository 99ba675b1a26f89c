"""Where reads wait for their turn. Under overload the costly ones are turned away first."""

import asyncio
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Hashable

from cachetools import LRUCache
from fastapi import Request, Response
from starlette.requests import ClientDisconnect

from season.web import limits, threads
from season.web.problems import Denied, overloaded
from season.web.writes import Writes


class Queue:
    """Staff go first, and have room of their own. Only the event loop may use it."""

    def __init__(self, at_once: int, room: int) -> None:
        self._free, self._room = at_once, room
        self._lines: dict[bool, deque[asyncio.Future[None]]] = {True: deque(), False: deque()}
        self._senders = Counter[str]()

    @property
    def is_long(self) -> bool:
        return sum(map(len, self._lines.values())) > self._room // 4

    async def enter(self, request: Request) -> None:
        """Whoever has entered must `leave`."""
        if self._free:
            self._free -= 1
            return
        sender, staff = request.state.sender, request.state.staff
        if not staff and self._senders[sender] >= self._room // 2:
            detail = "too many of this caller's requests are waiting; send fewer at once"
            raise Denied(429, "too-many-requests", detail, {"Retry-After": "1"})
        if len(line := self._lines[staff]) >= self._room:
            raise overloaded()
        line.append(turn := asyncio.get_running_loop().create_future())
        self._senders[sender] += 1
        try:
            await asyncio.wait([turn], timeout=limits.QUEUE_SECONDS)
            if not turn.done():
                raise overloaded()
            if await request.is_disconnected():
                raise ClientDisconnect
        except BaseException:
            self.leave() if turn.done() else line.remove(turn)
            raise
        finally:
            self._senders[sender] -= 1
            if not self._senders[sender]:
                del self._senders[sender]

    def leave(self) -> None:
        if line := self._lines[True] or self._lines[False]:
            line.popleft().set_result(None)
        else:
            self._free += 1


class Queues:
    def __init__(self, writes: Writes) -> None:
        self._writes = writes
        self._plain = Queue(threads.READING.size - 1, limits.WAITING_READS)
        self._costly = Queue(1, limits.WAITING_COSTLY_READS)
        self._computing = Queue(threads.COMPUTING.size, limits.WAITING_COSTLY_READS)
        self._costs: LRUCache[Hashable, float] = LRUCache(10_000)

    async def in_turn(
        self, request: Request, work: threads.Work, answer: Callable[[], Awaitable[Response]]
    ) -> Response:
        if work.pool not in (threads.READING, threads.COMPUTING):
            return await answer()
        # The same route can be cheap with one filter and dear with another.
        query = request.query_params
        large = _is_large(query.get("limit", ""))
        kind = work, large, *(name for name in work.names if name in query)
        cost = self._costs.get(kind, 0.0)
        queue = self._costly if large or work.costly or cost > limits.COSTLY_SECONDS else self._plain
        queue = self._computing if work.pool is threads.COMPUTING else queue
        if queue is not self._plain and not request.state.staff and self._is_busy():
            raise overloaded()
        await queue.enter(request)
        threads.SPENT.set(spent := list[float]())
        try:
            return await answer()
        finally:
            self._costs[kind] = 0.75 * cost + 0.25 * sum(spent)
            if queue is self._costly and not request.state.staff:
                # So the public's costly reads have at most half of the interpreter's time.
                asyncio.get_running_loop().call_later(sum(spent), queue.leave)
            else:
                queue.leave()

    def _is_busy(self) -> bool:
        return self._plain.is_long or self._writes.waiting > limits.WAITING_WRITES // 4


def _is_large(limit: str) -> bool:
    try:
        return limits.COSTLY_ROWS < float(limit) <= limits.PAGE_ROWS
    except ValueError:
        return False
