"""A league's log and settings as JSON Lines: a header, one line for each row, and a checksum of them all."""

import codecs
import gzip
import io
import json
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from functools import partial
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from domain.errors import BadInput, Problem
from season.engine.store import format as formats
from season.engine.store.errors import NewerFormat

Row = tuple[str, dict[str, Any]]
"""What kind of line it is, and its columns."""

# No event comes near this. It bounds the memory that a file of another kind can take.
LONGEST_LINE = 32 * 2**20
# An event's data comes last, and is copied as it is stored. No JSON string can hold this unescaped.
_DATA = ',"data":'
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=datetime.isoformat).encode
_Count = Annotated[int, Field(ge=1, lt=2**63)]


class DamagedExport(BadInput):
    pass


class _Header(BaseModel):
    kind: Literal["grandline-log"]
    format: _Count


class _Line(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Event(_Line):
    kind: Literal["event"]
    position: _Count
    stream: str
    version: _Count
    topic: str
    at: AwareDatetime
    written: AwareDatetime
    actor: str | None
    retry_key: str | None
    data: dict[str, Any]


class _Setting(_Line):
    kind: Literal["setting"]
    name: str
    value: str


class _Receipt(_Line):
    kind: Literal["receipt"]
    retry_key: str
    request: str
    answer: str


class _End(_Line):
    kind: Literal["end"]
    sha256: str


_LINE: TypeAdapter[_Event | _Setting | _Receipt | _End] = TypeAdapter(
    Annotated[_Event | _Setting | _Receipt | _End, Field(discriminator="kind")]
)


def write(path: Path, rows: Iterable[Row], *, compressed: bool) -> None:
    digest = sha256()
    header: Row = "grandline-log", {"format": formats.FORMAT}
    with gzip.open(path, "wb", compresslevel=6) if compressed else path.open("wb") as out:
        for kind, columns in chain([header], rows):
            data = columns.pop("data", None)
            text = _encode({"kind": kind, **columns})
            line = (f"{text}\n" if data is None else f"{text[:-1]}{_DATA}{data}}}\n").encode()
            digest.update(line)
            out.write(line)
        out.write(f"{_encode({'kind': 'end', 'sha256': digest.hexdigest()})}\n".encode())


class LogFile:
    """An export. Its rows can be trusted only once they have all been read without a refusal."""

    def __init__(self, name: str | os.PathLike[str]) -> None:
        self._path = Path(os.path.expanduser(name))
        if not os.path.isfile(self._path):
            raise BadInput(Problem(str(self._path), "there is no such file"))
        with self._lines() as lines:
            self.format = self._format_in(next(lines, (1, ""))[1])

    def rows(self) -> Iterator[Row]:
        with self._lines() as lines:
            number, header = next(lines, (1, ""))
            digest, position = sha256(f"{header}\n".encode()), 0
            for number, text in lines:
                line = self._parsed(number, text)
                if isinstance(line, _End):
                    if line.sha256 != digest.hexdigest():
                        raise self.damaged("the checksum is wrong, so a line was changed, added or lost")
                    if extra := next(lines, None):
                        raise self.damaged("more follows the export's last line", extra[0])
                    if not position:
                        raise self.damaged("it holds no event")
                    return
                digest.update(f"{text}\n".encode())
                columns = dict(vars(line))
                if isinstance(line, _Event):
                    position += 1
                    if line.position != position:
                        raise self.damaged(f"event {line.position} stands where {position} should", number)
                    columns["data"] = text.partition(_DATA)[2][:-1]
                yield columns.pop("kind"), columns
        raise self.damaged("the export is cut off after this line", number)

    def damaged(self, cause: str, line: int | None = None) -> DamagedExport:
        where = f"{self._path}, line {line}" if line else str(self._path)
        return DamagedExport(Problem(where, f"{cause}; nothing was imported. Export the log again"))

    def _format_in(self, text: str) -> int:
        try:
            found = _Header.model_validate_json(text).format
        except ValidationError:
            raise self._no_export() from None
        if found > formats.FORMAT:
            raise NewerFormat(
                f"{self._path} was exported by a newer version (format {found}; this one reads up to "
                f"{formats.FORMAT}); upgrade grandline to import it"
            )
        return found

    def _no_export(self, cause: str = "it does not begin like an exported log") -> BadInput:
        return BadInput(Problem(str(self._path), f"{cause}; `season export log FILE` makes one"))

    def _parsed(self, number: int, text: str) -> _Event | _Setting | _Receipt | _End:
        try:
            return _LINE.validate_json(text)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = ": ".join([*map(str, fault["loc"][1:2]), fault["msg"][:200]])
            raise self.damaged(f"the line is damaged or cut off ({cause})", number) from None

    @contextmanager
    def _lines(self) -> Iterator[Iterator[tuple[int, str]]]:
        """What a transfer does to a text file, such as a BOM, CRLF or a blank line, is no damage."""
        try:
            with ExitStack() as opened:
                file: Any = opened.enter_context(self._path.open("rb"))
                if file.peek(2).startswith(b"\x1f\x8b"):
                    file = opened.enter_context(gzip.open(file))
                if file.peek(16).startswith(b"SQLite format 3"):
                    raise self._no_export("it is a database, which --db opens as it is, and no exported log")
                wide = file.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
                # A byte that is no text then fails its line, or the checksum.
                yield self._numbered(io.TextIOWrapper(file, "utf-16" if wide else "utf-8-sig", "replace"))
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise self.damaged(f"the compressed file is damaged or cut off ({error})") from None
        except OSError as error:
            raise BadInput(Problem(str(self._path), f"it cannot be read ({error.strerror})")) from None

    def _numbered(self, text: io.TextIOWrapper) -> Iterator[tuple[int, str]]:
        for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE), ""), 1):
            if len(line) == LONGEST_LINE:
                raise self.damaged(f"the line is longer than {LONGEST_LINE:,} characters", number)
            if stripped := line.strip():
                yield number, stripped
