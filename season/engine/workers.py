"""Sharing out work whose pieces do not depend on each other, nor on who does them."""

import os
import pickle
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from multiprocessing.connection import Connection, Pipe
from threading import Thread
from typing import Literal, TypeVar

from domain.errors import Refusal
from domain.plugins import Lent, borrowing
from season.engine import cluster

T = TypeVar("T")
Needs = Literal["nothing", "threads", "processes"]
_DIVISOR = ContextVar("divisor", default=1)


@contextmanager
def half_of_the_cores() -> Iterator[None]:
    """For the work that this thread shares out."""
    before = _DIVISOR.set(2)
    try:
        yield
    finally:
        _DIVISOR.reset(before)


@contextmanager
def _own_executor(needs: Needs, pieces: int) -> Iterator[Executor]:
    # loky starts fresh interpreters that do not import the caller's script. The standard pool either forks,
    # which a server with threads may not survive, or runs a script that has no main guard again.
    import loky

    cores = loky.cpu_count()
    workers = min(pieces, max(1, cores // _DIVISOR.get()))
    if needs == "threads" or cores == 1:
        threads = ThreadPoolExecutor(workers)
        try:
            yield threads
        finally:
            threads.shutdown(cancel_futures=True)
        return
    theirs, ours = Pipe(duplex=False)
    with theirs, ours:
        processes = loky.ProcessPoolExecutor(workers, initializer=_end_with_parent, initargs=[theirs])
        try:
            yield processes
        finally:
            feeder = processes._call_queue._thread
            processes.shutdown(kill_workers=True)
            # loky leaves this thread to free its semaphores. An exit that cuts that short warns of a leak.
            if feeder:
                feeder.join(1)


def _end_with_parent(pipe: Connection) -> None:
    """However the parent ends, even by SIGKILL, the system closes its end of the pipe."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            pipe.recv_bytes()
        os._exit(1)

    Thread(target=watch, daemon=True).start()


class PluginStays(Refusal):
    """It cannot be sent to another process."""


def _packed(lent: Lent) -> dict[tuple[str, str], bytes]:
    """Plain pickle would take no closure, nor a function of a script."""
    import cloudpickle

    packed = {}
    for (group, name), function in lent.items():
        with _sending(name):
            packed[group, name] = cloudpickle.dumps(function)
    return packed


def _with_plugins(packed: dict[tuple[str, str], bytes], piece: Callable[[], T]) -> T:
    lent = {}
    for (group, name), data in packed.items():
        with _sending(name):
            lent[group, name] = pickle.loads(data)
    with borrowing(lent):
        return piece()


@contextmanager
def _sending(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise PluginStays(
            f"the plug-in {name!r} cannot be sent to a worker process ({error!r:.200}); install it there as an "
            "entry point, or pass a ThreadPoolExecutor as `executor`"
        ) from error


def share_out(
    pieces: Sequence[Callable[[], T]], executor: Executor | str | None, needs: Needs, lent: Lent
) -> Iterator[T]:
    """The answers, in order. Without an `executor`, `needs` says what pays: NumPy's large arrays leave the
    interpreter to other threads, and plain Python needs processes. A text is a Dask scheduler's address."""
    alone = executor is None and (needs == "nothing" or len(pieces) < 2)
    if lent and not (alone or isinstance(executor, ThreadPoolExecutor)):
        packed = _packed(lent)
        pieces = [partial(_with_plugins, packed, piece) for piece in pieces]
    if alone:
        yield from (piece() for piece in pieces)
    elif executor is None:
        with _own_executor(needs, len(pieces)) as own:
            # Its shutdown drops what waits. loky fails to kill its workers if a future has been cancelled.
            waiting = [own.submit(piece) for piece in pieces][::-1]
            while waiting:
                yield waiting.pop().result()
    elif isinstance(executor, str):
        yield from cluster.answers(executor, pieces)
    else:
        waiting = [executor.submit(piece) for piece in pieces][::-1]
        try:
            while waiting:
                yield waiting.pop().result()
        finally:
            for future in waiting:
                future.cancel()
