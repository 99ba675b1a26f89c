"""Files that the desk hands out."""

from collections.abc import Iterable
from dataclasses import astuple, fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import Response

from season.api.doors.saving import export

_TYPES = {
    ".csv": "text/csv",
    ".json": "application/json",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def attachment(name: str, data: bytes) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return Response(data, headers=headers, media_type=_TYPES[Path(name).suffix])


def listing(name: str, kind: Any, rows: Iterable[Any]) -> Response:
    """Rows of the dataclass `kind`, as the command line saves them."""
    with TemporaryDirectory() as folder:
        export([column.name for column in fields(kind)], map(astuple, rows), path := Path(folder, name))
        return attachment(name, path.read_bytes())
