"""Encoded answers, each kept for as long as what it shows stays the same."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from itertools import count
from typing import NamedTuple
from weakref import WeakValueDictionary

from cachetools import TTLCache
from fastapi import Request, Response
from starlette.requests import ClientDisconnect

from season.web import limits

# A replay that mends a damaged table writes no event, so nothing is kept for ever.
_SECONDS = 60
# What an answer costs beside its body and its address.
_OVERHEAD_BYTES = 2_000


class _Answer(NamedTuple):
    version: Hashable
    began: int
    body: bytes | memoryview
    headers: list[tuple[bytes, bytes]]
    size: int


class Kept:
    """Only the event loop may use it. Who may have an answer is settled before it is asked for."""

    def __init__(self) -> None:
        self._answers: TTLCache[Hashable, _Answer] = TTLCache(
            limits.KEPT_BYTES, _SECONDS, getsizeof=lambda a: a.size
        )
        self._making = WeakValueDictionary[Hashable, asyncio.Lock]()
        self._order = count()

    async def answer(
        self, request: Request, version: Hashable, make: Callable[[], Awaitable[Response]], variant: str = ""
    ) -> Response:
        """`version` was read after the request came. `variant` is all that matters of it beside its address."""
        name = request.scope["path"], request.scope["query_string"], variant
        kept = self._answers.get(name)
        if kept is None or kept.version != version:
            came, waits = next(self._order), name in self._making
            async with self._making.setdefault(name, asyncio.Lock()):
                kept = self._answers.get(name)
                # One that was begun after this request came is new enough, however fast the league changes.
                if kept is None or (kept.version != version and kept.began < came):
                    if waits and await request.is_disconnected():
                        raise ClientDisconnect
                    began, response = next(self._order), await make()
                    size = len(response.body) + sum(map(len, name)) + _OVERHEAD_BYTES
                    if response.status_code == 200 and size <= limits.KEPT_BYTES // 8:
                        headers = [*response.raw_headers]
                        self._answers[name] = _Answer(version, began, response.body, headers, size)
                    return response
        response = Response(kept.body)
        response.raw_headers = [*kept.headers]
        return response
