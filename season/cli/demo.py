"""`season demo`: play a league, and show it."""

import logging
from collections import Counter
from itertools import islice
from typing import Annotated

import typer

import season
from season.api import doors
from season.cli.context import GLOBALS, progress, say
from season.cli.output import print_table
from season.cli.tables import print_standings

app = typer.Typer()
_SITE = "http://127.0.0.1:8000"


@app.command(rich_help_panel="Run a league")
def demo(
    clubs: Annotated[int, typer.Option(metavar="N", min=1)] = 3_000,
    seasons: Annotated[int, typer.Option(metavar="K", min=1)] = 3,
    seed: Annotated[int, typer.Option(metavar="S")] = 1,
    under_way: Annotated[
        bool, typer.Option("--under-way", help="Go on into one more season, and make a key for the desk.")
    ] = False,
) -> None:
    """Play a league with made-up results, and show it. It replaces an earlier demo, and no other league."""
    logging.getLogger("season").setLevel(logging.WARNING)
    with season.demo(
        GLOBALS.db, clubs=clubs, seasons=seasons, seed=seed, progress=progress, under_way=under_way
    ) as league:
        last = _closed(league)[-1]
        _islands(league, last)
        print()
        print_standings(league, league.standings(season=last, limit=3))
        _palace(league, last)
        club = _way(league)
        events, sights = league.about().events, _sights(league) if under_way else []
    say(f"\nThat was {events:,} events. Look further with:")
    for command in ("standings --top 10", "bracket", f"history --club {club}", "replay --check"):
        say(f"  {GLOBALS.command} {command}")
    say(f"To see it in a browser, run `{GLOBALS.command} serve` and open {_SITE}/")
    for line in sights:
        say(line)


def _closed(league: "season.League") -> list[int]:
    return [row.season for row in league.seasons() if row.state == "closed"]


def _sights(league: "season.League") -> list[str]:
    from season.web.pages.links import key_link

    number, key = league.about().season, doors.access.add_key(league, "demo", "admin")
    islands = league.islands()
    highest = (
        row
        for one in (number, _closed(league)[-1])
        for row in league.fixtures(season=one, island=islands[0].island)[::-1]
    )
    fought = islice((row for row in highest if league.battles.feed(row.battlefield, limit=1)), 1)
    return [
        f"Season {number} is under way. Once it is served:",
        f"  odds                {_SITE}/islands/{islands[len(islands) // 2].island}",
        *(f"  a battle to replay  {_SITE}/battlefields/{row.battlefield}" for row in fought),
        f"  runs                {_SITE}/runs",
        f"  the desk            {key_link(_SITE, key, '/organiser')}",
        "That link signs you in as the organiser, who has results to enter.",
    ]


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
    for number in _closed(league):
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
