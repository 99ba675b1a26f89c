"""`season bracket`: a line for each match, or for each club where a battlefield holds many."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import groupby

import typer

import season as api
from season.cli.context import not_drawn, reading
from season.cli.options import OfIsland
from season.cli.output import FormatOption, OutputOption, print_table, show
from season.cli.tables import PANEL, Season, title
from season.text.plain import printable

app = typer.Typer()


def _print_battlefields(rows: Sequence["api.BracketRow"]) -> None:
    prefix = f"S{rows[0].season}-{rows[0].island}-"
    for number, (week, own) in enumerate(groupby(rows, lambda row: row.week)):
        cells = [
            [
                *(r.label or r.battlefield or "bye", r.place, r.club, r.name, r.score),
                (r.next or "").removeprefix(prefix),
            ]
            for r in own
        ]
        print(end="\n" if number else "")
        heading = f"{rows[0].island} {rows[0].stage}, week {week}"
        print_table(["battlefield", "place", "club", "name", "score", "next"], cells, heading)


def _score(sides: Sequence["api.BracketRow"]) -> str:
    if any(side.status for side in sides):
        return " / ".join(side.status or "-" for side in sides)
    if any(side.score is None for side in sides):
        return "v"
    shoot_out = "" if sides[0].penalties is None else f" ({sides[0].penalties}–{sides[1].penalties} pens)"
    return f"{sides[0].score:f}–{sides[1].score:f}{shoot_out}"


def _then(sides: Sequence["api.BracketRow"]) -> str:
    """Who went where. Whoever is not named is out."""
    going = defaultdict[str, list[str]](list)
    for side in sorted(sides, key=lambda side: side.place or len(sides)):
        if side.next == "champion":
            going["wins"].append(side.name)
        elif side.next and side.next != "out":
            to = side.next.removeprefix(f"S{side.season}-{side.island}-").removeprefix(f"{side.stage}-")
            going[f"to week {to}" if to.isdigit() else f"to {to.removesuffix('-leg1')}"].append(side.name)
    return "; ".join(f"{' and '.join(names)} {where}" for where, names in going.items())


def _print_matches(rows: Sequence["api.BracketRow"], heading: str, hosts: Mapping[str | None, str]) -> None:
    matches = defaultdict[str, list["api.BracketRow"]](list)
    for row in rows:
        matches[row.battlefield or row.round + row.club].append(row)
    cells, drawn = [], {row.round for row in rows if row.battlefield}
    for sides in matches.values():
        sides.sort(key=lambda side: side.club != hosts.get(side.battlefield))
        home, leg = sides[0], {"-leg1": ", leg 1", "-leg2": ", leg 2"}.get(sides[0].round[-5:], "")
        both_go_on = leg == ", leg 1" and all(side.next != "out" for side in sides)
        # In a round that is not drawn yet, everyone is alone.
        alone = "bye" if home.next or home.round in drawn else None
        score, away = (_score(sides), sides[1].name) if sides[1:] else (alone, None)
        name = (home.label or f"week {home.week}") + leg
        cells.append([name, home.name, score, away, "" if both_go_on else _then(sides)])
    print_table(["battlefield", "home", "score", "away", "then"], cells, heading)


def _print(league: "api.League", rows: list["api.BracketRow"]) -> None:
    season, stages = rows[0].season, defaultdict[tuple[str, str], list["api.BracketRow"]](list)
    book = league.rulebook(season)
    for row in rows:
        stages[row.island, row.stage].append(row)
    for number, ((island, name), own) in enumerate(stages.items()):
        print(end="\n" if number else "")
        stage = book.island(island).stage(name)
        if not stage.head_to_head:
            _print_battlefields(own)
            continue
        drawn = league.fixtures(season=season, island=island)
        heading = f"{title(book, season, island)}: {stage.name or name}"
        _print_matches(own, heading, {match.battlefield: match.clubs[0] for match in drawn})
        shown, field = {row.club for row in own}, league.standings(island=island, season=season, stage=name)
        if waiting := [row.name for row in field if row.club not in shown and row.zone != "disbanded"]:
            print(printable(f"Waiting for a first opponent: {', '.join(waiting)}"))


@app.command(rich_help_panel=PANEL)
def bracket(
    island: OfIsland = None,
    season: Season = None,
    format_: FormatOption = "table",
    output: OutputOption = None,
) -> None:
    """The rounds that put clubs out, such as the Golden Palace's, and where each club went next."""
    with reading() as league:
        rows, empty = league.bracket(season=season, island=island), ""
        if not rows:
            knockout = any(stage.puts_out for one in league.rulebook().islands for stage in one.stages)
            empty = (
                f"No knockout round has locked: {not_drawn(league)}"
                if knockout
                else "This rulebook has no knockout: `season fixtures` and `season standings` show the season."
            )
        show(api.BracketRow, rows, format_, output, empty=empty, table=partial(_print, league))
