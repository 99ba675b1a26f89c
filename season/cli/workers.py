"""The other processes of `serve --workers`. None outlives the first, however that ends."""

import logging
import multiprocessing
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from threading import Event, Thread

logger = logging.getLogger("season.web")
_POLL_SECONDS = 0.2
# So that one which cannot start does not fill the machine or the log.
_POLLS_BEFORE_RESTART = 10


@contextmanager
def running(count: int, work: Callable[[int, Connection], None], over: Callable[[], bool]) -> Iterator[None]:
    """Each is given its number, from 2, and a pipe for `when_closed`. One that dies before it is `over` is replaced."""
    context = multiprocessing.get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)
    left = Event()

    def start(number: int) -> BaseProcess:
        process = context.Process(target=work, args=(number, theirs))
        process.start()
        return process

    def keep_up() -> None:
        dead_for = dict.fromkeys(processes, 0)
        while not (over() or left.is_set()):
            for number, process in processes.items():
                dead_for[number] = 0 if process.is_alive() else dead_for[number] + 1
                if dead_for[number] > _POLLS_BEFORE_RESTART:
                    logger.error("worker %s ended with %s, and is started again", number, process.exitcode)
                    processes[number] = start(number)
            left.wait(_POLL_SECONDS)
        ours.close()

    with theirs:
        processes = {number: start(number) for number in range(2, count + 2)}
        keeper = Thread(target=keep_up, name="season-workers", daemon=True)
        keeper.start()
        try:
            yield
        finally:
            left.set()
            keeper.join()
            for process in processes.values():
                process.join()


def when_closed(pipe: Connection, stop: Callable[[], None]) -> None:
    def watch() -> None:
        with suppress(EOFError, OSError):
            pipe.recv_bytes()
        stop()

    Thread(target=watch, daemon=True).start()
