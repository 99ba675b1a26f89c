"""`season serve`: the API, the pages, the scheduler and webhooks in one process."""

import logging
import signal
import socket
import sys
from contextlib import suppress
from types import FrameType
from typing import Annotated

import typer

import season
from season import Refusal
from season.cli.context import GLOBALS, log_with_times, say
from season.cli.options import KeepAhead
from season.web.limits import REQUESTS_A_MINUTE

app = typer.Typer()
PANEL = "Serve"
# Requests under way get this long to finish; a write that has begun is always waited for.
_GRACE_SECONDS = 10
# The most that macOS allows by default.
_OPEN_FILES = 10_240


class CannotListen(Refusal):
    pass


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
) -> None:
    """Serve the API and the pages, with the scheduler inside. Any number may share one league."""
    import uvicorn

    from season.web.app import create_app
    from season.web.protocol import Protocol

    if keep_scheduled and not scheduler:
        raise typer.BadParameter("it needs the scheduler", param_hint="--keep-scheduled")
    logging.getLogger("uvicorn").handlers = log_with_times()
    logging.getLogger("uvicorn.access").setLevel(logging.INFO)
    _tune()
    with season.open(GLOBALS.db) as league, _listen(host, port) as listener:
        web = create_app(
            league,
            scheduler=scheduler,
            keep_scheduled=keep_scheduled,
            webhooks=True,
            allow_private_webhooks=allow_private_webhooks,
            rate_limit=rate_limit,
        )

        class Server(uvicorn.Server):
            def handle_exit(self, sig: int, frame: FrameType | None) -> None:
                # Before the wait for requests, since one for odds would use all of it.
                web.state.forecasts.stop()
                super().handle_exit(sig, frame)

        server = Server(
            uvicorn.Config(
                web,
                http=Protocol,
                log_config=None,
                access_log=access_log,
                timeout_graceful_shutdown=_GRACE_SECONDS,
            )
        )
        # Once it has stopped, uvicorn raises its signal again, which would end the process with a failure.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, server.handle_exit)
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        say(f"Serving {address}/ until Ctrl-C. The API is described at /openapi.json.")
        server.run([listener])


def _tune() -> None:
    # A read or a write lets go of the interpreter dozens of times. Behind long work, each would cost it 5 ms.
    sys.setswitchinterval(0.0005)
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
