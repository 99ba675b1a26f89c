"""`season serve`: the API, the pages, the scheduler and webhooks."""

import gc
import logging
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Event
from types import FrameType
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

import season
from season import Refusal
from season.cli.context import GLOBALS, log_with_times, say, set_up
from season.cli.options import KeepAhead
from season.web.limits import REQUESTS_A_MINUTE

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

    import uvicorn
    from fastapi import FastAPI

app = typer.Typer()
PANEL = "Serve"
# Requests under way get this long to finish; a write that has begun is always waited for.
_GRACE_SECONDS = 10
# The most that macOS allows by default.
_OPEN_FILES = 10_240


class CannotListen(Refusal):
    pass


class _Shared(NamedTuple):
    """What every worker is told."""

    db: str
    rate_limit: int
    allow_private_webhooks: bool
    access_log: bool


@app.command(rich_help_panel=PANEL)
def serve(
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65_535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    scheduler: Annotated[bool, typer.Option(help="Do the calendar's steps on time.")] = True,
    keep_scheduled: KeepAhead = False,
    rate_limit: Annotated[
        int, typer.Option(metavar="N", min=0, help="Requests a minute for each caller; 0 for no limit.")
    ] = REQUESTS_A_MINUTE,
    allow_private_webhooks: Annotated[
        bool,
        typer.Option("--allow-private-webhooks", help="Let webhooks go to this machine and its network."),
    ] = False,
    access_log: Annotated[bool, typer.Option("--access-log", help="Log every request.")] = False,
    workers: Annotated[
        int, typer.Option(metavar="N", min=1, max=64, help="Processes that answer requests; one to a core.")
    ] = 1,
) -> None:
    """Serve the API and the pages, with the scheduler inside. Any number may share one league.

    Where there is no league yet, it prints a link with which to found one in a browser.
    """
    from season.api.doors.founding import is_vacant
    from season.cli import workers as others

    if keep_scheduled and not scheduler:
        raise typer.BadParameter("it needs the scheduler", param_hint="--keep-scheduled")
    shared = _Shared(GLOBALS.db, rate_limit, allow_private_webhooks, access_log)
    vacant = is_vacant(shared.db)
    with _listen(host, port) as listener:
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        if vacant and not _await_a_league(shared, listener, address):
            return
        with season.open(shared.db) as league:
            own = {"scheduler": scheduler, "keep_scheduled": keep_scheduled, "webhooks": True}
            server = _server(league, shared, worker=1 if workers > 1 else None, **own)
            with others.running(workers - 1, partial(_work, shared, listener), lambda: server.should_exit):
                say(f"Serving {address}/ until Ctrl-C. The API is described at /openapi.json.")
                server.run([listener])


def _await_a_league(shared: _Shared, listener: socket.socket, address: str) -> bool:
    """Serve only the founding pages until there is a league, from anywhere. False if it is stopped first."""
    from season.api.doors.founding import place_name
    from season.web.founding import create_founding_app

    def hand_over() -> None:
        # Whoever connects from now on waits at the listener for the league's own server.
        for accepting in server.servers:
            accepting.close()
        server.should_exit = True

    stopped = Event()
    web = create_founding_app(shared.db, hand_over)
    server = _uvicorn(web, shared.access_log, stopped.set)
    say(
        f"There is no league at {place_name(shared.db)}. To found one, open this link, and keep it to yourself:"
    )
    say(f"\n  {address}{web.state.link}\n")
    with listener.dup() as own:
        server.run([own])
    return not stopped.is_set()


def _work(shared: _Shared, listener: socket.socket, number: int, pipe: "Connection") -> None:
    """Another process, which leaves the scheduler and webhooks to the first."""
    from season.cli import workers

    set_up(whole_process=True)
    try:
        with season.open(shared.db) as league, listener:
            server = _server(league, shared, worker=number)
            workers.when_closed(pipe, lambda: server.handle_exit(signal.SIGTERM, None))
            server.run([listener])
    except Refusal as refusal:
        sys.exit(f"worker {number}: {refusal}")


def _server(league: "season.League", shared: _Shared, **options: Any) -> "uvicorn.Server":
    from season.web.app import create_app

    _tune()
    web = create_app(
        league, allow_private_webhooks=shared.allow_private_webhooks, rate_limit=shared.rate_limit, **options
    )
    # Before the wait for requests, since one for odds would use all of it.
    return _uvicorn(web, shared.access_log, web.state.forecasts.stop)


def _uvicorn(web: "FastAPI", access_log: bool, on_signal: Callable[[], object]) -> "uvicorn.Server":
    import uvicorn

    from season.web.protocol import configured

    logging.getLogger("uvicorn").handlers = log_with_times()
    logging.getLogger("uvicorn.access").setLevel(logging.INFO)

    class Server(uvicorn.Server):
        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            on_signal()
            super().handle_exit(sig, frame)

    server = Server(configured(web, access_log=access_log, timeout_graceful_shutdown=_GRACE_SECONDS))
    # Once it has stopped, uvicorn raises its signal again, which would end the process with a failure.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    return server


def _tune() -> None:
    # A read or a write lets go of the interpreter dozens of times. Behind long work, each would cost it 5 ms.
    # At half of this, writes took a quarter more CPU.
    sys.setswitchinterval(0.001)
    # Requests make few cycles, and every search for them goes through all the battles that are in memory.
    gc.set_threshold(50_000, 10, 100)
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise CannotListen(
            f"cannot listen on {host} port {port}: {cause}; give another --port or --host"
        ) from None
    # Connections inherit it. Without it a kept-alive client waits 40 ms for each answer's body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
