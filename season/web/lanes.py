"""The threads that wait on the database. Each kind of work has its own, so a queue of writers holds up no reader."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


class Lane:
    def __init__(self, name: str, threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads, f"season-{name}")

    def run(self, work: Callable[..., T], *args: object) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._pool, work, *args)


READING = Lane("reading", 8)
WRITING = Lane("writing", 16)
STREAMING = Lane("streaming", 2)
COMPUTING = Lane("computing", 2)
