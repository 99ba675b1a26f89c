"""The TOML files that come with the package, by their folder in `season/data`."""

from functools import cache
from importlib.resources import files

_DATA = files("season") / "data"


@cache
def shipped_names(folder: str) -> tuple[str, ...]:
    return tuple(sorted(file.name.removesuffix(".toml") for file in (_DATA / folder).iterdir()))


def shipped_text(folder: str, name: str) -> str:
    return (_DATA / folder / f"{name}.toml").read_text("utf-8")
