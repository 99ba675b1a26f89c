"""Battle actions over WebSockets, while every battle's events go to its listeners."""

import asyncio
import json
import sys
from collections import defaultdict
from contextlib import AsyncExitStack
from itertools import cycle, islice
from time import perf_counter, process_time

from websockets.asyncio.client import connect

import season
from benchmarks.battle_night import Night
from benchmarks.load import Tally
from benchmarks.report import at_least, not_measured
from benchmarks.server import HOST
from benchmarks.surroundings import DATABASES, ROOT, Absent, described, empty_database
from benchmarks.timing import require

TARGET, LISTENERS, IN_FLIGHT = 3_000, 600, 4


async def act(socket, actions, tally):
    """Gives the position of the last event that they caused."""
    sent, position = {}, 0

    async def answer():
        nonlocal position
        reply = json.loads(await socket.recv())
        require(reply["type"] == "answer", f"an action was refused: {reply}")
        tally.waits.append(perf_counter() - sent.pop(reply["id"]))
        position = reply["events"][-1]["position"]

    for action in actions:
        if len(sent) == IN_FLIGHT:
            await answer()
        sent[action["member"]] = perf_counter()
        await socket.send(json.dumps({"id": action["member"], "key": action["member"], "action": action}))
    while sent:
        await answer()
    return position


class Listener:
    def __init__(self, socket, position):
        self._socket, self.position = socket, position

    async def listen(self):
        """It only counts the events, since decoding them is no cost of the server's."""
        while True:
            told = await self._socket.recv(decode=False)
            self.position += told.count(b'"position":')


async def play(night, port, listeners):
    scripts, positions, tally = defaultdict(list), {}, Tally()
    for name, action in night.actions():
        scripts[name].append(action)
    async with AsyncExitStack() as stack:

        def opened(name, query):
            address = f"ws://{HOST}:{port}/api/battlefields/{name}/socket?{query}"
            headers = {"Authorization": f"Bearer {night.key}"}
            return stack.enter_async_context(connect(address, additional_headers=headers, proxy=None))

        sockets = {name: await opened(name, "follow=false") for name in scripts}
        # A server that has just started has no battle in memory.
        for name, socket in sockets.items():
            positions[name] = await act(socket, [scripts[name].pop(0)], Tally())
        ears = [
            (name, Listener(await opened(name, f"after={positions[name]}"), positions[name]))
            for name in islice(cycle(scripts), listeners)
        ]
        began, cpu = perf_counter(), process_time()
        async with asyncio.timeout(300), asyncio.TaskGroup() as tasks:
            listening = [tasks.create_task(ear.listen()) for _, ear in ears]
            actors = {name: tasks.create_task(act(sockets[name], scripts[name], tally)) for name in scripts}
            reached = {name: await actor for name, actor in actors.items()}
            while any(ear.position < reached[name] for name, ear in ears):
                await asyncio.sleep(0.005)
            tally.seconds, cpu = perf_counter() - began, process_time() - cpu
            for task in listening:
                task.cancel()
    return tally, reached, cpu / tally.seconds


def measure(bench):
    listeners = bench.scaled(LISTENERS, 8)
    for database in DATABASES:
        try:
            with empty_database(database, bench.folder) as location:
                night = Night(location, bench, sys.executable, ROOT, waiting=1)
                with night.served() as port:
                    tally, reached, busy = asyncio.run(play(night, port, listeners))
                with season.open(location) as league:
                    stored = all(
                        league.battles.feed(name, after=last - 1, limit=1) for name, last in reached.items()
                    )
                require(stored, "an acknowledged action is not stored")
            work = f"WebSocket actions in {len(reached)} battles, with {listeners} listeners, on {described(database)}"
            measured = f"{tally}; the client used {busy:.0%} of a core"
            yield at_least(1, tally.rate / TARGET, work, measured, f"{TARGET:,} a second")
        except Absent as absent:
            yield not_measured(f"WebSockets on {database}", absent)
