"""`season reach`: what can be reached in a story or a level, and how often."""

import json
import sys
from dataclasses import astuple, fields
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from domain.errors import BadInput, Problem
from domain.text import printable

if TYPE_CHECKING:
    from season.analysis.reach.report import Report

app = typer.Typer()

PICTURES, LEVELS = "Pictures", "Levels only"


class FailOn(StrEnum):
    ANY = "any"
    DEAD_END = "dead-end"
    ORPHAN = "orphan"
    LOCKED = "locked"
    UNREACHABLE = "unreachable"
    LATE = "late"
    NOT_SEEN = "not-seen"


@app.command()
def reach(
    file: Annotated[str, typer.Argument(help="A story, a node map, or the name of a level that ships.")],
    walks: Annotated[
        int | None, typer.Option(min=1, help="How many walks.", show_default="20,000; for a level 2,000")
    ] = None,
    seed: Annotated[
        int, typer.Option(help="The same seed gives the same walks on every machine.")
    ] = 20261016,
    threshold: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=N", help="Ask about this threshold too. May be repeated."),
    ] = None,
    witness: Annotated[
        str | None, typer.Option(metavar="NAME=N", help="Show one walk that reaches this threshold.")
    ] = None,
    fail_on: Annotated[
        list[FailOn] | None, typer.Option(help="Exit 1 if there is a fault of this kind. May be repeated.")
    ] = None,
    exact_limit: Annotated[
        int, typer.Option(min=0, help="The most states to solve exactly; 0 only samples.")
    ] = 50_000,
    format: Annotated[
        Literal["table", "json", "csv"], typer.Option(help="csv gives the thresholds alone.")
    ] = "table",
    graph: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.svg", help="Draw the graph with one walk marked.", rich_help_panel=PICTURES
        ),
    ] = None,
    heat_map: Annotated[
        Path | None,
        typer.Option(metavar="FILE.svg", help="Draw how often each edge is taken.", rich_help_panel=PICTURES),
    ] = None,
    language: Annotated[
        Literal["en", "zh"], typer.Option(help="Of the legend.", rich_help_panel=PICTURES)
    ] = "en",
    play: Annotated[
        Literal["random", "careful", "bold"] | None,
        typer.Option(help="The way of playing.", show_default="random", rich_help_panel=LEVELS),
    ] = None,
    tuning: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Another hero, pool, shop or combat.", rich_help_panel=LEVELS),
    ] = None,
    level_number: Annotated[
        int | None,
        typer.Option(min=1, help="Foes grow stronger with it.", show_default="1", rich_help_panel=LEVELS),
    ] = None,
    map_seed: Annotated[
        int | None,
        typer.Option(help="Which map of a generated level.", show_default="1", rich_help_panel=LEVELS),
    ] = None,
) -> None:
    """Tell what can be reached in a story or a level, and how often."""
    from rich.console import Console
    from rich.progress import Progress

    from season.analysis.reach import api
    from season.analysis.reach.report import Finding
    from season.files.exports import write_csv

    pictures = [path for path in (graph, heat_map) if path]
    if any(path.suffix.lower() != ".svg" for path in pictures) or len(set(pictures)) < len(pictures):
        raise typer.BadParameter("each picture needs a name of its own that ends in .svg")
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Reading", total=None)
        report = api.reach(
            file,
            walks=walks,
            seed=seed,
            thresholds=[_goal(text, "--threshold") for text in threshold or ()],
            witness=None if witness is None else _goal(witness, "--witness"),
            exact_limit=exact_limit,
            play=play,
            tuning=tuning,
            level_number=level_number,
            map_seed=map_seed,
            progress=lambda doing, done, total: bar.update(
                task, description=doing, completed=done, total=total
            ),
        )
    for path, draw in ((graph, report.branch_graph), (heat_map, report.heat_map)):
        if path:
            try:
                path.write_text(draw(language), encoding="utf-8")
            except OSError as error:
                raise BadInput(Problem(str(path), f"cannot be written: {error.strerror}")) from None
    if format == "json":
        print(json.dumps(report.as_json(), indent=2))
    elif format == "csv":
        write_csv([field.name for field in fields(Finding)], map(astuple, report.thresholds), sys.stdout)
    else:
        _show(report)
    if witness and not report.witness:
        typer.echo(f"No walk that reaches {witness!r} was found.", err=True)
    if failed := [fault for fault in report.faults if {fault.kind, "any"} & set(fail_on or ())]:
        raise BadInput(*(Problem(fault.kind, fault.message) for fault in failed))


def _goal(text: str, option: str) -> tuple[str, int]:
    name, _, value = text.rpartition("=")
    try:
        if name:
            return name.removesuffix(">").strip(), int(value)
    except ValueError:
        pass
    raise typer.BadParameter(
        f"{text!r} should be a variable and a whole number, as in fame=50", param_hint=option
    )


def _show(report: "Report") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from season.analysis.reach.sections import FIGURES, headline, sections

    console = Console(width=None if sys.stdout.isatty() else 1000)
    console.print(Text(printable(headline(report))))
    for title, columns, rows in sections(report):
        heads = (
            Column(name, justify="right" if name in FIGURES else "left", overflow="fold") for name in columns
        )
        table = Table(*heads, box=box.SIMPLE_HEAD, show_edge=False)
        for row in rows:
            table.add_row(*(Text(printable(cell)) for cell in row))
        console.print()
        console.print(Text(printable(title), style="bold"))
        console.print(table)
