"""The threads that wait on the database. Each kind of work has its own, so a queue of writers holds up no reader."""

import asyncio
import inspect
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from math import inf
from threading import Event, Lock
from time import monotonic, thread_time
from typing import Any, TypeVar

from fastapi import Response

from season.web import limits
from season.web.encoding import to_json
from season.web.problems import overloaded

T = TypeVar("T")
# Past this the next in line begins too, so that one slow read does not hold up the rest.
TURN_SECONDS = 0.1
SPENT = ContextVar[list[float]]("spent")
"""Where a request's work notes the seconds of CPU that it took."""


class Pool:
    def __init__(self, name: str, threads: int, room: float = inf) -> None:
        self._threads, self._room = ThreadPoolExecutor(threads, f"season-{name}"), room
        self.size = threads
        self._jobs: set[Future[Any]] = set()

    @property
    def unfinished(self) -> int:
        return len(self._jobs)

    def run(self, work: Callable[..., T], *args: object) -> asyncio.Future[T]:
        if self.unfinished >= self._room:
            raise overloaded()
        self._jobs.add(job := self._threads.submit(work, *args))
        job.add_done_callback(self._jobs.discard)
        return asyncio.wrap_future(job)

    def runs(
        self, encode: Callable[[object], bytes] = to_json, *, kept: bool = False, costly: bool = False
    ) -> Callable[[Callable[..., Any]], "Work"]:
        """A decorator for a route that has its own pool or encoder.

        A `kept` one shows every reader the same, and nothing that an event in `quiet.IN_NO_TABLE` changes.
        """
        return lambda route: Work(route, self, encode, kept, costly)


class TakingTurns(Pool):
    """Its threads take turns.

    A thread gives up the interpreter at each row that it fetches, and must win it back from all the others. So
    readers that run together are slower than in turn, and crowd out the one writer.
    """

    def __init__(self, name: str, threads: int) -> None:
        super().__init__(name, threads)
        self._queue, self._last_turn = Lock(), Event()
        self._last_turn.set()
        self._aside = self._last_turn, 0.0

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        """No turn begins in the first moments of this block, so that a short commit has the interpreter to itself."""
        self._aside = (over := Event()), monotonic() + TURN_SECONDS
        try:
            yield
        finally:
            over.set()

    def run(self, work: Callable[..., T], *args: object) -> asyncio.Future[T]:
        return super().run(self._in_turn, work, *args)

    def _in_turn(self, work: Callable[..., T], *args: object) -> T:
        with self._queue:
            self._last_turn.wait(TURN_SECONDS)
            written, deadline = self._aside
            written.wait(deadline - monotonic())
            self._last_turn = over = Event()
        try:
            return work(*args)
        finally:
            over.set()


@dataclass(eq=False)
class Work:
    """A route's function, which runs on a pool's thread together with the encoding of its answer.

    One that is `async` needs no thread.
    """

    route: Callable[..., Any]
    pool: Pool
    encode: Callable[[object], bytes] = to_json
    kept: bool = False
    costly: bool = False

    def __post_init__(self) -> None:
        signature = inspect.signature(self.route)
        self.answers, self.names = signature.return_annotation, tuple(signature.parameters)
        self.waits = inspect.iscoroutinefunction(self.route)

    def __call__(self, **arguments: Any) -> Response:
        return self._response(self.route(**arguments))

    def _response(self, answer: object) -> Response:
        return (
            answer
            if isinstance(answer, Response)
            else Response(self.encode(answer), media_type="application/json")
        )

    def _timed(self, arguments: dict[str, Any], spent: list[float]) -> Response:
        began = thread_time()
        try:
            return self(**arguments)
        finally:
            spent.append(thread_time() - began)

    def as_endpoint(self) -> Callable[..., Any]:
        async def endpoint(**arguments: Any) -> Response:
            if self.waits:
                return self._response(await self.route(**arguments))
            return await self.pool.run(self._timed, arguments, SPENT.get([]))

        # FastAPI would write amounts as strings, so only the description is told what the route answers.
        vars(endpoint)["__signature__"] = inspect.signature(self.route).replace(return_annotation=Response)
        endpoint.__name__, endpoint.__doc__ = self.route.__name__, self.route.__doc__
        return endpoint


WRITING = Pool("writing", 16, limits.WAITING_WRITES)
# For `Writes`, which needs one for each league that is served.
SHARING = Pool("sharing", 4)
READING = TakingTurns("reading", 8)
# For keys and health, which must not queue behind the reads.
ADMITTING = Pool("admitting", 2)
STREAMING = Pool("streaming", 2)
COMPUTING = Pool("computing", 2)
