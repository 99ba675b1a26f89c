"""Files that the desk hands out."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from operator import attrgetter
from pathlib import Path
from tempfile import gettempdir
from typing import Any, BinaryIO

from fastapi import Response
from fastapi.responses import StreamingResponse

from season.api.doors import saving
from season.text.json_forms import key_of


def attachment(name: str, save: Callable[[Path], object]) -> Response:
    with saving.scratch_file(Path(gettempdir()), "season-download-") as draft:
        save(path := draft.with_name(name))
        # An open file outlives its folder, so nothing is left however the download ends.
        file, size = path.open("rb"), path.stat().st_size
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return StreamingResponse(
        _pieces(file), headers=headers | {"Content-Length": str(size)}, media_type="application/octet-stream"
    )


def listing(name: str, kind: Any, rows: Iterable[Any]) -> Response:
    """Rows of the dataclass `kind`, as the command line saves them."""
    columns = [column.name for column in fields(kind)]
    return attachment(
        name, lambda path: saving.export([*map(key_of, columns)], map(attrgetter(*columns), rows), path)
    )


def _pieces(file: BinaryIO) -> Iterator[bytes]:
    with file:
        while piece := file.read(2**20):
            yield piece
