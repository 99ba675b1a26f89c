"""`season keys` and `season access`: who may use the server."""

from typing import Annotated, Literal

import typer

import season
from season.api import doors
from season.cli.context import GLOBALS, say
from season.cli.output import FormatOption, show
from season.cli.serve import PANEL

app = typer.Typer()
keys = typer.Typer(help="Add, list and revoke API keys.", no_args_is_help=True)
app.add_typer(keys, name="keys", rich_help_panel=PANEL)
Name = Annotated[str, typer.Argument(help="What the history calls its holder.")]
Role = Literal["admin", "game", "club"]
Access = Literal["public", "private"]


@keys.command()
def add(
    name: Name,
    role: Annotated[Role, typer.Option(help="What it may do.")],
    club: Annotated[
        str | None, typer.Option(metavar="C", help="The one club that a club's key acts for.")
    ] = None,
) -> None:
    """Print a new key. Only its hash is kept, so it is shown this once."""
    if (role == "club") != (club is not None):
        raise typer.BadParameter("give it with --role club, and only then", param_hint="--club")
    with season.open(GLOBALS.db) as league:
        print(doors.access.add_key(league, name, role, club))


@keys.command("list")
def list_(format_: FormatOption = "table") -> None:
    """The keys that work, without their secrets."""
    with season.open(GLOBALS.db) as league:
        empty = "There is no key yet: `season keys add` makes one."
        show(doors.access.Caller, doors.access.list_keys(league), format_, empty=empty)


@keys.command()
def revoke(name: Name) -> None:
    """Stop a key from working, at once and on every server."""
    with season.open(GLOBALS.db) as league:
        doors.access.revoke_key(league, name)
    say(f"The key {name!r} is revoked.")


@app.command(rich_help_panel=PANEL)
def access(
    to: Annotated[Access | None, typer.Argument(help="In a private league, reading needs a key.")] = None,
) -> None:
    """Show or set whether anyone may read the league that is served."""
    with season.open(GLOBALS.db) as league:
        if to is not None:
            doors.access.set_private(league, to == "private")
        print("private" if doors.access.is_private(league) else "public")
