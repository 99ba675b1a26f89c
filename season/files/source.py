"""Where a file comes from, and the one place where its bytes become text."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from domain.errors import BadInput, Problem
from season.files.encodings import decode
from season.text.plain import size_in_words


@dataclass(frozen=True, slots=True)
class Upload:
    """A file that is already in memory. The name is for messages."""

    name: str
    data: bytes = field(repr=False)


Source = str | os.PathLike[str] | Upload


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """Answers to what a file may leave open. None lets the file decide."""

    encoding: str | None = None
    dates: Literal["dmy", "mdy"] | None = None
    decimal: Literal["point", "comma"] | None = None
    sheet: str | None = None


def name_of(source: Source) -> str:
    """What messages call the file."""
    return source.name if isinstance(source, Upload) else Path(source).name or os.fspath(source)


def read_bytes(source: Source, limit_bytes: int) -> bytes:
    data = source.data if isinstance(source, Upload) else _from_disk(os.fspath(source), limit_bytes)
    if data is None or len(data) > limit_bytes:
        cause = f"the file is larger than the limit of {size_in_words(limit_bytes)}"
        raise BadInput(Problem(name_of(source), cause))
    return data


def read_text(source: Source, limit_bytes: int, encoding: str | None = None) -> str:
    """The text of a file in UTF-8, UTF-16, GB18030, Windows-1252 or the given encoding, without its mark."""
    return decode(read_bytes(source, limit_bytes), name_of(source), encoding)


def _from_disk(path: str, limit_bytes: int) -> bytes | None:
    try:
        if os.path.isdir(path):
            raise BadInput(Problem(path, "this is a folder; name a file in it"))
        with open(path, "rb") as file:
            # A pipe has no size, so the read is bounded as well.
            return None if os.fstat(file.fileno()).st_size > limit_bytes else file.read(limit_bytes + 1)
    except FileNotFoundError:
        raise BadInput(Problem(path, "there is no such file")) from None
    except OSError as error:
        raise BadInput(Problem(path, f"the file cannot be read: {error.strerror}")) from None
    except ValueError:
        raise BadInput(Problem(repr(path), "this is not a possible file name")) from None
