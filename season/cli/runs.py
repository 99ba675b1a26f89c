"""`season run`: each step of a run, and the listings of runs. `season voyage` shares their drawing."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import season
from season.cli.context import reading, writing
from season.cli.context import report as tell
from season.cli.map import Language, SvgFile, deliver
from season.cli.options import Club, Limit, OfClub, OfSeason
from season.cli.output import FormatOption, OutputOption, listing, show
from season.cli.terms import DryRun

if TYPE_CHECKING:
    from season.api.runs import Step

app = typer.Typer()
run = typer.Typer(help="Play through node maps or a dungeon, and look at runs.", no_args_is_help=True)
app.add_typer(run, name="run", rich_help_panel="Battles, runs and maps")
PLAY, STEPS, GAME, LOOK = "Play", "One step at a time", "For a game's own combat", "Look"
OWN = "Your own levels and dungeons"

RunId = Annotated[str, typer.Argument(metavar="RUN", help="Such as R1.")]
Player = Annotated[str, typer.Argument(help="A member's id, or any other name.")]
Levels = Annotated[
    list[str] | None,
    typer.Option("--level", metavar="FILE", help="A file, or the name of a level or set. May be repeated."),
]
Pack = Annotated[str | None, typer.Option(metavar="FOLDER", help="A dungeon pack, or sunken-vault.")]
Stage = Annotated[str | None, typer.Option(metavar="ID", help="By default the first not yet complete.")]
Tuning = Annotated[Path | None, typer.Option(metavar="FILE", help="Another hero, pool, shop or combat.")]
Combat = Annotated[Literal["built-in", "game"], typer.Option(help="Who fights the battles.")]
Seed = Annotated[int | None, typer.Option(metavar="S", help="By default it comes from the league's.")]
Whole = Annotated[bool, typer.Option("--whole", help="The organiser's view, without fog.")]
ViewFormat = Annotated[Literal["table", "json"], typer.Option("--format", help="How to print it.")]


def _print(league: "season.League", view: "season.RunView", format_: str, since: int | None = None) -> None:
    """The run, after what has happened since a version."""
    if format_ == "json":
        print(view.model_dump_json())
        return
    from season.cli.run_screen import Screen

    screen = Screen(league, "en")
    if since is not None:
        screen.tell(view.run, since)
    screen.show(view)
    screen.commands(view)


def _move(name: str, step: "Step", target: str, format_: str) -> None:
    with writing() as league:
        since = league.runs.show(name).version
        _print(league, league.runs.move(name, step, target), format_, since)


@run.command(rich_help_panel=PLAY)
def play(
    player: Annotated[str, typer.Argument(help="Whose run: the one under way, else a new one.")] = "player",
    run_id: Annotated[str | None, typer.Option("--run", metavar="RUN", help="Take up this run.")] = None,
    dungeon: Annotated[bool, typer.Option("--dungeon", help="Rooms, instead of node maps.")] = False,
    new: Annotated[bool, typer.Option("--new", help="Start a run even if one is under way.")] = False,
    levels: Levels = None,
    stage: Stage = None,
    pack: Pack = None,
    tuning: Tuning = None,
    seed: Seed = None,
    language: Language = "en",
) -> None:
    """Play in the terminal. Every move is saved, so you can stop and take it up again."""
    from season.cli.run_screen import Screen

    dungeon = dungeon or bool(stage or pack)
    if (dungeon and levels) or (run_id and new):
        raise typer.BadParameter("--level does not go with a dungeon, nor --new with --run")
    # A retry key names one command, and this is many.
    with writing(once=False) as league:
        if league.steps_due():
            league.advance()
        own = league.runs.find(player=player, under_way=True)
        run_id = run_id or next(
            (r.run for r in own if not new and (r.kind == "dungeon" or not dungeon)), None
        )
        if run_id and (levels or stage or pack or tuning or seed is not None):
            raise typer.BadParameter(
                f"run {run_id} is already set up; leave those options out, or give --new"
            )
        if run_id:
            view = league.runs.show(run_id)
        elif dungeon:
            view = league.runs.enter(player, stage=stage, pack=pack, tuning=tuning, seed=seed)
        else:
            view = league.runs.start(player, levels=levels, tuning=tuning, seed=seed)
        Screen(league, language).play(view)


@run.command(rich_help_panel=STEPS)
def start(
    player: Player,
    levels: Levels = None,
    tuning: Tuning = None,
    combat: Combat = "built-in",
    seed: Seed = None,
    format_: ViewFormat = "table",
) -> None:
    """Start a run through node maps."""
    with writing() as league:
        _print(
            league, league.runs.start(player, levels=levels, tuning=tuning, combat=combat, seed=seed), format_
        )


@run.command(rich_help_panel=STEPS)
def enter(
    player: Player,
    stage: Stage = None,
    pack: Pack = None,
    tuning: Tuning = None,
    combat: Combat = "built-in",
    seed: Seed = None,
    format_: ViewFormat = "table",
) -> None:
    """Start a run through a dungeon, in a free room group."""
    with writing() as league:
        view = league.runs.enter(player, stage=stage, pack=pack, tuning=tuning, combat=combat, seed=seed)
        _print(league, view, format_)


@run.command(rich_help_panel=STEPS)
def choose(name: RunId, node: str, format_: ViewFormat = "table") -> None:
    """Move to a node or a room."""
    _move(name, "choose", node, format_)


@run.command(rich_help_panel=STEPS)
def confirm(name: RunId, format_: ViewFormat = "table") -> None:
    """Confirm an outcome, leave a shop, or go on to the next level."""
    _move(name, "confirm", "", format_)


@run.command(rich_help_panel=STEPS)
def take(name: RunId, token: str, format_: ViewFormat = "table") -> None:
    """Take one of the tokens on offer."""
    _move(name, "take", token, format_)


@run.command(rich_help_panel=STEPS)
def buy(name: RunId, token: str, format_: ViewFormat = "table") -> None:
    """Buy a token from the shelf."""
    _move(name, "buy", token, format_)


@run.command(rich_help_panel=STEPS)
def refresh(name: RunId, format_: ViewFormat = "table") -> None:
    """Draw the shelf again."""
    _move(name, "refresh", "", format_)


@run.command(rich_help_panel=STEPS)
def extract(name: RunId, format_: ViewFormat = "table") -> None:
    """Leave a dungeon whose boss is beaten, which completes the stage."""
    _move(name, "extract", "", format_)


@run.command(rich_help_panel=STEPS)
def leave(
    name: RunId,
    disconnected: Annotated[bool, typer.Option("--disconnected", help="The connection was lost.")] = False,
    format_: ViewFormat = "table",
) -> None:
    """Give the run up, for good."""
    _move(name, "disconnect" if disconnected else "leave", "", format_)


@run.command(rich_help_panel=GAME)
def report(
    name: RunId,
    battle: Annotated[int, typer.Argument(help="The battle's number.")],
    result: Literal["won", "lost"],
    health: Annotated[int, typer.Option(help="After the battle.")],
    gold: Annotated[int, typer.Option(min=0, max=10**9, help="Dropped.")] = 0,
    format_: ViewFormat = "table",
) -> None:
    """Report a battle's one result."""
    with writing() as league:
        outcome = season.BattleResult(won=result == "won", health=health, gold=gold)
        _print(league, league.runs.report(name, battle, outcome), format_)


@run.command(rich_help_panel=GAME)
def inventory_cleared(name: RunId, level: int, format_: ViewFormat = "table") -> None:
    """Say that a level's inventory is cleared, on which the level ends."""
    with writing() as league:
        _print(league, league.runs.inventory_cleared(name, level), format_)


@run.command(rich_help_panel=OWN)
def use(
    levels: Levels = None,
    pack: Pack = None,
    tuning: Tuning = None,
    reason: Annotated[str, typer.Option(help="For the history.")] = "new content for runs",
    dry_run: DryRun = False,
) -> None:
    """Adopt levels, a pack or a tuning for every new run. What is left out stays as it is."""
    if not (levels or pack or tuning):
        raise typer.BadParameter("give --level, --pack or --tuning")
    with writing() as league:
        tell(
            league.runs.use(levels=levels, pack=pack, tuning=tuning, reason=reason, dry_run=dry_run), dry_run
        )


@run.command(rich_help_panel=OWN)
@listing("")
def content(league: "season.League") -> list["season.ContentRow"]:
    """The levels, stages and tuning that a new run gets."""
    return league.runs.content()


@run.command("show", rich_help_panel=LOOK)
def show_run(name: RunId, whole: Whole = False, format_: ViewFormat = "table") -> None:
    """Where a run stands, and what can be done next."""
    with reading() as league:
        _print(league, league.runs.show(name, whole=whole), format_)


@run.command("map", rich_help_panel=LOOK)
def draw(
    name: RunId,
    level: Annotated[int | None, typer.Option(metavar="N", help="By default the latest.")] = None,
    at_version: Annotated[
        int | None, typer.Option(metavar="N", help="After the run's first N events.")
    ] = None,
    as_of: Annotated[str | None, typer.Option(metavar="TIME", help="As it stood then.")] = None,
    whole: Whole = False,
    format_: Annotated[Literal["svg", "json"], typer.Option("--format")] = "svg",
    output: SvgFile = None,
    language: Language = "en",
) -> None:
    """A run's map at any point of its history."""
    with reading() as league:
        view = league.runs.map(name, level=level, version=at_version, as_of=as_of, whole=whole)
        text = season.draw_map(view, language=language) if format_ == "svg" else view.model_dump_json() + "\n"
        deliver(text, output, f".{format_}")


@run.command(rich_help_panel=LOOK)
def events(name: RunId, format_: FormatOption = "table") -> None:
    """A run's events, as its player may see them."""
    with reading() as league:
        show(season.RunEventRow, league.runs.events(name), format_, empty="", columns="version at type")


@run.command("list", rich_help_panel=LOOK)
@listing("No such run yet: `season run play` starts one.")
def list_runs(
    league: "season.League",
    season_: OfSeason = None,
    player: Annotated[str | None, typer.Option(help="Only this player.")] = None,
    club: OfClub = None,
    under_way: Annotated[bool, typer.Option("--under-way", help="Only runs that have not ended.")] = False,
    limit: Limit = None,
) -> list["season.RunRow"]:
    """Runs, the newest first."""
    return league.runs.find(season=season_, player=player, club=club, under_way=under_way, limit=limit)


@run.command(rich_help_panel=LOOK)
def table(
    season_: OfSeason = None,
    by: Annotated[Literal["member", "club"], typer.Option(help="What a row is.")] = "member",
    format_: FormatOption = "table",
    output: OutputOption = None,
) -> None:
    """A season's table of runs."""
    with reading() as league:
        columns = f"season rank {'member' * (by == 'member')} club runs won levels battles gold"
        rows = league.runs.table(season=season_, by=by)
        show(season.RunStanding, rows, format_, output, empty="No run has ended yet.", columns=columns)


@run.command(rich_help_panel=LOOK)
def stages(player: Player, pack: Pack = None, format_: FormatOption = "table") -> None:
    """Which stages are open to a player, and how many room groups are free."""
    with reading() as league:
        rows = league.runs.stages(player, pack=pack)
        show(season.StageRow, rows, format_, empty="", columns="stage order dimension state free_groups")


@app.command(rich_help_panel="Battles, runs and maps")
def voyage(club: Club, season_: OfSeason = None, output: SvgFile = None, language: Language = "en") -> None:
    """Draw a club's voyage through the seasons, as SVG."""
    with reading() as league:
        deliver(league.voyage(club, season=season_, language=language), output, ".svg")
