"""`season battle`: acting on a battlefield, watching it, and checking maps."""

from collections.abc import Callable, Iterator
from typing import Annotated, Literal

import typer

import season
from season.api import doors
from season.cli.context import reading, report, say, writing
from season.cli.map import Language, SvgFile, deliver
from season.cli.options import Limit
from season.cli.output import Format, FormatOption, OutputOption, print_table, show, to_json

app = typer.Typer()
battle = typer.Typer(help="Fight on a battlefield here, watch it, or let bots play it.", no_args_is_help=True)
app.add_typer(battle, name="battle", rich_help_panel="Battles, runs and maps")


Part = Literal["clubs", "players", "buildings"]
Field = Annotated[str, typer.Argument(metavar="BATTLEFIELD", help="An id from `season fixtures`.")]
Member = Annotated[str, typer.Argument(help="A member's id.")]
At = Annotated[str | None, typer.Option(metavar="TIME", help="As it stood then. By default now.")]
Map = Annotated[str, typer.Argument(metavar="NAME_OR_FILE", help="A map that ships, or a TOML file.")]
ACT, WATCH, MAPS = "Act", "Watch", "Maps"


def _act(format_: Format, action: Callable[["season.Battles"], "season.Acted"]) -> None:
    with writing() as league:
        events = action(league.battles).events
    show(season.BattleEvent, events, format_, empty="That is already so.", table=_print_events)


def _print_events(events: list["season.BattleEvent"]) -> None:
    def details(event: "season.BattleEvent") -> str:
        words = (
            f"{key}={value if isinstance(value, str) else to_json(value).strip(chr(34))}"
            for key, value in event.data.items()
            if key not in ("terms", "members")
        )
        return " ".join(words)

    rows = [[e.position, e.at.isoformat(timespec="seconds"), e.type, details(e)] for e in events]
    print_table(["position", "at", "type", "data"], rows)


@battle.command(rich_help_panel=ACT)
def enter(battlefield: Field, member: Member, format_: FormatOption = "table") -> None:
    """Come in as a spectator."""
    _act(format_, lambda battles: battles.enter(battlefield, member))


@battle.command(rich_help_panel=ACT)
def set_team(battlefield: Field, member: Member, heroes: list[str], format_: FormatOption = "table") -> None:
    """Become a player with these heroes, or change them in the main city."""
    _act(format_, lambda battles: battles.set_team(battlefield, member, heroes))


@battle.command(rich_help_panel=ACT)
def march(
    battlefield: Field,
    member: Member,
    to: Annotated[str, typer.Argument(help="A cell such as L8, or core.")],
    format_: FormatOption = "table",
) -> None:
    """Set out by the shortest way."""
    _act(format_, lambda battles: battles.march(battlefield, member, to))


@battle.command(rich_help_panel=ACT)
def speed_up(battlefield: Field, member: Member, format_: FormatOption = "table") -> None:
    """Shorten the march under way."""
    _act(format_, lambda battles: battles.speed_up(battlefield, member))


@battle.command(rich_help_panel=ACT)
def attack(battlefield: Field, member: Member, target: Member, format_: FormatOption = "table") -> None:
    """Fight an enemy on the same cell."""
    _act(format_, lambda battles: battles.attack(battlefield, member, target))


@battle.command(rich_help_panel=ACT)
def besiege(battlefield: Field, member: Member, format_: FormatOption = "table") -> None:
    """Strike the building on the member's cell."""
    _act(format_, lambda battles: battles.besiege(battlefield, member))


@battle.command(rich_help_panel=ACT)
def revive(battlefield: Field, member: Member, format_: FormatOption = "table") -> None:
    """Come back for a revival item."""
    _act(format_, lambda battles: battles.revive(battlefield, member))


@battle.command(rich_help_panel=ACT)
def simulate(
    battlefields: Annotated[list[str], typer.Argument(metavar="BATTLEFIELD...", help="Played side by side.")],
    seed: Annotated[int, typer.Option(metavar="S")] = 0,
    pace: Annotated[int, typer.Option(metavar="SECONDS", help="The time between a bot's actions.")] = 15,
) -> None:
    """On a manual clock, let bots play from entry to end. Run again, it goes on where it stopped.

    A battlefield whose start has passed is postponed first. Name several together to keep their times.
    """
    with writing() as league:
        report(league.battles.simulate(*battlefields, seed=seed, pace=pace))


@battle.command(rich_help_panel=WATCH)
def state(
    battlefield: Field,
    part: Annotated[Part, typer.Argument(help="What to list.")] = "clubs",
    at: At = None,
    format_: FormatOption = "table",
    output: OutputOption = None,
) -> None:
    """List the clubs, the players or the buildings as they stand."""
    with reading() as league:
        now = league.battles.state(battlefield, at=at)
    say(f"{now.battlefield} at {now.at.isoformat(timespec='seconds')}: {now.phase}")
    kind, columns = {
        "clubs": (season.ClubState, ""),
        "players": (season.PlayerState, "member club state cell energy kills deaths sieges score"),
        "buildings": (season.BuildingState, ""),
    }[part]
    show(kind, getattr(now, part), format_, output, empty="Nobody has set a team.", columns=columns)


@battle.command(rich_help_panel=WATCH)
def feed(
    battlefield: Field,
    after: Annotated[int, typer.Option(metavar="POSITION", min=0, help="The last one already seen.")] = 0,
    limit: Limit = None,
    format_: FormatOption = "table",
) -> None:
    """List the battlefield's events."""

    def events(battles: "season.Battles", seen: int, last: int) -> Iterator["season.BattleEvent"]:
        while seen < last and (page := battles.feed(battlefield, after=seen, limit=min(1_000, last - seen))):
            yield from page
            seen = page[-1].position

    with reading() as league:
        rows = events(league.battles, after, after + (limit or 2**31))
        show(season.BattleEvent, rows, format_, empty="There are no such events yet.", table=_print_events)


@battle.command(rich_help_panel=WATCH)
def draw(battlefield: Field, at: At = None, output: SvgFile = None, language: Language = "en") -> None:
    """Draw owners, marches and scores as SVG."""
    with reading() as league:
        deliver(league.battles.picture(battlefield, at=at, language=language), output, ".svg")


@battle.command(rich_help_panel=MAPS)
def check_map(source: Map) -> None:
    """Check that a map is connected and fair, and that no buildings overlap."""
    say(doors.battle_maps.check(source))


@battle.command(rich_help_panel=MAPS)
def draw_map(source: Map, output: SvgFile = None, language: Language = "en") -> None:
    """Draw an empty map as SVG, with the names of its cells."""
    deliver(doors.battle_maps.draw(source, language), output, ".svg")


@battle.command(rich_help_panel=MAPS)
def show_map(source: Map) -> None:
    """Print a map as TOML, to save and edit."""
    print(doors.battle_maps.as_toml(source), end="")
