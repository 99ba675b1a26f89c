"""Where writes that come in crowds wait. All that have come go to the writer together, on one thread."""

import asyncio
from typing import Any, TypeVar

from season import League
from season.api.doors import crowds
from season.api.doors.crowds import Call
from season.web import limits, threads
from season.web.problems import overloaded

T = TypeVar("T")
_Line = list[tuple[Call[Any], asyncio.Future[None]]]


class Writes:
    def __init__(self, league: League) -> None:
        self._league = league
        self._lines: dict[asyncio.AbstractEventLoop, tuple[_Line, asyncio.Task[None]]] = {}

    @property
    def waiting(self) -> int:
        return threads.WRITING.unfinished + sum(len(line) for line, _ in list(self._lines.values()))

    async def do(self, call: Call[T]) -> T:
        await self.add(call)
        return call.answer()

    def add(self, call: Call[Any]) -> asyncio.Future[None]:
        """Done once the call has its outcome. Like calls are done in the order in which they were added."""
        loop = asyncio.get_running_loop()
        if loop not in self._lines:
            self._lines[loop] = [], loop.create_task(self._work(loop))
        line = self._lines[loop][0]
        if len(line) >= limits.WAITING_WRITES:
            raise overloaded()
        line.append((call, done := loop.create_future()))
        return done

    async def _work(self, loop: asyncio.AbstractEventLoop) -> None:
        line = self._lines[loop][0]
        try:
            while line:
                group = line[: crowds.how_many_fit(call.rows for call, _ in line)]
                del line[: len(group)]
                began = loop.time()
                with threads.READING.giving_way():
                    await threads.SHARING.run(crowds.do, self._league, [call for call, _ in group])
                for _, done in group:
                    if not done.cancelled():
                        done.set_result(None)
                await _pause(line, len(group), loop.time() - began)
        finally:
            del self._lines[loop]


async def _pause(line: _Line, answered: int, seconds: float) -> None:
    """Between two commits. Reads gave way to the last for so many seconds, and may have as long."""
    loop, seen, expected = asyncio.get_running_loop(), -1, len(line) + answered
    reads_until = loop.time() + min(seconds, threads.TURN_SECONDS)
    # Those who were answered are on their way back; without a pause the first would commit alone.
    while answered > 1 and seen < len(line) < expected:
        seen = len(line)
        await asyncio.sleep(0.001)
    while threads.READING.unfinished and loop.time() < reads_until:
        await asyncio.sleep(0.001)
