"""`season reach`: what can be reached in a story, in levels or in a dungeon, and how often."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

import season
from season.api import doors
from season.cli.context import progress, say
from season.cli.map import deliver
from season.cli.output import FormatOption, OutputOption, print_table, show, to_json
from season.text.plain import printable

app = typer.Typer()

_picture = partial(typer.Option, rich_help_panel="Pictures")
_level = partial(typer.Option, rich_help_panel="Levels and dungeons")


class FailOn(StrEnum):
    ANY = "any"
    DEAD_END = "dead-end"
    ORPHAN = "orphan"
    LOCKED = "locked"
    UNREACHABLE = "unreachable"
    LATE = "late"
    NOT_SEEN = "not-seen"


@app.command(rich_help_panel="Analyse")
def reach(
    file: Annotated[
        str,
        typer.Argument(
            help="A story, a level, a pack's folder, or the name of a level, set or pack that ships."
        ),
    ],
    more: Annotated[
        list[str] | None,
        typer.Argument(help="Further levels, for whole runs through them all.", show_default=False),
    ] = None,
    walks: Annotated[
        int | None, typer.Option(min=1, help="How many walks.", show_default="20,000; 2,000 runs")
    ] = None,
    seed: Annotated[
        int, typer.Option(help="The same seed gives the same walks on every machine.")
    ] = 20261016,
    threshold: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=N", help="Ask about this threshold too. May be repeated."),
    ] = None,
    witness: Annotated[
        str | None,
        typer.Option(
            metavar="NAME=N", help="Show one walk that reaches this threshold, or the one so named."
        ),
    ] = None,
    fail_on: Annotated[
        list[FailOn] | None, typer.Option(help="Exit 1 if there is a fault of this kind. May be repeated.")
    ] = None,
    exact_limit: Annotated[
        int, typer.Option(min=0, help="The most states to solve exactly; 0 only samples.")
    ] = 50_000,
    format_: FormatOption = "table",
    output: OutputOption = None,
    graph: Annotated[
        Path | None, _picture(metavar="FILE.svg", help="Draw the graph with one walk marked.")
    ] = None,
    heat_map: Annotated[
        Path | None, _picture(metavar="FILE.svg", help="Draw how often each edge is taken.")
    ] = None,
    language: Annotated[Literal["en", "zh"], _picture(help="Of the legend.")] = "en",
    play: Annotated[
        Literal["random", "careful", "bold"] | None, _level(help="The way of playing.", show_default="random")
    ] = None,
    tuning: Annotated[Path | None, _level(metavar="FILE", help="Another hero, pool, shop or combat.")] = None,
    level_number: Annotated[
        int | None, _level(min=1, help="Foes grow stronger with it.", show_default="1")
    ] = None,
    map_seed: Annotated[int | None, _level(help="Which map of a generated level.", show_default="1")] = None,
    stage: Annotated[str | None, _level(metavar="ID", help="Only this stage of a pack.")] = None,
) -> None:
    """Tell what can be reached in a story, in levels or in a dungeon, and how often.

    As CSV or a workbook, the report is its thresholds or, if it has none, how runs end in each stage.
    """
    pictures = [path for path in (graph, heat_map) if path]
    if any(path.suffix.lower() != ".svg" for path in pictures) or len(set(pictures)) < len(pictures):
        raise typer.BadParameter("each picture needs a name of its own that ends in .svg")
    try:
        report = season.reach(
            [file, *more] if more else file,
            walks=walks,
            seed=seed,
            thresholds=[_goal(text, "--threshold") for text in threshold or ()],
            witness=_goal(witness, "--witness") if witness and "=" in witness else witness,
            exact_limit=exact_limit,
            play=play,
            tuning=tuning,
            level_number=level_number,
            map_seed=map_seed,
            stage=stage,
            progress=progress,
        )
    except season.BadInput as refusal:
        if refusal.problems[0].where == "witness":
            raise typer.BadParameter(refusal.problems[0].cause, param_hint="--witness") from None
        raise
    progress.stop()
    for path, draw in ((graph, report.branch_graph), (heat_map, report.heat_map)):
        if path:
            deliver(draw(language), path, ".svg")
    if output or format_ == "csv":
        empty = "There are no thresholds; name one with --threshold."
        if report.stages and not report.thresholds:
            ends = doors.reach_tables.stage_ends(report)
            show(doors.reach_tables.StageEnd, ends, format_, output, empty=empty)
        else:
            show(doors.reach_tables.Finding, report.thresholds, format_, output, empty=empty)
    elif format_ == "table":
        _show(report)
    else:
        print(to_json(report.as_json()))
    if witness and not report.witness:
        say(f"No walk that reaches {witness} was found.")
    if failed := [fault for fault in report.faults if {fault.kind, "any"} & set(fail_on or ())]:
        say("\n".join(["Failed:", *(f"{fault.kind}: {fault.message}" for fault in failed)]))
        raise typer.Exit(1)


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


def _show(report: "season.ReachReport") -> None:
    print(printable(doors.reach_tables.headline(report)))
    for title, columns, rows in doors.reach_tables.sections(report):
        print()
        print_table(columns, rows, title)
