"""Server-Sent Events, from the log. One watcher asks the database for news, however many are listening."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from fastapi import Request, Response
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.requests import HTTPConnection
from starlette.types import Receive, Scope, Send

from season import League, StorageFailure
from season.api.doors import access, log, sessions
from season.web import limits, threads
from season.web.encoding import to_json
from season.web.problems import Denied

Fetch = Callable[[int], tuple[Sequence[Any], int]]
"""The next rows after a position, each with its own `position`, and where to go on from."""

BATCH = 200
POLL_SECONDS = 0.1


class Listener(NamedTuple):
    key: str | None
    session: str = ""

    @classmethod
    def of(cls, request: Request) -> "Listener":
        return cls(request.state.key, request.cookies.get(sessions.COOKIE, ""))


def encoded(events: Iterable[tuple[int, str]]) -> bytes:
    """From each one's position and JSON."""
    return b"".join(ServerSentEvent(data, id=str(position), sep="\n").encode() for position, data in events)


class Streams:
    def __init__(self, league: League) -> None:
        self._league, self._head = league, 0
        self._news = asyncio.Event()
        self._watcher: asyncio.Task[None] | None = None
        self.open = Counter[str]()

    @contextmanager
    def counting(self, request: HTTPConnection) -> Iterator[None]:
        """A stream or a socket, against the limits. Admin and game keys speak for many players."""
        sender, most = request.state.sender, limits.streams()
        if self.open.total() >= most or (
            not request.state.staff and self.open[sender] >= limits.STREAMS_A_CALLER
        ):
            detail = f"a caller may have {limits.STREAMS_A_CALLER} streams open, and a server {most:,}"
            raise Denied(429, "too-many-streams", detail, {"Retry-After": "10"})
        self.open[sender] += 1
        try:
            yield
        finally:
            self.open -= Counter([sender])

    async def events(
        self, fetch: Fetch, position: int, follow: bool, listener: Listener
    ) -> AsyncIterator[bytes]:
        with suppress(StorageFailure):
            while batch := await threads.STREAMING.run(self._read, fetch, position, listener):
                events, reached, head = batch
                if events:
                    yield events
                if reached == position:
                    if not follow:
                        return
                    await self._past(head)
                position = reached

    def _read(self, fetch: Fetch, position: int, listener: Listener) -> tuple[bytes, int, int] | None:
        head = log.head(self._league)
        rows, reached = fetch(position)
        if not _may_read(self._league, *listener):
            return None
        return encoded((row.position, to_json(row).decode()) for row in rows), reached, head

    async def _past(self, position: int) -> None:
        while self._head <= position:
            if self._watcher is None or self._watcher.done():
                self._watcher = asyncio.create_task(self._watch())
            await self._news.wait()

    async def _watch(self) -> None:
        while self.open:
            with suppress(StorageFailure):
                if (head := await threads.STREAMING.run(log.head, self._league)) != self._head:
                    self._head, news, self._news = head, self._news, asyncio.Event()
                    news.set()
            await asyncio.sleep(POLL_SECONDS)


def _may_read(league: League, key: str | None, session: str) -> bool:
    """No longer once the key is revoked, the session has ended, or the league has become private."""
    if key is not None:
        return access.find_caller(league, key) is not None
    return not access.is_private(league) or sessions.find(league, session) is not None


def come_back(why: str, seconds: int) -> Response:
    """A stream that ends at once. A browser's `EventSource` tries again after that, and never after an error."""
    event = ServerSentEvent(comment=why, retry=1_000 * seconds, sep="\n")
    return Response(event.encode(), media_type="text/event-stream", headers={"Cache-Control": "no-store"})


class Stream(EventSourceResponse):
    """Counts against the limits for as long as it is open."""

    def __init__(self, request: Request, after: int, events: AsyncIterator[bytes]) -> None:
        async def whole() -> AsyncIterator[bytes]:
            # With this, a listener that is cut off before its first event still resumes in the right place.
            yield ServerSentEvent(id=str(after), retry=1_000, sep="\n").encode()
            async for some in events:
                yield some

        super().__init__(whole(), sep="\n", send_timeout=limits.SEND_SECONDS)
        self._counting = request.app.state.streams.counting(request)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._counting, suppress(TimeoutError):
            await super().__call__(scope, receive, send)
