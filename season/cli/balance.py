"""`season balance`: what a rulebook does over many seasons."""

import signal
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields, make_dataclass
from typing import Annotated, Any

import typer

import season as api
from season.api.doors.arguments import island_moves
from season.cli.context import progress, reading, say
from season.cli.map import Language, deliver
from season.cli.odds import PANEL, Cluster, Picture, Seed
from season.cli.output import FormatOption, OutputOption, print_table, show, to_json
from season.text.plain import counted, ours, printable, speaking

app = typer.Typer()
POPULATION, LIVE = "A made-up population", "The live league"


def _start(given: list[str]) -> dict[str, int]:
    start: dict[str, int] = {}
    for text in given:
        island, _, count = text.partition("=")
        if not (count.isascii() and count.isdigit() and len(count) < 10) or island in start:
            raise typer.BadParameter(
                f"{text!r} should be an island, named once, and a number of clubs, as in bronze=280",
                param_hint="--start",
            )
        start[island] = int(count)
    return start


def _figures(island: "api.IslandBalance") -> dict[str, str]:
    def shown(value: float | None, form: str) -> str:
        return "-" if value is None else format(value, form)

    return {
        ours("clubs"): f"{island.clubs:,.0f}",
        "strength": shown(island.strength, "+.2f"),
        "peak": f"{island.peak:.1%}",
        "fastest climb": shown(island.fastest_climb, "d"),
        "median climb": shown(island.median_climb, "g"),
        "bounce": shown(island.bounce, ".0%"),
        "lopsided": shown(island.lopsided, ".1%"),
    }


def _sections(
    report: "api.Balance",
) -> Iterator[tuple[str, list[str], dict[tuple[str, ...], dict[str, str]]]]:
    yield "Islands", ["island"], {(island.island,): _figures(island) for island in report.islands}
    if report.outset:
        turns = sorted({0, report.seasons // 3, 2 * report.seasons // 3, report.seasons - 1})
        heads = {f"season {report.outset.season + turn}": turn for turn in turns}
        sizes: dict[tuple[str, ...], dict[str, str]] = {
            (one.island,): {"today": f"{one.today:,}"}
            | {h: f"{one.sizes[at]:,.0f}" for h, at in heads.items()}
            for one in report.islands
        }
        yield "Sizes", ["island"], sizes
    yield (
        "Moves a season",
        ["from", "to"],
        {(f.from_, f.to): {ours("clubs"): f"{f.clubs:,.1f}"} for f in report.flows},
    )
    paid: dict[tuple[str, ...], dict[str, str]] = {
        (p.island, p.item): {"a season": f"{p.amount:,.0f}", "in all": f"{p.total:,.0f}"}
        for p in report.rewards
    }
    yield "Rewards", ["island", "item"], paid
    yield "Cost", ["item"], {(item,): {"a season": f"{n:,.0f}"} for item, n in report.cost().items()}


def _print_balance(reports: Sequence["api.Balance"]) -> None:
    """With two rulebooks, a figure that differs reads `first → second`."""
    first = reports[0]
    title = " → ".join(report.rules for report in reports)
    sizes = counted(first.clubs, "club"), counted(first.seasons, "season"), counted(first.leagues, "league")
    print(f"{printable(title)}: {', '.join(sizes)}\n")
    if live := first.outset:
        print(
            f"From season {live.season}. Each season {live.joining:,.1f} {ours('clubs')} join "
            f"and {live.leaving:.1%} leave. Turnout is {live.turnout:.0%}.\n"
        )
    if first.sample:
        print(f"A sample of {first.sample:,} was played, and the figures are scaled up.\n")
    for sections in zip(*map(_sections, reports), strict=True):
        (title, labels, _), tables = sections[0], [section[2] for section in sections]
        keys = dict.fromkeys(key for table in tables for key in table)
        heads = list(dict.fromkeys(head for table in tables for row in table.values() for head in row))
        cells = [
            [
                " → ".join(dict.fromkeys(table.get(key, {}).get(head, "-") for table in tables))
                for head in heads
            ]
            for key in keys
        ]
        if cells:
            widths = [max(map(len, column)) for column in zip(heads, *cells, strict=True)]
            heads, *cells = (
                [text.rjust(w) for text, w in zip(row, widths, strict=True)] for row in (heads, *cells)
            )
            print_table(
                [*labels, *heads], [[*key, *row] for key, row in zip(keys, cells, strict=True)], title
            )
            print()
    flags = [
        [report.rules, flag.island, flag.kind, flag.message] for report in reports for flag in report.flags
    ]
    if flags:
        print_table(["rules", "island", "flag", "why"], flags, "Flags")
    else:
        print("No island is flagged.")


def _flat(reports: Sequence["api.Balance"]) -> tuple[type[Any], list[Any]]:
    """A row for each island of each rulebook, for a spreadsheet."""
    row = make_dataclass("Row", ["rules", *(field.name for field in fields(api.IslandBalance)), "flags"])
    return row, [
        row(
            report.rules,
            **asdict(one),
            flags=" ".join(f.kind for f in report.flags if f.island == one.island),
        )
        for report in reports
        for one in report.islands
    ]


def _people(help_: str, default: str | bool = True) -> Any:
    return typer.Option(help=help_, show_default=default, rich_help_panel=POPULATION)


def _live(help_: str, *names: str) -> Any:
    return typer.Option(*names, help=help_, rich_help_panel=LIVE)


def _given(context: typer.Context, names: str) -> list[str]:
    sources = ((name, context.get_parameter_source(name)) for name in names.split())
    return [name for name, source in sources if source and source.name != "DEFAULT"]


def _books(sources: list[str]) -> list["api.Rulebook"]:
    books = [api.load_rulebook(source) for source in sources]
    if len({book.name for book in books}) == len(books):
        return books
    # An edited copy usually keeps its name.
    return [book.model_copy(update={"name": source}) for book, source in zip(books, sources, strict=True)]


@app.command(rich_help_panel=PANEL)
def balance(
    context: typer.Context,
    rules: Annotated[str | None, typer.Argument(help="A rulebook that ships, or a TOML file.")] = None,
    other_rules: Annotated[
        str | None, typer.Argument(help="One to compare it with, on the same clubs.")
    ] = None,
    seasons: Annotated[
        int, typer.Option(help="How many each league plays.", show_default="36, or 12 with --live")
    ] = 36,
    leagues: Annotated[int, typer.Option(help="How many leagues to play and average.")] = 4,
    seed: Seed = 1,
    cluster: Cluster = None,
    clubs: Annotated[int | None, _people("How many.", "3,000 for a climb, else 20 an island")] = None,
    start: Annotated[
        list[str] | None, _people("ISLAND=N: the strongest start higher. May be repeated.")
    ] = None,
    spread: Annotated[float, _people("Of strengths, where a day's form has 1. With 0 all is luck.")] = 1.0,
    drift: Annotated[float, typer.Option(help="The share of strength that is new each season.")] = 0.05,
    turnout: Annotated[float, _people("The chance that a club signs up for a round.")] = 1.0,
    regions: Annotated[int, _people("How many.")] = 4,
    members: Annotated[int | None, _people("On each roster, for rewards.", "a full roster")] = None,
    live: Annotated[
        bool, _live("Start from the league's own clubs and rulebook, with RULES beside it.", "--live")
    ] = False,
    move: Annotated[
        list[str] | None, _live("OLD=NEW: where the clubs go of an island that RULES lacks.")
    ] = None,
    joining: Annotated[float | None, _live("Clubs a season, in place of the rate seen.")] = None,
    leaving: Annotated[float | None, _live("A share a season, in place of the rate seen.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Exit 1 if an island is flagged.")] = False,
    picture: Picture = None,
    language: Language = "en",
    format_: FormatOption = "table",
    output: OutputOption = None,
) -> None:
    """What a rulebook does over many seasons: sizes, climbs, bounces and rewards. No league is needed."""
    for name in _given(
        context, "clubs start spread turnout regions members" if live else "move joining leaving"
    ):
        raise typer.BadParameter(
            "--live takes it from the league" if live else "it needs --live", param_hint=f"--{name}"
        )
    # An orderly exit, or the workers' semaphores would be reported as leaked.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if live and other_rules is not None:
        raise typer.BadParameter("with --live the first is the league's own, so give one rulebook at most")
    if not live and rules is None:
        raise typer.BadParameter("give a rulebook, or --live for the league's own")
    reports: list[api.Balance] = []
    if live:
        with reading() as league:
            reports = league.balance(
                rules,
                moves=island_moves(move or ()),
                **({"seasons": seasons} if _given(context, "seasons") else dict[str, Any]()),
                leagues=leagues,
                joining=joining,
                leaving=leaving,
                drift=drift,
                seed=seed,
                executor=cluster,
            )
    for book in () if live else _books([source for source in (rules, other_rules) if source is not None]):
        reports.append(
            api.balance(
                book,
                clubs=reports[0].clubs if reports else clubs,
                start=_start(start) if start else None,
                seasons=seasons,
                leagues=leagues,
                spread=spread,
                drift=drift,
                turnout=turnout,
                regions=regions,
                members=members,
                seed=seed,
                executor=cluster,
                progress=progress,
            )
        )
    progress.stop()
    if picture:
        deliver(reports[0].picture(*reports[1:], language=language), picture, ".svg")
    if output or format_ == "csv":
        show(*_flat(reports), format_, output, empty="")
    elif format_ == "table":
        with speaking(lambda: reports[0].words):
            _print_balance(reports)
    else:
        print(to_json(reports) if format_ == "json" else "\n".join(map(to_json, reports)))
    for report in (report for report in reports if report.fallback):
        say(f"{report.rules} was played by the real rules, which is slow, because of {report.fallback}.")
    if check and (flags := [(report, flag) for report in reports for flag in report.flags]):
        raise api.BadInput(
            *(api.Problem(f"{r.rules}, {f.island}", f"{f.kind}: {f.message}") for r, f in flags)
        )
