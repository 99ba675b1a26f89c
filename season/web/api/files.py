"""An organiser's files, each sent whole as the request's body."""

from typing import Annotated, Literal

from fastapi import Depends, Query, Request

from season import Correction, Outcome, ReadOptions, Upload
from season.api.commands import Choice
from season.api.doors.arguments import island_moves
from season.web.routing import Island, Season, Writer, router

routes = router("Files")
_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_FILE = {"requestBody": {"required": True, "content": _BYTES}}


async def _upload(
    request: Request,
    name: Annotated[str, Query(max_length=200, description="What messages call it.")] = "upload",
) -> Upload:
    return Upload(name, await request.body())


async def _options(
    encoding: Annotated[str | None, Query(max_length=40, description="Such as gb18030 or cp1252.")] = None,
    dates: Annotated[Literal["dmy", "mdy"] | None, Query(description="How to read 03/04/2027.")] = None,
    decimal: Annotated[Literal["point", "comma"] | None, Query(description="How to read 1.234.")] = None,
    sheet: Annotated[str | None, Query(description="Which sheet of a workbook.")] = None,
) -> ReadOptions:
    return ReadOptions(encoding, dates, decimal, sheet)


Version = Annotated[str | None, Query(max_length=64, description="That of a dry run, which it must match.")]
File = Annotated[Upload, Depends(_upload)]
Options = Annotated[ReadOptions, Depends(_options)]


@routes.post("/api/files/amendments", openapi_extra=_FILE)
def amend_from_file(
    league: Writer,
    file: File,
    options: Options,
    reason: str,
    published: Choice | None = None,
    dry_run: bool = False,
    version: Version = None,
) -> Correction:
    return league.amend(
        file, reason=reason, published=published, dry_run=dry_run, version=version, options=options
    )


@routes.post("/api/files/adjustments", openapi_extra=_FILE)
def adjust_from_file(
    league: Writer,
    file: File,
    options: Options,
    season: Season = None,
    published: Choice | None = None,
    dry_run: bool = False,
    version: Version = None,
) -> Correction:
    return league.import_adjustments(
        file, season=season, published=published, dry_run=dry_run, version=version, options=options
    )


@routes.post("/api/files/fixtures", openapi_extra=_FILE)
def import_fixtures(
    league: Writer,
    file: File,
    options: Options,
    island: Island = None,
    complete: Annotated[bool | None, Query(description="Whether it has all the season's matches.")] = None,
) -> Outcome:
    """A published list of matches, played or not. It opens the next season, or brings the open one up to date."""
    return league.import_fixtures(file, island=island, complete=complete, options=options)


@routes.post("/api/files/rulebook", openapi_extra=_FILE)
def use_rules(
    league: Writer,
    file: File,
    reason: str = "a new rulebook",
    dry_run: bool = False,
    move: Annotated[
        list[str] | None,
        Query(description="`OLD=NEW`: where the clubs go of an island that it does away with."),
    ] = None,
    version: Version = None,
) -> Correction:
    """Adopt a TOML rulebook from the next season that opens."""
    return league.use_rules(
        file, reason=reason, dry_run=dry_run, moves=island_moves(move or ()), version=version
    )


@routes.post("/api/files/{kind}", openapi_extra=_FILE)
def import_file(
    league: Writer,
    kind: Literal["clubs", "members", "results", "figures", "history", "scores"],
    file: File,
    options: Options,
) -> Outcome:
    """A CSV, TSV, xlsx or JSON file, with the columns of `season import`."""
    outcome: Outcome = getattr(league, f"import_{kind}")(file, options=options)
    return outcome
