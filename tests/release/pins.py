"""Where the pins lie, how a value is written in one, and what it means to keep one."""

import dataclasses
import gzip
import json
from datetime import date
from pathlib import Path

from pydantic import BaseModel

FIXTURES = Path(__file__).parents[2] / "fixtures"
FOLDER = FIXTURES / "release"


def _unused_column(row, field):
    """One that the release did not have, at its default."""
    added = any(getattr(mark, "added", False) for mark in getattr(field.type, "__metadata__", ()))
    return added and getattr(row, field.name) == field.default


def plain(value):
    """As JSON holds it."""
    if dataclasses.is_dataclass(value):
        fields = (field for field in dataclasses.fields(value) if not _unused_column(value, field))
        return {field.name: plain(getattr(value, field.name)) for field in fields}
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(plain(item) for item in value)
    if isinstance(value, float):
        return round(float(value), 6)
    if isinstance(value, date):
        return value.isoformat()
    return value if value is None or isinstance(value, int | str) else str(value)


def save(name, value):
    text = json.dumps(value, ensure_ascii=False, indent=1)
    (FOLDER / f"{name}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def load(name):
    return json.loads(gzip.decompress((FOLDER / f"{name}.json.gz").read_bytes()))


def lost(pinned, today, where=""):
    """Each place where `today` breaks the pin. A mapping may gain keys; all else stays as it is."""
    if isinstance(pinned, dict) and isinstance(today, dict):
        for key, value in pinned.items():
            if key in today:
                yield from lost(value, today[key], f"{where}/{key}")
            else:
                yield f"{where}/{key} is gone"
    elif isinstance(pinned, list) and isinstance(today, list) and len(pinned) == len(today):
        for index, (old, new) in enumerate(zip(pinned, today, strict=True)):
            yield from lost(old, new, f"{where}/{index}")
    elif pinned != today:
        yield f"{where} was {pinned!r:.1500}\n  and is {today!r:.1500}"
