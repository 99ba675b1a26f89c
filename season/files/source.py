"""Where a file comes from, and the one place where its bytes become text."""

import codecs
import os
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Literal

import chardetng_py
import webencodings

from domain.errors import BadInput, Problem
from domain.phrases import phrase
from season.text.plain import size_in_words

_PIECE = 2**20
_ADVICE = phrase("save it as UTF-8, or name its encoding with --encoding")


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
        cause = phrase("the file is larger than the limit of {limit}", limit=size_in_words(limit_bytes))
        raise BadInput(Problem(name_of(source), cause))
    return data


def read_text(source: Source, limit_bytes: int) -> str:
    return decode(read_bytes(source, limit_bytes), name_of(source))[0]


def decode(data: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    """The text and its encoding, found as a browser does: by its mark, else as given, else the likeliest."""
    label = _codec(encoding, name) if encoding else chardetng_py.detect(data, allow_utf8=True)
    try:
        text, used = webencodings.decode(data, label, errors="strict")
        if not text.isascii():
            text.encode()  # Some codecs let half a surrogate pair through, which nothing can store.
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        cause = phrase(
            "this is not {encoding} text; {advice}", encoding=encoding or error.encoding, advice=_ADVICE
        )
        raise BadInput(Problem(f"{name}, line {line}", cause)) from None
    except (UnicodeError, LookupError):
        raise BadInput(
            Problem(
                name,
                phrase(
                    "this cannot be read as {encoding} text; {advice}",
                    encoding=encoding or label,
                    advice=_ADVICE,
                ),
            )
        ) from None
    if "\0" in text:
        cause = phrase(
            "this is not a text file: it holds zero bytes (NUL); if it is UTF-16, {advice}", advice=_ADVICE
        )
        raise BadInput(Problem(name, cause))
    return text.lstrip("\ufeff").removesuffix("\x1a"), used.name


def _codec(encoding: str, name: str) -> webencodings.Encoding:
    """By Python's names, which are more than a browser's."""
    try:
        "".encode(encoding)  # Refuses the codecs that are not for text, such as hex.
    except (LookupError, ValueError):
        cause = phrase(
            "--encoding {encoding!r} is not known; try utf-8, utf-16, gb18030 or windows-1252",
            encoding=encoding,
        )
        raise BadInput(Problem(name, cause)) from None
    codec = codecs.lookup(encoding)
    return webencodings.Encoding(codec.name, codec)


def _from_disk(path: str, limit_bytes: int) -> bytes | None:
    try:
        if os.path.isdir(path):
            raise BadInput(Problem(path, phrase("this is a folder; name a file in it")))
        with open(path, "rb") as file:
            if os.fstat(file.fileno()).st_size > limit_bytes:
                return None
            # A pipe has no size, so the read is bounded too: in pieces, as one read reserves its whole limit.
            return b"".join(islice(iter(partial(file.read, _PIECE), b""), limit_bytes // _PIECE + 1))
    except FileNotFoundError:
        raise BadInput(Problem(path, phrase("there is no such file"))) from None
    except OSError as error:
        raise BadInput(
            Problem(path, phrase("the file cannot be read: {cause}", cause=error.strerror))
        ) from None
    except ValueError:
        raise BadInput(Problem(repr(path), phrase("this is not a possible file name"))) from None
