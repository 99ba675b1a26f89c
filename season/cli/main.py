"""The `season` command."""

import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from season import Refusal
from season.cli.context import GLOBALS, progress, say, set_up
from season.text.plain import speaking

# The modules of season.cli that hold commands, in the order of the help.
_PARTS = (
    *("league", "clubs", "demo", "rules", "imports", "reporting", "tables", "brackets", "listings"),
    *("ledger", "grants", "corrections", "scores", "outages", "bans"),
    *("operations", "serve", "keys", "battle", "runs", "map", "odds", "balance", "reach"),
)
_GLOBAL_OPTIONS = ("--db", "--actor", "--retry-key")


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"grandline {version('grandline')}")
        raise typer.Exit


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


def _app(command: str | None) -> typer.Typer:
    """With only the part that has the command, which starts sooner; with every part for help or a mistake."""
    app = typer.Typer(
        help="Schedule a season, replay its history and query its standings. New here? Try `season demo`.",
        callback=_globals,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    parts: list[typer.Typer] = []
    for name in _PARTS:
        parts.append(import_module(f"season.cli.{name}").app)
        commands = (
            one.name or getattr(one.callback, "__name__", "") for one in parts[-1].registered_commands
        )
        if command in (*commands, *(group.name or "" for group in parts[-1].registered_groups)):
            del parts[:-1]
            break
    for part in parts:
        app.add_typer(part)
    return app


def _split(arguments: list[str]) -> tuple[list[str], list[str]]:
    """The global options, and the rest: people write --db after the command as often as before it."""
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
    return first, rest


def main(arguments: list[str] | None = None) -> None:
    set_up(whole_process=arguments is None)
    try:
        first, rest = _split(sys.argv[1:] if arguments is None else arguments)
        GLOBALS.words = {}
        with speaking(lambda: GLOBALS.words):
            _app(rest[0] if rest else None)(first + rest, prog_name="season")
    except Refusal as refusal:
        say(f"Refused: {refusal}" if "\n" not in str(refusal) else f"Refused:\n{refusal}")
        if refusal.code == "plugin-failed" and refusal.__cause__:
            say(f"  {refusal.__cause__}")
        sys.exit(1)
    except OSError as error:
        # Standard output is a full disk, say. Python must not try it again on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        say(f"Failed: {error}")
        sys.exit(1)
    finally:
        progress.stop()
