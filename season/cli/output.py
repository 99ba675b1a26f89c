"""Listings: a table for people, JSON and CSV for programs, CSV and xlsx files for spreadsheets."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from datetime import datetime
from decimal import Decimal
from inspect import Signature, signature
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_type_hints

import typer

from season.api import doors
from season.cli.context import progress, reading, say
from season.text.json_forms import json_form, key_of
from season.text.plain import ours, printable

Format = Literal["table", "json", "jsonl", "csv"]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print it.")]
OutputOption = Annotated[
    Path | None, typer.Option("--output", "-o", help="Save it as a .csv or .xlsx file, for a spreadsheet.")
]
_COLOURS = {"▲": "32", "▼": "31"}


def show(
    kind: type[Any],
    rows: Iterable[Any],
    format_: Format,
    output: Path | None = None,
    *,
    empty: str,
    columns: str = "",
    table: Callable[[list[Any]], None] | None = None,
) -> None:
    """Print dataclasses of one `kind`. People get the `columns` named, or whatever `table` prints.

    A column with a `?` after it is left out if no row has a value for it.
    `empty` says what to do next when there are no rows.
    """
    names = [field.name for field in fields(kind)]
    headers, rest = list(map(key_of, names)), iter(rows)
    first = next(rest, None)
    progress.stop()
    rows = [] if first is None else chain([first], rest)
    cells = map(attrgetter(*names), rows)
    if output:
        doors.saving.export(headers, cells, output)
        say(f"Saved {output}.")
    elif format_ == "csv":
        doors.saving.write_csv(headers, cells, sys.stdout)
    elif format_ != "table":
        _print_json((dict(zip(headers, row, strict=True)) for row in cells), lines=format_ == "jsonl")
    elif first is not None and table:
        table(list(rows))
    elif first is not None:
        rows = list(rows)
        said = (
            name for name in columns.split() if name[-1] != "?" or any(getattr(r, name[:-1]) for r in rows)
        )
        shown = [name.rstrip("?") for name in said] or names
        print_table(list(map(key_of, shown)), [[getattr(row, name) for name in shown] for row in rows])
    if first is None:
        say(empty)


def listing(
    empty: str, columns: str = "", table: Callable[[list[Any]], None] | None = None
) -> Callable[[Callable[..., Iterable[Any]]], Callable[..., None]]:
    """Make a command of a function that asks its first argument, the league, for the rows to `show`.

    The command takes its other arguments, which `empty` may name in braces, and then --format and --output.
    """

    def as_command(ask: Callable[..., Iterable[Any]]) -> Callable[..., None]:
        def command(format_: FormatOption = "table", output: OutputOption = None, **given: Any) -> None:
            (kind,) = get_args(get_type_hints(ask)["return"])
            with reading() as league:
                rows = ask(league, **given)
                show(
                    kind,
                    rows,
                    format_,
                    output,
                    empty=ours(empty).format(**given),
                    columns=columns,
                    table=table,
                )

        own, shared = (list(signature(function).parameters.values()) for function in (ask, command))
        vars(command)["__signature__"] = Signature(own[1:] + shared[:-1])
        command.__name__, command.__doc__ = ask.__name__, ask.__doc__
        return command

    return as_command


to_json = json.JSONEncoder(ensure_ascii=False, default=json_form).encode


def _print_json(objects: Iterable[dict[str, Any]], *, lines: bool) -> None:
    count = 0
    for count, item in enumerate(objects, 1):
        sys.stdout.write(f"{to_json(item)}\n" if lines else f"{'[' if count == 1 else ','}\n{to_json(item)}")
    if not lines:
        print("\n]" if count else "[]")


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds" if value.second else "minutes")
    if isinstance(value, tuple | list):
        return " ".join(map(_text, value))
    return printable(f"{value:f}" if isinstance(value, Decimal) else str(value))


def _heading(key: str) -> str:
    return ours(key) if key.isalpha() else key


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def print_table(headers: Sequence[str], rows: Sequence[Sequence[object]], title: str | None = None) -> None:
    """Numbers to the right, and Chinese two cells wide. Rich's own table takes seconds for a few thousand rows."""
    progress.stop()
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    texts = [list(map(_heading, headers)), *([_text(cell) for cell in row] for row in rows)]
    widths = [max(map(_width, column)) for column in zip(*texts, strict=True)]
    numeric = [any(type(row[i]) in (int, float, Decimal) for row in rows) for i in range(len(headers))]
    if title:
        print(f"\x1b[1m{printable(title)}\x1b[0m" if colour else printable(title))
    for number, row in enumerate(texts):
        pads = (" " * (width - _width(text)) for text, width in zip(row, widths, strict=True))
        cells = (
            pad + text if right else text + pad for text, pad, right in zip(row, pads, numeric, strict=True)
        )
        line = "  ".join(cells).rstrip()
        style = _COLOURS.get(row[-1][:1]) if number else "2"
        print(f"\x1b[{style}m{line}\x1b[0m" if colour and style else line)


def print_record(rows: list[Any]) -> None:
    """One row, down the page, without what it lacks."""
    (row,) = rows
    pairs = [(_heading(field.name), _text(getattr(row, field.name))) for field in fields(row)]
    width = max(len(name) for name, _ in pairs)
    print("\n".join(f"{name:{width}}  {text}" for name, text in pairs if text))
