"""Dungeon packs, read from a folder or from their files in memory."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import ValidationError

from domain.errors import BadInput, Problem
from domain.runs.packs import Dimension, Pack, Stage
from season.files.document import place_of, problems_of, read_json
from season.files.source import Source, Upload, read_bytes

SHIPPED = Path(__file__).parent.parent / "data" / "packs" / "sunken-vault"
DIMENSIONS, STAGES = "roguelike_dimension_profiles", "roguelike_stages"
MAX_FILES = 2_000
MAX_FILE_BYTES = 2**20
MAX_ENTRIES = 200_000

Folder = str | os.PathLike[str]
PackSource = Folder | Sequence[Upload]
"""A folder, the name of the pack that ships, or files named by their paths within such a folder."""
T = TypeVar("T", Dimension, Stage)


@dataclass
class _Shelf(Generic[T]):
    """The files of one kind. A broken one still counts as present, so that its fault is told only once."""

    model: type[T]
    loaded: list[tuple[str, T]] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    dimensions_named: dict[str, str] = field(default_factory=dict)
    """By the file that names it."""
    unreadable: bool = False

    def read(self, path: Source, name: str) -> Iterator[Problem]:
        try:
            data = read_json(Upload(name, read_bytes(path, MAX_FILE_BYTES)))
        except BadInput as refusal:
            self.unreadable = True
            yield from refusal.problems
            return
        if isinstance(data, dict):
            if isinstance(named := data.get("dimensionId", data.get("dimension_id")), str):
                self.dimensions_named[name] = named
            if isinstance(own := data.get("id"), str) and self.files.setdefault(own, name) != name:
                yield Problem(place_of(name, ["id"]), f"{own!r} is already the id of {self.files[own]}")
        try:
            self.loaded.append((name, self.model.model_validate(data)))
        except ValidationError as error:
            yield from problems_of(error, name)
            # An unknown key need not hide the file's other faults.
            with suppress(ValidationError):
                self.loaded.append((name, self.model.model_validate(data, extra="ignore")))


def is_pack(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and (source == SHIPPED.name or os.path.isdir(source))


@cache
def shipped_pack() -> Pack:
    return load_pack(SHIPPED)


def load_pack(source: PackSource = SHIPPED) -> Pack:
    """Refused with every fault of every file."""
    dimensions, stages = _Shelf(Dimension), _Shelf(Stage)
    problems: list[Problem] = []
    for name, file in _files(source):
        problems += (dimensions if _kind(name) == DIMENSIONS else stages).read(file, name)

    by_id = {dimension.id: dimension for _, dimension in dimensions.loaded}
    named = set(stages.dimensions_named.values())
    for name, dimension in dimensions.loaded:
        problems += (Problem(place_of(name, path), cause) for path, cause in dimension.faults())
        if dimension.id not in named and not stages.unreadable:
            problems.append(Problem(name, f"no stage in {STAGES} has the dimensionId {dimension.id!r}"))
    for name, stage in stages.loaded:
        faults = stage.faults(by_id.get(stage.dimension_id))
        problems += (Problem(place_of(name, path), cause) for path, cause in faults)
    for name, wanted in stages.dimensions_named.items():
        if wanted not in dimensions.files and not dimensions.unreadable:
            cause = f"no file in {DIMENSIONS} has the id {wanted[:200]!r}"
            problems.append(Problem(place_of(name, ["dimensionId"]), cause))
    if problems:
        raise BadInput(*problems)
    return Pack.of(by_id.values(), (stage for _, stage in stages.loaded))


def _kind(name: str) -> str | None:
    """Which of the two folders a file counts in, if it counts."""
    *folders, file = parts = name.replace("\\", "/").split("/")
    # Hidden entries are the likes of .git, and the ._ twins that macOS puts in archives.
    if not file.lower().endswith(".json") or any(part.startswith(".") and part != "." for part in parts):
        return None
    return next((folder for folder in reversed(folders) if folder in (DIMENSIONS, STAGES)), None)


def _files(source: PackSource) -> list[tuple[str, Source]]:
    if not isinstance(source, str | os.PathLike):
        return _counting("the pack", ((file.name, file) for file in source))
    root = SHIPPED if source == SHIPPED.name and not os.path.isdir(source) else Path(source)
    return _counting(str(root), _entries(root))


def _counting(place: str, entries: Iterable[tuple[str, Source]]) -> list[tuple[str, Source]]:
    """The entries that are a pack's files."""
    found: list[tuple[str, Source]] = []
    for count, (name, file) in enumerate(entries, 1):
        if _kind(name):
            found.append((name, file))
        if len(found) > MAX_FILES or count > MAX_ENTRIES:
            cause = f"a pack has at most {MAX_FILES:,} JSON files, among {MAX_ENTRIES:,} of any kind"
            raise BadInput(Problem(place, cause))
    if not found:
        raise BadInput(
            Problem(place, f"there is no JSON file in any {DIMENSIONS} or {STAGES} folder under it")
        )
    return found


def _entries(root: Path) -> Iterator[tuple[str, Path]]:
    """All that is under a folder, by its path within it. A folder's ends in a slash."""

    def unreadable(error: OSError) -> None:
        raise BadInput(Problem(str(error.filename), f"the folder cannot be read: {error.strerror}"))

    if not os.path.isdir(root):
        raise BadInput(Problem(str(root), "there is no such folder"))
    for here, folders, names in os.walk(root, onerror=unreadable):
        folders[:] = sorted(folder for folder in folders if not folder.startswith("."))
        within = Path(here).relative_to(root)
        yield f"{within.as_posix()}/", Path(here)
        yield from (((within / name).as_posix(), Path(here, name)) for name in sorted(names))
