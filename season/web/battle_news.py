"""Battles' new events for all who listen: one read for all battles, and one encoding for each."""

import asyncio
from collections.abc import AsyncIterator, Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from season import League, StorageFailure
from season.api.doors import log, sessions
from season.web import threads
from season.web.encoding import to_json
from season.web.lookout import Lookout
from season.web.streams import BATCH, POLL_SECONDS, Listener, encoded

Place = tuple[str, int]
"""A battlefield, and the position up to which a listener has its events."""


@dataclass
class News:
    events: dict[int, str]
    """As JSON, by position."""

    @cached_property
    def reached(self) -> int:
        return max(self.events)

    @cached_property
    def array(self) -> str:
        return f"[{','.join(self.events.values())}]"

    @cached_property
    def server_sent(self) -> bytes:
        return encoded(self.events.items())


class _Asked(NamedTuple):
    place: Place
    listener: Listener
    wait: bool


class BattleNews:
    """Nothing is queued for a listener: one that is slow asks later. Only the event loop may use it."""

    def __init__(self, league: League, lookout: Lookout) -> None:
        self._league, self._lookout = league, lookout
        self._asked: dict[asyncio.Future[News | None], _Asked] = {}
        self._watcher: asyncio.Task[None] | None = None

    async def after(self, place: Place, listener: Listener, wait: bool = True) -> News | None:
        """None once the listener may not read, or if there is none and it does not `wait` for some."""
        answer = asyncio.Future[News | None]()
        self._asked[answer] = _Asked(place, listener, wait)
        if self._watcher is None or self._watcher.done():
            self._watcher = asyncio.create_task(self._watch())
        try:
            return await answer
        finally:
            del self._asked[answer]

    async def stream(self, place: Place, listener: Listener, follow: bool) -> AsyncIterator[bytes]:
        while news := await self.after(place, listener, follow):
            yield news.server_sent
            place = place[0], news.reached

    async def _watch(self) -> None:
        while self._asked:
            more = False
            try:
                with suppress(StorageFailure):
                    more = await self._tell()
            except Exception as error:
                for answer in (answer for answer in self._asked if not answer.done()):
                    answer.set_exception(error)
            await asyncio.sleep(0 if more else POLL_SECONDS)

    async def _tell(self) -> bool:
        """Whether some listener is still behind."""
        asked = dict(self._asked)
        found = await threads.STREAMING.run(self._read, {one.place for one in asked.values()})
        # After the read, so that nothing is told which happened after a revocation.
        admitted = await self._admitted({one.listener for one in asked.values()})
        for answer, (place, listener, wait) in asked.items():
            if not answer.done() and (listener not in admitted or place in found or not wait):
                answer.set_result(found.get(place) if listener in admitted else None)
        return any(len(news.events) == BATCH for news in found.values())

    async def _admitted(self, listeners: set[Listener]) -> set[Listener]:
        """Not those whose key is revoked, nor in a private league those with neither a key nor a session."""
        glance = await self._lookout.glance({key for key, _ in listeners if key is not None}, False)
        admitted = {one for one in listeners if one.key in glance.callers}
        for one in (one for one in listeners if one.key is None):
            signed_in = partial(threads.STREAMING.run, sessions.find, self._league, one.session)
            if not glance.private or (one.session and await signed_in()):
                admitted.add(one)
        return admitted

    def _read(self, places: Collection[Place]) -> dict[Place, News]:
        return {
            place: News({row.position: to_json(row).decode() for row in rows})
            for place, rows in log.battle_events(self._league, places, BATCH).items()
        }
