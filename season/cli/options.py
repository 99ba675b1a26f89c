"""Options that several commands take."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import season

DateOrder = Literal["dmy", "mdy"]
DecimalMark = Literal["point", "comma"]
_READING = "Where the file leaves it open"

File = Annotated[Path, typer.Argument(help="A CSV, TSV, xlsx or JSON file.", readable=False)]
Encoding = Annotated[str | None, typer.Option(help="Such as gb18030 or cp1252.", rich_help_panel=_READING)]
Dates = Annotated[DateOrder | None, typer.Option(help="How to read 03/04/2027.", rich_help_panel=_READING)]
Decimals = Annotated[DecimalMark | None, typer.Option(help="How to read 1.234.", rich_help_panel=_READING)]
SheetName = Annotated[str | None, typer.Option(help="Which sheet of a workbook.", rich_help_panel=_READING)]

Club = Annotated[str, typer.Argument(help="A club's id, or its name if that is unique.")]
OfSeason = Annotated[int | None, typer.Option("--season", metavar="N", help="Only this season.")]
OfIsland = Annotated[str | None, typer.Option("--island", metavar="ISLAND", help="Only this island.")]
OfClub = Annotated[str | None, typer.Option("--club", metavar="CLUB", help="Only this club.")]
OfWeek = Annotated[int | None, typer.Option("--week", metavar="N", help="Only this week.")]
Limit = Annotated[int | None, typer.Option(min=1, metavar="N", help="At most this many rows.")]
Top = Annotated[int | None, typer.Option(metavar="N", min=1, help="Only each island's first rows.")]
KeepAhead = Annotated[bool, typer.Option("--keep-scheduled", help="Always keep the next season scheduled.")]


def read_options(
    encoding: str | None, decimal: DecimalMark | None, sheet: str | None, dates: DateOrder | None = None
) -> "season.ReadOptions":
    return season.ReadOptions(encoding, dates, decimal, sheet)
