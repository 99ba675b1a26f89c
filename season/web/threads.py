"""The threads that wait on the database. Each kind of work has its own, so a queue of writers holds up no reader."""

import asyncio
import inspect
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Lock
from typing import Any, TypeVar

from fastapi import Response

from season.web.encoding import to_json

T = TypeVar("T")
# Past this the next in line begins too, so that one slow read does not hold up the rest.
TURN_SECONDS = 0.1


class Pool:
    def __init__(self, name: str, threads: int) -> None:
        self._threads = ThreadPoolExecutor(threads, f"season-{name}")

    def run(self, work: Callable[..., T], *args: object) -> asyncio.Future[T]:
        return asyncio.wrap_future(self._threads.submit(work, *args))

    def runs(self, encode: Callable[[object], bytes] = to_json) -> Callable[[Callable[..., Any]], "Work"]:
        """A decorator for a route that has its own pool or encoder."""
        return lambda route: Work(route, self, encode)


class TakingTurns(Pool):
    """Its threads take turns.

    A thread gives up the interpreter at each row that it fetches, and must win it back from all the others. So
    readers that run together are slower than in turn, and crowd out the one writer.
    """

    def __init__(self, name: str, threads: int) -> None:
        super().__init__(name, threads)
        self._queue, self._last_turn = Lock(), Event()
        self._last_turn.set()

    def run(self, work: Callable[..., T], *args: object) -> asyncio.Future[T]:
        return super().run(self._in_turn, work, *args)

    def _in_turn(self, work: Callable[..., T], *args: object) -> T:
        with self._queue:
            self._last_turn.wait(TURN_SECONDS)
            self._last_turn = over = Event()
        try:
            return work(*args)
        finally:
            over.set()


class Work:
    """A route's function, which runs on a pool's thread together with the encoding of its answer."""

    def __init__(
        self, route: Callable[..., Any], pool: Pool, encode: Callable[[object], bytes] = to_json
    ) -> None:
        self.route, self.pool, self._encode = route, pool, encode
        self.answers = inspect.signature(route).return_annotation

    def __call__(self, **arguments: Any) -> Response:
        answer = self.route(**arguments)
        return (
            answer
            if isinstance(answer, Response)
            else Response(self._encode(answer), media_type="application/json")
        )

    def as_endpoint(self) -> Callable[..., Any]:
        async def endpoint(**arguments: Any) -> Response:
            return await self.pool.run(lambda: self(**arguments))

        # FastAPI would write amounts as strings, so only the description is told what the route answers.
        vars(endpoint)["__signature__"] = inspect.signature(self.route).replace(return_annotation=Response)
        endpoint.__name__, endpoint.__doc__ = self.route.__name__, self.route.__doc__
        return endpoint


WRITING = Pool("writing", 16)
READING = TakingTurns("reading", 8)
# Every write has its key looked up first, and must not queue behind the reads for that.
ADMITTING = Pool("admitting", 2)
STREAMING = Pool("streaming", 2)
COMPUTING = Pool("computing", 2)
