"""One glance at the league serves all the requests that had come before it began, so none is told of the past."""

import asyncio
from collections.abc import Collection
from typing import NamedTuple

from starlette.requests import HTTPConnection

from season import League
from season.api.doors.glances import Glance, Glances
from season.web import threads


class _Asked(NamedTuple):
    answer: asyncio.Future[Glance]
    keys: Collection[str]
    tables: bool


class Lookout:
    """Only the event loop may use it."""

    def __init__(self, league: League) -> None:
        self._glances = Glances(league)
        self._asked: list[_Asked] = []
        self._looking: asyncio.Task[None] | None = None

    def glance(self, keys: Collection[str], tables: bool) -> asyncio.Future[Glance]:
        loop = asyncio.get_running_loop()
        self._asked.append(asked := _Asked(loop.create_future(), keys, tables))
        if self._looking is None or self._looking.done():
            self._looking = loop.create_task(self._answer_all())
        return asked.answer

    async def _answer_all(self) -> None:
        while self._asked:
            batch, self._asked = self._asked, []
            found: Glance | Exception
            try:
                keys = {key for asked in batch for key in asked.keys}
                found = await self._look(keys, any(asked.tables for asked in batch))
            except Exception as error:
                found = error
            for answer in (asked.answer for asked in batch if not asked.answer.done()):
                answer.set_exception(found) if isinstance(found, Exception) else answer.set_result(found)

    async def _look(self, keys: set[str], tables: bool) -> Glance:
        glances, run = self._glances, threads.ADMITTING.run
        quick = glances.quick(keys, tables) if glances.is_local else await run(glances.quick, keys, tables)
        return quick or await run(glances.patient, keys, tables)


async def glance_for(request: HTTPConnection) -> Glance:
    """Taken once, when it is first needed."""
    state = request.scope["state"]
    if "glance" not in state:
        keys, reads = () if state["key"] is None else (state["key"],), request.scope.get("method") == "GET"
        state["glance"] = await request.app.state.lookout.glance(keys, reads)
    glance: Glance = state["glance"]
    return glance
