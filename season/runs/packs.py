"""Dungeon packs, read from a folder."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import ValidationError

from domain.errors import BadInput, Problem
from domain.runs.packs import Dimension, Pack, Stage
from season.files.document import place_of, problems_of, read_json
from season.files.source import Upload, read_bytes

SHIPPED = Path(__file__).parent.parent / "data" / "packs" / "sunken-vault"
DIMENSIONS, STAGES = "roguelike_dimension_profiles", "roguelike_stages"
MAX_FILES = 2_000
MAX_FILE_BYTES = 2**20
MAX_ENTRIES = 200_000

Folder = str | os.PathLike[str]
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

    def read(self, path: Path, name: str) -> Iterator[Problem]:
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


def load_pack(folder: Folder | None = None) -> Pack:
    """The pack under a folder, or the one that ships. Refused with every fault of every file."""
    root = SHIPPED if folder is None else Path(folder)
    dimensions, stages = _Shelf(Dimension), _Shelf(Stage)
    problems: list[Problem] = []
    for kind, path in _files(root):
        problems += (dimensions if kind == DIMENSIONS else stages).read(
            path, path.relative_to(root).as_posix()
        )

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
    in_order = sorted((stage for _, stage in stages.loaded), key=lambda stage: (stage.order, stage.id))
    return Pack(by_id, {stage.id: stage for stage in in_order})


def _files(root: Path) -> list[tuple[str, Path]]:
    def refuse(cause: str) -> BadInput:
        return BadInput(Problem(str(root), cause))

    def unreadable(error: OSError) -> None:
        raise BadInput(Problem(str(error.filename), f"the folder cannot be read: {error.strerror}"))

    if not os.path.isdir(root):
        raise refuse("there is no such folder")
    found, entries = [], 0
    for here, folders, names in os.walk(root, onerror=unreadable):
        # Hidden entries are the likes of .git, and the ._ twins that macOS puts in archives.
        folders[:] = sorted(folder for folder in folders if not folder.startswith("."))
        if kinds := [part for part in Path(here).relative_to(root).parts if part in (DIMENSIONS, STAGES)]:
            wanted = (name for name in sorted(names) if name.lower().endswith(".json") and name[0] != ".")
            found += [(kinds[-1], Path(here, name)) for name in wanted]
        entries += len(folders) + len(names)
        if len(found) > MAX_FILES or entries > MAX_ENTRIES:
            raise refuse(f"a pack has at most {MAX_FILES:,} JSON files, among {MAX_ENTRIES:,} of any kind")
    if not found:
        raise refuse(f"there is no JSON file in any {DIMENSIONS} or {STAGES} folder under it")
    return found
