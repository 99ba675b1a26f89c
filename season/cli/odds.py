"""`season odds`, and the odds beside a table."""

from collections.abc import Sequence
from dataclasses import fields
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

import season as api
from season.cli.context import reading, say
from season.cli.map import Language, deliver
from season.cli.options import OfClub, OfIsland, Top
from season.cli.output import FormatOption, OutputOption, print_table, show
from season.text.plain import percent

app = typer.Typer()
PANEL = "Analyse"
NO_SEASON = (
    "Odds need an open season and an island with clubs. "
    "`season islands` shows where the clubs are, and `season start` opens a season."
)
_QUESTIONS = [one.name.removesuffix("_verdict") for one in fields(api.Odds) if one.name.endswith("_verdict")]
_FINISHES = (3, 10)


def _svg(path: Path | None) -> Path | None:
    if path and path.suffix.lower() != ".svg":
        raise typer.BadParameter("the name should end in .svg")
    return path


Picture = Annotated[Path | None, typer.Option(metavar="FILE.svg", callback=_svg, help="Draw it too.")]
Seed = Annotated[int, typer.Option(metavar="S", help="The same seed gives the same figures.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
]


def chances(row: "api.Odds") -> dict[str, str]:
    """The columns that people get, by their headings."""
    heads = {name: f"in {row.stage}" if name == "qualify" else name for name in _QUESTIONS}
    return {
        head: percent(chance, getattr(row, f"{name}_verdict")).rjust(len(head))
        for name, head in heads.items()
        if (chance := getattr(row, name)) is not None
    }


def explain(rows: Sequence["api.Odds"]) -> None:
    for island, group in groupby(rows, lambda row: row.island):
        own = list(group)
        error = max(getattr(row, f"{name}_error") or 0 for row in own for name in _QUESTIONS)
        why = (
            f" They were played by the real rules, which is slow, since {own[0].fallback}."
            if own[0].fallback
            else ""
        )
        say(f"{island}: {own[0].futures:,} futures, with a standard error of up to {error:.1%}.{why}")
    if rows:
        say("Only what is proved shows as 0% or 100%.")


def _print_odds(rows: list["api.Odds"]) -> None:
    for number, (island, group) in enumerate(groupby(rows, lambda row: row.island)):
        own = list(group)
        named = ["name"] if any(row.name != row.club for row in own) else []
        tops = [top for top in _FINISHES if top < len(own[0].finishes)]
        cells = [
            [
                *(getattr(row, name) for name in ("rank", "club", *named)),
                *chances(row).values(),
                *(percent(sum(row.finishes[:top])).rjust(len(f"top {top}")) for top in tops),
                f"{row.mean_rank:9.1f}",
            ]
            for row in own
        ]
        heads = ["rank", "club", *named, *chances(own[0]), *(f"top {top}" for top in tops), "mean rank"]
        print(end="\n" if number else "")
        print_table(heads, cells, f"{island}, season {own[0].season}")


@app.command(rich_help_panel=PANEL)
def odds(
    island: OfIsland = None,
    club: OfClub = None,
    top: Top = None,
    futures: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="How many to play.", show_default="20,000, or a few seconds' worth"
        ),
    ] = None,
    seed: Seed = 1,
    cluster: Cluster = None,
    picture: Picture = None,
    language: Language = "en",
    format_: FormatOption = "table",
    output: OutputOption = None,
) -> None:
    """Each club's chances in the open season: of the monthly, of going up or down, and of each finish."""
    with reading() as league:
        one = None if club is None else league.club(club)
        island = island or (one.island if one else None)
        rows = league.odds(island=island, futures=futures, seed=seed, executor=cluster)
        empty = f"{one.club} is not in that table." if one and rows else NO_SEASON
        rows = [row for row in rows if one is None or row.club == one.club]
        rows = [row for _, own in groupby(rows, lambda row: row.island) for row in list(own)[:top]]
        if picture and rows:
            deliver(api.draw_odds(rows, language), picture, ".svg")
        show(api.Odds, rows, format_, output, empty=empty, table=_print_odds)
        explain(rows)
