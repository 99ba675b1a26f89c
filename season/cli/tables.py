"""Standings, as people read them."""

from collections.abc import Sequence
from dataclasses import asdict, fields, make_dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

import season as api
from season.cli.context import reading
from season.cli.odds import NO_SEASON, chances, explain
from season.cli.options import OfIsland, Top
from season.cli.output import Format, FormatOption, OutputOption, print_table, show

app = typer.Typer()
PANEL = "Ask it"
_NO_TABLE = "No table yet: it needs `season import clubs FILE` and `season start`."
_BY_PROGRESS = ("progress", "stages")
Season = Annotated[int | None, typer.Option(metavar="N", help="By default the latest that has a result.")]


def _mark(book: "api.Rulebook", row: "api.Standing") -> str:
    move = {"promotion": f"▲ {row.to}", "relegation": f"▼ {row.to}"}.get(row.zone or "", row.zone)
    stage = book.island(row.island).stage(row.cut) if row.cut else None
    # Ranks that go by stages say themselves who reached the knockout, and so does that knockout's own table.
    told = stage and stage.knockout and stage.in_table and not row.tie_breaks.keys().isdisjoint(_BY_PROGRESS)
    return ", ".join(filter(None, (move, f"in {row.cut}" if stage and not told else None)))


def _is_telling(word: str, rows: list["api.Standing"]) -> bool:
    """Whether a tie-break gets a column. Seeds and the long lists of places do only where they decide a rank."""
    if word in ("seed", "countback"):
        return any(row.behind_on == word for row in rows)
    return word not in (*_BY_PROGRESS, "conceded") and any(row.tie_breaks[word] is not None for row in rows)


def _cell(value: object) -> object:
    return "/".join(map(str, value)) if isinstance(value, tuple) else value


def title(book: "api.Rulebook", season: int, island: str) -> str:
    rules = book.island(island)
    return " ".join(filter(None, (rules.name or island, rules.name_zh))) + f", season {season}"


def print_standings(
    league: "api.League", rows: list["api.Standing"], odds: Sequence["api.Odds"] = ()
) -> None:
    book, extra = league.rulebook(rows[0].season), {row.club: chances(row) for row in odds}
    for number, ((island, group), some) in enumerate(groupby(rows, lambda row: (row.island, row.group))):
        own, rules = list(some), book.island(island)
        matches = any(stage.head_to_head for stage in rules.stages)
        names = ["rank", "club", *(["name"] if any(row.name != row.club for row in own) else []), "played"]
        names += ["wins", "draws", "losses", "score", "against"] if matches else []
        names += ["score"] if not matches and any(row.score for row in own) else []
        names += ["points"] if "points" in own[0].tie_breaks else []
        names += [name for name in ("adjusted", "dropped") if any(getattr(row, name) for row in own)]
        breaks = [word for word in own[0].tie_breaks if word not in names and _is_telling(word, own)]
        zones = any(_mark(book, row) for row in own)
        # A shared rank shows itself.
        behind = [None if r.behind_on in ("points", "shared", *_BY_PROGRESS) else r.behind_on for r in own]
        cells = [
            [
                *(getattr(row, name) for name in names),
                *(_cell(row.tie_breaks[word]) for word in breaks),
                *extra.get(row.club, {}).values(),
                *([reason] if any(behind) else []),
                *([_mark(book, row)] if zones else []),
            ]
            for row, reason in zip(own, behind, strict=True)
        ]
        names += [*breaks, *extra.get(own[0].club, {})]
        print(end="\n" if number else "")
        print_table(
            [*names, *(["tie-break"] if any(behind) else []), *(["zone"] if zones else [])],
            cells,
            title(book, own[0].season, island) + (f", group {group}" if group else ""),
        )


def _show_with_odds(
    league: "api.League", rows: list["api.Standing"], format_: Format, output: Path | None
) -> None:
    """Programs get rows that have the keys of both listings."""
    odds = [one for name in dict.fromkeys(row.island for row in rows) for one in league.odds(island=name)]
    names = dict.fromkeys(field.name for kind in (api.Standing, api.Odds) for field in fields(kind))
    both, of_club = make_dataclass("StandingWithOdds", list(names)), {row.club: row for row in odds}
    joined = [both(**asdict(of_club[row.club]) | asdict(row)) for row in rows if row.club in of_club]
    show(both, joined, format_, output, empty=NO_SEASON, table=partial(print_standings, league, odds=odds))
    explain(odds)


@app.command(rich_help_panel=PANEL)
def standings(
    island: OfIsland = None,
    season: Season = None,
    as_of: Annotated[str | None, typer.Option(metavar="TIME", help="The table as it was then.")] = None,
    top: Top = None,
    around: Annotated[
        str | None, typer.Option(metavar="CLUB", help="Only the rows around this club.")
    ] = None,
    stage: Annotated[str | None, typer.Option(metavar="ID", help="This stage's own tables.")] = None,
    group: Annotated[str | None, typer.Option(metavar="NAME", help="Only this group's table.")] = None,
    odds: Annotated[bool, typer.Option("--odds", help="The open season, with each club's chances.")] = False,
    format_: FormatOption = "table",
    output: OutputOption = None,
) -> None:
    """The tables, with their promotion (▲) and relegation (▼) zones."""
    with reading() as league:
        ask = partial(league.standings, island=island, around=around, limit=top, stage=stage, group=group)
        if odds:
            current = league.about().season
            if as_of or season not in (None, current):
                raise typer.BadParameter("odds are today's, so they go with no --as-of or other --season")
            rows = ask(season=current) if current else []
            _show_with_odds(league, rows, format_, output)
            return
        rows = ask(season=season, as_of=as_of)
        empty = "No table had begun by then." if as_of else _NO_TABLE
        if not (rows or as_of) and league.rulebook().calendar.live:
            empty = "Nobody has scored there yet: `season score PLAYER SCORE` puts a player in a cohort."
        show(api.Standing, rows, format_, output, empty=empty, table=partial(print_standings, league))
