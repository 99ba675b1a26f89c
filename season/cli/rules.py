"""Rulebooks: list, export, check and use."""

from pathlib import Path
from typing import Annotated, Any

import typer

import season
from season import Refusal
from season.api.doors.arguments import island_moves
from season.cli.context import say
from season.cli.terms import correction, with_idle_choice
from season.text.plain import counted

app = typer.Typer()
rules = typer.Typer(help="List, export, check and use rulebooks.", no_args_is_help=True)
app.add_typer(rules, name="rules", rich_help_panel="Run a league")
Rules = Annotated[str, typer.Argument(metavar="NAME_OR_FILE")]


@rules.command("list")
def list_() -> None:
    """The rulebooks that ship."""
    for name in season.built_in_rulebooks():
        print(f"{name:20}{season.rulebook_text(name).splitlines()[0].removeprefix('# ')}")


@rules.command()
def export(
    name: Annotated[str, typer.Argument(help="A rulebook that ships.")] = "grand-line",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A new file to save it in.")] = None,
) -> None:
    """Print a built-in rulebook, to edit."""
    text = season.rulebook_text(name)
    if output is None:
        print(text, end="")
        return
    try:
        with output.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise Refusal(f"{output} cannot be written: {error.strerror}; name another file") from None
    say(f"Saved {output}. Edit it, then `season rules check {output}`.")


@rules.command()
def check(source: Rules) -> None:
    """Report every mistake in a rulebook, with its place."""
    book = season.load_rulebook(source)
    stages = sum(len(island.stages) for island in book.islands)
    say(f"{book.name} is sound: {counted(len(book.islands), 'island')}, {counted(stages, 'stage')}.")


@rules.command()
@correction(with_idle_choice)
def use(
    league: "season.League",
    source: Rules,
    reason: Annotated[str, typer.Option(help="For the history.")] = "a new rulebook",
    move: Annotated[
        list[str] | None,
        typer.Option(metavar="OLD=NEW", help="Where the clubs go of an island that it does away with."),
    ] = None,
    **terms: Any,
) -> "season.Correction":
    """Adopt a rulebook from the next season that opens."""
    return league.use_rules(source, reason=reason, moves=island_moves(move or ()), **terms)
