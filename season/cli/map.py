"""`season map`: check, generate and draw maps. No league is needed."""

import os
import secrets
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

import season
from season.api import doors
from season.cli.context import say
from season.cli.output import FormatOption, show, to_json

app = typer.Typer()
maps = typer.Typer(help="Check, generate or draw a map. No league is needed.", no_args_is_help=True)
app.add_typer(maps, name="map", rich_help_panel="Battles, runs and maps")

LevelFile = Annotated[str, typer.Argument(help="A JSON file, or a level that ships, such as first-descent.")]
Language = Annotated[Literal["en", "zh"], typer.Option(help="English or Simplified Chinese.")]
MapSeed = Annotated[int, typer.Option(metavar="S", help="Which map of a generated level.")]
SvgFile = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE.svg", help="Save it here, instead of printing it."),
]


def deliver(text: str, output: Path | None, suffix: str) -> None:
    """Print a document, or save it whole or not at all."""
    if output is None:
        sys.stdout.write(text)
        return
    if output.suffix.lower() != suffix:
        raise typer.BadParameter(f"the name should end in {suffix}", param_hint="--output")
    doors.saving.save_text(text, output)
    say(f"Saved {output}.")


@maps.command()
def check(file: LevelFile, seed: MapSeed = 1, format_: FormatOption = "table") -> None:
    """List a map's nodes with their depth and layer, or every fault. A folder is checked as a pack."""
    if os.path.isdir(file):
        show(season.PackRow, season.check_pack(file), format_, empty="")
        return
    checked = season.check_map(file, seed=seed)
    show(season.NodeRow, checked.nodes, format_, empty="")
    for warning in checked.warnings:
        say(f"Warning: {warning}")


@maps.command()
def draw(file: LevelFile, output: SvgFile = None, seed: MapSeed = 1, language: Language = "en") -> None:
    """Draw a node map or a graph with state, as SVG."""
    deliver(season.draw_map(file, language=language, seed=seed), output, ".svg")


@maps.command()
def generate(
    file: LevelFile = "first-descent",
    seed: Annotated[int | None, typer.Option(metavar="S", help="The same seed gives the same map.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE.json")] = None,
) -> None:
    """Generate a node map from a level's parameters, as a file that can be edited and played."""
    chosen = secrets.randbelow(10**9) if seed is None else seed
    chart = season.generate_map(file, seed=chosen).model_dump(exclude_defaults=True)
    # One node or edge to a line, for whoever edits it.
    parts = (
        f'  "{key}": [\n' + ",\n".join(f"    {to_json(item)}" for item in value) + "\n  ]"
        if isinstance(value, tuple)
        else f'  "{key}": {to_json(value)}'
        for key, value in chart.items()
    )
    deliver("{\n" + ",\n".join(parts) + "\n}\n", output, ".json")
    if seed is None:
        say(f"The seed was {chosen}.")
