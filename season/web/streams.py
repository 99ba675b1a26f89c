"""Server-Sent Events, from the log. One watcher asks the database for news, however many are listening."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from typing import Any

from fastapi import Request
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.types import Receive, Scope, Send

from season import League, StorageFailure
from season.api.doors import access, log
from season.web import limits, threads
from season.web.encoding import to_json
from season.web.problems import Denied

Fetch = Callable[[int], tuple[Sequence[Any], int]]
"""The next rows after a position, each with its own `position`, and where to go on from."""

BATCH = 200
_POLL_SECONDS = 0.1
# A listener that takes nothing for this long is let go; it resumes when it reconnects.
_SEND_SECONDS = 30


class Streams:
    def __init__(self, league: League) -> None:
        self._league, self._head = league, 0
        self._news = asyncio.Event()
        self._watcher: asyncio.Task[None] | None = None
        self.open = Counter[str]()

    async def events(
        self, fetch: Fetch, position: int, follow: bool, key: str | None
    ) -> AsyncIterator[bytes]:
        # With this, a listener that is cut off before its first event still resumes in the right place.
        yield ServerSentEvent(id=str(position), retry=1_000, sep="\n").encode()
        with suppress(StorageFailure):
            while batch := await threads.STREAMING.run(self._read, fetch, position, key):
                events, reached, head = batch
                if events:
                    yield events
                if reached == position:
                    if not follow:
                        return
                    await self._past(head)
                position = reached

    def _read(self, fetch: Fetch, position: int, key: str | None) -> tuple[bytes, int, int] | None:
        """None once the key is revoked, or the league has become private."""
        head = log.head(self._league)
        rows, reached = fetch(position)
        if access.is_private(self._league) if key is None else not access.find_caller(self._league, key):
            return None
        events = (ServerSentEvent(to_json(row).decode(), id=str(row.position), sep="\n") for row in rows)
        return b"".join(event.encode() for event in events), reached, head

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
            await asyncio.sleep(_POLL_SECONDS)


class Stream(EventSourceResponse):
    """Counts against the limits for as long as it is open."""

    def __init__(self, request: Request, fetch: Fetch, after: int, follow: bool) -> None:
        streams: Streams = request.app.state.streams
        events = streams.events(fetch, after, follow, request.state.key)
        super().__init__(events, sep="\n", send_timeout=_SEND_SECONDS)
        self._open, self._sender = streams.open, request.state.sender

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        most = limits.streams()
        if self._open[self._sender] >= limits.STREAMS_A_CALLER or self._open.total() >= most:
            detail = f"a caller may have {limits.STREAMS_A_CALLER} streams open, and a server {most:,}"
            raise Denied(429, "too-many-streams", detail, {"Retry-After": "10"})
        self._open[self._sender] += 1
        try:
            with suppress(TimeoutError):
                await super().__call__(scope, receive, send)
        finally:
            self._open -= Counter([self._sender])
