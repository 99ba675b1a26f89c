"""Work on a Dask cluster. Dask waits for ever for a worker, or at a port that stays silent, so this keeps the time."""

import asyncio
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from queue import SimpleQueue
from threading import Event, Thread
from time import monotonic
from typing import Any, TypeVar

from domain.errors import Refusal

T = TypeVar("T")
PATIENCE = 30.0
"""In seconds: for the scheduler to answer, and for a cluster with no worker to get one."""
_LOOK_EVERY = 0.25


class ClusterFailed(Refusal):
    pass


def answers(address: str, pieces: Sequence[Callable[[], T]]) -> Iterator[T]:
    """In order. Dask gives the pieces of a lost worker to another."""
    # Given no address, Dask would start a cluster of its own.
    if not re.fullmatch(r"((tcp|tls)://)?[^\s/]+:[0-9]{1,5}", address):
        raise ClusterFailed(f"{address!r} is not the address of a Dask scheduler, such as tcp://HOST:8786")
    done, unwanted = SimpleQueue[T | BaseException](), Event()

    def work() -> None:
        try:
            asyncio.run(_work(address, pieces, done.put, unwanted))
        except BaseException as error:
            done.put(error)

    # The caller's thread may have a loop of its own, as a notebook's has.
    thread = Thread(target=work, name="season-cluster", daemon=True)
    thread.start()
    try:
        for _ in pieces:
            if isinstance(answer := done.get(), BaseException):
                raise answer
            yield answer
    finally:
        unwanted.set()
        thread.join(2)


async def _work(
    address: str, pieces: Sequence[Callable[[], T]], give: Callable[[T], None], unwanted: Event
) -> None:
    try:
        import distributed
    except ImportError:
        raise ClusterFailed("a cluster needs Dask, which is not installed: pip install distributed") from None
    client = distributed.Client(address, timeout=PATIENCE / 3, asynchronous=True, set_as_default=False)
    try:
        try:
            await asyncio.wait_for(client, PATIENCE / 3)
        except Exception as error:
            raise ClusterFailed(
                f"no Dask scheduler answers at {address!r}; check its host and port"
            ) from error
        waiting = [client.submit(piece, pure=False) for piece in pieces][::-1]
        while waiting and not unwanted.is_set():
            give(await _answer(client, waiting.pop(), unwanted))
    except Refusal:
        raise
    except (CancelledError, asyncio.CancelledError, OSError) as error:
        raise ClusterFailed(f"the Dask scheduler at {address!r} is lost, or gave the work up") from error
    except Exception as error:
        raise ClusterFailed(
            f"the cluster at {address!r} could not do the work ({error!r:.300}); "
            "its scheduler and workers need this version of grandline"
        ) from error
    finally:
        with suppress(Exception):
            await asyncio.wait_for(client.close(), 1)


async def _answer(client: Any, future: Any, unwanted: Event) -> Any:
    answer, staffed = asyncio.ensure_future(future), monotonic()
    try:
        while not (await asyncio.wait([answer], timeout=_LOOK_EVERY))[0]:
            if unwanted.is_set() or client.status != "running":
                raise ConnectionError
            if await asyncio.wait_for(client.scheduler.ncores(), PATIENCE):
                staffed = monotonic()
            elif monotonic() - staffed > PATIENCE:
                raise ClusterFailed(
                    f"the cluster has had no worker for {PATIENCE:g} seconds; start one with `dask worker ADDRESS`"
                )
        return answer.result()
    finally:
        answer.cancel()
