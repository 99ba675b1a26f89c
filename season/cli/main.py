"""The `season` command."""

import io
import logging
import os
import sys
from typing import Annotated

import typer

from domain.errors import Refusal
from season.cli import (
    battle,
    clubs,
    corrections,
    demo,
    imports,
    keys,
    league,
    ledger,
    listings,
    odds,
    operations,
    reach,
    rules,
    runs,
    serve,
    tables,
)
from season.cli import map as maps
from season.cli.context import GLOBALS, progress, say

app = typer.Typer(
    help="Schedule a season, replay its history and query its standings. New here? Try `season demo`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for part in (
    demo,
    league,
    battle,
    rules,
    imports,
    clubs,
    tables,
    listings,
    odds,
    ledger,
    corrections,
    serve,
    keys,
    operations,
    reach,
    runs,
    maps,
):
    app.add_typer(part.app)

_GLOBAL_OPTIONS = ("--db", "--actor", "--retry-key")


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"grandline {version('grandline')}")
        raise typer.Exit


@app.callback()
def _globals(
    db: Annotated[
        str,
        typer.Option(envvar="SEASON_DB", metavar="PATH_OR_URL", help="A SQLite file or a PostgreSQL URL."),
    ] = "season.db",
    actor: Annotated[str, typer.Option(envvar="SEASON_ACTOR", help="Who the history says did it.")] = "cli",
    retry_key: Annotated[
        str | None, typer.Option(metavar="KEY", help="A command sent again under its key is not done again.")
    ] = None,
    _: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    GLOBALS.db, GLOBALS.actor, GLOBALS.retry_key = db, actor, retry_key


def _globals_first(arguments: list[str]) -> list[str]:
    """People write --db after the command as often as before it."""
    first: list[str] = []
    rest: list[str] = []
    words = iter(arguments)
    for word in words:
        if word == "--":
            rest += [word, *words]
        elif word in _GLOBAL_OPTIONS and (value := next(words, None)) is not None:
            first += [word, value]
        else:
            (first if word.partition("=")[0] in _GLOBAL_OPTIONS and "=" in word else rest).append(word)
    return first + rest


class _ToStandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(self.format(record))


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    logger = logging.getLogger("season")
    logger.handlers, logger.propagate = [_ToStandardError()], False
    logger.setLevel(logging.INFO)
    # It warns of a lost connection, which the refusal explains.
    logging.getLogger("psycopg").setLevel(logging.ERROR)
    try:
        app(_globals_first(sys.argv[1:] if arguments is None else arguments), prog_name="season")
    except Refusal as refusal:
        say(f"Refused: {refusal}" if "\n" not in str(refusal) else f"Refused:\n{refusal}")
        sys.exit(1)
    except OSError as error:
        # Standard output is a full disk, say. Python must not try it again on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        say(f"Failed: {error}")
        sys.exit(1)
    finally:
        progress.stop()
