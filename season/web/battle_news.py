"""Battles' new events for all who listen: one read for all battles, and one encoding for each."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from season import League, StorageFailure
from season.api.doors import log
from season.web import threads
from season.web.encoding import to_json
from season.web.lookout import Lookout

Place = tuple[str, int]
"""A battlefield, and the position up to which a listener has its events."""

_BATCH = 200
_POLL_SECONDS = 0.1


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


class BattleNews:
    """Nothing is queued for a listener: one that is slow asks later. Only the event loop may use it."""

    def __init__(self, league: League, lookout: Lookout) -> None:
        self._league, self._lookout = league, lookout
        self._asked: dict[asyncio.Future[News | None], tuple[Place, str | None]] = {}
        self._watcher: asyncio.Task[None] | None = None

    async def after(self, place: Place, key: str | None) -> News | None:
        """Waits for some. None once the key is revoked, or the league has become private."""
        answer = asyncio.Future[News | None]()
        self._asked[answer] = place, key
        if self._watcher is None or self._watcher.done():
            self._watcher = asyncio.create_task(self._watch())
        try:
            return await answer
        finally:
            del self._asked[answer]

    async def _watch(self) -> None:
        while self._asked:
            more = False
            try:
                with suppress(StorageFailure):
                    more = await self._tell()
            except Exception as error:
                for answer in (answer for answer in self._asked if not answer.done()):
                    answer.set_exception(error)
            await asyncio.sleep(0 if more else _POLL_SECONDS)

    async def _tell(self) -> bool:
        """Whether some listener is still behind."""
        asked = dict(self._asked)
        found = await threads.STREAMING.run(self._read, {place for place, _ in asked.values()})
        # After the read, so that nothing is told which happened after a revocation.
        glance = await self._lookout.glance({key for _, key in asked.values() if key is not None}, False)
        for answer, (place, key) in asked.items():
            barred = glance.private if key is None else key not in glance.callers
            if not answer.done() and (barred or place in found):
                answer.set_result(None if barred else found[place])
        return any(len(news.events) == _BATCH for news in found.values())

    def _read(self, places: Collection[Place]) -> dict[Place, News]:
        return {
            place: News({row.position: to_json(row).decode() for row in rows})
            for place, rows in log.battle_events(self._league, places, _BATCH).items()
        }
