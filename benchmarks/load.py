"""Load on a server of ours. It is written on bare sockets, since with a heavier client the client is the limit."""

import asyncio
import json
import math
import re
import sys
from dataclasses import dataclass, field
from time import perf_counter

from benchmarks.report import seconds as shown
from benchmarks.server import HOST

_PATIENCE_SECONDS = 30
_LENGTH = re.compile(rb"\r\ncontent-length: (\d+)", re.IGNORECASE)


@dataclass
class Tally:
    waits: list[float] = field(default_factory=list)
    """Seconds, for each request that was answered with 200."""
    errors: int = 0
    received: int = 0
    seconds: float = 0

    @property
    def rate(self):
        return len(self.waits) / self.seconds

    @property
    def p99(self):
        return sorted(self.waits)[math.ceil(0.99 * len(self.waits)) - 1] if self.waits else math.inf

    def __str__(self):
        return f"{self.rate:,.0f} a second, p99 {shown(self.p99)}"

    def fail(self, cause):
        self.errors += 1
        if self.errors <= 3:
            print(f"A request failed: {cause!r:.400}", file=sys.stderr)


def request(method, path, body=None, headers=()):
    content = b"" if body is None else json.dumps(body).encode()
    about = ("Content-Type: application/json", f"Content-Length: {len(content)}") if content else ()
    return (
        "\r\n".join((f"{method} {path} HTTP/1.1", f"Host: {HOST}", *headers, *about, "", "")).encode()
        + content
    )


def drive(port, seconds, *crowds):
    return drive_each(seconds, [(port, *crowd) for crowd in crowds])


def drive_each(seconds, crowds):
    """A crowd is a port, a number of connections and an iterator of requests, and gets a tally.

    A connection sends its next request when it has an answer. All stop together, when the time is up or any
    crowd has no request left.
    """
    tallies, began = [Tally() for _ in crowds], perf_counter()
    deadline = began + seconds

    async def connection(port, requests, tally):
        nonlocal deadline
        try:
            reader, writer = await asyncio.open_connection(HOST, port)
            try:
                while perf_counter() < deadline and (message := next(requests, None)):
                    await _exchange(reader, writer, message, tally)
            finally:
                writer.close()
        except (OSError, EOFError, asyncio.CancelledError) as error:
            tally.fail(error)
        deadline = 0

    async def everyone():
        tasks = [
            asyncio.create_task(connection(port, requests, tally))
            for (port, count, requests), tally in zip(crowds, tallies, strict=True)
            for _ in range(count)
        ]
        for stuck in (await asyncio.wait(tasks, timeout=seconds + _PATIENCE_SECONDS))[1]:
            stuck.cancel()
        await asyncio.gather(*tasks)

    asyncio.run(everyone())
    for tally in tallies:
        tally.seconds = perf_counter() - began
    return tallies


async def _exchange(reader, writer, message, tally):
    sent = perf_counter()
    writer.write(message)
    head = await reader.readuntil(b"\r\n\r\n")
    body = await reader.readexactly(int(_LENGTH.search(head)[1]))
    if head.startswith(b"HTTP/1.1 200"):
        tally.waits.append(perf_counter() - sent)
        tally.received += len(body)
    else:
        tally.fail(head[:12] + b" " + body)
