"""`season demo`: play a league, and show it."""

import logging
from collections import Counter
from typing import Annotated

import typer

import season
from season.cli.context import GLOBALS, progress, say
from season.cli.output import print_table
from season.cli.tables import print_standings

app = typer.Typer()


@app.command(rich_help_panel="Run a league")
def demo(
    clubs: Annotated[int, typer.Option(metavar="N", min=1)] = 3_000,
    seasons: Annotated[int, typer.Option(metavar="K", min=1)] = 3,
    seed: Annotated[int, typer.Option(metavar="S")] = 1,
) -> None:
    """Play a league with made-up results, and show it. It replaces an earlier demo, and no other league."""
    logging.getLogger("season").setLevel(logging.WARNING)
    with season.demo(GLOBALS.db, clubs=clubs, seasons=seasons, seed=seed, progress=progress) as league:
        last = league.seasons()[-1].season
        _islands(league, last)
        print()
        print_standings(league, league.standings(limit=3))
        _palace(league, last)
        club = _way(league)
        events = league.about().events
    say(f"\nThat was {events:,} events. Look further with:")
    for command in ("standings --top 10", "bracket", f"history --club {club}", "replay --check"):
        say(f"  {GLOBALS.command} {command}")
    say(f"To see it in a browser, run `{GLOBALS.command} serve` and open http://127.0.0.1:8000/")


def _islands(league: "season.League", last: int) -> None:
    islands = league.islands(season=last)
    order = [row.island for row in islands]
    moved = Counter(
        (move.from_, order.index(move.to) < order.index(move.from_)) for move in league.moves(season=last)
    )
    rows = [
        [row.island, row.name, row.name_zh, row.clubs, moved[row.island, True], moved[row.island, False]]
        for row in islands
    ]
    print_table(
        ["island", "name", "", "clubs", "went up", "went down"], rows, f"The islands in season {last}"
    )


def _palace(league: "season.League", last: int) -> None:
    bracket = league.bracket(season=last)
    if bracket:
        sizes = Counter((row.stage, row.week) for row in bracket)
        stages = dict.fromkeys(stage for stage, _ in sizes)
        weeks = sorted({week for _, week in sizes})
        title = league.rulebook(last).island(bracket[0].island).name
        print()
        rows = [[stage, *(sizes.get((stage, week)) for week in weeks)] for stage in stages]
        print_table(["clubs in", *(f"week {week}" for week in weeks)], rows, f"The {title}'s bracket")
        final = [[row.place, row.club, row.name, row.score] for row in bracket if row.week == weeks[-1]]
        print()
        print_table(["place", "club", "name", "score"], final, f"The {title}'s final")


def _way(league: "season.League") -> str:
    """Show the club that climbed furthest."""
    order = [row.island for row in league.islands()]
    climbed = Counter[str]({league.clubs(limit=1)[0].club: 0})
    for move in league.moves():
        climbed[move.club] += order.index(move.from_) - order.index(move.to)
    club = league.club(climbed.most_common(1)[0][0])
    rows = []
    for number in (row.season for row in league.seasons()):
        (own,) = league.standings(season=number, around=club.club, limit=1)
        places = ", ".join(
            f"{r.stage} {r.place or '-'}" for r in league.results(season=number, club=club.club)
        )
        mark = f"{'▲' if own.zone == 'promotion' else '▼'} {own.to}" if own.to else ""
        rows.append([number, own.island, places, own.rank, mark])
    print()
    print_table(
        ["season", "island", "places", "rank", "move"], rows, f"One club's way: {club.name} ({club.club})"
    )
    return club.club
